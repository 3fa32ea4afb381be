"""TextGrids as plain records. Praat itself reads the user's file; we check that it dropped nothing."""

from __future__ import annotations

import functools
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import parselmouth
from parselmouth import praat

from vottool import atomic
from vottool.errors import VotError

_STRING = r'"[^"]*(?:""[^"]*)*"'
_VALUE = re.compile(rf"{_STRING}|\S+")
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|!.*")
_PRINT_FILE = "form File\ntext path\nendform\nwriteInfo: readFile$(path$)"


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
    source: bytes = field(default=b"", compare=False, repr=False)  # the file as read; empty once changed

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
        grid = parselmouth.read(str(path.absolute()))
        if not isinstance(grid, parselmouth.TextGrid):
            raise VotError(f"{path} is not a TextGrid. Rename or remove it.")
        binary = source.startswith(b"ooBinaryFile")
        saved = _saved(grid, "SHORT_TEXT").decode().replace("\r\n", "\n")
        if binary:
            whole = len(_saved(grid, "BINARY")) >= len(source)
        else:
            original = praat.run(_PRINT_FILE, str(path.absolute()), capture_output=True)[1]
            whole = _count_labels(original) <= _count_labels(saved)
        start, end, tiers = _parse(saved)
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
    return TextGrid(start, end, tiers, source)


def write(grid: TextGrid, path: Path, *, expected: bytes | None = None) -> None:
    """Save in Praat's long format, as UTF-8. With `expected`, only over a file that still holds those bytes."""
    with atomic.replacing(path, encoding="utf-8", expected=expected) as stream:
        stream.writelines(_long_format(grid))


@functools.cache
def _save_as_utf8() -> None:
    praat.call("Text writing preferences", "UTF-8")


def _saved(grid: parselmouth.TextGrid, file_format: str) -> bytes:
    """Praat's own copy of the grid: the one bulk export that keeps every time and label exactly."""
    _save_as_utf8()
    handle, name = tempfile.mkstemp()
    os.close(handle)
    try:
        grid.save(name, parselmouth.Data.FileFormat.__members__[file_format])
        return Path(name).read_bytes()
    except parselmouth.PraatError as error:
        raise VotError(f"cannot write in the temporary folder {Path(name).parent}. Free some space.") from error
    finally:
        Path(name).unlink(missing_ok=True)


def _count_labels(text: str) -> int:
    return sum(bool(string[1:-1].strip()) for string in _STRING_OR_COMMENT.findall(text))


def _parse(short_format: str) -> tuple[float, float, tuple[Tier, ...]]:
    values = (match[0] for match in _VALUE.finditer(short_format, short_format.index("\n\n")))

    def number() -> float:
        return float(next(values))

    def text() -> str:
        return next(values)[1:-1].replace('""', '"')

    def tier() -> Tier:
        points, name, start, end = text() == "TextTier", text(), number(), number()
        items = (Interval(time := number(), time if points else number(), text()) for _ in range(int(number())))
        return Tier(name, start, end, tuple(items), points)

    start, end, has_tiers = number(), number(), next(values) == "<exists>"
    return start, end, tuple(tier() for _ in range(int(number()) if has_tiers else 0))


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
