"""Measure a corpus: write a VOT tier for each speaker, and give a row for each token."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from vottool import defaults
from vottool.audio.sound import Sound
from vottool.errors import UsageError, VotError
from vottool.files import corpus, textgrid
from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid, comparable
from vottool.measuring.columns import Columns
from vottool.measuring.listening import Listener
from vottool.measuring.table import Row
from vottool.measuring.writeback import TierDiffers, write_back
from vottool.models.base import Model
from vottool.models.store import load_model
from vottool.running.jobs import Outcome, Progress, Spread
from vottool.running.parallel import Workers
from vottool.tokens import sources, tiers
from vottool.tokens.alignment import Alignment
from vottool.tokens.detected import SPEECH_TIER, Detected
from vottool.tokens.marks import Marks
from vottool.tokens.measurement import Measurement
from vottool.tokens.pairing import pair
from vottool.tokens.selection import Selection
from vottool.tokens.status import Status
from vottool.tokens.timeline import Timeline
from vottool.tokens.token import Token


@dataclass(frozen=True, kw_only=True)
class Predictor:
    """How to measure. Each field is the `predict` option of the same name."""

    model: Model = field(default_factory=load_model)
    selection: Selection = field(default_factory=Selection)
    detect: bool = False
    signed: bool = True  # False is --sign positive
    use_labels: bool = True  # False is --sign sound
    columns: Columns = field(default_factory=Columns)
    audio_dir: Path | None = None
    channel: int | None = None
    tier: str = defaults.AUTOMATIC_TIER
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
        return self.columns.run(self._recording, found, workers, progress)

    def _recording(self, recording: Recording, spread: Spread) -> Outcome[Row]:
        source = self._source(recording)
        grid, chosen, written = source.grid, source.tokens, list(source.new_tiers)
        found = [token for group in chosen.values() for token in group]
        outcome: Outcome[Row] = Outcome(notes=source.notes, counts=source.counts)
        try:
            with Sound(recording.audio, self.channel) as sound:
                timeline = Timeline.of(sound, grid, found)
            outcome.notes += timeline.notes
            listener = Listener(
                self.model, timeline, signed=self.signed, use_labels=self.use_labels, detect=self.detect
            )
            raw, measured = iter(spread(listener.measure, found)), []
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

    def _source(self, recording: Recording) -> sources.TokenSource:
        if self.detect:
            with Sound(recording.audio, self.channel) as sound:
                grid = textgrid.read(recording.textgrid) if recording.textgrid.exists() else TextGrid(0, sound.duration)
                return Detected(grid, recording, self.selection, sound)
        source = sources.from_tiers(textgrid.read(recording.textgrid), recording, self.selection)
        if len(source.prefixes) > 1 and tiers.split(self.tier)[0]:
            raise VotError(f'{recording.textgrid} has several speakers, and --tier "{self.tier}" names one. Drop that.')
        return source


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
