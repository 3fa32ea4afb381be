"""Options that several commands share. A group hands its command one record in the place of many values."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from vottool import defaults

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)


def group(parameter: str, record: str, **options: Decorator) -> Decorator:
    """Pass the options' values to `record`, imported only when the command runs, and that as `parameter`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathering(**values: Any) -> Any:
            module, _, name = record.rpartition(".")
            fields = {field: values.pop(field) for field in options}
            return command(**values, **{parameter: getattr(importlib.import_module(module), name)(**fields)})

        return together(*options.values())(gathering)

    return decorate


def together(*options: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _labels(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(label.strip() for value in values for label in value.split(",") if label.strip())


def _encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    try:
        "".encode(name or "ascii")
    except LookupError as error:
        raise click.BadParameter(f'"{name}" is not known. Try one such as gbk, shift_jis or cp1251.') from error
    return name


paths = click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(path_type=Path))
audio_dir = click.option("--audio-dir", type=FOLDER, help="Where the recordings are, if not beside the TextGrids.")
channel = click.option(
    "--channel", type=click.IntRange(1), metavar="N", help="Channel to read. [default: the one with the speech]"
)
tier = click.option("--tier", default=defaults.AUTOMATIC_TIER, metavar="NAME", help="Tier of automatic marks.")
vot_tier = click.option("--vot-tier", default=defaults.MANUAL_TIER, metavar="NAME", help="Tier of manual marks.")
labels = together(
    *(
        click.option(
            f"--{sign}",
            multiple=True,
            callback=_labels,
            metavar="LABELS",
            help=f"More labels that mark a {sign} VOT, with commas between.",
        )
        for sign in ("negative", "positive")
    )
)
encoding = click.option(
    "--encoding", callback=_encoding, metavar="NAME", help="The encoding of files that are not in Unicode, such as gbk."
)
csv = click.option("--csv", type=FILE, help="Write the table here. [default: standard output]")
seed = click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Seed for random choices.")

selection = group(
    "selection",
    "vottool.tokens.selection.Selection",
    window_tier=click.option("--window-tier", metavar="NAME", help="Take each labelled interval of this tier."),
    phone_tier=click.option("--phone-tier", metavar="NAME", help="Find stops in this tier. [default: the aligner's]"),
    word_tier=click.option("--word-tier", metavar="NAME", help="Find words in this tier. [default: the aligner's]"),
    stops=click.option("--stops", metavar="LABELS", help='Labels to take as stops, such as "p,t,k".'),
    position=click.option(
        "--position", type=click.Choice(["initial", "any"]), help="Position in the word. [default: initial]"
    ),
    speaker_pattern=click.option(
        "--speaker-pattern", metavar="REGEX", help='Take the speaker from the file name, such as "^([^_]+)".'
    ),
)
workers = group(
    "workers",
    "vottool.running.parallel.Workers",
    jobs=click.option(
        "--jobs", "-j", type=click.IntRange(1), metavar="N", help="Processes. [default: all cores, on a long run]"
    ),
    scheduler=click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."),
)
limits = group(
    "limits",
    "vottool.models.search.Limits",
    min_vot=click.option(
        "--min-vot", default=defaults.MIN_VOT_MS, metavar="MS", help="Shortest time from burst to voicing."
    ),
    max_vot=click.option(
        "--max-vot", default=defaults.MAX_VOT_MS, metavar="MS", help="Longest time from burst to voicing."
    ),
)
console = group(
    "console",
    "vottool.cli.console.Console",
    quiet=click.option("--quiet", "-q", is_flag=True, help="Print only warnings and errors."),
)
