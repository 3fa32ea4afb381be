"""Bring one speaker's tier of marks in line with new measurements, never at the cost of a person's work."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from vottool import __version__
from vottool.errors import VotError
from vottool.files.grid import Interval, TextGrid, Tier
from vottool.tokens.alignment import Alignment
from vottool.tokens.held import Held, MarkTier, same_marks
from vottool.tokens.labels import Labels
from vottool.tokens.marks import Marks
from vottool.tokens.measurement import Measurement
from vottool.tokens.pairing import pair
from vottool.tokens.record import CLOSURE_SUFFIX, Entry, Record
from vottool.tokens.sources import TokenSource
from vottool.tokens.status import Review, Status
from vottool.tokens.token import Token

_SAME_TIME, _SAME_CONFIDENCE = 0.00015, 0.0025  # machines may round the last digit differently
_APART = 0.0011  # seconds: intervals that are closer would be read as one token
_TOKEN_SETTINGS = ("detect", "window_tier", "phone_tier", "word_tier", "stops", "position")
_UNMEASURED = Measurement(Status.TIER_DIFFERS, review=Review.UNKNOWN)


class TierUpdate:
    """`before` is what the tier holds now. After `take`, `after` is what it would hold once updated."""

    def __init__(self, source: TokenSource, prefix: str, name: str, labels: Labels, *, overwrite: bool) -> None:
        self.source, self.prefix, self.name, self.tokens = source, prefix, name, source.tokens[prefix]
        self._old = self._existing(labels, overwrite)
        self.before = self._old.held(self.tokens) if self._old else [Held(token, _UNMEASURED) for token in self.tokens]
        self.after = self.before
        self.outdated = False  # whether updating would replace marks that another model or other options gave

    @property
    def foreign(self) -> bool:
        """Whether the tier has no record, so that any of its marks may be a person's."""
        return self._old is not None and not self._old.record.exists

    def take(self, measured: Sequence[Measurement], model: str, options: Mapping[str, str]) -> None:
        """`measured` has a measurement for each of `tokens`. Only those that nobody has touched are used.

        `options` are those that chose the tokens.
        """
        stored = self._old.record.settings if self._old else {}
        same_options = all(stored.get(name) == options.get(name) for name in _TOKEN_SETTINGS)
        self.after, kept = [], self._kept_intervals()
        for held, new in zip(self.before, _settled(self.tokens, measured), strict=False):
            token, entry = held.token, held.entry
            if new.marks and not _agree(new, held.now) and _clashes(new.marks, kept):
                new = Measurement(Status.OVERLAP, channel=new.channel)
            if held.touched or (entry and entry.model == model and _agree(new, held.now)):
                self.after.append(held)
                continue
            if entry:  # a token whose phone or boundaries have been corrected is measured again unasked
                realigned = (entry.start, entry.end, entry.phone) != (token.start, token.end, token.phone)
                self.outdated |= not (realigned and same_options and entry.model == model)
            self.after.append(Held(token, new, Entry(token.start, token.end, new, token.phone, model, __version__)))
        for held in self.before[len(self.tokens) :]:
            if held.touched:
                self.after.append(held)
            else:
                self.outdated |= not same_options

    def written(self, grid: TextGrid, settings: Mapping[str, str]) -> TextGrid:
        """The grid with the marks, their closures and their record."""
        if self.foreign:
            return grid
        was, stays = set(map(id, self.before)), set(map(id, self.after))
        gone, new = [h for h in self.before if id(h) not in stays], [h for h in self.after if id(h) not in was]
        if self._old:
            self._count(gone, new)
            if not gone and not new and {**self._old.record.settings, "format": ""} == {**settings, "format": ""}:
                return grid
        removed = [interval for held in gone if held.marked for interval in held.marked.intervals]
        added = [interval for held in new if held.now.marks for interval in held.now.marks.intervals()]
        grid = grid.with_tier((self._old.tier if self._old else grid.new_tier(self.name, ())).edited(removed, added))
        grid = self._with_closures(grid, gone, new)
        return grid.with_tier(Record([h.entry for h in self.after if h.entry], settings).tier(grid, self.name))

    def note_unlisted(self, held: Sequence[Held]) -> None:
        if self._old:
            self._old.note_unlisted(held)

    def _existing(self, labels: Labels, overwrite: bool) -> MarkTier | None:
        """The tier to build on. An empty one with no record is as good as none."""
        grid, path = self.source.grid, self.source.recording.textgrid
        if len(found := grid.named(self.name)) > 1:
            raise VotError(f'{path} has two tiers named "{self.name}". Rename one in Praat, or choose a --tier.')
        if overwrite:
            return None
        record, closures = Record.of(grid, self.name), grid.named(self.name + CLOSURE_SUFFIX)
        if found and not found[0].points and (record.exists or found[0].labelled() or len(found[0].intervals) > 1):
            return MarkTier(self.source, self.prefix, found[0], labels)
        if any(entry.note for entry in record.entries) or any(
            t.labelled() for t in found + closures * (not record.exists)
        ):
            raise VotError(
                f'{path} has hand work in a tier whose name begins with "{self.name}", so it is left as it is. '
                "Replace that with --overwrite, or write another tier with --tier."
            )
        return None

    def _kept_intervals(self) -> list[Interval]:
        ours = {i for held in self.before if held.marked and not held.touched for i in held.marked.intervals}
        return [interval for interval in self._old.tier.labelled() if interval not in ours] if self._old else []

    def _with_closures(self, grid: TextGrid, gone: list[Held], new: list[Held]) -> TextGrid:
        name = self.name + CLOSURE_SUFFIX
        found = grid.named(name)
        if not found and all(held.now.release is None for held in new):  # the model does not find closures
            return grid
        if self._old and found and not found[0].points:
            raise VotError(f'{self.source.recording.textgrid} has a tier "{name}" of your own. Rename it in Praat.')
        if not (self._old and found):
            found, new = [Tier(name, grid.start, grid.end, (), points=True)], self.after
        stale = {round(time, 4) for time in _closures(gone)} - {round(t, 4) for t in _closures(self.after)}
        removed = [point for point in found[0].intervals if round(point.start, 4) in stale]
        return grid.with_tier(found[0].edited(removed, (Interval(time, time, "clo") for time in _closures(new))))

    def _count(self, gone: list[Held], new: list[Held]) -> None:
        self.source.counts.update(("tokens measured anew", held.token.phone) for held in new)
        dropped = (held for held in gone if not held.listed)
        self.source.counts.update(("tokens no longer chosen, whose marks are removed", h.token.phone) for h in dropped)


def _closures(held: Sequence[Held]) -> list[float]:
    return [h.now.marks.closure for h in held if h.now.marks and h.now.marks.closure is not None]


def _agree(a: Measurement, b: Measurement) -> bool:
    close = abs((a.confidence or 0) - (b.confidence or 0)) < _SAME_CONFIDENCE
    return close and (a.status, a.channel) == (b.status, b.channel) and same_marks(a.marks, b.marks, _SAME_TIME)


def _clashes(marks: Marks, intervals: Sequence[Interval]) -> bool:
    before = bisect_left(intervals, marks.end + _APART, key=lambda interval: interval.start)
    return before > 0 and intervals[before - 1].end > marks.start - _APART


def _settled(tokens: Sequence[Token], measured: Sequence[Measurement]) -> list[Measurement]:
    """Make one speaker's measurements fit in a tier.

    Of overlapping marks the surer stay. Marks in two tokens' windows go to the nearer token.
    """
    kept: list[tuple[Marks, Measurement]] = []
    for marks, measurement in sorted(((m.marks, m) for m in measured if m.marks), key=lambda both: both[0].start):
        if kept and marks.start < kept[-1][0].end:
            if (kept[-1][1].confidence or 0) >= (measurement.confidence or 0):
                continue
            kept.pop()
        kept.append((marks, measurement))
    by_marks = dict(kept)
    pairing = pair(tokens, list(by_marks), Alignment(None, None))
    owned = [None if marks in pairing.moved else marks for marks in pairing.marks]  # only a person may leave the window
    return [
        by_marks[marks] if marks else Measurement(Status.OVERLAP, channel=own.channel) if own.marks else own
        for marks, own in zip(owned, measured, strict=True)
    ]
