"""Samples that have been drawn before, whose tokens a new one avoids."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from vottool.errors import VotError
from vottool.files.corpus import Recording
from vottool.files.grid import comparable
from vottool.review.entries import read_entries
from vottool.tokens import tiers
from vottool.tokens.token import Token

Drawn = tuple[Recording, Token]

_ROUNDING = 0.001  # seconds


class EarlierSample:
    def __init__(self, path: Path) -> None:
        """`path` is the sample's table."""
        self.path, entries = path, read_entries(path)
        self._size = len(entries)
        self._windows = defaultdict(list)
        for entry in entries:
            *folders, name = _parts(entry.file)
            self._windows[name, tiers.split(entry.tier)[0]].append((folders, entry.start, entry.end))

    @classmethod
    def beside(cls, folder: Path, table_name: str, notes: list[str]) -> list[EarlierSample]:
        found = []
        for table in sorted(folder.parent.glob(f"*/{table_name}")):
            try:
                found.append(cls(table))
            except VotError as error:
                notes.append(f"the tokens of {table} may be drawn again: {error}")
        return found

    def has(self, recording: Recording, token: Token) -> bool:
        """The two samples may have been drawn from folders at different depths of the corpus."""
        *own, name = _parts(recording.name)
        return any(
            start - _ROUNDING <= token.start and token.end <= end + _ROUNDING
            for folders, start, end in self._windows.get((name, token.prefix), ())
            if all(a == b for a, b in zip(folders[::-1], own[::-1], strict=False))
        )

    def is_just(self, drawn: Sequence[Drawn]) -> bool:
        return len(drawn) == self._size and all(self.has(*each) for each in drawn)


def _parts(file: str) -> tuple[str, ...]:
    path = PurePosixPath(comparable(file).replace("\\", "/"))
    return *path.parts[:-1], path.stem
