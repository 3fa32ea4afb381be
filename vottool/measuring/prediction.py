"""Measure a corpus: write a VOT tier for each speaker, and give a row for each token."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vottool.audio.sound import Sound
from vottool.errors import UsageError, VotError
from vottool.files import corpus, textgrid
from vottool.files.corpus import Recording
from vottool.files.textgrid import Interval, TextGrid, Tier, comparable
from vottool.measuring.table import Row
from vottool.measuring.writeback import TierDiffers, write_back
from vottool.models.base import Measurement, Model
from vottool.models.store import load_model
from vottool.running.jobs import Outcome, Progress, Spread, each_recording
from vottool.running.parallel import Workers
from vottool.tokens import detect, tiers
from vottool.tokens import selection as tokens
from vottool.tokens.alignment import Alignment
from vottool.tokens.marks import Marks
from vottool.tokens.pairing import pair
from vottool.tokens.selection import Selection, Token
from vottool.tokens.status import Status
from vottool.tokens.timeline import Timeline

SPEECH_TIER = "speech"


@dataclass(frozen=True, kw_only=True)
class Predictor:
    """How to measure. Each field is the `predict` option of the same name."""

    model: Model = field(default_factory=load_model)
    selection: Selection = field(default_factory=Selection)
    detect: bool = False
    signed: bool = True  # False is --sign positive
    audio_dir: Path | None = None
    channel: int | None = None
    tier: str = "auto_vot"
    out_dir: Path | None = None
    overwrite: bool = False

    def __post_init__(self) -> None:
        if self.out_dir is not None:
            object.__setattr__(self, "out_dir", corpus.as_list(self.out_dir)[0])
        chosen = self.selection
        inputs = [chosen.window_tier, chosen.phone_tier, chosen.word_tier, *tiers.PHONE_TIERS, *tiers.WORD_TIERS]
        taken = {tiers.split(name)[1].casefold() for name in (*inputs, SPEECH_TIER) if name}
        if not comparable(self.tier) or tiers.split(self.tier)[1].casefold() in taken:
            raise UsageError(f'--tier cannot be "{self.tier}": tokens are read from such a tier. Choose another name.')
        if self.detect and chosen != Selection(speaker_pattern=chosen.speaker_pattern):
            raise UsageError("--detect finds the tokens itself. Drop it, or the options that choose tokens.")

    def run(
        self, paths: corpus.Paths, workers: Workers | None = None, progress: Progress | None = None
    ) -> Iterator[Outcome[Row]]:
        """An outcome for each recording, as soon as its TextGrid is written."""
        need: corpus.Need = "audio" if self.detect else "both"
        found = corpus.find(paths, audio_dir=self.audio_dir, need=need, skip=self.out_dir)
        return each_recording(self._recording, found, workers, progress)

    def _recording(self, recording: Recording, spread: Spread) -> Outcome[Row]:
        grid, chosen, written = self._detected(recording) if self.detect else self._selected(recording)
        found = [token for group in chosen.values() for token in group]
        outcome: Outcome[Row] = Outcome(counts=Counter(("labels taken as stops", t.phone) for t in found if t.aligned))
        if self.detect and not found:
            outcome.notes.append(f"found no speech in {recording.audio}, so it has no row. Listen to it.")
        try:
            with Sound(recording.audio, self.channel) as sound:
                timeline = Timeline.of(sound, grid)
            outcome.notes += timeline.notes
            raw, measured = iter(spread(functools.partial(self._measure, timeline), found)), []
            for prefix, group in chosen.items():
                own = _settled(group, list(itertools.islice(raw, len(group))))
                intervals = (interval for each in own if each.marks for interval in each.marks.intervals())
                written.append(grid.new_tier(tiers.join(prefix, self.tier), intervals))
                measured += own
            write_back(
                grid, recording.textgrid, written, recording.textgrid_under(self.out_dir), overwrite=self.overwrite
            )
        except UsageError:
            raise
        except VotError as error:
            outcome.failures.append(str(error))
            status = Status.TIER_DIFFERS if isinstance(error, TierDiffers) else Status.FILE_FAILED
            measured = [Measurement(status)] * len(found)
        file, names = recording.name, {prefix: tiers.join(prefix, self.tier) for prefix in chosen}
        rows = (Row.of(file, t, m, names[t.prefix], self.model.name) for t, m in zip(found, measured, strict=True))
        outcome.values = sorted(rows, key=lambda row: row.start)
        return outcome

    def _selected(self, recording: Recording) -> tuple[TextGrid, dict[str, list[Token]], list[Tier]]:
        grid = textgrid.read(recording.textgrid)
        chosen = tokens.select(grid, recording, self.selection)
        if len(chosen) > 1 and tiers.split(self.tier)[0]:
            raise VotError(f'{recording.textgrid} has several speakers, and --tier "{self.tier}" names one. Drop that.')
        return grid, chosen, []

    def _detected(self, recording: Recording) -> tuple[TextGrid, dict[str, list[Token]], list[Tier]]:
        with Sound(recording.audio, self.channel) as sound:
            grid = textgrid.read(recording.textgrid) if recording.textgrid.exists() else TextGrid(0, sound.duration)
            offset, stretches = Timeline.of(sound, grid).offset, detect.stretches(sound)
        if any(i.label != SPEECH_TIER for tier in grid.named(SPEECH_TIER) for i in tier.labelled()):
            raise VotError(f'{recording.textgrid} has a tier "{SPEECH_TIER}" of your own. Rename it to use --detect.')
        speaker = tokens.speaker(recording, "", self.selection)

        def seconds(frames: range) -> tuple[float, float]:
            return offset + frames.start / 1000, offset + frames.stop / 1000

        found = [Token(*seconds(whole), "", speaker, onset=seconds(window)) for whole, window in stretches]
        speech = grid.new_tier(SPEECH_TIER, (Interval(token.start, token.end, SPEECH_TIER) for token in found))
        return grid, {"": found}, [speech]

    def _measure(self, timeline: Timeline, found: Sequence[Token]) -> list[Measurement]:
        measured = []
        for cut in timeline.clips(found, self.model.limits.margins):
            if isinstance(cut, Status):
                measured.append(Measurement(cut))
                continue
            clip, channel = cut
            measurement = self.model.measure(clip, signed=self.signed, presumed=not self.detect)
            if self.detect and measurement.marks and not detect.begins_speech(clip, measurement.marks):
                measurement = Measurement(Status.NO_STOP)
            measured.append(measurement._replace(channel=channel))
        return measured


def _settled(found: list[Token], measured: list[Measurement]) -> list[Measurement]:
    """Make one speaker's measurements fit in a tier, and read back from it as they went in.

    Of overlapping marks the surer stay. Marks in two tokens' windows go to the token that `export` would choose.
    """
    kept: list[tuple[Marks, Measurement]] = []
    for marks, measurement in sorted(((m.marks, m) for m in measured if m.marks), key=lambda both: both[0].start):
        kept.append((marks, measurement))
        if len(kept) > 1 and marks.start < kept[-2][0].end:
            kept.pop(-2 if (kept[-2][1].confidence or 0) < (measurement.confidence or 0) else -1)
    by_marks = dict(kept)
    owned = pair(found, list(by_marks), Alignment(None, None)).marks
    return [
        by_marks[marks] if marks else Measurement(Status.OVERLAP, channel=own.channel) if own.marks else own
        for marks, own in zip(owned, measured, strict=True)
    ]


def predict(paths: corpus.Paths, predictor: Predictor | None = None, *, workers: Workers | None = None) -> Outcome[Row]:
    """Measure, write the TextGrids and return all the rows. Check `failures`: a bad file does not raise."""
    return Outcome.gather((predictor or Predictor()).run(paths, workers))
