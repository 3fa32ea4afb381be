"""The feature file: labelled examples, stored with their sound. docs/formats.md has the layout."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from vottool.audio.clip import HOP, Clip
from vottool.errors import UsageError
from vottool.files import archive
from vottool.learning.examples import Example
from vottool.models.paper.features import frame_features
from vottool.tokens.alignment import Context
from vottool.tokens.marks import Marks
from vottool.tokens.token import Token

FORMAT_VERSION = 2
_NARROWING = ("stops", "position", "speaker_pattern")  # options that would mean something for stored tokens too


def save_examples(
    found: Sequence[Example], path: str | os.PathLike[str], options: Mapping[str, str] | None = None
) -> None:
    """Store the tokens, their marks and sound, and the paper's seven features, with the options that chose them."""
    records = [
        {
            "file": file,
            "token": {key: getattr(token, key) for key in ("start", "end", "phone", "speaker", "prefix")},
            "context": token.context._asdict(),
            "marks": marks._asdict(),
            "start": clip.start,
            "frames": clip.frames,
            "recorded": (clip.recorded.start, clip.recorded.stop),
            "window": (clip.window.start, clip.window.stop),
        }
        for file, token, marks, clip in found
    ]
    arrays = {
        "samples": np.concatenate([example.clip.samples for example in found]),
        "features": np.vstack([frame_features(example.clip).T for example in found]),
    }
    archive.save(Path(path), "feature", FORMAT_VERSION, {"examples": records, "options": dict(options or {})}, arrays)


def load_examples(
    path: str | os.PathLike[str], options: Mapping[str, str] | None = None, *, alone: bool = True
) -> list[Example]:
    """Refuse `options` that differ from those the file was made with, since they could have no effect.

    Unless the file is read `alone`, those that say how to read a TextGrid are meant for the other paths.
    """
    found, first = [], 0
    with archive.opened(Path(path), "feature", FORMAT_VERSION) as (header, arrays):
        for name, value in (options or {}).items():
            if header.get("options", {}).get(name) != value and (alone or name in _NARROWING):
                option = "--" + name.replace("_", "-")
                raise UsageError(
                    f"{option} cannot apply to {path}, whose tokens were chosen when it was made. "
                    f"Give {option} to `vottool extract`, and leave it out here."
                )
        for stored in header["examples"]:
            token = Token(**stored["token"], context=Context(**stored["context"]))
            samples = arrays["samples"][first : first + stored["frames"] * HOP].reshape(stored["frames"] * HOP)
            clip = Clip(samples, range(*stored["recorded"]), range(*stored["window"]), None, stored["start"])
            found.append(Example(stored["file"], token, Marks(**stored["marks"]), clip))
            first += len(samples)
    return found
