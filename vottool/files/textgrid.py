"""TextGrids as plain records. Praat itself reads the user's file; we check that it dropped nothing."""

from __future__ import annotations

import codecs
import functools
import itertools
import os
import re
import sys
import tempfile
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import parselmouth
from parselmouth import praat

from vottool.errors import VotError
from vottool.files import atomic

_INSIDE_QUOTES = r'[^"]*(?:""[^"]*)*'
_STRING_OR_COMMENT = re.compile(rf'"({_INSIDE_QUOTES})"|!.*')

# Praat's short format, as Praat itself writes it.
_GRID = re.compile(r"\n\n(\S+)\n(\S+)\n(?:<exists>\n(\d+)|<absent>)\n")
_TIER = re.compile(rf'"(\w+)"\n"({_INSIDE_QUOTES})"\n(\S+)\n(\S+)\n(\d+)\n')
_ITEM = re.compile(rf'([^"\n]+)\n(?:([^"\n]+)\n)?"({_INSIDE_QUOTES})"\n')


class Interval(NamedTuple):
    """Times are seconds. A point starts where it ends."""

    start: float
    end: float
    label: str


@dataclass(frozen=True)
class Tier:
    name: str
    start: float
    end: float
    intervals: tuple[Interval, ...]
    points: bool = False

    def labelled(self) -> list[Interval]:
        return [interval for interval in self.intervals if interval.label.strip()]


@dataclass(frozen=True)
class TextGrid:
    start: float
    end: float
    tiers: tuple[Tier, ...] = ()
    digest: bytes = field(default=b"", compare=False, repr=False)  # of the file as read; empty once changed

    def named(self, name: str) -> list[Tier]:
        return [tier for tier in self.tiers if comparable(tier.name) == comparable(name)]

    def tier_names(self) -> str:
        return ", ".join(f'"{tier.name}"' for tier in self.tiers)

    def new_tier(self, name: str, labelled: Iterable[Interval]) -> Tier:
        """A tier as long as the grid, with blanks between the given intervals, which must not overlap."""
        tiled, cursor = [], self.start
        for interval in sorted(labelled):
            if interval.start > cursor:
                tiled.append(Interval(cursor, interval.start, ""))
            tiled.append(interval)
            cursor = interval.end
        if cursor < self.end:
            tiled.append(Interval(cursor, self.end, ""))
        return Tier(name, tiled[0].start, tiled[-1].end, tuple(tiled))

    def with_tier(self, tier: Tier) -> TextGrid:
        """Put `tier` in the place of the first of its name, or else last."""
        tiers = list(self.tiers)
        same = self.named(tier.name)
        position = tiers.index(same[0]) if same else len(tiers)
        tiers[position : position + 1] = [tier]
        return TextGrid(self.start, self.end, tuple(tiers))


def comparable(text: str) -> str:
    """Text as it looks: without outer spaces, however its accents are encoded."""
    return unicodedata.normalize("NFC", text.strip())


def read(path: Path) -> TextGrid:
    """Read any format Praat reads. Refuse a file from which Praat would silently drop a label."""
    try:
        source = path.read_bytes()
        with warnings.catch_warnings(record=True) as doubts:
            warnings.simplefilter("always", parselmouth.PraatWarning)
            grid = parselmouth.read(str(path.absolute()))
        if doubts := [doubt for doubt in doubts if doubt.category is parselmouth.PraatWarning]:
            raise ValueError(doubts[0].message)
        if not isinstance(grid, parselmouth.TextGrid):
            raise VotError(f"{path} is not a TextGrid. Rename or remove it.")
        saved = _saved(grid, "SHORT_TEXT")
        if source.startswith(b"ooBinaryFile"):
            whole = len(_saved(grid, "BINARY")) >= len(source)
        else:
            whole = _count_labels(source) <= _count_labels(saved)
        digest = atomic.digest(source)
        del grid, source  # each is large for a long recording
        start, end, tiers = _parse(saved.decode().replace("\r\n", "\n"))
    except OSError as error:
        raise VotError(f"cannot read {path}: {error.strerror}. Check that it exists and may be read.") from error
    except (parselmouth.PraatError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise VotError(f"{path} is damaged or is no TextGrid ({cause}) Restore it, or mend it in an editor.") from error
    if not whole:
        raise VotError(
            f"{path} holds labels that Praat drops on reading: an interval of no length, two points at one time, "
            "or more intervals than its size line says. Mend it in a text editor; saving from Praat would lose them."
        )
    return TextGrid(start, end, tiers, digest)


def write(grid: TextGrid, path: Path, *, expected: bytes | None = None) -> None:
    """Save in Praat's long format, as UTF-8. With `expected`, only over a file that still has that digest."""
    with atomic.replacing(path, encoding="utf-8", expected=expected) as stream:
        stream.writelines(_long_format(grid))


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """A private folder in which Praat saves, as UTF-8."""
    praat.call("Text writing preferences", "UTF-8")
    return tempfile.TemporaryDirectory(prefix="vottool-", ignore_cleanup_errors=True)


def _saved(grid: parselmouth.TextGrid, file_format: str) -> bytes:
    """Praat's own copy of the grid: the one bulk export that keeps every time and label exactly."""
    copy = Path(_scratch().name, os.urandom(8).hex())
    try:
        grid.save(str(copy), getattr(parselmouth.Data.FileFormat, file_format))
        return copy.read_bytes()
    except parselmouth.PraatError as error:
        raise VotError(f"cannot write in the temporary folder {copy.parent}. Free some space.") from error
    finally:
        copy.unlink(missing_ok=True)


def _count_labels(source: bytes) -> int:
    """The quoted strings that are not empty, less the header's. Only the quotes need to be decoded rightly."""
    text = source.decode("utf-16" if source.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)) else "latin-1")
    strings = _STRING_OR_COMMENT.findall(text)
    return len(strings) - strings.count("") - (1 if "chronological" in text[:40] else 2)


def _parse(short_format: str) -> tuple[float, float, tuple[Tier, ...]]:
    def find(pattern: re.Pattern[str], position: int) -> re.Match[str]:
        if found := pattern.search(short_format, position):
            return found
        raise ValueError("A time is undefined.")

    found = header = find(_GRID, 0)
    tiers = []
    for _ in range(int(header[3] or 0)):
        found = find(_TIER, found.end())
        kind, name, start, end, count = found.groups()
        items, matches = [], _ITEM.finditer(short_format, found.end())
        for found in itertools.islice(matches, int(count)):
            first, last, label = found.groups()
            items.append(Interval(float(first), float(last or first), sys.intern(label.replace('""', '"'))))
        tiers.append(Tier(name.replace('""', '"'), float(start), float(end), tuple(items), kind == "TextTier"))
    return float(header[1]), float(header[2]), tuple(tiers)


def _long_format(grid: TextGrid) -> Iterator[str]:
    def number(time: float) -> str:
        return repr(float(time)).removesuffix(".0")

    def quoted(text: str) -> str:
        return '"' + text.replace('"', '""') + '"'

    yield 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
    yield f"xmin = {number(grid.start)} \nxmax = {number(grid.end)} \n"
    yield f"tiers? <exists> \nsize = {len(grid.tiers)} \nitem []: \n"
    tab2, tab3 = " " * 8, " " * 12
    for position, tier in enumerate(grid.tiers, 1):
        kind, items = ("TextTier", "points") if tier.points else ("IntervalTier", "intervals")
        yield f'    item [{position}]:\n{tab2}class = "{kind}" \n{tab2}name = {quoted(tier.name)} \n'
        yield f"{tab2}xmin = {number(tier.start)} \n{tab2}xmax = {number(tier.end)} \n"
        yield f"{tab2}{items}: size = {len(tier.intervals)} \n"
        for index, (start, end, label) in enumerate(tier.intervals, 1):
            yield f"{tab2}{items} [{index}]:\n"
            if tier.points:
                yield f"{tab3}number = {number(start)} \n{tab3}mark = {quoted(label)} \n"
            else:
                yield f"{tab3}xmin = {number(start)} \n{tab3}xmax = {number(end)} \n{tab3}text = {quoted(label)} \n"
