"""What `predict` and `export` share: write the rows as they come, and sum the run up."""

from __future__ import annotations

import contextlib
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vottool.cli.console import Console, counted, listed

if TYPE_CHECKING:
    from vottool.measuring.exporting import Exporter
    from vottool.measuring.prediction import Predictor
    from vottool.measuring.table import Row
    from vottool.running.parallel import Workers


class _NothingDone(Exception):
    """Every file failed, so the table of an earlier run is worth more than this one."""


def make_table(
    maker: Predictor | Exporter,
    paths: tuple[Path, ...],
    csv: Path | None,
    workers: Workers,
    console: Console,
    doing: str,
    inputs: Sequence[str] = (),
) -> None:
    from vottool.files import outputs
    from vottool.measuring.table import write_table
    from vottool.tokens.status import Review, Status

    if csv:
        outputs.check(csv, "table", [*paths, *inputs, *maker.inputs])
    statuses, reviews, speakers = Counter[str](), Counter[str](), set()

    def tallied(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            statuses[row.status] += 1
            reviews[row.review] += 1
            speakers.add(row.speaker)
            yield row
        if console.failures and statuses.keys() <= {Status.FILE_FAILED} and csv and csv.is_file():
            console.warn(f"nothing could be done, so the earlier {csv} is left as it is.")
            raise _NothingDone

    with console.progress(doing) as progress, contextlib.suppress(_NothingDone):
        write_table(tallied(console.values(maker.run(paths, workers, progress))), csv or sys.stdout)
    console.say_counts()
    if statuses:
        console.say(
            f"{counted(statuses.total(), 'token')} from {counted(len(speakers), 'speaker')}: {listed(statuses)}"
        )
    elif not console.failures:
        console.warn("no stops were found. Check --phone-tier, --stops and --position, or give --window-tier.")
    if reviews.keys() - {Review.AUTO, Review.UNKNOWN}:
        console.say(f"Review: {listed(reviews)}")
