"""Labelled sets, and the product's answers on them.

A set is a folder of recordings with a tokens.csv: file, duration, speaker, phone, window_start, window_end, prevoicing,
burst, voicing (seconds) and scored_as, which is `vot`, `lag` (the sign is not marked) or `sign` (nothing is marked).
"""

from __future__ import annotations

import csv
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import vottool
from vottool.files import textgrid
from vottool.files.textgrid import Interval, TextGrid
from vottool.measuring.table import Row
from vottool.models.base import Model
from vottool.tokens.marks import Marks

WINDOWS = vottool.Selection(window_tier="window")


class Token(NamedTuple):
    file: str
    duration: float
    window: Interval  # labelled with the phone
    speaker: str = ""
    marks: Marks | None = None
    peers: dict[str, float | None] | None = None  # other programs' answers in milliseconds

    @property
    def manual_ms(self) -> float:
        return self.marks.vot_ms if self.marks.signed else self.marks.lag_ms

    def value(self, row: Row | None) -> float | None:
        """The product's answer that compares with the marks."""
        return row and (row.lag_ms if self.marks and not self.marks.signed else row.vot_ms)


def read(folder: Path) -> list[Token]:
    with (folder / "tokens.csv").open(encoding="utf-8", newline="") as stream:
        return [_token(row) for row in csv.DictReader(stream) if row["scored_as"]]


def _token(row: dict[str, str]) -> Token:
    def number(column: str) -> float | None:
        return float(row[column]) if row[column] not in ("", "NA") else None

    marks = Marks(number("prevoicing"), number("burst"), number("voicing"), signed=row["scored_as"] == "vot")
    window = Interval(number("window_start"), number("window_end"), row["phone"] or "stop")
    peers = {column.removesuffix("_ms"): number(column) for column in row if column.endswith("_ms")}
    return Token(row["file"], number("duration"), window, row["speaker"], marks if row["burst"] else None, peers)


def relabelled(tokens: Sequence[Token], label: str) -> list[Token]:
    return [token._replace(window=token.window._replace(label=label)) for token in tokens]


def predict(paths: Path, **options: Any) -> list[Row]:
    with tempfile.TemporaryDirectory() as out:
        outcome = vottool.predict(paths, vottool.Predictor(out_dir=Path(out), **options))
    if outcome.failures:
        raise SystemExit("\n".join(outcome.failures))
    return outcome.values


def measure(audio: Path, tokens: Sequence[Token], model: Model) -> list[Row | None]:
    """A row for each token. The product sees the sound and the windows alone."""
    with tempfile.TemporaryDirectory() as scratch:
        _stage(tokens, Path(scratch))
        by_file = defaultdict(list)
        for row in predict(Path(scratch), selection=WINDOWS, audio_dir=audio, model=model):
            by_file[row.file].append(row)
    return [next((row for row in by_file[t.file] if abs(row.end - t.window.end) < 0.002), None) for t in tokens]


def adapted(audio: Path, tokens: Sequence[Token]) -> Model:
    with tempfile.TemporaryDirectory() as scratch:
        _stage(tokens, Path(scratch), marked=True)
        return vottool.train(vottool.extract(Path(scratch), selection=WINDOWS, audio_dir=audio).values).model


def _stage(tokens: Sequence[Token], folder: Path, marked: bool = False) -> None:
    by_file = defaultdict(list)
    for token in sorted(tokens, key=lambda token: token.window):
        by_file[token.file].append(token)
    for file, own in by_file.items():
        grid, windows = TextGrid(0, own[0].duration), []
        for start, end, label in (token.window for token in own):
            windows.append(Interval(max(start, windows[-1].end) if windows else start, min(end, grid.end), label))
        grid = grid.with_tier(grid.new_tier("window", windows))
        if marked:
            grid = grid.with_tier(grid.new_tier("vot", (token.marks.intervals()[0] for token in own)))
        textgrid.write(grid, (folder / file).with_suffix(".TextGrid"))
