"""Rebuild the table from TextGrids as they stand, corrections included. No audio is read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vottool.errors import VotError
from vottool.files import corpus, textgrid
from vottool.files.corpus import Recording
from vottool.files.textgrid import Interval, TextGrid, Tier
from vottool.measuring.prediction import SPEECH_TIER, Predictor
from vottool.measuring.table import Row
from vottool.models.base import Measurement
from vottool.running.jobs import Outcome, Progress, Spread, each_recording
from vottool.running.parallel import Workers
from vottool.tokens import selection as tokens
from vottool.tokens import tiers
from vottool.tokens.alignment import Alignment
from vottool.tokens.marks import Marks, from_tier, reading
from vottool.tokens.pairing import aligned_stop, pair
from vottool.tokens.selection import Selection, Token
from vottool.tokens.status import Status

_TIMES_NAMED = 5


@dataclass(frozen=True, kw_only=True)
class Exporter:
    """How to read the TextGrids. Each field is the `export` option of the same name."""

    selection: Selection = field(default_factory=Selection)
    detect: bool = False
    tier: str = Predictor.tier
    negative: Collection[str] = ()
    audio_dir: Path | None = None

    def run(
        self, paths: corpus.Paths, workers: Workers | None = None, progress: Progress | None = None
    ) -> Iterator[Outcome[Row]]:
        """An outcome for each TextGrid. Its notes name the marks that needed a decision."""
        found = corpus.find(paths, audio_dir=self.audio_dir, need="textgrid")
        return each_recording(self._recording, found, workers, progress)

    def _recording(self, recording: Recording, spread: Spread) -> Outcome[Row]:
        path, grid = recording.textgrid, textgrid.read(recording.textgrid)
        aligned = tokens.alignments(grid, recording, self.selection)
        chosen = self._tokens(grid, recording, aligned)
        marked = tiers.by_prefix(tiers.matching(grid, self.tier), path)
        if (named := tiers.split(self.tier)[0]) and named in chosen:  # one speaker's tier was asked for
            chosen = {named: chosen[named]}
        if len(marked) == len(chosen) == 1 and (named or "" in (*marked, *chosen)):
            marked = dict(zip(chosen, marked.values(), strict=True))
        outcome: Outcome[Row] = Outcome()
        lacking, file = [], recording.name
        for prefix in sorted({*chosen, *marked}):
            found = chosen.get(prefix, [])
            name = marked[prefix].name if prefix in marked else tiers.join(prefix, self.tier)
            if prefix in marked:
                self._count_labels(marked[prefix], path, outcome)
                pairs = self._pairs(marked[prefix], found, prefix, aligned, recording, outcome.notes)
                outcome.values += [Row.of(file, token, _measurement(marks), name) for token, marks in pairs]
            else:
                lacking.append(name)
                outcome.values += [Row.of(file, token, Measurement(Status.FILE_FAILED), name) for token in found]
        if lacking:
            outcome.failures.append(
                f'{path} has no interval tier named "{lacking[0]}". Its tiers are {grid.tier_names()}. '
                "Run predict, give the folder that was its --out-dir, or give --tier."
            )
        outcome.values.sort(key=lambda row: row.start)
        return outcome

    def _tokens(self, grid: TextGrid, recording: Recording, aligned: dict[str, Alignment]) -> dict[str, list[Token]]:
        speech = grid.named(SPEECH_TIER)
        no_other = not (self.selection.window_tier or self.selection.phone_tier or tiers.usual(grid, tiers.PHONE_TIERS))
        if speech and (self.detect or no_other):
            speaker = tokens.speaker(recording, "", self.selection)
            return {"": [Token(start, end, "", speaker) for start, end, _ in speech[0].labelled()]}
        if self.detect:
            raise VotError(f'{recording.textgrid} has no tier "{SPEECH_TIER}". Run predict --detect, or drop --detect.')
        return tokens.select(grid, recording, self.selection, aligned)

    def _pairs(
        self,
        tier: Tier,
        found: list[Token],
        prefix: str,
        aligned: dict[str, Alignment],
        recording: Recording,
        notes: list[str],
    ) -> list[tuple[Token, Marks | None]]:
        """Every token with its marks, and a further token for the marks that belong to none."""
        alignment = aligned.get(prefix) or Alignment(None, None)
        pairing = pair(found, from_tier(tier, self.negative), alignment)
        added, left_out = [], []
        for marks in pairing.stray:
            span = aligned_stop(marks, alignment) or Interval(marks.start, marks.end, "")
            if own := tokens.from_spans([span], prefix, aligned, recording, self.selection):
                added.append((own[0], marks))
            else:
                left_out.append(marks)
        further = [marks for _, marks in added]
        for group, fate in (
            (pairing.moved, "lies outside its token's interval, and is taken as that token's."),
            (pairing.contested, "lies between two tokens, and is given to the nearer. Check that it is that one's."),
            (further, "is in no token, or is a token's second, so it has a row of its own. Check the token options."),
            (left_out, "is in no token that --stops and --position choose, so it is left out."),
        ):
            if group:
                notes.append(f'{recording.textgrid}, tier "{tier.name}": {_bursts(group)} {fate}')
        return [*zip(found, pairing.marks, strict=True), *added]

    def _count_labels(self, tier: Tier, path: Path, outcome: Outcome[Row]) -> None:
        """Say how other labels than ours were read. In our own tier, one may be a slip or mean "leave this out"."""
        others = [interval for interval in tier.labelled() if interval.label.strip() not in ("pos", "neg", "lag")]
        starts = {interval.label: interval.start for interval in reversed(others)}
        for label, count in Counter(interval.label for interval in others).items():
            kind = reading(label, self.negative)
            outcome.counts[f"labels read as {kind}", f'"{label.strip()}"'] += count
            if self.tier == Predictor.tier and kind == "pos" and label.strip().casefold() != "pos":
                outcome.notes.append(
                    f'{path}, tier "{tier.name}": the label "{label}" at {starts[label]:.3f} s is read as a '
                    "positive VOT. To leave a token out, clear its label."
                )


def export(paths: corpus.Paths, exporter: Exporter | None = None, *, workers: Workers | None = None) -> Outcome[Row]:
    """The rows that the TextGrids now hold. Check `failures` and `notes`: a bad file does not raise."""
    return Outcome.gather((exporter or Exporter()).run(paths, workers))


def _measurement(marks: Marks | None) -> Measurement:
    if marks is None:
        return Measurement(Status.UNMARKED)
    return Measurement(Status.OK if marks.signed else Status.LAG_ONLY, marks)


def _bursts(group: Sequence[Marks]) -> str:
    times = ", ".join(f"{marks.burst:.3f}" for marks in group[:_TIMES_NAMED])
    more = f" and {len(group) - _TIMES_NAMED} more" if len(group) > _TIMES_NAMED else ""
    return f"{'the burst' if len(group) == 1 else 'each burst'} at {times} s{more}"
