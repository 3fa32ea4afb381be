"""The commands about tokens whose word is known: `processes`, `check` and `variants`."""

import logging
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import lexaccess
from lexaccess.cli.options import PATH, POSITIVE, load_model, model_options, reading_options, tokens_argument
from lexaccess.errors import LexaccessError
from lexaccess.settings import PROCESSES


@click.command()
@tokens_argument
@click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="Print rates by this column, such as word, speaker or phone. Repeatable.",
)
@click.option(
    "--process",
    "chosen",
    multiple=True,
    type=click.Choice(PROCESSES),
    metavar="NAME",
    help=f"Only this one of {', '.join(PROCESSES)}. Repeatable.",
)
@click.option("--all-sites", is_flag=True, help="Add a row for each place where a process could have applied.")
@model_options
@reading_options
def processes(
    tokens: tuple[Path, ...],
    by: tuple[str, ...],
    chosen: tuple[str, ...],
    all_sites: bool,
    model_path: Path | None,
    lexicon_path: Path | None,
    **options: Any,
) -> None:
    """List deletions, flaps and other changes to citation forms."""
    from lexaccess.reports.analyses import write_rates, write_sites

    findings = lexaccess.find_processes(load_model(model_path, lexicon_path), _read(tokens, options))
    if not findings:
        raise LexaccessError("no token has both phones and a word in the lexicon; give another with --lexicon")
    wanted = set(chosen or PROCESSES)
    if by:
        write_rates(sys.stdout, findings, lambda site: site.process in wanted, by)
    else:
        write_sites(sys.stdout, findings, lambda site: (site.applied or all_sites) and site.process in wanted)


@click.command()
@tokens_argument
@click.option("--top", type=POSITIVE, help="Print only this many tokens.  [default: all]")
@model_options
@reading_options
def check(
    tokens: tuple[Path, ...], top: int | None, model_path: Path | None, lexicon_path: Path | None, **options: Any
) -> None:
    """List first the tokens whose word fits their phones worst."""
    from lexaccess.reports.analyses import write_checks

    write_checks(sys.stdout, lexaccess.check_labels(load_model(model_path, lexicon_path), _read(tokens, options))[:top])


@click.command()
@tokens_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path, dir_okay=False, allow_dash=True),
    metavar="DICTIONARY",
    help="The file to write, or - to print it.",
)
@click.option("--lexicon", "lexicon_path", type=PATH, help="Add the words and baseforms of this dictionary.")
@click.option("--min-count", default=1, show_default=True, type=POSITIVE, help="Keep the variants heard this often.")
@reading_options
def variants(tokens: tuple[Path, ...], output: Path, lexicon_path: Path | None, min_count: int, **options: Any) -> None:
    """Write the pronunciations heard as a dictionary for MFA or Kaldi."""
    from lexaccess.files.lexicons import lexicon_of, read_entries
    from lexaccess.files.output import check_output, replacing
    from lexaccess.files.variants import holds_variants, write_variants

    if to_file := str(output) != "-":
        check_output(output, [*tokens, lexicon_path], "a dictionary that this command wrote", holds_variants)
    entries = []
    if lexicon_path:
        entries = read_entries(lexicon_path)
        lexicon_of(entries, lexicon_path)  # to refuse an unknown phone
    found = lexaccess.heard_variants(_read(tokens, options), [entry[:2] for entry in entries], min_count=min_count)
    if not found:
        raise LexaccessError("no variant is left to write; give more tokens, or a lower --min-count")
    with replacing(output, "utf-8") if to_file else nullcontext(sys.stdout) as stream:
        write_variants(stream, found)
    logging.info("wrote %d variants of %d words", len(found), len({variant.word for variant in found}))


def _read(paths: tuple[Path, ...], options: dict[str, Any]) -> "list[lexaccess.Token]":
    if tokens := lexaccess.read_tokens(*paths, **options):
        return tokens
    raise LexaccessError(f"{paths[0]}: no tokens; give at least one word with its phones")
