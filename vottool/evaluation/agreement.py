"""How well two sets of measurements agree. An unmeasured token is a miss in every share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from vottool.audio.clip import Array
from vottool.errors import UsageError
from vottool.evaluation import estimates
from vottool.evaluation.estimates import Estimate
from vottool.evaluation.pairs import Pair

TOLERANCES_MS = (2, 5, 10, 15, 25, 50)
GROUPINGS: dict[str, Callable[[Pair], str]] = {
    "phone": lambda pair: pair.token.phone,
    "speaker": lambda pair: pair.token.speaker,
    "sign": lambda pair: pair.sign,
    "word": lambda pair: pair.token.context.word,
    "file": lambda pair: pair.file,
}
_DECIMALS = 6  # so that an error of exactly 5 ms is within 5 ms


class Values(NamedTuple):
    """Arrays in milliseconds, with NaN for what was not measured."""

    reference: Array
    estimate: Array
    burst_error: Array

    @classmethod
    def of(cls, rows: Iterable[tuple[float | None, float | None, float | None]]) -> Values:
        return cls(*np.array(list(rows), float).reshape(-1, 3).T)

    @classmethod
    def of_pairs(cls, pairs: Iterable[Pair]) -> Values:
        return cls.of(
            (p.manual_ms, p.automatic_ms, 1000 * (p.automatic.burst - p.manual.burst) if p.automatic else None)
            for p in pairs
        )

    @property
    def errors(self) -> Array:
        return np.round(self.estimate - self.reference, _DECIMALS)

    def within(self, tolerance_ms: float | Array) -> Array:
        hits: Array = np.abs(self.errors) <= np.round(tolerance_ms, _DECIMALS)
        return hits


@dataclass(frozen=True)
class Agreement:
    """The shares are of all `tokens`. The errors and the correlation can only be of those `measured`."""

    tokens: int
    measured: int
    wrong_sign: int
    within_ms: dict[int, Estimate]
    within_ms_of_measured: dict[int, Estimate]
    within_10_percent: Estimate
    mean_absolute_error_ms: Estimate
    bias_ms: Estimate
    limits_of_agreement_ms: tuple[float, float] | None  # Bland and Altman's: the bias, less and plus 1.96 SD
    correlation: Estimate
    rms_burst_error_ms: Estimate

    @classmethod
    def of(cls, values: Values) -> Agreement:
        measured = ~np.isnan(values.estimate)
        reference, estimate, errors = values.reference[measured], values.estimate[measured], values.errors[measured]
        hits = {tolerance: values.within(tolerance) for tolerance in TOLERANCES_MS}
        limits = None
        if len(errors) > 1:
            radius = 1.96 * errors.std(ddof=1)
            limits = float(errors.mean() - radius), float(errors.mean() + radius)
        return cls(
            tokens=len(measured),
            measured=len(errors),
            wrong_sign=int(((reference < 0) != (estimate < 0)).sum()),
            within_ms={tolerance: estimates.share(hit) for tolerance, hit in hits.items()},
            within_ms_of_measured={tolerance: estimates.share(hit[measured]) for tolerance, hit in hits.items()},
            within_10_percent=estimates.share(values.within(0.1 * np.abs(values.reference))),
            mean_absolute_error_ms=estimates.mean(np.abs(errors), least=0.0),
            bias_ms=estimates.mean(errors),
            limits_of_agreement_ms=limits,
            correlation=estimates.correlation(reference, estimate),
            rms_burst_error_ms=estimates.root_mean_square(values.burst_error[~np.isnan(values.burst_error)]),
        )

    def without_intervals(self) -> Agreement:
        """For values that are far from independent."""

        def bare(part: Any) -> Any:
            if isinstance(part, dict):
                return {key: bare(inner) for key, inner in part.items()}
            return Estimate(part.value) if isinstance(part, Estimate) else part

        return Agreement(**bare(vars(self)))


def score(pairs: Iterable[Pair]) -> Agreement:
    """Compare the automatic values of the pairs with the manual ones.

    Shares are per cent, and errors are milliseconds, automatic minus manual. Most statistics have a `value`, and the
    `low` and `high` ends of its 95 % interval. A token that was not measured counts as a miss in every share.

    >>> found = score(pair_marks("marked").values)
    >>> found.tokens, found.within_ms[10].value > 80, found.mean_absolute_error_ms.value < 10
    (40, True, True)
    """
    return Agreement.of(Values.of_pairs(pairs))


def score_by(pairs: Sequence[Pair], grouping: str) -> dict[str, Agreement]:
    """As `score`, for each "phone", "speaker", "sign", "word" or "file". Tokens that lack one form the group "".

    >>> by_speaker = score_by(pair_marks("marked").values, "speaker")
    >>> {speaker: found.tokens for speaker, found in by_speaker.items()}
    {'s1': 10, 's2': 10, 's3': 10, 's4': 10}
    """
    if grouping not in GROUPINGS:
        raise UsageError(f'--by takes {", ".join(GROUPINGS)}, not "{grouping}".')
    groups = defaultdict(list)
    for pair in pairs:
        groups[GROUPINGS[grouping](pair)].append(pair)
    return {name: score(groups[name]) for name in sorted(groups)}
