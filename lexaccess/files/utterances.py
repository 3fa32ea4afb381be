"""Reading whole utterances from lines of phones, tables and TextGrids."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from os import PathLike
from pathlib import Path

from lexaccess.decoding.utterance import Utterance, parse_utterances
from lexaccess.files.text import naming_places, read_table, read_text
from lexaccess.files.tokens import COLUMNS, holds_textgrids, table_columns
from lexaccess.phonetics.notation import is_pause

LONG_PAUSE = 1.0  # seconds; it ends an utterance in a TextGrid


def read_utterances(
    *paths: str | PathLike[str], word_tier: str | None = None, phone_tier: str | None = None
) -> list[Utterance]:
    """Read files with an utterance on each line, tables with a `phones` column, TextGrids, and folders of TextGrids.

    A TextGrid's word boundaries are used only if `word_tier` is given.
    """
    utterances: list[Utterance] = []
    for are_textgrids, run in groupby(map(Path, paths), holds_textgrids):
        if are_textgrids:
            utterances += _from_textgrids(list(run), word_tier, phone_tier)
        else:
            utterances += [utterance for path in run for utterance in _from_text(path)]
    return utterances


def _from_text(path: Path) -> list[Utterance]:
    text = read_text(path)
    table = read_table(path, text, COLUMNS, ["phones"])
    if table is None:
        lines = text.rstrip().split("\n") if text.strip() else []
        with naming_places(range(1, len(lines) + 1), path):
            return parse_utterances(lines)
    with naming_places(list(table.rows), path):
        utterances = parse_utterances([row["phones"] for row in table.rows.values()])
    return [
        replace(utterance, words=row.get("word", ""), columns=table_columns(table, path, line))
        for (line, row), utterance in zip(table.rows.items(), utterances, strict=True)
    ]


def _from_textgrids(paths: list[Path], word_tier: str | None, phone_tier: str | None) -> Iterator[Utterance]:
    from lexaccess.files.textgrids import read_speech  # Praat is slow to load

    for speech in read_speech(paths, word_tier, phone_tier, with_words=word_tier is not None):
        # Each piece is (start, end, word, phones): a word, or without words a single phone.
        if word_tier:
            pieces = [(*word, " ".join(phone.label for phone in phones)) for word, phones in speech.spoken_words()]
        else:
            pieces = [(start, end, "", label) for start, end, label in speech.phones if not is_pause(label)]
        cuts = [k for k in range(1, len(pieces)) if pieces[k][0] - pieces[k - 1][1] >= LONG_PAUSE]
        runs = [pieces[first:last] for first, last in pairwise([0, *cuts, len(pieces)]) if first < last]
        transcriptions = [(" | " if word_tier else " ").join(piece[3] for piece in run) for run in runs]
        with naming_places([f"from {run[0][0]:.3f} s" for run in runs], speech.path):
            utterances = parse_utterances(transcriptions)
        for run, utterance in zip(runs, utterances, strict=True):
            words = " ".join(piece[2] for piece in run).strip()
            yield replace(utterance, marked=bool(word_tier), words=words, columns=speech.columns(run[0][0], run[-1][1]))
