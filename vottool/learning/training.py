"""Learn a model from labelled examples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from vottool.audio.clip import Array
from vottool.errors import UsageError, VotError
from vottool.learning import paper_training
from vottool.learning.adapt import FEWEST_TOKENS, adapt
from vottool.learning.examples import Example
from vottool.learning.paper_training import Labelled, Settings
from vottool.models.base import Model, obstacle
from vottool.models.neural.model import NeuralModel
from vottool.models.search import Limits
from vottool.models.store import load_model
from vottool.running.jobs import Progress

_FEWEST_FOR_PAPER = 2


class Trained(NamedTuple):
    model: Model
    used: int
    skipped: dict[str, int]  # by reason
    before: Array | None = None  # of an adapted model, each token's cross-validated error in milliseconds
    after: Array | None = None


def train(
    examples: Sequence[Example],
    *,
    features: Literal["neural", "paper"] = "neural",
    limits: Limits | None = None,
    settings: Settings | None = None,
    tune: bool = False,
    progress: Progress | None = None,
    start: Model | None = None,
) -> Trained:
    """Adapt the default model to the marks of `examples`, or with `features="paper"` train the paper's from nothing.

    The order of the examples makes no difference. `tune` chooses the paper's `settings` on held-out speakers. `start`
    is a pretrained neural model to adapt in place of the default. The result counts the tokens that were `used` and
    `skipped`. After adapting, `before` and `after` hold each token's cross-validated error in milliseconds.

    >>> trained = train(extract("marked").values)
    >>> trained.used, len(trained.after)
    (40, 40)
    >>> save_model(trained.model, "lab.npz")
    """
    limits, settings, progress = limits or Limits(), settings or Settings(), progress or (lambda share: None)
    examples = sorted(examples, key=lambda e: (e.marks.burst, e.marks.start, e.marks.end, e.sound.checksum))
    if features == "paper":
        trained = _paper(examples, limits, settings, tune, progress)
    elif features != "neural":
        raise UsageError(f'--features is "neural" or "paper", not "{features}".')
    elif tune or settings != Settings(seed=settings.seed):
        raise UsageError("-C, --epsilon, --epochs and --tune belong to the paper's model. Add --features paper.")
    else:
        trained = _neural(examples, start or load_model(), limits, settings.seed, progress)
    speakers = len({example.token.speaker for example in examples})
    provenance = {**trained.model.provenance, "tokens": trained.used, "speakers": speakers}
    return trained._replace(model=replace(trained.model, provenance=provenance))


def _paper(examples: list[Example], limits: Limits, settings: Settings, tune: bool, progress: Progress) -> Trained:
    with_lag = [example for example in examples if example.marks.voicing is not None]
    usable = [labelled for example in with_lag if (labelled := Labelled.of(example, limits))]
    skipped = {"negative": len(examples) - len(with_lag), "outside the VOT limits": len(with_lag) - len(usable)}
    if len(usable) < _FEWEST_FOR_PAPER:
        raise VotError(
            f"the paper's model learns from `pos` and `lag` marks within the VOT limits, and {len(usable)} of the "
            f"{len(examples)} marks are such. Mark more, or check --vot-tier."
        )
    return Trained(paper_training.train(usable, limits, settings, tune=tune, progress=progress), len(usable), skipped)


def _neural(examples: list[Example], start: Model, limits: Limits, seed: int, progress: Progress) -> Trained:
    timed = [example for example in examples if example.marks.start < example.marks.end]
    usable = [e for e in timed if (e.marks.lag_ms or 0) <= limits.max_vot and not obstacle(e.clip, limits)]
    if len(usable) < FEWEST_TOKENS:
        raise VotError(
            f"adapting needs at least {FEWEST_TOKENS} marked tokens, and there are {len(usable)}. "
            "Mark more (`vottool sample` draws them), or use the default model as it is."
        )
    assert isinstance(start, NeuralModel)
    model, before, after = adapt(replace(start, limits=limits), usable, seed, progress)
    skipped = {"a burst alone": len(examples) - len(timed), "outside the VOT limits": len(timed) - len(usable)}
    return Trained(model, len(usable), skipped, before, after)
