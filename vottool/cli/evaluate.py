"""`vottool evaluate`, and what the other evaluating commands share with it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vottool import __version__
from vottool.cli import options
from vottool.cli.console import Console, counted
from vottool.errors import UsageError, VotError

if TYPE_CHECKING:
    from vottool.evaluation.pairs import Pair

NO_LAG = ("marks left out", "manual negative with no lag")

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a script.")
plot = click.option("--plot", type=options.FILE, help="Save a plot here, as .png, .pdf or .svg.")
lag = click.option("--lag", is_flag=True, help="Compare burst to voicing only, and ignore prevoicing.")
# The options that `Report` takes.
report_options = options.together(
    click.option(
        "--by",
        multiple=True,
        callback=lambda context, parameter, values: tuple(",".join(values).replace(",", " ").split()),
        metavar="GROUPS",
        help="Also give results by phone, speaker, sign, word or file, with commas between.",
    ),
    click.option("--raters", type=options.FILE, help="A CSV of people's marks: file, rater, burst, voicing."),
    click.option("--csv", type=options.FILE, help="Write each token's manual and automatic value here."),
    plot,
    as_json,
)
# The options that `pairs_from` takes.
paired_input = options.together(
    options.paths,
    options.vot_tier,
    options.tier,
    click.option("--corrections", is_flag=True, help="Compare the reviewed tokens of --tier with its first marks."),
    options.labels,
    options.encoding,
    lag,
    options.selection,
    options.workers,
    options.console,
)


def pairs_from(paths: tuple[Path, ...], lag: bool, corrections: bool, console: Console, **reading: Any) -> list[Pair]:
    from vottool.evaluation.pairs import as_lags
    from vottool.evaluation.tier_pairs import pair_marks

    if corrections:
        reading["vot_tier"] = reading["tier"]
    if reading["vot_tier"].casefold() == reading["tier"].casefold():
        console.warn(
            "a tier is compared with itself: the tokens that you have reviewed, with the model's first marks. "
            "You saw those marks and chose which to review, so use a blind `vottool sample` for a figure to publish."
        )
    with console.progress("Reading") as progress:
        pairs = list(console.values([pair_marks(paths, progress=progress, **reading)]))
    if lag:
        lags = as_lags(pairs)
        console.counts += Counter({NO_LAG: len(pairs) - len(lags)})
        pairs = lags
    if not pairs:
        console.finish()
        console.say_counts()
        raise VotError(
            f'found no manual mark to compare in the tier "{reading["vot_tier"]}". Mark some, or check --vot-tier.'
        )
    return pairs


def show(results: dict[str, Any], readable: str, as_json: bool, console: Console) -> None:
    """Print the results, and with JSON all that was said of the input."""
    from vottool.evaluation import text

    counts: dict[str, dict[str, int]] = {}
    for (heading, item), count in sorted(console.counts.items()):
        counts.setdefault(heading, {})[item] = count
    about = {"failed_files": console.failures, "counts": counts, "version": __version__}
    click.echo(text.as_json(results | about) if as_json else readable)


def check_plot(path: Path | None) -> None:
    if path is not None:
        from vottool.evaluation import plots
        from vottool.files import outputs

        plots.check(path)
        outputs.check(path, "plot")


@dataclass(frozen=True)
class Report:
    """What to make of pairs. It checks its options at once, since the pairs may take long."""

    by: tuple[str, ...]
    raters: Path | None
    csv: Path | None
    plot: Path | None
    as_json: bool

    @classmethod
    def taken_from(cls, values: dict[str, Any]) -> Report:
        from vottool.evaluation.agreement import score_by
        from vottool.files import outputs

        report = cls(**{field.name: values.pop(field.name) for field in fields(cls)})
        for grouping in report.by:
            score_by([], grouping)
        if report.raters and not report.raters.exists():
            raise UsageError(f"{report.raters} does not exist. Check the spelling.")
        if report.csv:
            outputs.check(report.csv, "table", [*values["paths"], report.raters])
        if report.csv and report.csv == report.plot:
            raise UsageError("--csv and --plot name the same file. Choose two names.")
        check_plot(report.plot)
        return report

    def make(self, pairs: list[Pair], console: Console, *, rater_tiers: bool = False) -> None:
        from vottool.evaluation import text
        from vottool.evaluation.agreement import score, score_by
        from vottool.evaluation.raters import add_raters, score_raters
        from vottool.evaluation.tier_pairs import UNPAIRED_AUTOMATIC, UNPAIRED_RATER

        if self.raters:
            pairs = list(console.values([add_raters(pairs, self.raters)]))
        overall, unpaired = score(pairs), sum(pair.automatic is None for pair in pairs)
        lacking, extra = overall.tokens - overall.measured - unpaired, console.counts[UNPAIRED_AUTOMATIC]
        by = {grouping: score_by(pairs, grouping) for grouping in self.by}
        raters = score_raters(pairs) if self.raters or rater_tiers else {}
        if strays := console.counts[UNPAIRED_RATER]:
            console.warn(f"left out {counted(strays, 'mark')} by raters that lay near no manual token.")
        if lacking:
            console.warn(
                f"the automatic marks of {counted(lacking, 'token')} lack the sign or the voicing that the manual "
                "ones have, so they count as unmeasured. For the paper's model, which gives no sign, add --lag."
            )
        heading = (
            f"{counted(overall.tokens, 'manual token')}: {overall.measured} measured, "
            f"{unpaired} with no automatic mark{f', {lacking} with one of another kind' if lacking else ''}. "
            f"{counted(extra, 'automatic mark')} with no manual one."
        )
        tables = [text.groups(name.capitalize(), found) for name, found in {**by, "raters": raters}.items() if found]
        results = {
            **vars(overall),
            "unpaired_manual": unpaired,
            "unpaired_automatic": extra,
            "by": by,
            "raters": raters,
        }
        show(results, "\n\n".join([heading, text.summary(overall), *tables]), self.as_json, console)
        self._save(pairs)

    def _save(self, pairs: list[Pair]) -> None:
        if self.csv:
            from vottool.evaluation.pair_table import write_pairs

            write_pairs(pairs, self.csv)
        if self.plot:
            from vottool.evaluation.plots import plot_agreement

            plot_agreement(pairs, self.plot)


@click.command()
@paired_input
@click.option("--rater-tier", "rater_tiers", multiple=True, metavar="NAME", help="Another person's tier. Repeatable.")
@report_options
def evaluate(console: Console, **values: Any) -> None:
    """Compare automatic marks with manual ones.

    A PATH is a folder or a TextGrid that has both tiers. No sound is read.
    """
    report = Report.taken_from(values)
    pairs = pairs_from(console=console, **values)
    console.say_counts()
    for name in values["rater_tiers"]:
        if not any(name in pair.raters for pair in pairs):
            raise VotError(f'no tier named "{name}" has a mark near a manual one. Check --rater-tier.')
    report.make(pairs, console, rater_tiers=bool(values["rater_tiers"]))
    console.finish()
