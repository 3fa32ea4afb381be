"""The options that several commands share. Nothing here loads numpy, so that `--help` is quick."""

import logging
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

import lexaccess
from lexaccess.errors import LexaccessError
from lexaccess.settings import FAMILIES, FEATURE_SETS, LEARNERS, Settings

Command = Callable[..., None]
PATH = click.Path(path_type=Path, allow_dash=True)
POSITIVE = click.IntRange(min=1)


def _options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def _show_messages(ctx: click.Context, param: click.Parameter, quiet: bool) -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING if quiet else logging.INFO, force=True)


tokens_argument = click.argument("tokens", nargs=-1, required=True, type=PATH)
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


def take_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Remove the training options, and return those that the user gave."""
    return {field.name: value for field in fields(Settings) if (value := options.pop(field.name)) is not None}


def settings_of(chosen: dict[str, Any]) -> Settings:
    try:
        return Settings(**chosen)
    except LexaccessError as error:
        raise click.UsageError(str(error)) from None


def load_model(model_path: Path | None, lexicon_path: Path | None) -> "lexaccess.Model":
    return lexaccess.load_model(model_path, load_lexicon(lexicon_path))


def load_lexicon(path: Path | None) -> "lexaccess.Lexicon | None":
    return lexaccess.read_lexicon(path) if path else None
