"""The `lexaccess` command."""

import gc
import io
import json
import logging
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal

import click

import lexaccess
from lexaccess.errors import LexaccessError
from lexaccess.settings import FAMILIES, FEATURE_SETS, LEARNERS, Settings

Command = Callable[..., None]
PATH = click.Path(path_type=Path, allow_dash=True)
POSITIVE = click.IntRange(min=1)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LexaccessError as error:
            raise click.ClickException(str(error)) from None


def _options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def _show_messages(ctx: click.Context, param: click.Parameter, quiet: bool) -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING if quiet else logging.INFO, force=True)


reading_options = _options(
    click.option("--word-tier", metavar="NAME", help="The TextGrids' word tier.  [default: words]"),
    click.option("--phone-tier", metavar="NAME", help="The TextGrids' phone tier.  [default: phones]"),
    click.option("--quiet", is_flag=True, expose_value=False, callback=_show_messages, help="No progress messages."),
)
model_options = _options(
    click.option("--model", "model_path", type=PATH, help="A model file.  [default: the pretrained English model]"),
    click.option("--lexicon", "lexicon_path", type=PATH, help="The words to choose from.  [default: the model's]"),
)
training_options = _options(
    click.option(
        "--features",
        metavar="SET",
        help=f"A set ({', '.join(FEATURE_SETS)}) or families ({', '.join(FAMILIES)}), with commas between. "
        f"'all,no-tfidf' leaves one out.  [default: {Settings.features}]",
    ),
    click.option("--learner", type=click.Choice(LEARNERS, case_sensitive=False), help=f"[default: {Settings.learner}]"),
    click.option(
        "--regularisation", type=float, help="Higher keeps weights smaller.  [default: chosen from the tokens]"
    ),
    click.option("--epochs", type=POSITIVE, help=f"Passes of pa and pegasos.  [default: {Settings.epochs}]"),
    click.option("--shortlist", type=POSITIVE, help="Words that get the full score.  [default: by feature set]"),
    click.option("--ngram", type=click.IntRange(1, 3), help=f"Phones in a TF-IDF unit.  [default: {Settings.ngram}]"),
    click.option(
        "--language",
        metavar="CODE",
        help=f"Whose word frequencies serve a lexicon without any, or 'none'.  [default: {Settings.language}]",
    ),
)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="vottool")
def main() -> None:
    """From a spoken pronunciation to the word: [p r aa l iy] is "probably".

    TOKENS are TSV or CSV tables with `word` and `phones` columns, TextGrids with word and phone tiers, or folders of
    TextGrids. Phones are ARPAbet or IPA. A lexicon is in CMUdict or MFA format, or a table with `word` and `baseform`.
    """
    gc.set_threshold(1_000_000)  # a lexicon is a million small objects, and none is garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@main.command()
@click.argument("tokens", nargs=-1, required=True, type=PATH)
@click.option("--lexicon", "lexicon_path", required=True, type=PATH, help="The words and their baseforms.")
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path, dir_okay=False), help="MODEL.npz")
@training_options
@reading_options
def train(tokens: tuple[Path, ...], lexicon_path: Path, output: Path, **options: Any) -> None:
    """Learn a model from transcribed words."""
    settings = _settings(_take_settings(options))
    if output.exists() and output.suffix.lower() != ".npz":
        raise LexaccessError(f"{output} exists and is not an .npz file; choose another name for the model")
    if not output.parent.is_dir():
        raise LexaccessError(f"{output.parent}: no such folder; make it, or write the model elsewhere")
    model = lexaccess.train(lexaccess.read_tokens(*tokens, **options), lexaccess.read_lexicon(lexicon_path), settings)
    lexaccess.save_model(model, output)
    logging.info("wrote %s: %d weights from %s tokens", output, len(model.weights), model.provenance["tokens"])


@main.command()
@click.argument("pronunciations", nargs=-1)
@click.option("--input", "inputs", multiple=True, type=PATH, metavar="TOKENS", help="Take pronunciations from here.")
@model_options
@click.option("--top", default=5, show_default=True, type=POSITIVE, help="Words for each pronunciation.")
@click.option("--explain", is_flag=True, help="Add the alignment and the features that decided.")
@reading_options
def predict(
    pronunciations: tuple[str, ...],
    inputs: tuple[Path, ...],
    model_path: Path | None,
    lexicon_path: Path | None,
    top: int,
    explain: bool,
    **options: Any,
) -> None:
    """Rank the words for each pronunciation, such as "p r aa l iy"."""
    if bool(pronunciations) == bool(inputs):
        raise click.UsageError('give either pronunciations in quotes, such as "p r aa l iy", or --input')
    from lexaccess.reports import write_predictions

    tokens = [*map(_typed_token, pronunciations), *lexaccess.read_tokens(*inputs, required=["phones"], **options)]
    if len(pronunciations) > 1 and all(len(token.phones) == 1 for token in tokens):
        logging.warning('each phone is taken as a word; for one word, use quotes: "%s"', " ".join(pronunciations))
    write_predictions(sys.stdout, _load(model_path, lexicon_path), tokens, top=top, explained=explain)


@main.command()
@click.argument("tokens", nargs=-1, required=True, type=PATH)
@model_options
@click.option("--cv", metavar="COLUMN", help="Cross-validate by this column, such as 'fold', or by 'speaker'.")
@click.option("--also-train", multiple=True, type=PATH, metavar="TOKENS", help="With --cv: more training tokens.")
@click.option("--baselines/--no-baselines", default=True, help="Score the three baselines too.  [default: yes]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@training_options
@reading_options
def evaluate(
    tokens: tuple[Path, ...],
    model_path: Path | None,
    lexicon_path: Path | None,
    cv: str | None,
    also_train: tuple[Path, ...],
    baselines: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure a model's error on tokens, or with --cv train and test on each fold in turn."""
    from lexaccess.reports import evaluation_record, evaluation_table

    chosen = _take_settings(options)
    if cv is None:
        if chosen or also_train:
            raise click.UsageError(f"--{next(iter(chosen), 'also-train')} is for training; add --cv, such as --cv fold")
        test = lexaccess.read_tokens(*tokens, **options)
        result = lexaccess.evaluate(_load(model_path, lexicon_path), test, baselines=baselines)
    else:
        if model_path or not lexicon_path:
            raise click.UsageError("--cv trains its own models, so it needs --lexicon and takes no --model")
        settings = _settings(chosen)
        by: Literal["fold", "speaker"] = "speaker" if cv.lower() == "speaker" else "fold"
        result = lexaccess.cross_validate(
            lexaccess.read_tokens(*tokens, required=["word", "phones", by], fold_column=cv, **options),
            lexaccess.read_lexicon(lexicon_path),
            settings,
            by=by,
            extra_training=lexaccess.read_tokens(*also_train, fold_column=cv, **options),
            baselines=baselines,
        )
    click.echo(json.dumps(evaluation_record(result), indent=2) if as_json else evaluation_table(result))


def _take_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Remove the training options, and return those that the user gave."""
    return {field.name: value for field in fields(Settings) if (value := options.pop(field.name)) is not None}


def _settings(chosen: dict[str, Any]) -> Settings:
    try:
        return Settings(**chosen)
    except LexaccessError as error:
        raise click.UsageError(str(error)) from None


def _typed_token(transcription: str) -> "lexaccess.Token":
    try:
        return lexaccess.Token.of("", transcription)
    except LexaccessError as error:
        raise LexaccessError(f"in {transcription[:60]!r}: {error}") from None


def _load(model_path: Path | None, lexicon_path: Path | None) -> "lexaccess.Model":
    return lexaccess.load_model(model_path, lexaccess.read_lexicon(lexicon_path) if lexicon_path else None)
