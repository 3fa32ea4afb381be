"""A token's landmarks, and how a tier holds them.

`pos` runs from burst to voicing. `neg` runs from prevoicing to burst. `lag` runs from burst to voicing and says
nothing of the sign; straight after a `neg` it completes that token, as does a `pos` left there by someone
who added the prevoicing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from vottool.files.textgrid import Interval, Tier
from vottool.tokens.labels import Labels, Reading

LANDMARKS = ("closure", "prevoicing", "burst", "voicing")  # in order of time; each is a field of Marks and a column
CLOSURE_VOICING = ("none", "tail", "lead", "carried")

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


class Marked(NamedTuple):
    """The intervals of one token in a tier. Unless `fault` is None, `marks` only say where they are."""

    marks: Marks
    intervals: tuple[Interval, ...]
    fault: Literal["excluded", "unknown"] | None = None
    checked: bool = False


def read_tier(tier: Tier, read: Callable[[Interval], Reading]) -> list[Marked]:
    """The tokens that a tier marks, in order of time. `read` says what each interval's label means."""
    found: list[Marked] = []
    for interval in tier.labelled():
        (start, end, _), (kind, checked) = interval, read(interval)
        marks = Marks(start, end, None) if kind == "neg" else Marks(None, start, end, signed=kind != "lag")
        own = Marked(marks, (interval,), kind if kind in ("excluded", "unknown") else None, checked)
        if found and abs(start - found[-1].marks.end) < _TOUCHING and (whole := _joined(found[-1], own)):
            found[-1] = whole
        else:
            found.append(own)
    return found


def from_tier(tier: Tier) -> list[Marks]:
    """The marks that have the usual labels."""
    return [each.marks for each in read_tier(tier, lambda interval: Labels().read(interval.label)) if not each.fault]


def _joined(first: Marked, second: Marked) -> Marked | None:
    """Two touching intervals as one token, if they are its two sides of the burst."""
    if len(first.intervals) > 1 or second.marks.prevoicing is not None:
        return None
    if first.fault is None and (first.marks.voicing is not None or second.fault == "unknown"):
        return None
    if first.fault == "unknown" and second.marks.signed:  # perhaps a closure, and the next is still a VOT
        return None
    marks = Marks(first.marks.start, first.marks.end, second.marks.end)
    return Marked(
        marks, first.intervals + second.intervals, first.fault or second.fault, first.checked or second.checked
    )
