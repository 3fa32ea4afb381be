"""The evaluations that train: `vottool cross-validate`, `learning-curve` and `cross-corpus`."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vottool import defaults
from vottool.cli import evaluate, learn, options
from vottool.cli.console import Console, counted
from vottool.errors import UsageError

if TYPE_CHECKING:
    from vottool.evaluation.studies import Experiment
    from vottool.learning.examples import Example

_SETTINGS = ("c", "epsilon", "epochs", "seed")


def _study(command: options.Command) -> click.Command:
    """A command with the options of `train` and those that `_experiment` takes."""
    folds = click.option(
        "--folds", type=click.IntRange(2), default=defaults.FOLDS, metavar="N", help="Groups to split speakers in."
    )
    borrowed = [option for option in learn.train.params if option.name in ("features", "tune", *_SETTINGS)]
    return click.command(params=borrowed)(options.together(folds, evaluate.lag, learn.labelled_input)(command))


def _experiment(values: dict[str, Any]) -> Experiment:
    """Takes its own options out of `values`, and leaves those for reading examples."""
    from vottool.evaluation.studies import Experiment
    from vottool.learning.paper_training import Settings

    settings = Settings(**{name: values.pop(name) for name in _SETTINGS})
    own = {name: values.pop(name) for name in ("features", "tune", "folds", "lag")}
    return Experiment(settings=settings, limits=values["limits"], workers=values["workers"], **own)


def _examples(experiment: Experiment, console: Console, **reading: Any) -> list[Example]:
    """Reads the examples, and says how they will be split and whether any cannot be tested."""
    own = Console(console.quiet)  # so that each corpus's counts are said alone
    examples = learn.examples_from(console=own, **reading)
    console.failures += own.failures
    console.counts += own.counts
    speakers = len({example.token.speaker for example in examples})
    if speakers == 1:
        console.warn("there is one speaker, so the folds share that speaker. Expect less on a new one.")
    else:
        folds = min(speakers, experiment.folds)
        console.say(f"{counted(len(examples), 'token')} from {speakers} speakers, in {folds} folds.")
        if all(example.token.speaker == example.file.rpartition(".")[0] for example in examples):
            console.warn("each file is taken for another speaker. If a speaker has several, give --speaker-pattern.")
    if experiment.lag and (lacking := sum(example.marks.voicing is None for example in examples)):
        console.counts[evaluate.NO_LAG] += lacking
        console.say(f"Not tested, because they have no lag: {counted(lacking, 'negative token')}.")
    return examples


def _sizes(value: str) -> list[int]:
    return [int(size) for size in value.split(",")]


@_study
@evaluate.report_options
def cross_validate(console: Console, **values: Any) -> None:
    """Train on some speakers and test on the others, in turn.

    A PATH is a folder, a recording, a TextGrid or a file from `extract`.
    """
    from vottool.evaluation import studies

    report, experiment = evaluate.Report.taken_from(values), _experiment(values)
    examples = _examples(experiment, console, **values)
    with console.progress("Training") as progress:
        pairs = studies.cross_validate(examples, experiment, progress)
    report.make(pairs, console)
    console.finish()


@_study
@click.option(
    "--sizes", default="25,50,100,250,500,1000", type=_sizes, metavar="N,N...", help="Numbers of training tokens."
)
@click.option("--runs", type=click.IntRange(1), default=25, metavar="N", help="Random draws of each size.")
@evaluate.plot
@evaluate.as_json
def learning_curve(
    sizes: list[int], runs: int, plot: Path | None, as_json: bool, console: Console, **values: Any
) -> None:
    """Show how accuracy grows with the number of marked tokens.

    A PATH is a folder, a recording, a TextGrid or a file from `extract`.
    """
    from vottool.evaluation import plots, studies, text

    evaluate.check_plot(plot)
    experiment = _experiment(values)
    examples = _examples(experiment, console, **values)
    with console.progress("Training") as progress:
        curve = studies.learning_curve(examples, experiment, progress, sizes=sizes, runs=runs)
    evaluate.show(vars(curve), text.curve(curve), as_json, console)
    if plot:
        plots.plot_curve(curve, plot)
    console.finish()


@_study
@evaluate.plot
@evaluate.as_json
def cross_corpus(paths: tuple[Path, ...], plot: Path | None, as_json: bool, console: Console, **values: Any) -> None:
    """Train on each corpus and test on every one.

    Each PATH is one corpus: a folder, or a file from `extract`.
    """
    from vottool.evaluation import plots, studies, text
    from vottool.evaluation.agreement import score

    evaluate.check_plot(plot)
    experiment, corpora = _experiment(values), {}
    for name, path in _named(paths).items():
        console.say(f"{name}:")
        corpora[name] = _examples(experiment, console, paths=(path,), **values)
    with console.progress("Training") as progress:
        pairs = studies.cross_corpus(corpora, experiment, progress)
    scores = {trained: {tested: score(found) for tested, found in row.items()} for trained, row in pairs.items()}
    evaluate.show({"trained_on": scores}, text.matrix(scores), as_json, console)
    if plot:
        plots.plot_matrix(pairs, plot)
    console.finish()


def _named(paths: tuple[Path, ...]) -> dict[str, Path]:
    """Each corpus by its folder's name or, if two share one, by its path."""
    if len(paths) < 2:
        raise UsageError("give two or more corpora. For one, use cross-validate.")
    for one, other in itertools.permutations(paths, 2):
        if one.resolve().is_relative_to(other.resolve()):
            raise UsageError(f"{one} lies within {other}, so a model would be tested on its own tokens. Give one.")
    by_name = {path.resolve().name: path for path in paths}
    return by_name if len(by_name) == len(paths) else {str(path): path for path in paths}
