"""Reading tokens from tables, TextGrids and folders of TextGrids."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from lexaccess.corpus import Token, normal_word
from lexaccess.errors import LexaccessError
from lexaccess.files.text import Row, naming_places, read_table, read_text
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

    A table's speaker and fold columns are kept if it has them. Those in `required` must be there and filled in.
    """
    tokens = []
    for path in map(Path, paths):
        if path.is_dir():
            grids = sorted(file for file in path.rglob("*") if _is_textgrid(file) and not file.name.startswith("."))
            if not grids:
                raise LexaccessError(f"{path}: no TextGrids in this folder; name a table or a folder that has them")
            for grid in grids:
                speaker = grid.stem if grid.parent == path else grid.parent.name
                tokens += _from_textgrid(grid, speaker, word_tier, phone_tier)
        elif _is_textgrid(path):
            tokens += _from_textgrid(path, path.stem, word_tier, phone_tier)
        else:
            tokens += _from_table(path, required, fold_column)
    return tokens


def _is_textgrid(path: Path) -> bool:
    return path.suffix.lower() == ".textgrid"


def _from_table(path: Path, required: Sequence[str], fold_column: str) -> list[Token]:
    columns = COLUMNS | {"fold": (fold_column.lower(),)}
    rows = read_table(path, read_text(path), columns, required)
    if rows is None:
        raise LexaccessError(
            f"{path}, line 1: no header with {' and '.join(repr(columns[name][0]) for name in required)}; "
            "name the columns in the first row, with tabs or commas between them"
        )
    return _tokens(path, list(rows), list(rows.values()))


def _from_textgrid(path: Path, speaker: str, word_tier: str | None, phone_tier: str | None) -> list[Token]:
    from lexaccess.files.textgrids import read_spoken_words  # Praat is slow to load

    words = read_spoken_words(path, word_tier, phone_tier)
    rows = [{"word": word.label, "phones": word.phones, "speaker": word.speaker or speaker} for word in words]
    return _tokens(path, [f"{word.label!r} at {word.start:.3f} s" for word in words], rows)


def _tokens(path: Path, places: list[int] | list[str], rows: list[Row]) -> list[Token]:
    with naming_places(places, path):
        pronunciations = parse_all([row["phones"] for row in rows])
    return [
        Token(normal_word(row.get("word", "")), phones, row["phones"], row.get("speaker", ""), row.get("fold", ""))
        for row, phones in zip(rows, pronunciations, strict=True)
    ]
