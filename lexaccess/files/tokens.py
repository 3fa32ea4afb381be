"""Reading tokens from tables, TextGrids and folders of TextGrids."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from os import PathLike
from pathlib import Path

from lexaccess.corpus import Token, normal_word
from lexaccess.errors import LexaccessError
from lexaccess.files.text import Table, naming_places, read_table, read_text
from lexaccess.phonetics.notation import parse_all

COLUMNS = {"word": ("word", "words"), "phones": ("phones",), "speaker": ("speaker",)}


def read_tokens(
    *paths: str | PathLike[str],
    required: Sequence[str] = ("word", "phones"),
    fold_column: str = "fold",
    word_tier: str | None = None,
    phone_tier: str | None = None,
) -> list[Token]:
    """Read TSV or CSV tables with `word` and `phones` columns, TextGrids, and folders of TextGrids.

    A table's other columns are kept. Those in `required` must be there, and all but `phones` filled in.
    """
    tokens: list[Token] = []
    for are_textgrids, run in groupby(map(Path, paths), holds_textgrids):
        if are_textgrids:
            tokens += _from_textgrids(list(run), word_tier, phone_tier)
        else:
            tokens += [token for path in run for token in _from_table(path, required, fold_column)]
    return tokens


def holds_textgrids(path: Path) -> bool:
    return path.suffix.lower() == ".textgrid" or os.path.isdir(path)  # noqa: PTH112  (it never raises)


def table_columns(table: Table, path: Path, line: int) -> tuple[tuple[str, str], ...]:
    """A row's other cells, and its place. A bare list of pronunciations has nothing to trace."""
    if len(table.headings) == 1:
        return ()
    return *table.columns_but(line, "word", "phones"), ("table", str(path)), ("line", str(line))


def _from_table(path: Path, required: Sequence[str], fold_column: str) -> list[Token]:
    columns = COLUMNS | {"fold": (fold_column.lower(),)}
    table = read_table(path, read_text(path), columns, required)
    if table is None:
        raise LexaccessError(
            f"{path}, line 1: no header with {' and '.join(repr(columns[name][0]) for name in required)}; "
            "name the columns in the first row, with tabs or commas between them"
        )
    with naming_places(list(table.rows), path):
        pronunciations = parse_all([row["phones"] for row in table.rows.values()])
    return [
        Token(
            normal_word(row.get("word", "")),
            phones,
            row["phones"],
            row.get("speaker", ""),
            row.get("fold", ""),
            table_columns(table, path, line),
        )
        for (line, row), phones in zip(table.rows.items(), pronunciations, strict=True)
    ]


def _from_textgrids(paths: list[Path], word_tier: str | None, phone_tier: str | None) -> Iterator[Token]:
    from lexaccess.files.textgrids import read_speech  # Praat is slow to load

    for speech in read_speech(paths, word_tier, phone_tier):
        spoken = speech.spoken_words()
        transcriptions = [" ".join(phone.label for phone in phones) for _, phones in spoken]
        with naming_places([f"{word.label!r} at {word.start:.3f} s" for word, _ in spoken], speech.path):
            pronunciations = parse_all(transcriptions)
        for (word, intervals), phones, written in zip(spoken, pronunciations, transcriptions, strict=True):
            onsets = tuple(interval.start for interval in intervals for _ in interval.label.split())
            columns = speech.columns(word.start, word.end)
            yield Token(normal_word(word.label), phones, written, speech.speaker, columns=columns, onsets=onsets)
