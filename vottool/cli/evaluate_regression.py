"""`vottool regress`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from vottool.cli import evaluate, options
from vottool.cli.console import Console, counted
from vottool.errors import UsageError


@click.command()
@click.option("--formula", default="phone", metavar="TERMS", help='The fixed effects, such as "phone * L1".')
@click.option("--predictors", type=options.FILE, help="A CSV of more predictors, by speaker, word, phone or file.")
@click.option("--random", default="speaker,word", metavar="COLUMNS", help="Columns that get a random intercept.")
@options.seed
@evaluate.paired_input
@evaluate.as_json
def regress(
    paths: tuple[Path, ...],
    formula: str,
    predictors: Path | None,
    random: str,
    seed: int,
    as_json: bool,
    console: Console,
    **reading: Any,
) -> None:
    """Fit one mixed model to manual and to automatic VOTs, and compare.

    A PATH is a folder or a TextGrid that has both tiers, or one table from `evaluate --csv` or `cross-validate --csv`.
    """
    from vottool.evaluation import extras, text
    from vottool.evaluation.predictors import pair_frame
    from vottool.evaluation.regression import compare_regressions
    from vottool.tokens.selection import Selection

    extras.require("regress", "pandas", "patsy")
    if not any(path.suffix.lower() in (".csv", ".tsv") for path in paths):
        frame = pair_frame(evaluate.pairs_from(paths, console=console, **reading), predictors)
        console.say_counts()
    elif len(paths) > 1 or reading["lag"] or reading["negative"] or reading["selection"] != Selection():
        raise UsageError("a table is used alone and as it is. Choose tokens in the command that writes it.")
    else:
        frame = pair_frame(paths[0], predictors)
    factors = list(dict.fromkeys(name.strip() for name in random.split(",") if name.strip()))
    found = compare_regressions(frame, formula, random=factors, seed=seed)
    if found.incomplete:
        console.warn(f"left out {counted(found.incomplete, 'token')} with no value for a predictor or an intercept.")
    evaluate.show(vars(found), text.regressions(found), as_json, console)
    console.finish()
