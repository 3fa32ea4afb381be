"""The record of what we wrote: a tier that travels with the marks, so that a person's changes can be told from ours.

Each token has an interval labelled `auto [token=0.27:0.4 status=ok burst=0.2999 ...]`, and one more interval holds the
run's settings. Words outside the brackets are the user's. docs/formats.md lists the fields.
"""

from __future__ import annotations

import itertools
import re
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote, unquote

from vottool.errors import VotError
from vottool.files.grid import Interval, TextGrid, Tier
from vottool.files.praat_text import LATEST_TIME
from vottool.tokens.marks import LANDMARKS, Marks
from vottool.tokens.measurement import Measurement
from vottool.tokens.status import Status

FORMAT_VERSION = 1
RECORD_SUFFIX, CLOSURE_SUFFIX = "_record", "_closure"  # after the name of the tier of marks

_GROUP = re.compile(r"(?:auto|vottool)?\s*\[((?:token|format)=[^\[\]]*)\]")
_SETTINGS = re.compile(r"\[(format=[^\[\]]*)\]")
_PLAIN = re.compile(r"[\w/:,.+-]*", re.ASCII)


class Entry(NamedTuple):
    """One token. `first` is None where we wrote nothing, or where the user has typed over it."""

    start: float
    end: float
    first: Measurement | None = None
    phone: str = ""
    model: str | None = None
    version: str | None = None
    note: str = ""  # the user's own words


_ENTRY_FIELDS = {"token", *Entry._fields, *Measurement._fields, *LANDMARKS}


@dataclass(frozen=True)
class Record:
    entries: list[Entry] = field(default_factory=list)
    settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def exists(self) -> bool:
        """Whether `predict` wrote it. A tier without one may still have notes."""
        return bool(self.settings) or any(entry.first for entry in self.entries)

    @classmethod
    def of(cls, grid: TextGrid, marks_tier: str) -> Record:
        """The record that goes with this tier of marks, which is empty if there is none."""
        labelled = [i for tier in grid.named(marks_tier.rstrip() + RECORD_SUFFIX) for i in tier.labelled()]
        parsed = [(interval, _entries(interval)) for interval in labelled]
        # Praat moves all times when it extracts a part or joins two files, and the labels keep the old ones.
        shifts = [_shift(interval, entries) for interval, entries in parsed]
        usual = statistics.median_low([shift for shift in shifts if shift is not None] or [0])
        entries = [
            _shifted(entry, usual if shift is None else shift)
            for (_, own), shift in zip(parsed, shifts, strict=True)
            for entry in own
        ]
        return cls(entries, cls.settings_for(grid, marks_tier))

    @staticmethod
    def settings_for(grid: TextGrid, marks_tier: str) -> dict[str, str]:
        """The settings alone, without the cost of reading the entries."""
        found = grid.named(marks_tier.rstrip() + RECORD_SUFFIX)
        return settings_in(interval.label for tier in found for interval in tier.intervals)

    def tier(self, grid: TextGrid, marks_tier: str) -> Tier:
        entries = sorted(self.entries, key=lambda entry: entry.start + entry.end)
        spans = [[entry.start, entry.end] for entry in entries]
        for (a, before), (b, after) in itertools.pairwise(zip(entries, spans, strict=True)):
            if before[1] > after[0]:  # tokens that overlap share the time
                low, high = (a.start + a.end) / 2, (b.start + b.end) / 2
                before[1] = after[0] = min(max((before[1] + after[0]) / 2, low), high)
        labelled = (Interval(start, end, _label(entry)) for (start, end), entry in zip(spans, entries, strict=True))
        tier = grid.new_tier(marks_tier.rstrip() + RECORD_SUFFIX, labelled)
        if not self.settings:
            return tier
        intervals = list(tier.intervals)
        place = max(
            range(len(intervals)), key=lambda i: (not intervals[i].label, intervals[i].end - intervals[i].start)
        )
        text = f"{intervals[place].label} vottool [{_fields({'format': FORMAT_VERSION, **self.settings})}]".strip()
        intervals[place] = intervals[place]._replace(label=text)
        return Tier(tier.name, tier.start, tier.end, tuple(intervals))


def settings_of(grid: TextGrid) -> dict[str, str]:
    """The settings in the last of the grid's records, for what they all say alike of the file."""
    records = (tier for tier in reversed(grid.tiers) if tier.name.endswith(RECORD_SUFFIX))
    return settings_in(interval.label for tier in records for interval in tier.intervals)


def settings_in(labels: Iterable[str]) -> dict[str, str]:
    found = next(filter(None, map(_SETTINGS.search, labels)), None)
    settings = _parsed(found[1]) if found else {}
    if (version := settings.get("format", "")).isdecimal() and int(version) > FORMAT_VERSION:
        raise VotError("a TextGrid's record was written by a newer vottool. Upgrade vottool.")
    return settings


def _label(entry: Entry) -> str:
    if (first := entry.first) is None:
        return entry.note
    fields = {
        "token": f"{entry.start}:{entry.end}",
        "phone": entry.phone or None,
        "status": first.status,
        **(first.marks.landmarks if first.marks else {}),
        "confidence": first.confidence,
        "closure_voicing": first.closure_voicing,
        "p_prevoiced": first.p_prevoiced,
        "release": first.release,
        "voiced": None if first.voiced is None else ",".join(f"{start}:{end}" for start, end in first.voiced),
        "channel": first.channel,
        "model": entry.model,
        "version": entry.version,
    }
    return f"{entry.note or 'auto'} [{_fields(fields)}]"


def _entries(interval: Interval) -> list[Entry]:
    """There is one, unless a boundary has been removed. What cannot be read is kept as the user's note."""
    note = " ".join(_GROUP.sub(" ", interval.label).split()).removeprefix("auto ")
    try:
        groups = [_parsed(group) for group in _GROUP.findall(interval.label) if group.startswith("token=")]
        if not all(name in _ENTRY_FIELDS for fields in groups for name in fields):
            raise ValueError
        found = [_entry(fields, note) for fields in groups]
    except (KeyError, ValueError):
        found, note = [], _SETTINGS.sub("", interval.label)
    return found or ([Entry(interval.start, interval.end, note=note)] if note else [])


def _entry(fields: Mapping[str, str], note: str) -> Entry:
    def number(name: str) -> float | None:
        return _number(fields[name]) if name in fields else None

    status, marks, voiced = Status(fields["status"]), None, None
    if (burst := number("burst")) is not None:
        marks = Marks(number("prevoicing"), burst, number("voicing"), status != Status.LAG_ONLY, number("closure"))
    if "voiced" in fields:
        voiced = tuple(_span(span) for span in fields["voiced"].split(",") if span)
    first = Measurement(
        status,
        marks,
        confidence=number("confidence"),
        closure_voicing=fields.get("closure_voicing"),
        channel=int(fields["channel"]) if "channel" in fields else None,
        p_prevoiced=number("p_prevoiced"),
        release=fields.get("release"),
        voiced=voiced,
    )
    start, end = _span(fields["token"])
    return Entry(start, end, first, fields.get("phone", ""), fields.get("model"), fields.get("version"), note)


def _number(text: str) -> float:
    if not abs(number := float(text)) < LATEST_TIME:
        raise ValueError
    return number


def _span(text: str) -> tuple[float, float]:
    start, end = map(_number, text.split(":"))
    if end < start:
        raise ValueError
    return start, end


def _shift(interval: Interval, entries: list[Entry]) -> float | None:
    """How far the interval has moved, if it is still as long as its token."""
    if len(entries) != 1 or entries[0].first is None:
        return None
    shift = interval.start - entries[0].start
    return shift if abs(interval.end - entries[0].end - shift) < 1e-7 else None


def _shifted(entry: Entry, shift: float) -> Entry:
    if abs(shift) < 1e-7 or (first := entry.first) is None:
        return entry
    if marks := first.marks:
        times = {name: round(time + shift, 7) for name in LANDMARKS if (time := getattr(marks, name)) is not None}
        first = first._replace(marks=marks._replace(**times))
    if first.voiced:
        first = first._replace(voiced=tuple((start + shift, end + shift) for start, end in first.voiced))
    return entry._replace(start=entry.start + shift, end=entry.end + shift, first=first)


def _fields(fields: Mapping[str, object]) -> str:
    """Values are escaped as in a web address, so the record is ASCII and fits a file in any encoding."""
    texts = ((name, str(value)) for name, value in fields.items() if value is not None)
    return " ".join(
        f"{name}={text if _PLAIN.fullmatch(text) else quote(text, '/:,+', errors='surrogateescape')}"
        for name, text in texts
    )


def _parsed(fields: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in fields.split())
    return {name: unquote(value, errors="surrogateescape") for name, _, value in pairs}
