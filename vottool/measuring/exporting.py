"""Rebuild the table from TextGrids as they stand, corrections included. No audio is read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vottool import defaults
from vottool.files import corpus, textgrid
from vottool.files.corpus import Recording
from vottool.files.textgrid import Interval, TextGrid, Tier
from vottool.measuring.columns import Columns
from vottool.measuring.table import Row
from vottool.running.jobs import Outcome, Progress, Spread
from vottool.running.parallel import Workers
from vottool.tokens import sources, speakers, tiers
from vottool.tokens.detected import SPEECH_TIER, SpeechTier
from vottool.tokens.marks import Marks, from_tier, reading
from vottool.tokens.measurement import Measurement
from vottool.tokens.pairing import aligned_stop, pair
from vottool.tokens.selection import Selection
from vottool.tokens.status import Status
from vottool.tokens.token import Token

_TIMES_NAMED = 5


@dataclass(frozen=True, kw_only=True)
class Exporter:
    """How to read the TextGrids. Each field is the `export` option of the same name."""

    selection: Selection = field(default_factory=Selection)
    detect: bool = False
    tier: str = defaults.AUTOMATIC_TIER
    negative: Collection[str] = ()
    columns: Columns = field(default_factory=Columns)
    audio_dir: Path | None = None

    def run(
        self, paths: corpus.Paths, workers: Workers | None = None, progress: Progress | None = None
    ) -> Iterator[Outcome[Row]]:
        """An outcome for each TextGrid. Its notes name the marks that needed a decision."""
        found = corpus.find(paths, audio_dir=self.audio_dir, need="textgrid")
        return self.columns.run(self._recording, found, workers, progress)

    def _recording(self, recording: Recording, spread: Spread) -> Outcome[Row]:
        path, grid = recording.textgrid, textgrid.read(recording.textgrid)
        source = self._source(grid, recording)
        chosen = source.tokens
        marked = tiers.by_prefix(tiers.matching(grid, self.tier), path)
        if (named := tiers.split(self.tier)[0]) and named in chosen:  # one speaker's tier was asked for
            chosen = {named: chosen[named]}
        marked = speakers.assign(marked, chosen)
        outcome: Outcome[Row] = Outcome()
        lacking, file = [], recording.name
        for prefix in sorted({*chosen, *marked}):
            found = chosen.get(prefix, [])
            name = marked[prefix].name if prefix in marked else tiers.join(prefix, self.tier)
            if prefix in marked:
                self._count_labels(marked[prefix], path, outcome)
                pairs = self._pairs(marked[prefix], found, prefix, source, outcome.notes)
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

    def _source(self, grid: TextGrid, recording: Recording) -> sources.TokenSource:
        no_other = not (self.selection.window_tier or self.selection.phone_tier or tiers.usual(grid, tiers.PHONE_TIERS))
        if self.detect or (no_other and grid.named(SPEECH_TIER)):
            return SpeechTier(grid, recording, self.selection)
        return sources.from_tiers(grid, recording, self.selection)

    def _pairs(
        self,
        tier: Tier,
        found: list[Token],
        prefix: str,
        source: sources.TokenSource,
        notes: list[str],
    ) -> list[tuple[Token, Marks | None]]:
        """Every token with its marks, and a further token for the marks that belong to none."""
        alignment = source.alignment(prefix)
        pairing = pair(found, from_tier(tier, self.negative), alignment)
        added, left_out = [], []
        for marks in pairing.stray:
            span = aligned_stop(marks, alignment) or Interval(marks.start, marks.end, "")
            if own := source.tokens_at([span], prefix)[0]:
                added.append((own, marks))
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
                notes.append(f'{source.recording.textgrid}, tier "{tier.name}": {_bursts(group)} {fate}')
        return [*zip(found, pairing.marks, strict=True), *added]

    def _count_labels(self, tier: Tier, path: Path, outcome: Outcome[Row]) -> None:
        """Say how other labels than ours were read. In our own tier, one may be a slip or mean "leave this out"."""
        others = [interval for interval in tier.labelled() if interval.label.strip() not in ("pos", "neg", "lag")]
        starts = {interval.label: interval.start for interval in reversed(others)}
        for label, count in Counter(interval.label for interval in others).items():
            kind = reading(label, self.negative)
            outcome.counts[f"labels read as {kind}", f'"{label.strip()}"'] += count
            if self.tier == defaults.AUTOMATIC_TIER and kind == "pos" and label.strip().casefold() != "pos":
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
