"""The command about whole utterances: `decode`."""

import logging
import sys
from pathlib import Path
from typing import Any

import click

import lexaccess
from lexaccess.cli.options import PATH, load_model, model_options, reading_options
from lexaccess.errors import LexaccessError

MOST_READINGS = 1000


@click.command()
@click.argument("transcriptions", nargs=-1)
@click.option(
    "--input",
    "inputs",
    multiple=True,
    type=PATH,
    metavar="FILE",
    help="Lines of phones, a table with `phones`, or TextGrids.",
)
@model_options
@click.option(
    "--top", default=1, show_default=True, type=click.IntRange(1, MOST_READINGS), help="Readings of each utterance."
)
@click.option(
    "--lm", metavar="FILE|none", help="An n-gram model, ARPA or .lm.bin.  [default: pocketsphinx's English one]"
)
@reading_options
def decode(
    transcriptions: tuple[str, ...],
    inputs: tuple[Path, ...],
    model_path: Path | None,
    lexicon_path: Path | None,
    top: int,
    lm: str | None,
    **options: Any,
) -> None:
    """Find the words of whole utterances.

    In a transcription such as "th ae ng kcl k | y uw", | is a known word boundary. A TextGrid's word boundaries are
    used only with --word-tier.
    """
    if bool(transcriptions) == bool(inputs):
        raise click.UsageError('give either transcriptions in quotes, such as "th ae ng k y uw", or --input')
    from lexaccess.reports.readings import write_readings

    utterances = [*map(_typed_utterance, transcriptions), *lexaccess.read_utterances(*inputs, **options)]
    if len(transcriptions) > 1 and all(sum(map(len, utterance.stretches)) == 1 for utterance in utterances):
        logging.warning('each phone is taken as an utterance; for one, use quotes: "%s"', " ".join(transcriptions))
    if silent := sum(not utterance.stretches for utterance in utterances):
        logging.warning("%d of %d utterances have no phones, and so no words", silent, len(utterances))
    write_readings(sys.stdout, lexaccess.Decoder(load_model(model_path, lexicon_path), lm), utterances, top)


def _typed_utterance(transcription: str) -> "lexaccess.Utterance":
    try:
        return lexaccess.Utterance.of(transcription)
    except LexaccessError as error:
        raise LexaccessError(f"in {transcription[:60]!r}: {error}") from None
