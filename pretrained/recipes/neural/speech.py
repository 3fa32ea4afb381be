"""Labelled speech as the recipe holds it. Times are in milliseconds from the first sample."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from vottool.audio.clip import HOP, Array

Span = tuple[float, float]
NONE, TAIL, LEAD, CARRIED = range(4)  # as in vottool.tokens.marks.CLOSURE_VOICING
UNVOICED = (NONE, TAIL)
ANY_CLOSURE = (NONE, TAIL, LEAD, CARRIED)


@dataclass(frozen=True)
class Stop:
    """A landmark is a span that holds it; a marked one has no width."""

    burst: Span
    voicing: Span
    closure: tuple[int, ...]  # the kinds of closure voicing that the labels allow
    prevoicing: float | None = None

    def moved(self, by: float, scale: float = 1) -> Stop:
        def move(span: Span) -> Span:
            return (span[0] + by) * scale, (span[1] + by) * scale

        prevoicing = None if self.prevoicing is None else (self.prevoicing + by) * scale
        return replace(self, burst=move(self.burst), voicing=move(self.voicing), prevoicing=prevoicing)

    @property
    def marked(self) -> bool:
        return self.burst[0] == self.burst[1] and self.voicing[0] == self.voicing[1]

    @property
    def lag(self) -> float:
        return self.voicing[0] - self.burst[0]


@dataclass
class Utterance:
    samples: Array
    source: str
    speaker: str
    burstless: Array  # for each sample, whether it is known to hold no stop's release
    stops: list[Stop] = field(default_factory=list)
    aligned: list[tuple[Span, bool]] = field(default_factory=list)  # unmarked stops, and whether each is voiceless
    sonorants: list[Span] = field(default_factory=list)

    @property
    def duration(self) -> float:
        return len(self.samples) / HOP


def at(ms: float) -> int:
    return max(0, round(ms * HOP))


def burstless_outside(length: int, spans: list[Span]) -> Array:
    mask = np.ones(length, bool)
    for start, end in spans:
        mask[at(start) : at(end)] = False
    return mask
