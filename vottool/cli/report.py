"""`vottool report`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from vottool.cli import options
from vottool.cli.console import Console, counted


@click.command()
@click.argument("table", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=options.FILE, help="The page to write. [default: TABLE, ending in .html]")
@click.option("--tokens", type=click.IntRange(0, 500), default=50, metavar="N", help="Doubtful tokens to show.")
@click.option("--column", default="vot_ms", metavar="COLUMN", help="What the histograms show, such as lag_ms or f0_hz.")
@click.option("--by", multiple=True, metavar="COLUMN", help="Group the tokens by this column too. May be repeated.")
@options.audio_dir
@options.workers
@options.console
def report(table: Path, paths: tuple[Path, ...], output: Path | None, console: Console, **rest: Any) -> None:
    """Make a web page of distributions and doubtful tokens.

    TABLE comes from `predict` or `export`. Its recordings are sought in the PATHs, or else in the table's folder.
    """
    from vottool.review.reporting import report as write_report

    output = output or table.with_suffix(".html")
    with console.progress("Drawing") as progress:
        shown = list(console.values([write_report(table, output, paths, progress=progress, **rest)]))
    console.say(f"Wrote {output}, with {counted(len(shown), 'token')} to check. Open it in a browser.")
    console.finish()
