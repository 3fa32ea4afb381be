"""Every measure of one stop, under its column's name."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from vottool.measuring.measures.burst import Burst, burst
from vottool.measuring.measures.excerpt import Excerpt, Span
from vottool.measuring.measures.quality import Background, power
from vottool.measuring.measures.vowel import MARGIN, Voice, Window

EARLY = ("f0_hz", "f1_hz", "h1_h2_db")
MIDDLE = ("f0_mid_hz", "f1_mid_hz", "h1_h2_mid_db")
BURST = tuple(f"burst_{name}" for name in Burst._fields)

_VOWEL_START = 0.08  # seconds of the vowel that give its level and the speaker's voice
_SHORTEST_VOWEL = 0.01
_ROUNDING = 1e-6


class Stop(NamedTuple):
    """A token's times. A `neg` interval alone has no `voicing`, and `vowel` is known only from a phone tier."""

    burst: float
    voicing: float | None
    vowel: Span | None = None
    released: bool = True

    @property
    def onset(self) -> float:
        """Where the voiced sound after the stop begins. Prevoicing with no later mark runs on through the release."""
        return self.burst if self.voicing is None else self.voicing

    @property
    def vowel_start(self) -> Span:
        """The first 80 ms of voicing, or up to the vowel's end."""
        longest = _VOWEL_START if self.vowel is None else max(self.vowel[1] - self.onset, _SHORTEST_VOWEL)
        return self.onset, self.onset + min(_VOWEL_START, longest)


@dataclass(frozen=True)
class Analysis:
    """Which columns to measure, and where. Windows are seconds after the voicing and after the burst."""

    columns: Collection[str]
    vowel_window: Span
    burst_window: float
    burst_band: tuple[float, float | None]

    def span(self, stop: Stop) -> Span:
        """The sound that `measure` needs."""
        ends = (stop.vowel_start[1], *(end for _, end in self._windows(stop).values()))
        return stop.burst - MARGIN, max(ends) + 2 * MARGIN

    def measure(self, sound: Excerpt, stop: Stop, voice: Voice, noise: Background) -> dict[str, float]:
        """The values that can be trusted, rounded to what they can tell."""
        values: dict[str, float | None] = {}
        if windows := self._windows(stop):
            low = sound.at_most(2 * voice.formant_ceiling_hz)
        for columns, span in windows.items():
            window = Window(low, span, stop.vowel[1] if stop.vowel else span[1] + MARGIN, voice, noise)
            for column, name in zip(columns, EARLY, strict=True):
                needs_voicing = columns == EARLY and name != "f0_hz"  # the burst would be taken for the vowel
                if column in self.columns and not (needs_voicing and stop.voicing is None):
                    values[column] = getattr(window, name)
        end = stop.burst + self.burst_window
        if self._wants(BURST) and stop.released and end <= stop.onset + _ROUNDING:
            vowel = power(sound.part(*stop.vowel_start)) if sound.holds(*stop.vowel_start) else None
            found = burst(sound, (stop.burst, end), self.burst_band, noise, vowel)
            values |= zip(BURST, found or (), strict=False)
        return {
            column: round(value, 1 if column.endswith(("_hz", "_db")) else 3)
            for column, value in values.items()
            if value is not None and column in self.columns
        }

    def _windows(self, stop: Stop) -> dict[tuple[str, ...], Span]:
        """The wanted windows that the vowel is long enough for."""
        first, last = self.vowel_window
        spans: dict[tuple[str, ...], Span] = {EARLY: (stop.onset + first, stop.onset + last)}
        if stop.vowel is not None:
            start, end = max(stop.onset, stop.vowel[0]), stop.vowel[1]
            middle, half = (start + end) / 2, (last - first) / 2
            spans[MIDDLE] = middle - half, middle + half
            spans = {columns: span for columns, span in spans.items() if span[1] <= end + _ROUNDING}
        return {columns: span for columns, span in spans.items() if self._wants(columns)}

    def _wants(self, columns: Collection[str]) -> bool:
        return any(column in self.columns for column in columns)
