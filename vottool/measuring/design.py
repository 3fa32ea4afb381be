"""The study's design as columns: from the files' names, and from the user's spreadsheets."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from vottool.errors import UsageError, VotError
from vottool.files.sheets import MISSING, Sheet, file_key
from vottool.files.textgrid import comparable
from vottool.measuring.table import Added, Cell, Row, named
from vottool.tokens import tiers

KEYS = ("speaker", "file", "word")

_OWN_GROUPS = ("speaker", "word")  # these fill our columns, and add none
_CODE = re.compile(r"0\d.*|\+.*|[\d.,]{16,}|\d+[eE]\d+")  # digits that would not survive as a number
_WHOLE_NUMBER = re.compile(r"0*(\d+?)(\.0+)?")
_PUNCTUATION = '.,;:!?¡¿"“”«»()'


class NamePattern:
    """`--name-pattern`: each named group of a regular expression is a column."""

    def __init__(self, pattern: str) -> None:
        try:
            self._pattern = re.compile(re.sub(r"(?<!\\)\(\?<(?=\w)", "(?P<", pattern))  # R writes (?<name>...)
        except re.error as error:
            raise UsageError(f"--name-pattern is not a regular expression: {error}.") from error
        if not self._pattern.groupindex:
            raise UsageError(r'--name-pattern has no named group. Write one for each column, as in "(?P<task>\w+)".')
        self.columns = tuple(name for name in self._pattern.groupindex if name not in _OWN_GROUPS)

    def apply(self, rows: Sequence[Row]) -> tuple[list[Row], Added]:
        """The rows with the pattern's `speaker`, and its `word` where no tier gave one; and its other columns."""
        groups = {file: self._groups(file) for file in dict.fromkeys(row.file for row in rows)}
        unmatched = [file for file, found in groups.items() if not found]
        notes = [f"--name-pattern finds nothing in these names, so their cells are empty: {named(unmatched)}."]
        cells: list[dict[str, Cell]] = [dict(groups[row.file]) for row in rows]
        return [_filled(row, groups[row.file]) for row in rows], Added(self.columns, cells, notes if unmatched else [])

    def _groups(self, file: str) -> dict[str, str]:
        path = PurePosixPath(comparable(file))
        path = path if "/" in self._pattern.pattern else PurePosixPath(path.name)
        found = self._pattern.search(str(path.with_suffix(""))) or self._pattern.search(str(path))
        return {name: text for name, text in found.groupdict().items() if text} if found else {}


def _filled(row: Row, groups: dict[str, str]) -> Row:
    speaker = row.speaker
    if "speaker" in groups:  # as with --speaker-pattern, a tier's prefix keeps a recording's speakers apart
        speaker = ":".join(filter(None, (groups["speaker"], tiers.split(row.tier)[0])))
    return row._replace(speaker=speaker, word=row.word or groups.get("word", ""))


class Metadata:
    """`--metadata`: a spreadsheet with at most one row for each speaker, file or word, or for each combination."""

    def __init__(self, path: Path) -> None:
        sheet = Sheet.read(path, known=KEYS)
        self.path, self._keys = path, [name for name in KEYS if name in sheet.columns]
        self.columns = tuple(name for name in sheet.columns if name not in KEYS)
        if not self._keys or not self.columns:
            raise VotError(
                f"{path} needs a column named speaker, file or word, to match it with the tokens, and a column to add. "
                f"Its header is: {', '.join(sheet.columns)}."
            )
        values = zip(*(_typed(sheet, name) for name in self.columns), strict=True)
        keys = zip(*([_plain(name, cell) for cell in sheet.columns[name]] for name in self._keys), strict=True)
        self._notes = [note for name in self.columns for note in _slips(sheet, name)]
        self._cells: dict[tuple[str, ...], dict[str, Cell]] = {}
        self._keyless: list[str] = []
        for line, key, cells in zip(sheet.lines, keys, values, strict=True):
            if key in self._cells:
                raise VotError(f"{path}, line {line}, repeats the {self._by} {_quoted(key)}. Keep one such row.")
            if all(key):
                self._cells[key] = dict(zip(self.columns, cells, strict=True))
            else:
                self._keyless.append(f"line {line}")

    @property
    def _by(self) -> str:
        return " and ".join(self._keys)

    def joined(self, rows: Sequence[Row]) -> Added:
        """Its cells for each row. The notes name the keys that only one side has."""
        ours, theirs = [], []
        for index, name in enumerate(self._keys):
            ours.append([getattr(row, name) for row in rows])
            spelling = _spellings(name, set(ours[-1]), {key[index] for key in self._cells})
            theirs.append([spelling.get(value, "") for value in ours[-1]])
        keys, notes = list(zip(*theirs, strict=True)), list(self._notes)
        lacking = (own for own, key in zip(zip(*ours, strict=True), keys, strict=True) if key not in self._cells)
        if names := list(map(_quoted, dict.fromkeys(lacking))):
            notes.append(f"{self.path} has no row for the {self._by} {named(names)}. Those tokens' cells are empty.")
        used = set(keys)
        if names := [_quoted(key) for key in self._cells if key not in used] + self._keyless:
            notes.append(f"{self.path} has rows whose {self._by} no token has: {named(names)}.")
        return Added(self.columns, [self._cells.get(key, {}) for key in keys], notes)


def _typed(sheet: Sheet, name: str) -> list[Cell]:
    """Numbers if the whole column is, and nothing is lost by that: `007` stays text, as does `1.10` beside `1.1`."""
    numbers = {cell: number for cell, number in sheet.parsed(name).items() if cell not in MISSING}
    spelled = {cell.replace(",", ".").removesuffix(".0") for cell in numbers}
    if None in numbers.values() or any(map(_CODE.fullmatch, numbers)) or len(set(numbers.values())) < len(spelled):
        return [cell or None for cell in sheet.columns[name]]
    whole = all(number is not None and number.is_integer() for number in numbers.values())
    return [int(n) if (n := numbers.get(cell)) is not None and whole else n for cell in sheet.columns[name]]


def _slips(sheet: Sheet, name: str) -> list[str]:
    """A note if a few cells keep a column from being numbers, which R would then take for categories."""
    numbers, cells = sheet.parsed(name), zip(sheet.lines, sheet.columns[name], strict=True)
    odd = [f'"{cell}" on line {line}' for line, cell in cells if numbers[cell] is None and cell not in MISSING]
    if odd and sheet.mostly_numbers(name):
        return [f'{sheet.path}: the column "{name}" is copied as text, since it has more than numbers: {named(odd)}.']
    return []


def _plain(column: str, cell: str) -> str:
    return file_key(cell) if column == "file" else comparable(cell)


def _spellings(column: str, ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """For each of our values, the sheet's: the same, or else the only one that differs as people and Excel write.

    Words, and files in several folders, may share a row. Two speakers never do.
    """
    by_name = defaultdict(list)
    for cell in theirs:
        by_name[_loose(column, cell)[0]].append(cell)
    exact = {value: plain for value in ours if (plain := _plain(column, value)) in theirs}
    near = {}
    for value in set(ours) - exact.keys():
        parts = _loose(column, _plain(column, value))
        alike = [c for c in by_name[parts[0]] if all(a == b for a, b in zip(parts, _loose(column, c), strict=False))]
        if len(alike) == 1:
            near[value] = alike[0]
    claims, taken = Counter([*exact.values(), *near.values()]), set(exact.values())

    def may_share(cell: str) -> bool:
        return column == "word" or (column == "file" and "/" not in cell and cell not in taken)

    return exact | {value: cell for value, cell in near.items() if claims[cell] == 1 or may_share(cell)}


def _loose(column: str, text: str) -> list[str]:
    """Without capitals, a word's punctuation or a number's leading zeros. A path is its parts, the last first."""
    parts = [text.strip(_PUNCTUATION).replace("’", "'")] if column == "word" else text.split("/")[::-1]
    return [number[1] if (number := _WHOLE_NUMBER.fullmatch(part)) else part.casefold() for part in parts]


def _quoted(key: tuple[str, ...]) -> str:
    return " + ".join(f'"{part}"' for part in key)
