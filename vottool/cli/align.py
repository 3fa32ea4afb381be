"""`vottool align`, and the options that say where a recording's words are."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vottool.cli import options
from vottool.cli.console import Console
from vottool.errors import UsageError

if TYPE_CHECKING:
    from vottool.aligning.aligner import Aligner
    from vottool.running.parallel import Workers

_OPTIONS = {
    "language": click.option(
        "--language", metavar="CODE", help="Align the recordings with their words, which are in `en`, `es`, `fr`..."
    ),
    "text_tier": click.option(
        "--text-tier", multiple=True, metavar="NAME", help="Tier of words or utterances. Repeat it for each speaker."
    ),
    "words": click.option("--words", type=options.FILE, help="One list of words for all the recordings."),
    "dictionary": click.option("--dictionary", type=options.FILE, help="Your own pronunciations, in MFA's format."),
}


def aligner(command: options.Command) -> options.Command:
    """Give the command an `aligner`, or None without --language. It shares the command's --channel and --encoding."""

    @functools.wraps(command)
    def gathering(**values: Any) -> Any:
        own = {name: values.pop(name) for name in _OPTIONS}
        if own["language"] is None:
            if given := [name for name, value in own.items() if value]:
                raise UsageError(f"--{given[0].replace('_', '-')} needs --language, such as --language en.")
            return command(**values, aligner=None)
        from vottool.aligning.aligner import Aligner

        return command(**values, aligner=Aligner(**own, channel=values.get("channel"), encoding=values.get("encoding")))

    return options.together(*_OPTIONS.values())(gathering)


@click.command()
@options.paths
@aligner
@click.option("--out-dir", type=options.FOLDER, help="Write the TextGrids here. [default: beside the recordings]")
@click.option("--overwrite", is_flag=True, help="Align again, and lose any corrections to an earlier alignment.")
@options.audio_dir
@options.channel
@options.encoding
@options.workers
@options.console
def align(
    paths: tuple[Path, ...],
    aligner: Aligner | None,
    out_dir: Path | None,
    overwrite: bool,
    audio_dir: Path | None,
    workers: Workers,
    console: Console,
    **_: Any,
) -> None:
    """Add tiers of words and phones to each recording's TextGrid.

    A PATH is a folder or a recording. The words come from a tier, or from a .txt, .lab or .eaf of the same name.
    """
    from dataclasses import replace

    from vottool.aligning import job

    if aligner is None:
        raise UsageError("give the language of the words with --language, such as --language en.")
    with console.progress("Aligning") as progress:
        aligner = replace(aligner, realign=overwrite)
        outcomes = job.run(paths, aligner, audio_dir=audio_dir, out_dir=out_dir, workers=workers, progress=progress)
        for _path in console.values(outcomes):
            pass
    console.say_counts()
    console.finish()
