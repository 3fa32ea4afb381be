"""The commands about single words: `train`, `predict` and `evaluate`."""

import json
import logging
import sys
from pathlib import Path
from typing import Any, Literal

import click

import lexaccess
from lexaccess.cli.options import (
    PATH,
    POSITIVE,
    load_lexicon,
    load_model,
    model_options,
    reading_options,
    settings_of,
    take_settings,
    tokens_argument,
    training_options,
)
from lexaccess.errors import LexaccessError


@click.command()
@tokens_argument
@click.option("--lexicon", "lexicon_path", type=PATH, help="The words and their baseforms.  [default: CMUdict]")
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path, dir_okay=False), help="MODEL.npz")
@training_options
@reading_options
def train(tokens: tuple[Path, ...], lexicon_path: Path | None, output: Path, **options: Any) -> None:
    """Learn a model from transcribed words."""
    from lexaccess.files.models import may_be_replaced
    from lexaccess.files.output import check_output

    settings = settings_of(take_settings(options))
    check_output(output, [*tokens, lexicon_path], "an .npz model of lexaccess", may_be_replaced)
    model = lexaccess.train(lexaccess.read_tokens(*tokens, **options), load_lexicon(lexicon_path), settings)
    lexaccess.save_model(model, output)
    logging.info("wrote %s: %d weights from %s tokens", output, len(model.weights), model.provenance["tokens"])


@click.command()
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
    from lexaccess.reports.predictions import write_predictions
    from lexaccess.sentences import likely_sentences

    tokens = [*map(_typed_token, pronunciations), *lexaccess.read_tokens(*inputs, required=["phones"], **options)]
    if len(pronunciations) > 1 and all(len(token.phones) == 1 for token in tokens):
        logging.warning('each phone is taken as a word; for one word, use quotes: "%s"', " ".join(pronunciations))
    model = load_model(model_path, lexicon_path)
    ranked = model.predict(tokens, top=max(top, 2))  # the first word is explained against the second
    if sentences := likely_sentences(model, tokens, ranked):
        count = f" ({len(sentences)} of {len(tokens)} pronunciations)" * (len(tokens) > 1)
        message = f"no single word fits {sentences[0].written[:60]!r}{count}; for several words, use 'lexaccess decode'"
        if 2 * len(sentences) > len(tokens):
            raise LexaccessError(message)
        logging.warning(message)
    if silent := sum(not token.phones for token in tokens):
        logging.warning("%d of %d pronunciations have no phones, and so no word", silent, len(tokens))
    write_predictions(sys.stdout, model, tokens, ranked, top=top, explained=explain)


@click.command()
@tokens_argument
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
    from lexaccess.reports.evaluation import evaluation_record, evaluation_table

    chosen = take_settings(options)
    if cv is None:
        if chosen or also_train:
            raise click.UsageError(f"--{next(iter(chosen), 'also-train')} is for training; add --cv, such as --cv fold")
        test = lexaccess.read_tokens(*tokens, **options)
        result = lexaccess.evaluate(load_model(model_path, lexicon_path), test, baselines=baselines)
    else:
        if model_path:
            raise click.UsageError("--cv trains its own models, so it takes no --model")
        settings = settings_of(chosen)
        by: Literal["fold", "speaker"] = "speaker" if cv.lower() == "speaker" else "fold"
        result = lexaccess.cross_validate(
            lexaccess.read_tokens(*tokens, required=["word", "phones", by], fold_column=cv, **options),
            load_lexicon(lexicon_path),
            settings,
            by=by,
            extra_training=lexaccess.read_tokens(*also_train, fold_column=cv, **options),
            baselines=baselines,
        )
    click.echo(json.dumps(evaluation_record(result), indent=2) if as_json else evaluation_table(result))


def _typed_token(transcription: str) -> "lexaccess.Token":
    try:
        return lexaccess.Token.of("", transcription)
    except LexaccessError as error:
        raise LexaccessError(f"in {transcription[:60]!r}: {error}") from None
