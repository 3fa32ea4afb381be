"""Averaged passive-aggressive training: Fig. 2 of the paper."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from vottool import defaults
from vottool.audio.clip import Array
from vottool.errors import UsageError, VotError
from vottool.learning.examples import Example, folds
from vottool.learning.packing import PackedClip
from vottool.learning.spool import Spooled
from vottool.models import confidence
from vottool.models.paper.maps import COUNT, FeatureMaps, Scaling
from vottool.models.paper.model import PaperModel, Segment, evidence_for
from vottool.models.search import Limits, Pairs
from vottool.running.jobs import Progress

# The grid of the paper's section V.
TUNING_C, TUNING_EPSILON, TUNING_EPOCHS = (0.01, 0.1, 1, 5, 10, 100), (2, 3, 4, 5), 5
_CALIBRATION_PRIOR = np.array([0.0, 0.5, 0.5])
_MOST_CALIBRATION_TOKENS = 300


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How the paper's model is trained. Adapting the default model uses only `seed`.

    >>> trained = train(extract("marked").values, features="paper", settings=Settings(c=1, epsilon=4, epochs=3))
    >>> trained.model.provenance["epochs"]
    3
    """

    c: float = defaults.PAPER_C  # the largest step
    epsilon: float = defaults.PAPER_EPSILON_MS  # errors of up to this many milliseconds cost nothing
    epochs: int | None = None  # by default 2, and more for a few tokens
    seed: int = 0

    def __post_init__(self) -> None:
        if not (self.c > 0 and self.epsilon >= 0 and (self.epochs is None or self.epochs >= 1) and self.seed >= 0):
            raise UsageError("-C must be above 0, --epochs at least 1, and --epsilon and --seed not negative.")


@dataclass(slots=True)
class Stretch:
    """What training needs of a segment. Its maps are too large to keep, so they are made again for each visit."""

    tracks: Spooled[bytes]
    pairs: Pairs
    start: float  # of the segment's clip, in seconds
    first: int  # the frame of that clip at which the tracks begin
    scaling: Scaling | None = None  # known after the first visit

    @classmethod
    def of(cls, sound: PackedClip, limits: Limits) -> Stretch:
        """Worked out once for as long as the sound is kept, since experiments train on a token many times."""
        known = _stretches.setdefault(sound.stored, {})
        if (key := (sound.window, sound.recorded, sound.start, limits)) not in known:
            segment = Segment.of(sound.unpacked(), limits)
            known[key] = cls(Spooled(segment.tracks.tobytes()), segment.pairs, segment.clip.start, segment.first)
        return known[key]

    def maps(self) -> FeatureMaps:
        tracks = np.frombuffer(self.tracks.read(), np.float32).reshape(-1, self.pairs.end)
        feature_maps = FeatureMaps(tracks, self.pairs, self.scaling)
        self.scaling = feature_maps.scaling
        return feature_maps


_stretches: WeakKeyDictionary[object, dict[object, Stretch]] = WeakKeyDictionary()


class Labelled(NamedTuple):
    segment: Stretch
    burst: int
    voicing: int
    speaker: str

    @classmethod
    def of(cls, example: Example, limits: Limits) -> Labelled | None:
        """None if the example has no lag, or one outside the limits."""
        if example.marks.voicing is None or example.marks.lag_ms is None:
            return None
        segment = Stretch.of(example.sound, limits)
        bursts, lags = segment.pairs.bursts, segment.pairs.lags
        if not bursts:
            return None
        burst = min(max(round((example.marks.burst - segment.start) * 1000) - segment.first, bursts[0]), bursts[-1])
        lag = round(example.marks.lag_ms)
        if lag not in lags or burst + lag >= segment.pairs.end:
            return None
        return cls(segment, burst, burst + lag, example.token.speaker)


def train(
    examples: Sequence[Labelled], limits: Limits, settings: Settings, *, tune: bool, progress: Progress
) -> PaperModel:
    """With `tune`, C, epsilon and the epochs are those that do best on held-out speakers."""
    held_out = folds([example.speaker for example in examples], 4, settings.seed) == 0
    training, testing = ([e for e, held in zip(examples, held_out, strict=True) if held == h] for h in (False, True))
    if tune:
        if len({example.speaker for example in examples}) < 2:
            raise VotError("--tune holds speakers out, and there is only one. Add another, or drop --tune.")
        settings = _tuned(training, testing, settings.seed, progress)
    epochs = settings.epochs or int(np.clip(600 // len(examples), 2, 10))

    # One pass trains the model and a twin that never sees the held-out tokens, on which confidence is calibrated.
    twins = np.column_stack([np.ones(len(examples), bool), ~held_out])
    *_, (weights, twin) = _epochs(examples, [settings] * 2, epochs, twins, (lambda _: None) if tune else progress)
    calibration = _calibration(twin, testing[:_MOST_CALIBRATION_TOKENS])
    provenance = {**asdict(settings), "epochs": epochs, "tuned": tune}
    return PaperModel({"w": weights.astype(np.float32)}, calibration, limits, provenance)


def _calibration(weights: Array, testing: Sequence[Labelled]) -> Array:
    evidence, right = [], []
    for example in testing:
        pairs, scores = example.segment.pairs, example.segment.maps().scores(weights)
        burst, voicing = pairs.best(scores)
        evidence.append(evidence_for(voicing - burst, pairs, scores))
        right.append(abs(voicing - burst - example.voicing + example.burst) <= confidence.TOLERANCE_MS)
    return confidence.calibrate(evidence, right, _CALIBRATION_PRIOR)


def _tuned(training: Sequence[Labelled], testing: Sequence[Labelled], seed: int, progress: Progress) -> Settings:
    grid = [Settings(c=c, epsilon=epsilon, seed=seed) for c, epsilon in itertools.product(TUNING_C, TUNING_EPSILON)]
    learns = np.ones((len(training), len(grid)), bool)
    candidates = np.vstack(list(_epochs(training, grid, TUNING_EPOCHS, learns, progress)))
    errors = np.zeros(len(candidates))
    for example in testing:
        feature_maps = example.segment.maps()
        for index, weights in enumerate(candidates):
            burst, voicing = feature_maps.pairs.best(feature_maps.scores(weights))
            errors[index] += abs(voicing - burst - example.voicing + example.burst)
    epoch, best = divmod(int(errors.argmin()), len(grid))
    return Settings(c=grid[best].c, epsilon=grid[best].epsilon, epochs=epoch + 1, seed=seed)


def _epochs(
    examples: Sequence[Labelled], learners: Sequence[Settings], epochs: int, learns: Array, progress: Progress
) -> Iterator[Array]:
    """After each epoch, every learner's averaged weights. They share each example's maps, which cost the most.

    `learns` is (examples, learners).
    """
    rng = np.random.default_rng(learners[0].seed)
    weights, total = np.zeros((2, len(learners), COUNT))
    for epoch in range(1, epochs + 1):
        for index in rng.permutation(len(examples)):
            example = examples[index]
            feature_maps = example.segment.maps()
            for learner in np.flatnonzero(learns[index]).tolist():
                weights[learner] += update(weights[learner], feature_maps, example, learners[learner])
            total += weights
            progress(1 / (epochs * len(examples)))
        yield total / (epoch * len(examples))


def update(weights: Array, feature_maps: FeatureMaps, example: Labelled, settings: Settings) -> Array:
    """The smallest step after which the marked pair beats the cost-adjusted best pair by its cost."""
    lags = feature_maps.pairs.lags
    cost = np.maximum(
        np.abs(np.arange(lags.start, lags.stop) - (example.voicing - example.burst)) - settings.epsilon, 0
    )
    burst, voicing = feature_maps.pairs.best(feature_maps.scores(weights, cost))
    difference = feature_maps.vector(example.burst, example.voicing) - feature_maps.vector(burst, voicing)
    loss = cost[voicing - burst - lags.start] - weights @ difference
    step: Array = min(settings.c, max(loss, 0) / max(difference @ difference, 1e-12)) * difference
    return step
