"""Text files, and tables in them."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lexaccess.errors import LexaccessError
from lexaccess.phonetics.notation import NotationError

Row = dict[str, str]
Columns = Mapping[str, tuple[str, ...]]  # each column, and the headings that name it

DELIMITERS = "\t,;"
HEADER_WITHIN = 10  # lines; a title may stand above it


@dataclass(frozen=True)
class Table:
    rows: dict[int, Row]  # by line number: the cells of the columns that were asked for
    cells: dict[int, list[str]]  # by line number: one for each of the headings
    headings: list[str]  # as written
    places: dict[str, int]  # of the columns that were asked for, among the headings
    delimiter: str

    def columns_but(self, line: int, *names: str) -> tuple[tuple[str, str], ...]:
        """A row's (heading, cell) pairs without the named columns, or those that have no heading."""
        skipped = [self.places.get(name) for name in names]
        pairs = enumerate(zip(self.headings, self.cells[line], strict=True))
        return tuple(pair for place, pair in pairs if pair[0] and place not in skipped)


def read_bytes(path: Path) -> bytes:
    """The contents of a file, or of standard input if the path is `-`."""
    try:
        with open(0 if str(path) == "-" else path, "rb", closefd=str(path) != "-") as file:
            return file.read()
    except OSError as error:
        raise LexaccessError(f"{path}: {error.strerror}; check the path") from None


def as_text(contents: bytes, path: Path, encoding: str = "utf-8-sig") -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(contents), encoding).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LexaccessError(f"{path}, line {line}: not UTF-8; save it as UTF-8 (in Excel, 'CSV UTF-8')") from None
    if "\0" in text:
        raise LexaccessError(f"{path}: not UTF-8 text; save it as UTF-8 (in Excel, 'CSV UTF-8')")
    return text


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, or of standard input if the path is `-`."""
    return as_text(read_bytes(path), path)


def read_table(path: Path, text: str, columns: Columns, required: Sequence[str]) -> Table | None:
    """None if no header names the required columns. Their cells must be filled in, except those of `phones`."""
    for skipped, line in enumerate(text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]):
        for delimiter in DELIMITERS:
            headings = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
            if all(set(columns[name]) & set(headings) for name in required):
                return _table(path, text.split("\n", skipped)[-1], skipped, delimiter, columns, required)
    return None


@contextmanager
def naming_places(places: Sequence[str | int], path: Path) -> Iterator[None]:
    """Add the file and the place, a line number or a description, to an error in one of a list of transcriptions."""
    try:
        yield
    except NotationError as error:
        place = places[error.index]
        raise LexaccessError(f"{path}, {f'line {place}' if isinstance(place, int) else place}: {error}") from None


def _table(path: Path, text: str, skipped: int, delimiter: str, columns: Columns, required: Sequence[str]) -> Table:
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
    table = Table({}, {}, header, places, delimiter)
    for line, cells in records:
        if any(cells[len(header) :]):
            raise LexaccessError(
                f"{path}, line {line}: more cells than the header's {len(header)}; "
                "keep a word's phones in one cell, with spaces between them"
            )
        if any(cells) and cells[: len(header)] != header:  # files joined end to end repeat the header
            table.cells[line] = cells = (cells + [""] * len(header))[: len(header)]
            table.rows[line] = row = {name: cells[place] for name, place in places.items()}
            if empty := [columns[name][0] for name in required if name != "phones" and not row[name]]:
                raise LexaccessError(f"{path}, line {line}: no {empty[0]}; fill in the cell or delete the row")
    return table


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
