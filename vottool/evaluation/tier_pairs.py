"""Pair the manual and the automatic tiers of TextGrids. No sound is read."""

from __future__ import annotations

import functools
from collections.abc import Collection
from dataclasses import dataclass

from vottool import defaults
from vottool.errors import VotError
from vottool.evaluation.pairs import Pair
from vottool.files import corpus
from vottool.files.corpus import Recording
from vottool.files.textgrid import Interval, Tier
from vottool.running.jobs import Outcome, Progress, Spread, each_recording
from vottool.running.parallel import Workers
from vottool.tokens import discovery, sources, speakers, tiers, workfile
from vottool.tokens.held import MarkTier
from vottool.tokens.labels import Labels
from vottool.tokens.marks import Marks
from vottool.tokens.pairing import pair_with_marks, partners
from vottool.tokens.selection import Selection
from vottool.tokens.token import Token

# Keys of the outcome's counts.
UNPAIRED_AUTOMATIC = ("marks left out", "automatic with no manual partner")
UNPAIRED_RATER = ("marks left out", "raters' with no manual partner")
NOT_CHOSEN = ("marks left out", "manual outside --stops or --position")

_BEFORE_BURST, _AFTER_BURST = 0.03, 0.04  # seconds in which to look for the aligner's stop


def pair_marks(
    paths: corpus.Paths,
    *,
    vot_tier: str = defaults.MANUAL_TIER,
    tier: str = defaults.AUTOMATIC_TIER,
    rater_tiers: Collection[str] = (),
    negative: Collection[str] = (),
    positive: Collection[str] = (),
    encoding: str | None = None,
    selection: Selection | None = None,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Outcome[Pair]:
    """Pair each manual mark in `vot_tier` with the automatic mark in `tier`. Only TextGrids are read.

    A pair's `manual` and `automatic` hold times in seconds, and its `manual_ms` and `automatic_ms` are the values to
    compare, in milliseconds. The automatic ones are None for a token that was not measured. A bad file does not raise
    an error, so check the outcome's `failures`.

    The automatic marks are those that the model first gave, even if someone has moved them since. So if both names
    are the same, the tokens that a person has reviewed in that tier are compared with the model's first marks.

    >>> outcome = pair_marks("marked")
    >>> pair = outcome.values[0]
    >>> pair.token.speaker, round(pair.manual_ms), abs(pair.automatic_ms - pair.manual_ms) < 10, outcome.failures
    ('s1', 15, True, [])
    """
    found = discovery.find(paths, need="textgrid")
    names = _Names(vot_tier, tier, tuple(rater_tiers), Labels(tuple(negative), tuple(positive)), encoding)
    job = functools.partial(_from_recording, names=names, selection=(selection or Selection()).over(found, encoding))
    return Outcome.gather(each_recording(job, found, workers, progress))


@dataclass(frozen=True)
class _Names:
    manual: str
    automatic: str
    raters: tuple[str, ...]
    labels: Labels
    encoding: str | None


@dataclass(frozen=True)
class _Surroundings:
    """What the other tiers say of a mark: its speaker, phone and word."""

    source: sources.TokenSource
    windows: dict[str, Tier]

    @classmethod
    def of(cls, source: sources.TokenSource) -> _Surroundings:
        grid, path, name = source.grid, source.recording.textgrid, source.selection.window_tier
        windows = (
            tiers.required(grid, name, "--window-tier", path) if name else tiers.matching(grid, defaults.WINDOW_TIER)
        )
        return cls(source, speakers.assign(tiers.by_prefix(windows, path), source.prefixes))

    def windows_of(self, found: list[Marks], prefix: str) -> dict[Marks, Interval]:
        """The window that holds each burst, where one does."""
        tier = self.windows.get(prefix)
        if tier is None:
            return {}
        windows = tier.labelled()
        held = pair_with_marks([Token(*window, "") for window in windows], found)
        return {marked: window for marked, window in zip(held, windows, strict=True) if marked}

    def tokens_of(self, found: list[Marks], prefix: str, windows: dict[Marks, Interval]) -> list[Token | None]:
        """None for marks that the selection leaves out."""
        spans = [windows.get(m) or Interval(m.burst - _BEFORE_BURST, m.burst + _AFTER_BURST, "") for m in found]
        return self.source.tokens_at(spans, prefix)


def _from_recording(recording: Recording, spread: Spread, *, names: _Names, selection: Selection) -> Outcome[Pair]:
    path, grid = recording.textgrid, workfile.read(recording.textgrid, names.encoding)
    tiers.required(grid, names.manual, "--vot-tier", path)
    source = sources.WindowTier(grid, recording, selection, names.automatic, "--tier")
    if list(source.prefixes) == [""]:  # the speakers may be named on the manual tiers alone
        source = sources.WindowTier(grid, recording, selection, names.manual, "--vot-tier")
    manual, automatic = source.tiers_of_marks(names.manual), source.tiers_of_marks(names.automatic)
    raters = {name: source.tiers_of_marks(name) for name in names.raters}
    surroundings = _Surroundings.of(source)
    outcome: Outcome[Pair] = Outcome(notes=source.notes, counts=source.counts)

    def read(by_prefix: dict[str, Tier], prefix: str, whose: str) -> list[Marks]:
        if prefix not in by_prefix:
            return []
        tier = MarkTier(source, prefix, by_prefix[prefix], names.labels, whose)
        if names.manual == names.automatic == defaults.AUTOMATIC_TIER and not tier.record.exists:
            raise VotError(f'the tier "{tier.tier.name}" of {path} has no record of its first marks to compare with.')
        return tier.by_the_model() if whose == "automatic" else tier.by_a_person()

    for prefix in manual | automatic:
        marked, measured = read(manual, prefix, "manual"), read(automatic, prefix, "automatic")
        if marked and prefix not in automatic:
            outcome.notes.append(
                f'{path} has no tier "{tiers.join(prefix, names.automatic)}", so the marks of '
                f'"{manual[prefix].name}" count as unmeasured. Run predict, or rename a tier.'
            )
        rated: list[dict[str, Marks]] = [{} for _ in marked]
        for name, rater in raters.items():
            theirs = read(rater, prefix, "raters'")
            paired = partners(marked, theirs)
            outcome.counts[UNPAIRED_RATER] += len(theirs) - len(paired)
            for position, index in paired.items():
                rated[position][name] = theirs[index]
        _add_pairs(outcome, surroundings, prefix, marked, measured, rated)
    outcome.counts = +outcome.counts
    return outcome


def _add_pairs(
    outcome: Outcome[Pair],
    surroundings: _Surroundings,
    prefix: str,
    marked: list[Marks],
    measured: list[Marks],
    rated: list[dict[str, Marks]],
) -> None:
    paired = partners(marked, measured)
    taken = set(paired.values())
    left = [found for index, found in enumerate(measured) if index not in taken]
    windows, left_windows = surroundings.windows_of(marked, prefix), surroundings.windows_of(left, prefix)
    astray = {window: found for found, window in left_windows.items()}  # far from the manual mark, but in its window
    name, unpaired = surroundings.source.recording.name, set(left)
    for position, token in enumerate(surroundings.tokens_of(marked, prefix, windows)):
        manual = marked[position]
        automatic = measured[paired[position]] if position in paired else None
        if automatic is None and manual in windows and (automatic := astray.get(windows[manual])):
            unpaired.remove(automatic)
        if token is None:
            outcome.counts[NOT_CHOSEN] += 1
        else:
            outcome.values.append(Pair(name, token, manual, automatic, rated[position]))
    chosen = surroundings.tokens_of(list(unpaired), prefix, left_windows)
    outcome.counts[UNPAIRED_AUTOMATIC] += sum(token is not None for token in chosen)
