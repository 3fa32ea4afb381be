"""The feature file: labelled examples, stored with their sound. docs/formats.md has the layout."""

from __future__ import annotations

import io
import itertools
import os
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from vottool.audio.clip import HOP, RATE, Array, Clip
from vottool.errors import UsageError
from vottool.files import archive
from vottool.learning.examples import Example
from vottool.learning.packing import PackedClip
from vottool.models.paper.features import frame_features
from vottool.tokens.alignment import Context
from vottool.tokens.marks import Marks
from vottool.tokens.token import Token

FORMAT_VERSION = 2
_NARROWING = ("stops", "position", "speaker_pattern")  # options that would mean something for stored tokens too
_FRAMES_A_PART = 100_000


def save_examples(
    found: Sequence[Example],
    path: str | os.PathLike[str],
    options: Mapping[str, str] | None = None,
    *,
    arrays: bool = False,
) -> None:
    """Store tokens with their marks and sound in one file, which `extract` and `vottool train` read back.

    `options` are those that chose the tokens. With `arrays`, the file is several times as large and NumPy alone
    can read it: `samples` has the clips end to end at 16 kHz, and `features` the paper's seven for each millisecond.

    >>> import numpy
    >>> save_examples(extract("marked").values, "marked.features", arrays=True)
    >>> with numpy.load("marked.features") as stored:
    ...     stored["features"].shape[1]
    7
    """
    ends = list(itertools.accumulate((example.sound.frames for example in found), initial=0))
    parts = [f"sound/{first // _FRAMES_A_PART}.flac" for first in ends[:-1]]
    records = [
        _record(example) | ({} if arrays else {"sound": part, "step": example.sound.step})
        for example, part in zip(found, parts, strict=True)
    ]
    header = {"examples": records, "options": dict(options or {})}
    with archive.writing(Path(path), "feature", FORMAT_VERSION, header) as members:
        if arrays:
            archive.write_rows(members, "samples", (ends[-1] * HOP,), (example.clip.samples for example in found))
            archive.write_rows(members, "features", (ends[-1], 7), (frame_features(e.clip).T for e in found))
            return
        for part, group in itertools.groupby(zip(parts, found, strict=True), lambda pair: pair[0]):
            levels, flac = np.concatenate([example.sound.levels for _, example in group]), io.BytesIO()
            soundfile.write(flac, levels, RATE, "PCM_16", format="FLAC")
            members.writestr(zipfile.ZipInfo(part), flac.getvalue())


def load_examples(
    path: str | os.PathLike[str], options: Mapping[str, str] | None = None, *, alone: bool = True
) -> list[Example]:
    """Refuse `options` that differ from those the file was made with, since they could have no effect.

    Unless the file is read `alone`, those that say how to read a TextGrid are meant for the other paths.
    """
    with archive.reading(Path(path), "feature", FORMAT_VERSION) as (header, members):
        for name, value in (options or {}).items():
            if header.get("options", {}).get(name) != value and (alone or name in _NARROWING):
                option = "--" + name.replace("_", "-")
                raise UsageError(
                    f"{option} cannot apply to {path}, whose tokens were chosen when it was made. "
                    f"Give {option} to `vottool extract`, and leave it out here."
                )
        records = header["examples"]
        if "samples.npy" in members.namelist():
            sounds = archive.read_rows(members, "samples", (record["frames"] * HOP for record in records))
        else:
            sounds = _decoded(members, records)
        return [_example(record, samples) for record, samples in zip(records, sounds, strict=True)]


def _record(example: Example) -> dict[str, Any]:
    file, token, marks, sound = example
    return {
        "file": file,
        "token": {key: getattr(token, key) for key in ("start", "end", "phone", "speaker", "prefix", "ipa")},
        "context": token.context._asdict(),
        "marks": marks._asdict(),
        "start": sound.start,
        "frames": sound.frames,
        "recorded": (sound.recorded.start, sound.recorded.stop),
        "window": (sound.window.start, sound.window.stop),
    }


def _example(record: Mapping[str, Any], samples: Array) -> Example:
    token = Token(**record["token"], context=Context(**record["context"]))
    clip = Clip(samples, range(*record["recorded"]), range(*record["window"]), None, record["start"])
    return Example(record["file"], token, Marks(**record["marks"]), PackedClip.of(clip))


def _decoded(members: zipfile.ZipFile, records: Sequence[Mapping[str, Any]]) -> Iterator[Array]:
    for part, group in itertools.groupby(records, lambda record: record["sound"]):
        try:
            levels, _ = soundfile.read(io.BytesIO(members.read(part)), dtype="int16")
        except soundfile.LibsndfileError as error:
            raise ValueError(f"{part} is not FLAC") from error
        for record in group:
            length = record["frames"] * HOP
            yield levels[:length].reshape(length) * np.float32(record["step"])
            levels = levels[length:]
