"""Measure a corpus: write a VOT tier for each speaker, and give a row for each token."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from vottool import defaults
from vottool.audio.sound import Sound
from vottool.errors import UsageError, VotError
from vottool.files import atomic, corpus
from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid, comparable
from vottool.measuring.columns import Columns
from vottool.measuring.listening import Listener
from vottool.measuring.rows import failed_rows, rows_of
from vottool.measuring.staleness import forgotten_options, outdated_alignment
from vottool.measuring.table import Row
from vottool.measuring.writeback import TierUpdate
from vottool.models.base import Model
from vottool.models.store import load_model
from vottool.running.jobs import Outcome, Progress, Spread
from vottool.running.parallel import Workers
from vottool.tokens import discovery, record, sources, tiers
from vottool.tokens.detected import SPEECH_TIER, Detected
from vottool.tokens.labels import Labels
from vottool.tokens.selection import Selection
from vottool.tokens.sources import TokenSource
from vottool.tokens.timeline import Timeline
from vottool.tokens.workfile import WorkFile

if TYPE_CHECKING:
    from vottool.aligning.aligner import Aligner


@dataclass(frozen=True, kw_only=True)
class Predictor:
    """How to measure. Each field is the `predict` option of the same name, and `aligner` stands for `--language`.

    >>> predictor = Predictor(selection=Selection(stops=["P", "B"]), out_dir="measured")
    >>> [row.word for row in predict("examples", predictor).values]
    ['pie', 'buy']
    """

    model: Model = field(default_factory=load_model)
    selection: Selection = field(default_factory=Selection)
    aligner: Aligner | None = None
    detect: bool = False
    signed: bool = True  # False is --sign positive
    use_labels: bool = True  # False is --sign sound
    columns: Columns = field(default_factory=Columns)
    audio_dir: Path | None = None
    channel: int | None = None
    tier: str = defaults.AUTOMATIC_TIER
    out_dir: Path | None = None
    overwrite: bool = False
    update: bool = False
    negative: Collection[str] = ()
    positive: Collection[str] = ()
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.out_dir is not None:
            object.__setattr__(self, "out_dir", corpus.as_list(self.out_dir)[0])
        if aligner := self.aligner:
            shared = replace(
                aligner, channel=aligner.channel or self.channel, encoding=aligner.encoding or self.encoding
            )
            object.__setattr__(self, "aligner", shared)
        chosen = self.selection
        inputs = [chosen.window_tier, chosen.phone_tier, chosen.word_tier, *tiers.PHONE_TIERS, *tiers.WORD_TIERS]
        taken = {tiers.split(name)[1].casefold() for name in (*inputs, SPEECH_TIER, tiers.UNSAID_TIER) if name}
        if not comparable(self.tier) or tiers.split(self.tier)[1].casefold() in taken:
            raise UsageError(f'--tier cannot be "{self.tier}": tokens are read from such a tier. Choose another name.')
        if comparable(self.tier).endswith((record.RECORD_SUFFIX, record.CLOSURE_SUFFIX)):
            raise UsageError(f'--tier cannot be "{self.tier}": such a tier goes with the marks. Choose another name.')
        if self.update and self.overwrite:
            raise UsageError("--update keeps hand corrections and --overwrite discards them. Give one of the two.")
        if self.detect and chosen != Selection(speaker_pattern=chosen.speaker_pattern):
            raise UsageError("--detect finds the tokens itself. Drop it, or the options that choose tokens.")
        if self.aligner and (self.detect or chosen.window_tier):
            other = "--detect" if self.detect else "--window-tier"
            raise UsageError(f"--language finds the stops from the words, and {other} in another way. Drop one.")

    @property
    def inputs(self) -> list[Path]:
        """The files besides the corpus that it reads, which no output may replace."""
        own = (self.aligner.words, self.aligner.dictionary) if self.aligner else ()
        return [*self.columns.inputs, *filter(None, own)]

    def run(
        self, paths: corpus.Paths, workers: Workers | None = None, progress: Progress | None = None
    ) -> Iterator[Outcome[Row]]:
        """An outcome for each recording, as soon as its TextGrid is written."""
        paths = corpus.as_list(paths)
        found = self._find(paths, "audio" if self.detect or self.aligner else "both")
        if not found.recordings:
            self._ask_for_language(paths)
        if self.out_dir is not None and found.recordings:
            atomic.check_writable(self.out_dir / ".any")
        job = functools.partial(self._recording, self.selection.over(found, self.encoding))
        return self.columns.run(job, found, workers, progress)

    def _find(self, paths: corpus.Paths, need: corpus.Need) -> corpus.Corpus:
        return discovery.find(paths, audio_dir=self.audio_dir, need=need, skip=self.out_dir)

    def _ask_for_language(self, paths: corpus.Paths) -> None:
        from vottool.aligning.aligner import has_words_to_align

        if any(has_words_to_align(recording, None) for recording in self._find(paths, "audio").recordings):
            raise UsageError("the recordings have transcripts and no TextGrids. Name their language: --language en.")

    def _recording(self, selection: Selection, recording: Recording, spread: Spread) -> Outcome[Row]:
        file, source = self._open(recording, selection)
        names = {prefix: tiers.join(prefix, comparable(self.tier)) for prefix in source.tokens}
        outcome: Outcome[Row] = Outcome(notes=source.notes, counts=source.counts)
        for name in () if self.overwrite else names.values():
            if lacking := forgotten_options(record.Record.settings_for(file.grid, name), self._options(source)):
                outcome.notes.append(f'the tier "{name}" of {file.path} was measured with {lacking}. This run is not.')
        try:
            labels = Labels(self.negative, self.positive)
            updates = [TierUpdate(source, prefix, names[prefix], labels, overwrite=self.overwrite) for prefix in names]
            timeline = self._measure(source, [update for update in updates if not update.foreign], spread)
            if outdated := not self.update and any(update.outdated for update in updates):
                outcome.failures.append(
                    f"{file.path} was measured with another model, other options or another recording. It is left as "
                    "it is, and its rows have the values that it holds. Add --update to measure again the tokens "
                    "that nobody has touched, or write another tier with --tier."
                )
            else:
                self._save(file, source, updates)
            for update in updates:
                update.note_unlisted(held := update.before if outdated else update.after)
                outcome.values += rows_of(source, update.prefix, update.name, held)
        except UsageError:
            raise
        except VotError as error:
            outcome.failures.append(str(error))
            outcome.values = [row for prefix, name in names.items() for row in failed_rows(source, prefix, name)]
        if not outcome.failures and not timeline.suits_praat:
            try:
                outcome.counts += file.copy_audio_for_praat()
            except VotError as error:  # the values are good all the same
                outcome.failures.append(str(error))
        outcome.values.sort(key=lambda row: row.start)
        return outcome

    def _open(self, recording: Recording, selection: Selection) -> tuple[WorkFile, TokenSource]:
        if self.detect:
            with Sound(recording.audio, self.channel) as sound:
                file = WorkFile.open(recording, self.out_dir, self.encoding, TextGrid(0, sound.duration))
                return file, Detected(file.grid, recording, selection, sound, anew=self.overwrite)
        if self.aligner:
            with Sound(recording.audio, self.channel) as sound:
                file = WorkFile.open(recording, self.out_dir, self.encoding, TextGrid(0, sound.duration))
            aligned = self.aligner.align(recording, file.grid)
            source = sources.from_tiers(aligned.grid, recording, selection)
            source.notes += aligned.notes
            source.counts += aligned.counts
        else:
            file = WorkFile.open(recording, self.out_dir, self.encoding)
            source = sources.from_tiers(file.grid, recording, selection)
            source.notes += outdated_alignment(recording, file.grid, self.encoding, self.channel)
        if len(source.prefixes) > 1 and tiers.split(self.tier)[0]:
            raise VotError(f'{recording.textgrid} has several speakers, and --tier "{self.tier}" names one. Drop that.')
        return file, source

    def _measure(self, source: TokenSource, updates: list[TierUpdate], spread: Spread) -> Timeline:
        found = [token for update in updates for token in update.tokens]
        with Sound(source.recording.audio, self.channel) as sound:
            timeline = Timeline.of(sound, source.grid, found)
        source.notes += timeline.notes
        listener = Listener(
            self.model,
            timeline,
            signed=self.signed,
            use_labels=self.use_labels,
            detect=self.detect,
            any_position=self.selection.position == "any",
        )
        measured = iter(spread(listener.measure, found))
        for update in updates:
            update.take(list(itertools.islice(measured, len(update.tokens))), self.model.name, self._options(source))
        return timeline

    def _options(self, source: TokenSource) -> dict[str, str]:
        sign = {"sign": "positive"} if not self.signed else {} if self.use_labels else {"sign": "sound"}
        return source.settings | sign | ({"detect": "yes"} if self.detect else {})

    def _save(self, file: WorkFile, source: TokenSource, updates: list[TierUpdate]) -> None:
        grid, settings = source.grid, self._options(source) | file.settings
        for tier in source.new_tiers:
            if self.overwrite or not grid.named(tier.name):
                grid = grid.with_tier(tier)
        for update in updates:
            grid = update.written(grid, settings)
            if update.foreign:
                source.notes.append(
                    f'the tier "{update.name}" of {file.path} has no record of what was first written in it, so any '
                    "mark may be a hand correction. It is kept, and its rows have the values that it holds. "
                    "To measure again, replace it with --overwrite, or write another tier with --tier."
                )
        file.save(grid)


def predict(paths: corpus.Paths, predictor: Predictor | None = None, *, workers: Workers | None = None) -> Outcome[Row]:
    """Measure the recordings, write their TextGrids, and return the table's rows as the outcome's `values`.

    A row has the table's columns as attributes. Times are seconds, and names that end in `_ms` are milliseconds.
    A bad file does not raise an error, so check the outcome's `failures` and `notes`.

    >>> outcome = predict("examples", Predictor(out_dir="measured"))
    >>> row = outcome.values[0]
    >>> row.word, row.status == "ok", 60 < row.vot_ms < 120, outcome.failures
    ('pie', True, True, [])
    """
    return Outcome.gather((predictor or Predictor()).run(paths, workers))
