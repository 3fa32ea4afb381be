"""The work behind the Praat plugin. bridge.praat runs `python -m vottool.review.bridge JOB`.

JOB is a folder that holds the request and takes the results, so no text of the user's passes through a command line.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import cast

import parselmouth
from parselmouth import praat

from vottool import defaults
from vottool.errors import VotError
from vottool.files import textgrid
from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid
from vottool.measuring.prediction import Predictor, predict
from vottool.models.store import load_model
from vottool.review import ranking, verdicts
from vottool.review.entries import Entry, read_entries
from vottool.review.locating import locate, not_found
from vottool.running.parallel import ONE_PROCESS
from vottool.tokens import tiers, timeline, workfile
from vottool.tokens.selection import Selection
from vottool.tokens.status import Review

_MEASURED = ("word", "phone", "start", "end", "burst", "vot_ms", "lag_ms", "confidence", "status", "tier", "model")
_QUEUE = ("number", "textgrid", "audio", "offset", "tier", "start", "end", "from", "to", "token", "value", "file")
_ORDERS: dict[str, Callable[[Sequence[Entry]], list[Entry]]] = {
    "most doubtful first": lambda entries: ranking.doubtful(entries) or ranking.unmeasured(entries),
    "those without marks": ranking.unmeasured,
    "all, in the order of the table": list,
}
_LONGEST_CAPTION = 70


def measure(job: Path, *, window_tier: str, phone_tier: str, stops: str, position: str, model: str, tier: str) -> str:
    """Add the tier to the job's TextGrid, and save a table of the tokens."""
    selection = Selection(
        window_tier=window_tier or None,
        phone_tier=phone_tier or None,
        stops=stops or None,
        position="any" if position == "any" else None,
    )
    predictor = Predictor(model=load_model(model), selection=selection, tier=tier, update=True)
    outcome = predict(job / "given.TextGrid", predictor, workers=ONE_PROCESS)
    if not outcome.failures and any(row.review == Review.UNKNOWN for row in outcome.values):
        raise VotError(f'The tier "{tier}" exists and may hold hand corrections. Choose another name for the new tier.')
    if outcome.failures:
        raise VotError(outcome.failures[0])
    if not outcome.values:
        raise VotError("No stops were found. Check the tiers, the stops and the position.")
    _save_table(job, _MEASURED, [[getattr(row, name) for name in _MEASURED] for row in outcome.values])
    measured = sum(row.burst is not None for row in outcome.values)
    summary = f"Measured {measured} of {len(outcome.values)} tokens with vottool {outcome.values[0].version}"
    return "\n".join([*outcome.notes, f"{summary}, model {predictor.model.name}."])


def queue(job: Path, *, table: str, folder: str, audio_dir: str, order: str, first: str, count: str) -> str:
    """Save a table of the tokens to step through. Those of a file that cannot be edited safely are left out."""
    entries = read_entries(Path(table))
    chosen = list(enumerate(_ORDERS[order](entries), 1))[int(first) - 1 :][: int(count)]
    if not chosen:
        raise VotError(f"{table} has no such tokens from number {first} on.")
    paths = [Path(table).parent / folder] if folder else []
    audio = Path(table).parent / audio_dir if audio_dir else None
    recordings = locate({entry.file for entry in entries}, Path(table), paths, audio)
    by_file: dict[str, list[tuple[int, Entry]]] = {}
    for number, entry in chosen:
        by_file.setdefault(entry.file, []).append((number, entry))
    rows, problems = [], []
    for file, group in by_file.items():
        try:
            if file not in recordings:
                raise VotError(not_found(file))
            rows += _queued(recordings[file], group)
        except VotError as error:
            problems.append(str(error))
    if not rows:
        raise VotError(problems[0])
    _save_table(job, _QUEUE, sorted(rows))
    return "\n".join(f"Left out: {problem}" for problem in problems)


def save(job: Path, *, path: str, button: str = "", tier: str = "", start: str = "", end: str = "") -> str:
    """Put the edited TextGrid in the place of `path`, unless that has changed since Praat read it.

    A `button` gives a verdict on the token of `tier` that runs from `start` to `end`.
    """
    before, after = (textgrid.read(job / f"{name}.TextGrid") for name in ("before", "after"))
    target = Path(path)
    now = textgrid.read(target)
    if now.encoding == textgrid.UNKNOWN_ENCODING:
        before, after = _in_its_own_bytes(now, before, after, target)
    if now not in (before, after):
        raise VotError(f"{path} was changed while you were editing it, so it is left as it is.")
    if button:
        recording = Recording(target, target, PurePosixPath(target.name))
        name = before.tiers[int(tier) - 1].name
        after = verdicts.pressed(cast("verdicts.Button", button), after, recording, name, float(start), float(end))
    textgrid.write(after, target, expected=now.digest)
    return ""


def _in_its_own_bytes(now: TextGrid, before: TextGrid, after: TextGrid, path: Path) -> tuple[TextGrid, TextGrid]:
    """Undo Praat's reading of a file that is not in Unicode, in which it took each byte for one letter."""

    def letters(grid: TextGrid) -> str:
        text = "".join(tier.name + "".join(interval.label for interval in tier.intervals) for tier in grid.tiers)
        return "".join(letter for letter in text if not letter.isascii())

    table = {ord(read): byte for read, byte in zip(letters(before), letters(now), strict=False)}
    if typed := set(letters(after)) - set(letters(before)):
        raise VotError(f'{path} is not in Unicode, so "{min(typed)}" cannot be saved in it. Type plain letters.')

    def restored(grid: TextGrid) -> TextGrid:
        own = [
            replace(
                t,
                name=t.name.translate(table),
                intervals=tuple(i._replace(label=i.label.translate(table)) for i in t.intervals),
            )
            for t in grid.tiers
        ]
        return replace(grid, tiers=tuple(own), encoding=now.encoding)

    return restored(before), restored(after)


def _queued(recording: Recording, group: list[tuple[int, Entry]]) -> list[tuple[object, ...]]:
    grid = workfile.read(recording.textgrid)  # it refuses a file from which Praat would drop labels
    if grid.mended:
        raise VotError(f"{recording.textgrid} has an interval of no length, which Praat misreads. Run predict on it.")
    audio, offset = timeline.for_praat(recording, grid)
    file = "/".join(recording.textgrid.parts[1:][-3:])
    return [
        (
            *(number, recording.textgrid, audio, offset, _tier_number(grid, entry, recording), *entry.span),
            *(entry.start, entry.end),
            *map(_caption, (f"{entry.word} {entry.phone}", entry.summary, file)),
        )
        for number, entry in group
    ]


def _tier_number(grid: TextGrid, entry: Entry, recording: Recording) -> int:
    name = entry.tier or defaults.AUTOMATIC_TIER
    if found := grid.named(name) or tiers.matching(grid, name):
        return grid.tiers.index(found[0]) + 1
    raise VotError(
        f'{recording.textgrid} has no tier "{name}". If predict wrote copies with --out-dir, '
        "give that as the folder of the TextGrids, and give the folder of the recordings."
    )


def _caption(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_CAPTION else "…" + text[-_LONGEST_CAPTION:]


def _save_table(job: Path, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    table = praat.call("Create Table with column names", "table", len(rows), " ".join(columns))
    for number, row in enumerate(rows, 1):
        for column, cell in zip(columns, row, strict=True):
            praat.call(
                table,
                "Set string value",
                number,
                column,
                "" if cell is None else str(cell).encode(errors="replace").decode(),
            )
    table.save_as_binary_file(str(job / "result.Table"))


def _request(job: Path) -> dict[str, str]:
    lines = praat.call("Read Strings from raw text file", str(job / "request.txt"))
    pairs = (praat.call(lines, "Get string", n + 1) for n in range(praat.call(lines, "Get number of strings")))
    return {name: value.strip() for name, _, value in (pair.partition("=") for pair in pairs) if name}


def main(job: Path) -> None:
    """Answer in `done.txt` or `failed.txt`: Praat shows neither a program's messages nor its exit code."""
    tasks: dict[str, Callable[..., str]] = {"measure": measure, "queue": queue, "save": save}
    try:
        request = _request(job)
        answer, message = "done.txt", tasks[request.pop("task")](job, **request)
    except (VotError, OSError, parselmouth.PraatError) as error:
        answer, message = "failed.txt", str(error)
    for name, meaning in (("given.TextGrid", "The TextGrid"), ("given.wav", "The Sound")):
        message = message.replace(str(job / name), meaning)
    (job / answer).write_text(message, encoding="utf-16", errors="backslashreplace")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
