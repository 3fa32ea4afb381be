"""Gather labelled examples from recordings, and keep them in a feature file."""

from __future__ import annotations

import functools
import os
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from vottool import defaults
from vottool.audio.clip import HOP, Clip
from vottool.files import archive, corpus
from vottool.learning import examples
from vottool.learning.examples import Example
from vottool.models.paper.features import frame_features
from vottool.models.search import Limits
from vottool.running.jobs import Outcome, Progress, each_recording
from vottool.running.parallel import Workers
from vottool.tokens.alignment import Context
from vottool.tokens.marks import Marks
from vottool.tokens.selection import Selection
from vottool.tokens.token import Token

FORMAT_VERSION = 1


def extract(
    paths: corpus.Paths,
    *,
    selection: Selection | None = None,
    vot_tier: str = defaults.MANUAL_TIER,
    negative: Collection[str] = (),
    audio_dir: Path | None = None,
    channel: int | None = None,
    limits: Limits | None = None,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Outcome[Example]:
    """The tokens that `vot_tier` marks. A path may also be a feature file. `negative` names more `neg` labels."""
    given = corpus.as_list(paths)
    stored = [path for path in given if path.is_file() and not corpus.is_data(path)]
    outcomes = [Outcome(load_examples(path)) for path in stored]
    if others := [path for path in given if path not in stored]:
        job = functools.partial(
            examples.from_recording,
            selection=selection or Selection(),
            vot_tier=vot_tier,
            negative=tuple(negative),
            channel=channel,
            limits=limits or Limits(),
        )
        outcomes += each_recording(job, corpus.find(others, audio_dir=audio_dir), workers, progress)
    return Outcome.gather(outcomes)


def save_examples(found: Sequence[Example], path: str | os.PathLike[str]) -> None:
    """Store the tokens, their marks and sound, and the paper's seven features. docs/formats.md has the layout."""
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
    archive.save(Path(path), "feature", FORMAT_VERSION, {"examples": records}, arrays)


def load_examples(path: str | os.PathLike[str]) -> list[Example]:
    found, first = [], 0
    with archive.opened(Path(path), "feature", FORMAT_VERSION) as (header, arrays):
        for record in header["examples"]:
            token = Token(**record["token"], context=Context(**record["context"]))
            samples = arrays["samples"][first : first + record["frames"] * HOP].reshape(record["frames"] * HOP)
            clip = Clip(samples, range(*record["recorded"]), range(*record["window"]), None, record["start"])
            found.append(Example(record["file"], token, Marks(**record["marks"]), clip))
            first += len(samples)
    return found
