"""Labelled speech as the recipe holds it. Times are in milliseconds from the first sample."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from vottool.audio.clip import HOP, Array

Span = tuple[float, float]
NONE, TAIL, LEAD, CARRIED = range(4)  # as in marks.CLOSURE_VOICING
UNVOICED = (NONE, TAIL)
ANY_KIND = (NONE, TAIL, LEAD, CARRIED)
AFTER_PAUSE = -math.inf  # the onset of a closure that cannot be seen
NO_BAR: Span = (0, 0)

# What is known of a sample. All but the first say that it holds no stop's burst.
UNKNOWN, BURSTLESS, CONSTRICTED, VOICELESS, SONORANT = range(5)

# Echoes fill these speakers' closures, which are only about 15-20 dB deep. Their levels say little of a closure.
_ECHOING = ("dialogue-", "stamps-bg", "stamps-ru")


@dataclass(frozen=True)
class Stop:
    """The burst and the voicing are spans that hold them; a marked one has no width. None is "not known"."""

    burst: Span
    voicing: Span
    kinds: tuple[int, ...]  # of closure voicing, that the labels allow
    prevoicing: float | None = None
    closure: float | None = None  # its onset
    bar: Span | None = None  # the voiced part of the closure
    then: Literal["voicing", "no voicing", "either"] = "voicing"

    @classmethod
    def final(cls, burst: float, closure: float | None, then: Literal["no voicing", "either"]) -> Stop:
        """A released stop with no vowel after it."""
        return cls((burst - 2, burst + 2), (burst + 3, burst + 30), ANY_KIND, closure=closure, then=then)

    def moved(self, by: float, scale: float = 1) -> Stop:
        def move(span: Span) -> Span:
            return (span[0] + by) * scale, (span[1] + by) * scale

        prevoicing, closure = (None if at is None else (at + by) * scale for at in (self.prevoicing, self.closure))
        spans = replace(self, burst=move(self.burst), voicing=move(self.voicing), bar=self.bar and move(self.bar))
        return replace(spans, prevoicing=prevoicing, closure=closure)

    @property
    def marked(self) -> bool:
        return self.burst[0] == self.burst[1] and self.voicing[0] == self.voicing[1]

    @property
    def prevoiced(self) -> bool:
        return not set(self.kinds) & set(UNVOICED)

    @property
    def lag(self) -> float:
        return self.voicing[0] - self.burst[0]


@dataclass
class Utterance:
    samples: Array
    source: str
    speaker: str
    known: Array  # of each sample: UNKNOWN, BURSTLESS and so on
    stops: list[Stop] = field(default_factory=list)
    unreleased: list[tuple[Span, str]] = field(default_factory=list)  # stops with no burst, and how they lack it
    vowels: list[Span] = field(default_factory=list)
    pauses: list[Span] = field(default_factory=list)  # that hold only the room's noise

    @property
    def duration(self) -> float:
        return len(self.samples) / HOP

    @property
    def echoes(self) -> bool:
        return self.speaker.startswith(_ECHOING)

    def know(self, start: float, end: float, what: int) -> None:
        self.known[at(start) : at(end)] = what


def at(ms: float) -> int:
    """The sample at this time."""
    return max(0, round(ms * HOP))


def all_known(length: int, what: int = BURSTLESS) -> Array:
    return np.full(length, what, np.int8)
