"""Rebuild the table from TextGrids as they stand, corrections included. Nothing is measured again."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from vottool import defaults
from vottool.files import corpus
from vottool.files.corpus import Recording
from vottool.files.grid import Tier
from vottool.measuring.columns import Columns
from vottool.measuring.rows import failed_rows, rows_of
from vottool.measuring.staleness import SIGNS, of_one_sign, outdated_alignment
from vottool.measuring.table import Row
from vottool.running.jobs import Outcome, Progress, Spread
from vottool.running.parallel import Workers
from vottool.tokens import discovery, speakers, tiers, workfile
from vottool.tokens.held import MarkTier
from vottool.tokens.labels import Labels
from vottool.tokens.record import Record
from vottool.tokens.recorded import as_recorded
from vottool.tokens.selection import Selection
from vottool.tokens.sources import TokenSource


@dataclass(frozen=True, kw_only=True)
class Exporter:
    """How to read the TextGrids. Each field is the `export` option of the same name.

    Options that choose tokens are taken from each tier's record unless they are given.
    """

    selection: Selection = field(default_factory=Selection)
    detect: bool = False
    tier: str = defaults.AUTOMATIC_TIER
    negative: Collection[str] = ()
    positive: Collection[str] = ()
    encoding: str | None = None
    columns: Columns = field(default_factory=Columns)
    audio_dir: Path | None = None

    @property
    def inputs(self) -> list[Path]:
        """The files besides the corpus that it reads, which no output may replace."""
        return self.columns.inputs

    def run(
        self, paths: corpus.Paths, workers: Workers | None = None, progress: Progress | None = None
    ) -> Iterator[Outcome[Row]]:
        """An outcome for each TextGrid. Its notes name the marks that needed a decision."""
        found = discovery.find(paths, audio_dir=self.audio_dir, need="textgrid")
        job = functools.partial(self._recording, self.selection.over(found, self.encoding))
        return of_one_sign(self.columns.run(job, found, workers, progress))

    def _recording(self, selection: Selection, recording: Recording, spread: Spread) -> Outcome[Row]:
        path, grid = recording.textgrid, workfile.read(recording.textgrid, self.encoding)
        marked = tiers.by_prefix(tiers.matching(grid, self.tier), path)
        # Speakers who were measured in turn, each with their own options, have a source each.
        groups: dict[tuple[tuple[str, str], ...], list[str]] = {}
        for prefix, tier in marked.items():
            groups.setdefault(tuple(Record.settings_for(grid, tier.name).items()), []).append(prefix)
        outcome = Outcome.gather(
            self._speakers(as_recorded(grid, recording, selection, dict(settings), detect=self.detect), marked, own)
            for settings, own in (groups or {(): []}).items()
        )
        outcome.counts.update(
            (SIGNS, dict(each).get("sign", "both")) for each, own in groups.items() if each for _ in own
        )
        if outdated := workfile.outdated_tiers(grid, path):
            outcome.notes.append(
                f'the tier "{outdated[0]}" has changed in the original of {path} since this copy was measured, and '
                "the rows come from the copy. Run predict with its --out-dir again."
            )
        outcome.notes += outdated_alignment(recording, grid, self.encoding)
        outcome.notes, outcome.failures = list(dict.fromkeys(outcome.notes)), outcome.failures[:1]
        outcome.values.sort(key=lambda row: row.start)
        return outcome

    def _speakers(self, source: TokenSource, marked: Mapping[str, Tier], own: Collection[str]) -> Outcome[Row]:
        """The rows of the tiers with the prefixes `own`, and of the source's speakers who have no tier at all."""
        named = tiers.split(self.tier)[0]  # one speaker's tier may be asked for
        wanted = [named] if named and named in source.prefixes else list(source.prefixes)
        assigned = speakers.assign(marked, wanted)
        outcome: Outcome[Row] = Outcome(notes=source.notes, counts=source.counts)
        for prefix, tier in sorted(assigned.items()):
            if tiers.split(tier.name)[0] in own:
                marks = MarkTier(source, prefix, tier, Labels(self.negative, self.positive))
                marks.note_unlisted(held := marks.held(source.tokens.get(prefix, [])))
                outcome.values += rows_of(source, prefix, tier.name, held)
        for prefix in sorted(set(wanted) - set(assigned)):
            name = tiers.join(prefix, self.tier)
            outcome.values += failed_rows(source, prefix, name)
            outcome.failures.append(
                f'{source.recording.textgrid} has no interval tier named "{name}". Its tiers are '
                f"{source.grid.tier_names()}. Run predict, give the folder that was its --out-dir, or give --tier."
            )
        return outcome


def export(paths: corpus.Paths, exporter: Exporter | None = None, *, workers: Workers | None = None) -> Outcome[Row]:
    """Read the marks that the TextGrids hold now, corrections included, and return the table's rows as `values`.

    The rows are like those of `predict`. A bad file does not raise an error, so check `failures` and `notes`.

    >>> _ = predict("examples", Predictor(out_dir="measured"))
    >>> [row.word for row in export("measured").values]
    ['pie', 'buy', 'tie', 'die', 'cap', 'gap']
    """
    return Outcome.gather((exporter or Exporter()).run(paths, workers))
