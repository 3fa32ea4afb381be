"""Praat's text formats for a TextGrid.

Each is a series of values, quoted or numeric. Praat ignores the names between them, and so do we. Praat's own reader
is not used, because it drops some labels without a word and takes all legacy text for Latin-1.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from vottool.files.grid import Interval, TextGrid, Tier

LATEST_TIME = 1e9  # seconds

_VALUE_OR_COMMENT = re.compile(r'"[^"]*(?:""[^"]*)*"|(?<!\S)[-+\d]\S*|!.*', re.ASCII)
_WIDTHS = {"IntervalTier": 3, "TextTier": 2}  # values in one item


class DroppedByPraat(ValueError):
    """The file has labels that would be lost if it were opened and saved in Praat."""


def parse(text: str) -> TextGrid:
    """Read Praat's long, short or chronological text format, or raise ValueError."""
    if "\0" in text:
        raise ValueError("it is not text")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    values = iter([value for value in _VALUE_OR_COMMENT.findall(text) if value[0] != "!"])

    def take(count: int) -> list[str]:
        if len(taken := list(itertools.islice(values, min(count, len(text))))) < count:
            raise ValueError("it ends too early")
        return taken

    file_type = _string(*take(1))
    chronological = file_type.startswith("Praat chronological TextGrid")
    if not chronological and not (file_type.startswith("ooTextFile") and _string(*take(1)).startswith("TextGrid")):
        raise ValueError("its first lines do not say that it is one")
    start, end = _times(take(2))
    headers, items = [], []
    for _ in range(int(next(values, "0"))):
        kind, name, *limits = take(4)
        if (width := _WIDTHS.get(_string(kind))) is None:
            raise ValueError(f"{kind} is not a kind of tier")
        headers.append((_string(name), _times(limits), width))
        items.append([] if chronological else take(width * int(*take(1))))
    for value in values:
        if chronological and 1 <= int(value) <= len(items):
            items[int(value) - 1] += take(headers[int(value) - 1][2])
        elif chronological or (value.startswith('"') and value != '""'):
            raise DroppedByPraat("it has more intervals or tiers than a size line says")
    tiers = tuple(_tier(*header, own) for header, own in zip(headers, items, strict=True))
    given = sum(len(own) // width for (*_, width), own in zip(headers, items, strict=True))
    return TextGrid(start, end, tiers, mended=given > sum(len(tier.intervals) for tier in tiers))


def _tier(name: str, limits: list[float], width: int, values: list[str]) -> Tier:
    labels = values[width - 1 :: width]
    strings = {value: _string(value) for value in set(labels)}
    starts, ends = _times(values[::width]), _times(values[width - 2 :: width])
    kept: list[Interval] = []
    for item in sorted(map(Interval, starts, ends, map(strings.__getitem__, labels))):
        if item.end < item.start:
            raise ValueError(f'an interval of "{name}" ends at {item.end} s, before it starts')
        if kept and kept[-1].start == item.start:  # Praat would keep only one of the two
            if not item.label and item.start == item.end:
                continue
            if kept[-1].label or kept[-1].start != kept[-1].end:
                raise DroppedByPraat(f'two intervals or points of "{name}" start at {item.start} s')
            kept.pop()
        kept.append(item)
    return Tier(name, limits[0], limits[1], tuple(kept), points=width == 2)


def _string(value: str) -> str:
    if not value.startswith('"'):
        raise ValueError(f"{value} stands where a text should")
    return value[1:-1].replace('""', '"')


def _times(values: list[str]) -> list[float]:
    times = list(map(float, values))
    if not all(-LATEST_TIME < time < LATEST_TIME for time in times):
        raise ValueError(f"a time lies beyond {LATEST_TIME:,.0f} s")
    return times


def long_format(grid: TextGrid) -> Iterator[str]:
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
