"""Write one HTML page about a table: its distributions, and the tokens to check."""

from __future__ import annotations

import functools
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from vottool.audio import praat
from vottool.audio.sound import Sound
from vottool.files import atomic, corpus, outputs
from vottool.files.corpus import Corpus, Recording
from vottool.measuring import excerpts
from vottool.review import ranking
from vottool.review.entries import Entry, read_entries
from vottool.review.locating import locate, not_found
from vottool.review.page import Shown, page
from vottool.review.pictures import Picture, picture
from vottool.running.jobs import Outcome, Progress, Spread, each_recording
from vottool.running.parallel import Workers
from vottool.tokens.status import Status

_UNMEASURED_SHARE = 5  # one token without marks is shown for this many with


def report(
    table: str | os.PathLike[str],
    output: str | os.PathLike[str],
    paths: corpus.Paths = (),
    *,
    audio_dir: Path | None = None,
    tokens: int = 50,
    column: str = "vot_ms",
    by: str | Sequence[str] = (),
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Outcome[Entry]:
    """Write the page, and return the tokens that it pictures. Recordings are sought in `paths`, or beside the table.

    `column` is the one whose distributions are drawn, and `by` names further columns to group them by.
    Check `failures`: the tokens of a file that is missing or bad are listed without their sound.

    >>> write_table(predict("examples", Predictor(out_dir="measured")).values, "vot.csv")
    >>> len(report("vot.csv", "vot.html", "examples", by="place", tokens=3).values)
    3
    """
    table, output = Path(table), Path(output)
    outputs.check(output, "page", [table])
    by = [by] if isinstance(by, str) else list({name.casefold(): name for name in by}.values())
    entries = read_entries(table, ("speaker", "phone", "status"), value=column, by=by)
    oddness = ranking.oddness(entries)
    doubtful = ranking.doubtful(entries, oddness)[:tokens]
    unmeasured = _spread(ranking.unmeasured(entries), -(-tokens // _UNMEASURED_SHARE))
    drawn: Outcome[tuple[Entry, Picture]] = Outcome()
    if shown := doubtful + unmeasured:
        recordings = locate({entry.file for entry in entries}, table, paths, audio_dir)
        wanted = defaultdict(list)
        for entry in shown:
            if entry.file in recordings:
                wanted[recordings[entry.file]].append(entry)
        missing = [not_found(file) for file in sorted({entry.file for entry in shown} - recordings.keys())]
        job = functools.partial(_pictures, wanted)
        drawn = Outcome.gather(each_recording(job, Corpus(list(wanted), missing), workers, progress))
    html = page(table.name, entries, column, by, Shown(doubtful, unmeasured, oddness, dict(drawn.values)))
    with atomic.replacing(output) as stream:
        stream.write(html.encode(errors="backslashreplace"))
    return Outcome([entry for entry, _ in drawn.values], drawn.failures, drawn.notes)


def _spread(entries: Sequence[Entry], count: int) -> list[Entry]:
    count = min(count, len(entries))
    return [entries[index * len(entries) // count] for index in range(count)]


def _pictures(
    wanted: Mapping[Recording, list[Entry]], recording: Recording, spread: Spread
) -> Outcome[tuple[Entry, Picture]]:
    with Sound(praat.copy_or_original(recording.audio, recording.textgrid)) as sound:
        timeline = excerpts.timeline(sound, recording.textgrid)
    outcome: Outcome[tuple[Entry, Picture]] = Outcome(notes=list(timeline.notes))
    for entry in wanted[recording]:
        drawn = picture(entry, replace(timeline, channel=None if entry.channel is None else int(entry.channel)))
        if not isinstance(drawn, Status):
            outcome.values.append((entry, drawn))
        elif entry.burst is not None:
            outcome.notes.append(f"{recording.audio} has no sound at {entry.start:.3f} s. Check the table's times.")
    return outcome
