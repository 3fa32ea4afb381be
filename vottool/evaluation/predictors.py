"""The data of a regression: the table of pairs as a data frame, with the user's own predictors."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from vottool.errors import VotError
from vottool.evaluation import extras, pair_table
from vottool.evaluation.pairs import Pair
from vottool.files.csvfile import as_text
from vottool.files.sheets import Sheet, file_key
from vottool.files.textgrid import comparable

Frame = Any  # a pandas DataFrame
KEYS = ("file", "speaker", "word", "phone")
_LABELS = (*KEYS, "previous_phone", "next_phone")  # text even if written in digits


def pair_frame(pairs: Iterable[Pair] | str | os.PathLike[str], predictors: Path | None = None) -> Frame:
    """A pandas data frame with a row for each pair. `pairs` may also name a file that `write_pairs` wrote.

    The values are in `manual_ms` and `automatic_ms`, in milliseconds. `predictors` is a CSV file of further columns.
    Its rows are matched with the tokens on whichever of `file`, `speaker`, `word` and `phone` it has, and a token
    that matches no row gets empty cells. This needs the `stats` extra.

    >>> frame = pair_frame(pair_marks("marked").values)
    >>> int(frame.groupby("speaker")["manual_ms"].mean().round()["s1"])
    51
    """
    extras.require("a regression", "pandas")
    import pandas as pd

    if isinstance(pairs, str | os.PathLike):
        sheet = Sheet.read(Path(pairs), required=("speaker", *pair_table.VALUES), known=KEYS)
        columns = _columns(sheet) | {name: sheet.numbers(name) for name in pair_table.VALUES}
    else:
        rows = [pair_table.row(pair) for pair in pairs]
        columns = {
            name: [row[i] if row[i] != "" else None for row in rows] for i, name in enumerate(pair_table.COLUMNS)
        }
    if predictors is not None:
        columns |= _matched(Sheet.read(predictors, known=KEYS), columns)
    kinds = {name: object if any(isinstance(cell, str) for cell in cells) else float for name, cells in columns.items()}
    return pd.DataFrame({name: pd.Series(cells, dtype=kinds[name]) for name, cells in columns.items()})


def _columns(sheet: Sheet) -> dict[str, list[Any]]:
    return {
        name: [cell or None for cell in cells] if name in _LABELS else list(sheet.values(name))
        for name, cells in sheet.columns.items()
    }


def _matched(sheet: Sheet, tokens: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """The sheet's other columns, with a cell for each token."""
    theirs = _columns(sheet)
    keys = [name for name in KEYS if name in theirs and name in tokens]
    if not keys:
        raise VotError(
            f"{sheet.path} needs a column named {', '.join(KEYS[:-1])} or {KEYS[-1]}, to match it with the tokens. "
            f"Its first row, the header, is: {', '.join(theirs)}."
        )
    if taken := [name for name in theirs if name in tokens and name not in keys]:
        raise VotError(f'{sheet.path} has a column "{taken[0]}", and so have the tokens. Rename it.')
    row_of: dict[tuple[str, ...], int] = {}
    for index, key in enumerate(_keys(theirs, keys)):
        if row_of.setdefault(key, index) != index:
            raise VotError(f'{sheet.path}, line {sheet.lines[index]}, repeats "{", ".join(key)}". Keep one such row.')
    wanted = _keys(tokens, keys)
    rows = [row_of.get(key) for key in wanted]
    if wanted and all(row is None for row in rows):
        raise VotError(
            f'{sheet.path} matches no token by {" and ".join(keys)}: it has "{", ".join(next(iter(row_of)))}", and a '
            f'token has "{", ".join(wanted[0])}". Write them as `vottool evaluate --csv` does.'
        )
    return {name: [None if row is None else theirs[name][row] for row in rows] for name in theirs if name not in keys}


def _keys(columns: dict[str, list[Any]], names: list[str]) -> list[tuple[str, ...]]:
    """A label is the same with or without the guard that our tables put on it."""
    plain = [[as_text((file_key if name == "file" else comparable)(c or "")) for c in columns[name]] for name in names]
    return list(zip(*plain, strict=True))
