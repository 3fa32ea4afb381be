"""`vottool predict`."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vottool import __version__, defaults
from vottool.cli import options
from vottool.cli.columns import columns
from vottool.cli.console import Console, counted, listed

if TYPE_CHECKING:
    from vottool.measuring.table import Row
    from vottool.running.parallel import Workers


@click.command()
@options.paths
@click.option("--model", default=defaults.MODEL, metavar="FILE|NAME", help="A trained model, `default` or `paper`.")
@click.option("--csv", type=options.FILE, help="Write the table here. [default: standard output]")
@click.option("--out-dir", type=options.FOLDER, help="Write copies of the TextGrids here. [default: in place]")
@options.tier
@click.option("--overwrite", is_flag=True, help="Replace the tier even if it may hold hand corrections.")
@click.option(
    "--sign",
    type=click.Choice(["both", "sound", "positive"]),
    default="both",
    help="`sound` decides the sign without the phone's label, and `positive` ignores prevoicing.",
)
@click.option("--detect", is_flag=True, help="Without TextGrids: measure the stop that begins each stretch of speech.")
@options.selection
@columns
@options.audio_dir
@options.channel
@options.workers
@options.console
def predict(
    paths: tuple[Path, ...], model: str, csv: Path | None, sign: str, workers: Workers, console: Console, **rest: Any
) -> None:
    """Measure VOT: add a tier to each TextGrid, and make one table.

    A PATH is a folder, a recording or a TextGrid.
    """
    from vottool.measuring.prediction import Predictor
    from vottool.measuring.table import write_table
    from vottool.models.store import load_model

    predictor = Predictor(model=load_model(model), signed=sign != "positive", use_labels=sign != "sound", **rest)
    tally = Tally()
    with console.progress("Measuring") as progress:
        write_table(tally.of(console.values(predictor.run(paths, workers, progress))), csv or sys.stdout)
    console.say_counts()
    tally.say(console)
    console.say(f"Measured with vottool {__version__}, model {predictor.model.name}.")
    console.finish()


class Tally:
    """Counts rows as they pass."""

    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.speakers: set[str] = set()

    def of(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self.statuses[row.status] += 1
            self.speakers.add(row.speaker)
            yield row

    def say(self, console: Console) -> None:
        if self.statuses:
            tokens, speakers = counted(self.statuses.total(), "token"), counted(len(self.speakers), "speaker")
            console.say(f"{tokens} from {speakers}: {listed(self.statuses)}")
        elif not console.failures:
            console.warn("no stops were found. Check --phone-tier, --stops and --position, or give --window-tier.")
