"""Gather labelled examples from recordings, and keep them in a feature file."""

from __future__ import annotations

import functools
import os
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from vottool import defaults
from vottool.audio.clip import HOP, Clip
from vottool.errors import UsageError
from vottool.files import archive, corpus
from vottool.learning import examples
from vottool.learning.examples import Example
from vottool.models.paper.features import frame_features
from vottool.models.search import Limits
from vottool.running.jobs import Outcome, Progress, each_recording
from vottool.running.parallel import Workers
from vottool.tokens import record
from vottool.tokens.alignment import Context
from vottool.tokens.labels import Labels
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
    positive: Collection[str] = (),
    encoding: str | None = None,
    audio_dir: Path | None = None,
    channel: int | None = None,
    limits: Limits | None = None,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Outcome[Example]:
    """The tokens that `vot_tier` marks. A path may also be a feature file.

    `negative` and `positive` name more labels that mark a VOT. Of a tier that `predict` wrote, only the tokens that
    a person has reviewed are taken.
    """
    given = corpus.as_list(paths)
    stored = [path for path in given if path.is_file() and not corpus.is_data(path)]
    if stored:
        _refuse_unused(
            stored[0],
            selection or Selection(),
            vot_tier=vot_tier != defaults.MANUAL_TIER,
            negative=negative,
            positive=positive,
            encoding=encoding,
            audio_dir=audio_dir,
            channel=channel,
        )
    outcomes = [Outcome(load_examples(path)) for path in stored]
    if others := [path for path in given if path not in stored]:
        found = corpus.find(others, audio_dir=audio_dir, recorded_at=record.existing_recording)
        job = functools.partial(
            examples.from_recording,
            selection=(selection or Selection()).over(found, encoding),
            vot_tier=vot_tier,
            labels=Labels(tuple(negative), tuple(positive)),
            encoding=encoding,
            channel=channel,
            limits=limits or Limits(),
        )
        outcomes += each_recording(job, found, workers, progress)
    return Outcome.gather(outcomes)


def _refuse_unused(stored: Path, selection: Selection, **options: object) -> None:
    if given := [*selection.settings, *(name for name, value in options.items() if value)]:
        option = "--" + given[0].replace("_", "-")
        raise UsageError(
            f"{option} cannot apply to {stored}, whose tokens were chosen when it was made. "
            f"Give {option} to `vottool extract`, and leave it out here."
        )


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
        for stored in header["examples"]:
            token = Token(**stored["token"], context=Context(**stored["context"]))
            samples = arrays["samples"][first : first + stored["frames"] * HOP].reshape(stored["frames"] * HOP)
            clip = Clip(samples, range(*stored["recorded"]), range(*stored["window"]), None, stored["start"])
            found.append(Example(stored["file"], token, Marks(**stored["marks"]), clip))
            first += len(samples)
    return found
