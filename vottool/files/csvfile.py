"""CSV files, written for R and spreadsheets, and read as those save them again."""

from __future__ import annotations

import contextlib
import csv
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from vottool.errors import VotError
from vottool.files import atomic
from vottool.files.corpus import refuse_as_output

MISSING = ("", "NA", "NaN", "nan", "N/A", "n/a", "#N/A")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write(header: Sequence[str], rows: Iterable[Iterable[object]], target: str | os.PathLike[str] | IO[str]) -> None:
    """A file appears only when it is whole, as UTF-8 with the mark by which Excel knows that."""
    with contextlib.ExitStack() as stack:
        if isinstance(target, str | os.PathLike):
            refuse_as_output(Path(target))
            target = stack.enter_context(atomic.replacing(Path(target), encoding="utf-8-sig"))
        writer = csv.writer(target, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def as_text(label: str) -> str:
    """Keep a spreadsheet from running a label as a formula, and a file name that is not Unicode from failing."""
    label = label if label.isascii() else label.encode(errors="backslashreplace").decode()
    return f"'{label}" if len(label) > 1 and label.startswith(_FORMULA_STARTS) else label


@contextlib.contextmanager
def reading(path: Path) -> Iterator[tuple[Iterator[tuple[int, list[str]]], str]]:
    """Yield the rows that are not blank, each with its line number, and the comma, semicolon or tab between cells."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            ahead, lines = itertools.tee(stream)
            delimiter = max(",;\t", key=next(filter(str.strip, ahead), "").count)
            del ahead  # or it would keep every line in memory
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
            yield ((reader.line_num, row) for row in reader if "".join(row).strip()), delimiter
    except OSError as error:
        raise VotError(f"cannot read {path}: {error.strerror}. Check that it exists and may be read.") from error
    except (UnicodeError, csv.Error) as error:
        raise VotError(f'{path} is not CSV text in UTF-8 ({error}). Save it as "CSV UTF-8".') from error
