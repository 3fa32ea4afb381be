"""Lines of start, end and text, as Audacity and some aligners write them, and as a spreadsheet saves them again."""

from __future__ import annotations

import math
import re
import unicodedata
from pathlib import Path

from vottool.errors import VotError
from vottool.files.textgrid import Interval

_TIME = r'"?(\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)"?'
_ROW = re.compile(rf"\s*{_TIME}(?:[ \t]+|[;,] ?){_TIME}(?:[ \t;,]+(.*))?", re.IGNORECASE)
_DECIMAL = re.compile(r"\d[.,]\d\d")


def read(text: str, duration: float, path: Path) -> list[Interval]:
    """The labels in order of time, or none for any other text. `duration` is the recording's, in seconds."""
    numbered = enumerate(unicodedata.normalize("NFKC", text).splitlines(), 1)
    lines = {n: line for n, line in numbered if line.strip(' \t;,"`') and line[0] != "\\"}  # \ gives frequencies
    rows = {number: row for number, line in lines.items() if (row := _ROW.fullmatch(line))}
    if not rows:
        return []
    spans = sorted(Interval(_seconds(row[1]), _seconds(row[2]), row[3] or "") for row in rows.values())
    if sum(bool(_DECIMAL.search(row[1]) and _DECIMAL.search(row[2])) for row in rows.values()) * 3 >= len(lines):
        for number, line in lines.items():  # these are surely labels, and only a heading may be anything else
            if number not in rows and (number > min(rows) or _DECIMAL.search(line)):
                raise VotError(f"{path}, line {number} is not a start, an end and a label, as others are. Correct it.")
    elif len(rows) < len(lines) or not any(span.label for span in spans):
        return []
    elif all(row[1].isdigit() and row[2].isdigit() for row in rows.values()) and spans[-1].end > duration + 1:
        in_samples = spans[-1].end > 1000 * duration - 1000  # or else the numbers are part of the text
        return [Interval(-math.inf, math.inf, span.label) for span in spans if in_samples]
    if any(span.end < span.start for span in spans):
        raise VotError(f"{path} has a label that ends before it starts. Correct its times.")
    nexts = [span.start for span in spans[1:]] + [math.inf]  # a point label lasts until the next label
    return [span if span.end > span.start else span._replace(end=end) for span, end in zip(spans, nexts, strict=True)]


def _seconds(text: str) -> float:
    return float(text.replace(",", "."))
