"""The `vottool` command. Commands import their work only when they run, so that `--help` is instant."""

from __future__ import annotations

import os

import click

from vottool import __version__
from vottool.cli import align, evaluate, evaluate_regression, evaluate_training, learn, measure, report, review
from vottool.cli.console import Commands


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="vottool")
def main() -> None:
    """Measure voice onset time (VOT) in recordings with Praat TextGrids."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin while numpy loads


for command in (
    measure.predict,
    align.align,
    report.report,
    review.export,
    review.sample,
    review.plugin,
    learn.train,
    learn.extract,
    evaluate.evaluate,
    *evaluate_training.COMMANDS,
    evaluate_regression.regress,
):
    main.add_command(command)
