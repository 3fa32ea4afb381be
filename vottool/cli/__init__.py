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
    """Measure voice onset time (VOT) in recordings, from their words or their Praat TextGrids."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin while numpy loads


for command, purpose in (
    (measure.predict, "Measure VOT, and write tiers and a table."),
    (align.align, "Only find the words and phones in recordings."),
    (report.report, "Plot a table, and show the tokens to check."),
    (review.plugin, "Install the Praat plugin."),
    (review.export, "Make the table again, with your corrections."),
    (review.sample, "Draw tokens to mark by hand."),
    (evaluate.evaluate, "Compare automatic marks with manual ones."),
    (learn.train, "Learn from your own marks."),
    (learn.extract, "Store marked tokens in one file for train."),
    (evaluate_training.cross_validate, "Train on some speakers and test on the others."),
    (evaluate_training.learning_curve, "Show how accuracy grows with more marked tokens."),
    (evaluate_training.cross_corpus, "Train on each corpus and test on every one."),
    (evaluate_regression.regress, "Fit one model to manual and to automatic VOTs."),
):
    command.short_help = purpose
    main.add_command(command)
