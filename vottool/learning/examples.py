"""Labelled examples: tokens with a person's marks and their sound."""

from __future__ import annotations

import functools
import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array, Clip
from vottool.audio.sound import Sound
from vottool.files.corpus import Recording
from vottool.files.textgrid import Interval
from vottool.learning.packing import PackedClip
from vottool.models.base import obstacle
from vottool.models.search import Limits
from vottool.running.jobs import Outcome, Spread
from vottool.tokens import sources, workfile
from vottool.tokens.held import MarkTier
from vottool.tokens.labels import Labels
from vottool.tokens.marks import Marks
from vottool.tokens.pairing import SLACK, pair_with_marks
from vottool.tokens.selection import Selection
from vottool.tokens.status import Status
from vottool.tokens.timeline import Timeline
from vottool.tokens.token import Token


class Example(NamedTuple):
    """A token with a person's marks, in seconds, and the sound round it."""

    file: str
    token: Token
    marks: Marks
    sound: PackedClip

    @property
    def clip(self) -> Clip:
        """The sound as a model takes it. It is read from a temporary file each time."""
        return self.sound.unpacked()


def from_recording(
    recording: Recording,
    spread: Spread,
    *,
    selection: Selection,
    vot_tier: str,
    labels: Labels,
    encoding: str | None,
    channel: int | None,
    limits: Limits,
) -> Outcome[Example]:
    """One recording's examples. The counts say how its labels were read, and which marks were of no use."""
    grid = workfile.read(recording.textgrid, encoding)
    if selection.window_tier is None:
        source: sources.TokenSource = sources.WindowTier(grid, recording, selection, vot_tier, "--vot-tier")
    else:
        source = sources.from_tiers(grid, recording, selection)
    manual, counts = source.tiers_of_marks(vot_tier, "--vot-tier"), source.counts
    found = {prefix: MarkTier(source, prefix, tier, labels, "manual").by_a_person() for prefix, tier in manual.items()}
    pairs = [pair for prefix, marked in found.items() for pair in _tokens_for(marked, source, prefix)]
    counts["marks skipped", "in no token"] = sum(map(len, found.values())) - len(pairs)
    with Sound(recording.audio, channel) as sound:
        timeline = Timeline.of(sound, grid, [token for token, _ in pairs])
    examples = []
    clips = spread(functools.partial(_clips, timeline, limits), [token for token, _ in pairs])
    for (token, marks), clip in zip(pairs, clips, strict=True):
        if isinstance(clip, Status):
            counts["marks skipped", str(clip)] += 1
        elif round(1000 * (marks.burst - clip.start)) not in range(clip.recorded.start - 1, clip.recorded.stop):
            counts["marks skipped", str(Status.OUTSIDE_AUDIO)] += 1
        else:
            examples.append(Example(recording.name, token, marks, clip))
    return Outcome(examples, notes=[*source.notes, *timeline.notes], counts=+counts)


def folds(speakers: Sequence[str], count: int, seed: int = 0) -> Array:
    """A fold number for each token. Folds share no speaker, unless there is only one."""
    rng = np.random.default_rng(seed)
    sizes = Counter(speakers)
    if len(sizes) < 2:
        return rng.permutation(len(speakers)) % count
    names = sorted(sizes)
    totals, fold_of = np.zeros(min(count, len(sizes))), {}
    for name in sorted((names[index] for index in rng.permutation(len(names))), key=lambda name: -sizes[name]):
        fold_of[name] = len(totals) - 1 - int(totals[::-1].argmin())
        totals[fold_of[name]] += sizes[name]
    return np.array([fold_of[speaker] for speaker in speakers])


def _tokens_for(found: list[Marks], source: sources.TokenSource, prefix: str) -> list[tuple[Token, Marks]]:
    if source.selection.window_tier is None:
        chosen = [token for token in source.tokens_at(_windows(found), prefix) if token]
    else:
        chosen = source.tokens.get(prefix, [])
    return [(token, marks) for token, marks in zip(chosen, pair_with_marks(chosen, found), strict=True) if marks]


def _windows(found: list[Marks]) -> list[Interval]:
    """A window round each token's marks, with random margins so that position does not give the answer away."""
    windows = []
    for index, marks in enumerate(found):
        rng = random.Random(f"{marks.start:.5f} {marks.end:.5f}")
        start, end = marks.start - rng.uniform(0.02, 0.12), marks.end + rng.uniform(0.005, 0.08)
        start = max(start, found[index - 1].end) if index else start
        end = min(end, found[index + 1].start - 2 * SLACK) if index + 1 < len(found) else end
        windows.append(Interval(min(start, marks.burst), max(end, marks.burst + SLACK), ""))
    return windows


def _clips(timeline: Timeline, limits: Limits, chosen: Sequence[Token]) -> list[PackedClip | Status]:
    cuts = timeline.clips(chosen, limits.margins)
    return [cut if isinstance(cut, Status) else obstacle(cut[0], limits) or PackedClip.of(cut[0]) for cut in cuts]
