"""The last step before the table, which `predict` and `export` share: recording quality, measures and the design."""

from __future__ import annotations

import functools
import math
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from vottool.audio.sound import Sound
from vottool.errors import UsageError, VotError
from vottool.files.corpus import Corpus, Recording, as_list
from vottool.measuring import acoustics, quality
from vottool.measuring.design import Metadata, NamePattern
from vottool.measuring.excerpts import Excerpts, timeline, with_channels
from vottool.measuring.measures import BURST_FROM_HZ, BURST_WINDOW_MS, VOWEL_WINDOW_MS
from vottool.measuring.measures.stop import BURST, EARLY, MIDDLE, Analysis
from vottool.measuring.table import Row, widened
from vottool.running.jobs import Job, Outcome, Progress, Spread, each_recording
from vottool.running.parallel import Workers
from vottool.tokens.timeline import Timeline

_EVERY_MEASURE = (*EARLY, *BURST, *MIDDLE)
_GROUPS = {
    "all": _EVERY_MEASURE,
    "f0": (EARLY[0], MIDDLE[0]),
    "f1": (EARLY[1], MIDDLE[1]),
    "h1_h2": (EARLY[2], MIDDLE[2]),
    "burst": BURST,
    "snr": (),
    "closure": (),
}
_LONGEST_WINDOW_MS, _SHORTEST_BURST_MS = 500, 2


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Which columns the table has beyond the usual ones. Each field is the option of the same name.

    `vowel_window` is milliseconds after the voicing, and `burst_window` milliseconds after the burst. `burst_band`
    is Hz, and a top of None is the recording's.

    >>> Columns(measures="f0,burst_cog_hz").measures
    ('f0_hz', 'burst_cog_hz', 'f0_mid_hz')
    """

    measures: Collection[str] = ()
    metadata: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = ()
    name_pattern: str | None = None
    vowel_window: tuple[float, float] = VOWEL_WINDOW_MS
    burst_window: float = BURST_WINDOW_MS
    burst_band: tuple[float, float | None] = (BURST_FROM_HZ, None)

    def __post_init__(self) -> None:
        object.__setattr__(self, "measures", _measures(self.measures))
        object.__setattr__(self, "metadata", tuple(as_list(self.metadata)))
        if not 0 <= self.vowel_window[0] < self.vowel_window[1] <= _LONGEST_WINDOW_MS:
            raise UsageError(
                f"--vowel-window is a start and a later end, up to {_LONGEST_WINDOW_MS} ms, such as 10-30."
            )
        if not _SHORTEST_BURST_MS <= self.burst_window <= _LONGEST_WINDOW_MS:
            raise UsageError(f"--burst-window is from {_SHORTEST_BURST_MS} to {_LONGEST_WINDOW_MS} ms.")
        if not 0 <= self.burst_band[0] < (math.inf if self.burst_band[1] is None else self.burst_band[1]):
            raise UsageError("--burst-band is a lower and a higher frequency in Hz, such as 500-8000.")

    @property
    def inputs(self) -> list[Path]:
        """The files that it reads, which no output may replace."""
        return as_list(self.metadata)

    def run(
        self, job: Job[Row], corpus: Corpus, workers: Workers | None, progress: Progress | None
    ) -> Iterator[Outcome[Row]]:
        """Do the job on each recording, and add the columns. A bad pattern or spreadsheet raises before any work.

        With measures, metadata or a pattern, outcomes come only when every recording is done.
        """
        pattern = None if self.name_pattern is None else NamePattern(self.name_pattern)
        sheets = [Metadata(path) for path in self.inputs]
        self._refuse_clashes(pattern, sheets)
        judged = functools.partial(_with_quality, job, needs_sound=bool(self.measures))
        outcomes = each_recording(judged, corpus, workers, progress)
        if self.measures or pattern or sheets:
            outcomes = self._widened(outcomes, pattern, sheets, workers or Workers())
        return quality.warned(outcomes)

    def _widened(
        self,
        outcomes: Iterable[Outcome[Row]],
        pattern: NamePattern | None,
        sheets: list[Metadata],
        workers: Workers,
    ) -> Iterator[Outcome[Row]]:
        outcomes = list(outcomes)
        rows, added = [row for outcome in outcomes for row in outcome.values], []
        if pattern:  # first, since it may name the speakers
            rows, from_names = pattern.apply(rows)
            added.append(from_names)
        if self.measures:
            timelines = {each.values[0].file: each.timeline for each in outcomes if isinstance(each, _Heard)}
            added.insert(0, acoustics.measure(rows, timelines, self._analysis, workers))
        added += [sheet.joined(rows) for sheet in sheets]
        wide = widened(rows, added)
        for outcome in outcomes:
            outcome.values = [next(wide) for _ in outcome.values]
            yield outcome
        if notes := [note for each in added for note in each.notes]:
            yield Outcome(notes=notes)

    @property
    def _analysis(self) -> Analysis:
        first, last = self.vowel_window
        return Analysis(self.measures, (first / 1000, last / 1000), self.burst_window / 1000, self.burst_band)

    def _refuse_clashes(self, pattern: NamePattern | None, sheets: list[Metadata]) -> None:
        """Names that differ only in capitals clash too, since `report` could not tell them apart."""
        owners = dict.fromkeys((*Row._fields, *acoustics.columns(self.measures)), "the table")
        sources = [("--name-pattern", pattern.columns)] if pattern else []
        for source, names in sources + [(str(sheet.path), sheet.columns) for sheet in sheets]:
            for name in names:
                if owner := owners.get(name.casefold()):
                    error = UsageError if source == "--name-pattern" else VotError
                    raise error(f'{source} has a column "{name}", and so has {owner}. Rename it.')
                owners[name.casefold()] = source


def _measures(given: Collection[str]) -> tuple[str, ...]:
    """The columns that names of columns and of groups stand for. Those that every table has may be named too."""
    text = given if isinstance(given, str) else ",".join(given)
    names = text.lower().replace("-", "_").replace(",", " ").split()
    if unknown := [name for name in names if name not in (*_GROUPS, *_EVERY_MEASURE, *Row._fields)]:
        known = ", ".join((*(name for name in _GROUPS if _GROUPS[name]), *_EVERY_MEASURE))
        raise UsageError(f'--measures knows no "{unknown[0]}". Give any of {known}.')
    wanted = {column for name in names for column in _GROUPS.get(name, [name])}
    return tuple(column for column in _EVERY_MEASURE if column in wanted)


@dataclass(kw_only=True)
class _Heard(Outcome[Row]):
    """The outcome of a recording that could be read."""

    timeline: Timeline


def _with_quality(job: Job[Row], recording: Recording, spread: Spread, *, needs_sound: bool) -> Outcome[Row]:
    """Without `needs_sound`, a recording that is not at hand only leaves the columns of quality empty."""
    outcome = job(recording, spread)
    if all(row.burst is None for row in outcome.values):
        return outcome
    if not recording.audio.exists():
        if needs_sound:
            outcome.failures.append(f"{recording.textgrid} has no recording to measure. Add it, or give --audio-dir.")
        return outcome
    try:
        with Sound(recording.audio) as sound:
            placed = timeline(sound, recording.textgrid)
            rows = with_channels(outcome.values, sound, recording.textgrid)
            outcome.values = quality.with_quality(rows, Excerpts(sound, placed.offset))
    except VotError as error:
        (outcome.failures if needs_sound else outcome.notes).append(str(error))
        return outcome
    outcome.notes += [note for note in placed.notes if needs_sound and note not in outcome.notes]
    return _Heard(**vars(outcome), timeline=placed)
