"""The options of `predict` and `export` that add columns to the table."""

from __future__ import annotations

import re
from pathlib import Path

import click

from vottool.cli import options
from vottool.measuring.measures import BURST_FROM_HZ, BURST_WINDOW_MS, VOWEL_WINDOW_MS

_RANGE = re.compile(r"\s*(\d+\.?\d*)\s*[-–,:]\s*(\d+\.?\d*)?\s*")


def _range(context: click.Context, parameter: click.Parameter, text: str) -> tuple[float, float | None]:
    found = _RANGE.fullmatch(text)
    if found is None or (found[2] is None and parameter.name != "burst_band"):
        raise click.BadParameter(f'"{text}" is not two numbers with a hyphen between.')
    return float(found[1]), None if found[2] is None else float(found[2])


columns = options.group(
    "columns",
    "vottool.measuring.columns.Columns",
    measures=click.option(
        "--measures",
        multiple=True,
        metavar="all|NAME,...",
        help="Add measures: f0, f1, h1_h2, burst, or their columns.",
    ),
    vowel_window=click.option(
        "--vowel-window",
        default="{}-{}".format(*VOWEL_WINDOW_MS),
        callback=_range,
        metavar="MS-MS",
        help="Where after the voicing begins to measure the vowel.",
    ),
    burst_window=click.option(
        "--burst-window", type=float, default=BURST_WINDOW_MS, metavar="MS", help="How much burst to measure."
    ),
    burst_band=click.option(
        "--burst-band",
        default=f"{BURST_FROM_HZ}-",
        callback=_range,
        metavar="HZ-[HZ]",
        help="The band of the burst's spectrum. Without a top, the recording's.",
    ),
    metadata=click.option(
        "--metadata",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Add the columns of a CSV or Excel file, by its speaker, file or word. May be repeated.",
    ),
    name_pattern=click.option(
        "--name-pattern",
        metavar="REGEX",
        help=r'Add columns from file names, such as "(?P<speaker>\d+)_(?P<task>\w+)".',
    ),
)
