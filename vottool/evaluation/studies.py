"""Experiments that train throw-away models: cross-validation, the learning curve and mismatched corpora."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from vottool import defaults
from vottool.errors import UsageError, VotError
from vottool.evaluation.agreement import Values
from vottool.evaluation.pairs import Pair, as_lags
from vottool.learning.examples import Example, folds
from vottool.learning.heard import Remembering
from vottool.learning.paper_training import Settings
from vottool.learning.training import train
from vottool.models.base import Model
from vottool.models.paper.model import PaperModel, Sharing
from vottool.models.search import Limits
from vottool.models.store import load_model
from vottool.running.jobs import Progress
from vottool.running.parallel import Workers, batches

CURVE_TOLERANCES_MS = (2, 5, 10, 20, 50)  # those of Fig. 3
CURVE_SIZES = (25, 50, 100, 250, 500, 1000)
_TRIALS_A_BATCH = 16


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """How `cross_validate`, `learning_curve` and `cross_corpus` train and test their models.

    `features`, `limits`, `settings` and `tune` are as in `train`. `settings.seed` seeds every random choice.

    >>> Experiment(features="paper", lag=True, folds=2, settings=Settings(seed=1)).folds
    2
    """

    features: Literal["neural", "paper"] = "neural"
    limits: Limits = field(default_factory=Limits)
    settings: Settings = field(default_factory=Settings)
    tune: bool = False
    folds: int = defaults.FOLDS
    lag: bool = False  # compare burst to voicing, whatever the sign
    workers: Workers = field(default_factory=Workers)

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise UsageError("--folds must be at least 2.")


@dataclass(frozen=True)
class CurvePoint:
    """The mean share within each tolerance and its standard deviation, over `runs` draws of `size` training tokens."""

    size: int  # 0 is the pretrained model as it is
    runs: int
    mean: dict[int, float]
    sd: dict[int, float | None]


@dataclass(frozen=True)
class Curve:
    test_tokens: int
    points: list[CurvePoint]
    enough: int | None  # Table IV's n2: the least size within 2 SD of the largest at 10 ms

    @classmethod
    def of(cls, runs_by_size: Mapping[int, Sequence[Sequence[Pair]]]) -> Curve:
        points = []
        for size, runs in sorted(runs_by_size.items()):
            values = [Values.of_pairs(pairs) for pairs in runs]
            shares = {ms: np.array([100 * run.within(ms).mean() for run in values]) for ms in CURVE_TOLERANCES_MS}
            means = {ms: float(found.mean()) for ms, found in shares.items()}
            sds = {ms: float(found.std(ddof=1)) if len(runs) > 1 else None for ms, found in shares.items()}
            points.append(CurvePoint(size, len(runs), means, sds))
        best, sd = points[-1].mean[10], points[-1].sd[10]
        enough = None if sd is None else next(point.size for point in points if point.mean[10] >= best - 2 * sd)
        return cls(len(runs[0]), points, enough)


class _Trial(NamedTuple):
    name: str  # for a message
    training: Sequence[Example]  # if empty, the trial tests the pretrained model
    tests: Sequence[Sequence[Example]]
    run: int = 0


def cross_validate(
    examples: Sequence[Example], experiment: Experiment | None = None, progress: Progress | None = None
) -> list[Pair]:
    """Measure each token with a model that was trained on other speakers, and return the pairs for `score`.

    If there is only one speaker, the model is trained on that speaker's other tokens.

    >>> pairs = cross_validate(extract("marked").values, Experiment(features="paper", lag=True, folds=2))
    >>> len(pairs), score(pairs).within_ms[10].value > 80
    (40, True)
    """
    experiment = experiment or Experiment()
    pairs = [pair for (tested,) in _run(_folded(examples, experiment), experiment, progress) for pair in tested]
    return sorted(pairs, key=lambda pair: (pair.file, pair.manual.burst))


def learning_curve(
    examples: Sequence[Example],
    experiment: Experiment | None = None,
    progress: Progress | None = None,
    *,
    sizes: Sequence[int] = CURVE_SIZES,
    runs: int = 25,
) -> Curve:
    """Find how accuracy grows with the number of training tokens, as in the paper's Fig. 3.

    One fold is the test set. For each of `sizes`, `runs` models are trained on random draws from the other folds. A
    size larger than those folds means all of their tokens. A point's `mean` and `sd` give the per cent of test tokens
    within each tolerance in milliseconds.

    >>> curve = learning_curve(extract("marked").values, Experiment(features="paper", lag=True), sizes=[5, 10], runs=2)
    >>> [(point.size, point.mean[20] > 50) for point in curve.points]
    [(5, True), (10, True)]
    """
    experiment = experiment or Experiment()
    if runs < 1 or min(sizes, default=0) < 1:
        raise UsageError("--runs and each of --sizes must be at least 1.")
    _, pool, tests, _ = _folded(examples, experiment)[0]
    rng = np.random.default_rng(experiment.settings.seed)
    trials = [_Trial("the pretrained model", (), tests)] if experiment.features == "neural" else []
    for size in sorted({min(size, len(pool)) for size in sizes}):
        for run in range(runs):
            drawn = [pool[index] for index in rng.choice(len(pool), size, replace=False)]
            trials.append(_Trial(f"a draw of {size} tokens", drawn, tests, run))
    runs_by_size: dict[int, list[list[Pair]]] = {}
    for trial, (tested,) in zip(trials, _run(trials, experiment, progress), strict=True):
        if not tested:
            raise VotError("no test token has a lag to compare. Drop --lag, or try another --seed.")
        runs_by_size.setdefault(len(trial.training), []).append(tested)
    return Curve.of(runs_by_size)


def cross_corpus(
    corpora: Mapping[str, Sequence[Example]], experiment: Experiment | None = None, progress: Progress | None = None
) -> dict[str, dict[str, list[Pair]]]:
    """Train on each corpus and test on every one, as in the paper's Table V.

    The result holds the pairs for `score`, as `[trained on][tested on]`. A corpus is tested on itself by
    cross-validation.

    >>> examples = extract("marked").values
    >>> found = cross_corpus({"lab": examples[:20], "field": examples[20:]}, Experiment(features="paper", lag=True))
    >>> score(found["lab"]["field"]).tokens
    20
    """
    experiment = experiment or Experiment()
    plan: list[tuple[str, list[str], _Trial]] = []
    for name, examples in corpora.items():
        others = [other for other in corpora if other != name]
        plan.append((name, others, _Trial(name, examples, [corpora[other] for other in others])))
        plan += [(name, [name], t._replace(name=f"{t.name} of {name}")) for t in _folded(examples, experiment)]
    matrix: dict[str, dict[str, list[Pair]]] = {name: {other: [] for other in corpora} for name in corpora}
    results = _run([trial for *_, trial in plan], experiment, progress)
    for (name, targets, _), tested in zip(plan, results, strict=True):
        for target, pairs in zip(targets, tested, strict=True):
            matrix[name][target] += pairs
    return matrix


def _folded(examples: Sequence[Example], experiment: Experiment) -> list[_Trial]:
    if len(examples) < 2:
        raise VotError("there are too few marked tokens to split into folds. Mark more, or check --vot-tier.")
    fold_of = folds([example.token.speaker for example in examples], experiment.folds, experiment.settings.seed)
    return [
        _Trial(
            f"all but fold {number + 1}",
            [examples[index] for index in np.flatnonzero(fold_of != number).tolist()],
            [[examples[index] for index in np.flatnonzero(fold_of == number).tolist()]],
        )
        for number in np.unique(fold_of)
    ]


def _run(trials: Sequence[_Trial], experiment: Experiment, progress: Progress | None) -> list[list[list[Pair]]]:
    """For each trial, the pairs of each of its test sets."""
    pretrained, workers = None, experiment.workers
    if experiment.features == "neural":  # the cost is in hearing the tokens, which one process need do only once
        pretrained, workers = replace(Remembering(**vars(load_model())), limits=experiment.limits), Workers(jobs=1)
    results = []
    for tested in workers.map(functools.partial(_try, experiment, pretrained), _batched(trials)):
        results += tested
        if progress:
            progress(len(tested) / len(trials))
    return results


def _batched(trials: Sequence[_Trial]) -> list[Sequence[_Trial]]:
    """Neighbouring trials that have the very same tests, so that each test token is prepared once for all."""
    alike = itertools.groupby(trials, lambda trial: id(trial.tests))
    return [batch for _, group in alike for batch in batches(list(group), _TRIALS_A_BATCH)]


def _try(experiment: Experiment, pretrained: Model | None, trials: Sequence[_Trial]) -> list[list[list[Pair]]]:
    latest: list[object] = []
    models = [pretrained if pretrained and not t.training else _trained(experiment, pretrained, t) for t in trials]
    models = [Sharing(**vars(model), latest=latest) if isinstance(model, PaperModel) else model for model in models]
    results: list[list[list[Pair]]] = [[[] for _ in trials[0].tests] for _ in models]
    for index, examples in enumerate(trials[0].tests):
        for example in examples:
            clip, token = example.clip, example.token
            for model, tested in zip(models, results, strict=True):
                found = model.measure(clip, signed=not experiment.lag, voiceless=token.voiceless, voiced=token.voiced)
                tested[index].append(Pair(example.file, token, example.marks, found.marks))
    return [list(map(as_lags, tested)) for tested in results] if experiment.lag else results


def _trained(experiment: Experiment, start: Model | None, trial: _Trial) -> Model:
    settings = replace(experiment.settings, seed=experiment.settings.seed + trial.run)
    features, limits, tune = experiment.features, experiment.limits, experiment.tune
    try:
        return train(trial.training, features=features, limits=limits, settings=settings, tune=tune, start=start).model
    except UsageError:
        raise
    except VotError as error:
        raise VotError(f"cannot train on {trial.name}: {error}") from error
