"""`vottool export`, `sample` and `plugin`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vottool import __version__
from vottool.cli import options
from vottool.cli.columns import columns
from vottool.cli.console import Console, counted
from vottool.cli.tabulating import make_table
from vottool.errors import VotError

if TYPE_CHECKING:
    from vottool.running.parallel import Workers


@click.command()
@options.paths
@options.csv
@options.tier
@options.labels
@options.encoding
@click.option("--detect", is_flag=True, help="Take the tokens that `predict --detect` found.")
@options.selection
@columns
@options.audio_dir
@options.workers
@options.console
def export(paths: tuple[Path, ...], csv: Path | None, workers: Workers, console: Console, **rest: Any) -> None:
    """Make the table from the TextGrids as they are now, corrections included.

    The tokens are those that `predict` chose. No mark is placed, and no TextGrid is changed.
    """
    from vottool.measuring.exporting import Exporter

    make_table(Exporter(**rest), paths, csv, workers, console, "Reading")
    console.say(f"Exported with vottool {__version__}.")
    console.finish()


@click.command()
@options.paths
@click.option("--out-dir", type=options.FOLDER, required=True, help="A new folder for the sample.")
@click.option("-n", "--tokens", "count", type=click.IntRange(1), default=100, metavar="N", help="Tokens to draw.")
@click.option("--no-audio", is_flag=True, help="Do not copy the recordings. Later commands then need --audio-dir.")
@click.option(
    "--avoid",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    metavar="SAMPLE",
    help="An earlier sample whose tokens are not to be drawn. Those beside --out-dir are avoided unasked.",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Seed for the draw. The same seed repeats it.")
@options.encoding
@options.selection
@options.audio_dir
@options.workers
@options.console
def sample(paths: tuple[Path, ...], out_dir: Path, no_audio: bool, console: Console, **rest: Any) -> None:
    """Draw tokens to mark by hand, blind, for `train` and `evaluate`.

    The tokens are spread over speakers and phones. Each gets an interval in a `window` tier, above an empty `vot` tier.
    """
    from vottool.review import sampling

    with console.progress("Reading") as progress:
        drawn = sampling.sample(paths, out_dir, copy_audio=not no_audio, progress=progress, **rest)
        rows = list(console.values([drawn]))
    console.say_counts()
    if not rows:
        console.finish()
        raise VotError("found no token to draw. Check --phone-tier, --stops and --position, or give --window-tier.")
    speakers, phones = {row.speaker for row in rows}, {row.phone for row in rows}
    console.say(
        f"Drew {counted(len(rows), 'token')} of {counted(len(speakers), 'speaker')} and "
        f"{counted(len(phones), 'phone')}, listed in {out_dir / sampling.TABLE}.\n"
        f"Mark them in the `{sampling.VOT_TIER}` tier. Give later commands --window-tier {sampling.WINDOW_TIER}."
    )
    console.finish()


@click.command()
@click.option("--praat-dir", type=options.FOLDER, help="Praat's preferences folder. [default: those of Praat 6 and 7]")
@click.option("--remove", is_flag=True, help="Remove the plugin.")
def plugin(praat_dir: Path | None, remove: bool) -> None:
    """Install the Praat plugin, which measures a Sound and steps through doubtful tokens."""
    from vottool.review.plugin import install_plugin, remove_plugin

    folders = (remove_plugin if remove else install_plugin)(praat_dir)
    for folder in folders:
        click.echo(f"{'Removed' if remove else 'Installed'} {folder}", err=True)
    click.echo("Restart Praat." if folders else "The plugin is not installed.", err=True)
