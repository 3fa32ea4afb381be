"""CSV files, written for R and spreadsheets, and read as those save them again."""

from __future__ import annotations

import contextlib
import csv
import functools
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from vottool.errors import VotError
from vottool.files import atomic, outputs

Rows = Iterator[tuple[int, list[str]]]  # each with its line's number

DELIMITERS = ",;\t|"

# Where commas are decimal, a spreadsheet splits our lines at semicolons and tabs, and overlooks our quotes.
_BREAK = re.compile(r"[;\t\r\n]")
_FORMULA = re.compile(r'^(?=[-=+@\t\r].)|(?<=[;\t\r\n])(?=[ "]*[-=+@])', re.DOTALL)
_GUARD = re.compile(r"(?:^|(?<=[;\t\r\n]))'")


def write(header: Sequence[str], rows: Iterable[Iterable[object]], target: str | os.PathLike[str] | IO[str]) -> None:
    """A file appears only when it is whole, as UTF-8 with the mark by which Excel knows that."""
    with contextlib.ExitStack() as stack:
        if isinstance(target, str | os.PathLike):
            outputs.check(target, "table")
            target = stack.enter_context(atomic.replacing(Path(target), encoding="utf-8-sig"))
        plain = csv.writer(target, lineterminator="\n")
        quoted = csv.writer(target, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        for row in itertools.chain([header], rows):
            cells = [as_text(cell) if isinstance(cell, str) else cell for cell in row]
            breaks = _BREAK.search("".join([cell for cell in cells if isinstance(cell, str)]))
            (quoted if breaks else plain).writerow(cells)


@functools.lru_cache(maxsize=4096)
def as_text(label: str) -> str:
    """Keep a spreadsheet from running a label as a formula, and a file name that is not Unicode from failing."""
    return _FORMULA.sub("'", label.encode(errors="backslashreplace").decode())


def unguarded(cell: str) -> str:
    """The label that `as_text` made this cell from."""
    label = _GUARD.sub("", cell) if "'" in cell else cell
    return label if label == cell or as_text(label) == cell else cell


def read(path: Path, delimiter: str, *, strict: bool = True) -> Rows:
    """The rows that are not blank. If `strict`, a stray quotation mark is an error."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=strict)
            yield from ((reader.line_num, row) for row in reader if "".join(row).strip())
    except OSError as error:
        raise VotError(f"cannot read {path}: {error.strerror}. Check that it exists and may be read.") from error
    except UnicodeError as error:
        raise VotError(f'{path} is not text in UTF-8 ({error}). Save it as "CSV UTF-8" or as .xlsx.') from error
    except csv.Error as error:
        if strict:
            raise VotError(f"{path}, line {reader.line_num}, is not CSV ({error}). Check its quotes.") from error
