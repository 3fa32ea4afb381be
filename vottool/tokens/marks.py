"""A token's landmarks, and how a tier holds them.

`pos` runs from burst to voicing. `neg` runs from prevoicing to burst. `lag` runs from burst to voicing and says
nothing of the sign; straight after a `neg` it completes that token, as does a `pos` left there by someone
who added the prevoicing.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from vottool.files.textgrid import Interval, Tier, comparable

LANDMARKS = ("closure", "prevoicing", "burst", "voicing")  # in order of time; each is a field of Marks and a column
CLOSURE_VOICING = ("none", "tail", "lead", "carried")

_NEGATIVE = re.compile(
    r"[-−–—]\s*(\d*[.,]?\d+\s*(ms|s)?|vot)?|vot\s*[=:]?\s*[-−–—]\s*(\d.*)?|[mn]_?vot"
    r"|(vot[\s_-]*)?(neg(ative)?|pre-?voic(ed|ing|e)|(voic(e|ing)[\s_-]*)?lead)\.?([\s_-]*vot)?"
)
_TOUCHING = 0.001  # seconds


class Marks(NamedTuple):
    """Times in seconds. A `neg` interval alone has no voicing; a `lag` interval alone is not `signed`."""

    prevoicing: float | None
    burst: float
    voicing: float | None
    signed: bool = True
    closure: float | None = None  # its onset

    @property
    def landmarks(self) -> dict[str, float | None]:
        return {name: getattr(self, name) for name in LANDMARKS}

    @property
    def lag_ms(self) -> float | None:
        return None if self.voicing is None else round(1000 * (self.voicing - self.burst), 3)

    @property
    def vot_ms(self) -> float | None:
        if self.prevoicing is not None:
            return round(1000 * (self.prevoicing - self.burst), 3)
        return self.lag_ms if self.signed else None

    @property
    def start(self) -> float:
        return self.burst if self.prevoicing is None else self.prevoicing

    @property
    def end(self) -> float:
        return self.burst if self.voicing is None else self.voicing

    def intervals(self) -> list[Interval]:
        intervals = [] if self.prevoicing is None else [Interval(self.prevoicing, self.burst, "neg")]
        if self.voicing is not None:
            intervals.append(Interval(self.burst, self.voicing, "pos" if self.signed and not intervals else "lag"))
        return intervals


def reading(label: str, negative: Collection[str] = ()) -> str:
    """Whether a label means `pos`, `neg` or `lag`. `negative` adds to the usual spellings of `neg`."""
    label = comparable(label).casefold()
    if _NEGATIVE.fullmatch(label) or label in (comparable(other).casefold() for other in negative):
        return "neg"
    return "lag" if label == "lag" else "pos"


def count_readings(tier: Tier, negative: Collection[str] = ()) -> dict[tuple[str, str], int]:
    """Which labels are read as which, for a summary."""
    counts = Counter(interval.label.strip() for interval in tier.labelled())
    return {(f"labels read as {reading(label, negative)}", f'"{label}"'): count for label, count in counts.items()}


def from_tier(tier: Tier, negative: Collection[str] = ()) -> list[Marks]:
    """The tokens that a tier marks, in order of time."""
    intervals = tier.labelled()
    readings = {label: reading(label, negative) for label in {interval.label for interval in intervals}}
    found: list[Marks] = []
    for start, end, label in intervals:
        kind = readings[label]
        if kind == "neg":
            found.append(Marks(start, end, None))
        elif found and found[-1].voicing is None and abs(start - found[-1].burst) < _TOUCHING:
            found[-1] = found[-1]._replace(voicing=end)
        else:
            found.append(Marks(None, start, end, signed=kind == "pos"))
    return found
