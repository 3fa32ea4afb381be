"""`vottool predict`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vottool import __version__, defaults
from vottool.cli import options
from vottool.cli.align import aligner
from vottool.cli.columns import columns
from vottool.cli.console import Console
from vottool.cli.tabulating import make_table

if TYPE_CHECKING:
    from vottool.running.parallel import Workers


@click.command()
@options.paths
@aligner
@click.option("--model", default=defaults.MODEL, metavar="FILE|NAME", help="A trained model, `default` or `paper`.")
@options.csv
@click.option("--out-dir", type=options.FOLDER, help="Write copies of the TextGrids here. [default: in place]")
@options.tier
@click.option("--update", is_flag=True, help="Measure again the tokens that nobody has touched.")
@click.option("--overwrite", is_flag=True, help="Replace the tier, and discard its hand corrections.")
@click.option(
    "--sign",
    type=click.Choice(["both", "sound", "positive"]),
    default="both",
    help="`sound` decides the sign without the phone's label, and `positive` ignores prevoicing.",
)
@click.option("--detect", is_flag=True, help="Without TextGrids: measure the stop that begins each stretch of speech.")
@options.selection
@columns
@options.labels
@options.encoding
@options.audio_dir
@options.channel
@options.workers
@options.console
def predict(
    paths: tuple[Path, ...], model: str, csv: Path | None, sign: str, workers: Workers, console: Console, **rest: Any
) -> None:
    """Measure VOT: add a tier to each TextGrid, and make one table.

    A PATH is a folder, a recording or a TextGrid. The stops come from the recordings' words if you give --language,
    and otherwise from an aligner's tiers.
    """
    from vottool.measuring.prediction import Predictor
    from vottool.models.store import load_model

    predictor = Predictor(model=load_model(model), signed=sign != "positive", use_labels=sign != "sound", **rest)
    make_table(predictor, paths, csv, workers, console, "Measuring", inputs=[model])
    console.say(f"Measured with vottool {__version__}, model {predictor.model.name}.")
    console.finish()
