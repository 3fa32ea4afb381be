"""Align a corpus, and write its TextGrids."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from pathlib import Path

from vottool.aligning.aligner import Aligner
from vottool.audio.sound import Sound
from vottool.files import corpus
from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid
from vottool.running.jobs import Outcome, Progress, Spread, each_recording
from vottool.running.parallel import Workers
from vottool.tokens import discovery
from vottool.tokens.timeline import Timeline
from vottool.tokens.workfile import WorkFile


def run(
    paths: corpus.Paths,
    aligner: Aligner,
    *,
    audio_dir: Path | None = None,
    out_dir: Path | None = None,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Iterator[Outcome[Path]]:
    """An outcome for each recording, as soon as its TextGrid is written. Its value is that TextGrid."""
    out_dir = None if out_dir is None else corpus.as_list(out_dir)[0]
    found = discovery.find(paths, audio_dir=audio_dir, need="audio", skip=out_dir)
    return each_recording(functools.partial(_recording, aligner, out_dir), found, workers, progress)


def align(
    paths: corpus.Paths,
    aligner: Aligner,
    *,
    audio_dir: Path | None = None,
    out_dir: Path | None = None,
    workers: Workers | None = None,
) -> Outcome[Path]:
    """Write `words` and `phones` tiers, and return the TextGrids. Check `failures`: a bad file does not raise."""
    return Outcome.gather(run(paths, aligner, audio_dir=audio_dir, out_dir=out_dir, workers=workers))


def _recording(aligner: Aligner, out_dir: Path | None, recording: Recording, spread: Spread) -> Outcome[Path]:
    with Sound(recording.audio, aligner.channel) as sound:
        file = WorkFile.open(recording, out_dir, aligner.encoding, blank=TextGrid(0, sound.duration))
        notes = list(Timeline.of(sound, file.grid).notes)
    aligned = aligner.align(recording, file.grid)
    file.save(aligned.grid)
    return Outcome([file.path], notes=notes + aligned.notes, counts=aligned.counts + file.copy_audio_for_praat())
