"""Text files, and tables in them."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from lexaccess.errors import LexaccessError
from lexaccess.phonetics.notation import NotationError

Row = dict[str, str]
Columns = Mapping[str, tuple[str, ...]]  # each column, and the headings that name it

DELIMITERS = "\t,;"
HEADER_WITHIN = 10  # lines; a title may stand above it


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, or of standard input if the path is `-`."""
    try:
        with open(0 if str(path) == "-" else path, encoding="utf-8-sig", closefd=str(path) != "-") as file:
            text = file.read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LexaccessError(f"{path}, line {line}: not UTF-8; save it as UTF-8 (in Excel, 'CSV UTF-8')") from None
    except OSError as error:
        raise LexaccessError(f"{path}: {error.strerror}; check the path") from None
    if "\0" in text:
        raise LexaccessError(f"{path}: not UTF-8 text; save it as UTF-8 (in Excel, 'CSV UTF-8')")
    return text


def read_table(path: Path, text: str, columns: Columns, required: Sequence[str]) -> dict[int, Row] | None:
    """The rows by line number, or None if no header names the required columns. Other columns are passed over."""
    for skipped, line in enumerate(text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]):
        for delimiter in DELIMITERS:
            headings = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
            if all(set(columns[name]) & set(headings) for name in required):
                return _rows(path, text.split("\n", skipped)[-1], skipped, delimiter, columns, required)
    return None


@contextmanager
def naming_places(places: Sequence[str | int], path: Path) -> Iterator[None]:
    """Add the file and the place, a line number or a description, to an error in one of a list of transcriptions."""
    try:
        yield
    except NotationError as error:
        place = places[error.index]
        raise LexaccessError(f"{path}, {f'line {place}' if isinstance(place, int) else place}: {error}") from None


def _rows(
    path: Path, text: str, skipped: int, delimiter: str, columns: Columns, required: Sequence[str]
) -> dict[int, Row]:
    records = _records(path, text, skipped, delimiter)
    line, header = next(records)
    while header and not header[-1]:
        header.pop()
    headings = [cell.lower() for cell in header]
    places = {}
    for name, spellings in columns.items():
        if heading := next((spelling for spelling in spellings if spelling in headings), None):
            if headings.count(heading) > 1:
                raise LexaccessError(f"{path}, line {line}: two columns are headed {heading!r}; rename one")
            places[name] = headings.index(heading)
    rows = {}
    for line, cells in records:
        if any(cells[len(header) :]):
            raise LexaccessError(
                f"{path}, line {line}: more cells than the header's {len(header)}; "
                "keep a word's phones in one cell, with spaces between them"
            )
        if any(cells) and cells[: len(header)] != header:  # files joined end to end repeat the header
            cells += [""] * len(header)
            rows[line] = {name: cells[place] for name, place in places.items()}
            if empty := [columns[name][0] for name in required if not rows[line].get(name)]:
                raise LexaccessError(f"{path}, line {line}: no {empty[0]}; fill in the cell or delete the row")
    return rows


def _records(path: Path, text: str, skipped: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise LexaccessError(f"{path}, line {line}: {error}; look for an unpaired quotation mark") from None
