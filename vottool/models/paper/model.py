"""The paper's model: the onset pair with the highest weighted sum of feature maps."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from vottool.audio.clip import Array, Clip, shifted
from vottool.models.base import Model
from vottool.models.paper.features import LOW, TOTAL, VOICED, frame_features
from vottool.models.paper.maps import FeatureMaps
from vottool.models.search import Answer, Limits, Pairs, near, posterior

_MARGIN = 16  # frames that the example has before its window, and after its latest voicing
_CLOSURE_MARGIN = 48
_EARLY_BURST = 12
_VOWEL = 20  # frames of voicing
_USUAL_REACH = 2 * _VOWEL  # frames past the window; features beyond are worked out only when they are needed
_VOWEL_LEVEL = 50  # frames in which the vowel's level is taken
_LULL = 7.0  # in log power, below the loudest so far
_CLOSURE = range(-34, -12)  # frames before the burst; the voicing detector looks ahead
_TAIL_FALL = 1.3  # a vowel's tail loses more log power than this across those frames
_VOICE_BAR_BELOW_VOWEL = 7.0  # in log power: 30 dB


class Segment(NamedTuple):
    """One of the paper's speech segments. Its frame 0 is the frame `first` of `clip`."""

    clip: Clip
    all_tracks: Array
    first: int
    pairs: Pairs

    @classmethod
    def of(cls, clip: Clip, limits: Limits) -> Segment:
        if clip.expected is not None:  # the sound before an aligned stop offers onsets that this model would take
            bursts = Pairs.within(clip, limits).bursts
            first = min(max(bursts.start, clip.expected.start - _EARLY_BURST), bursts.stop - 1)
            clip = replace(clip, window=range(first, clip.window.stop))
        clip = clip.narrowed(_CLOSURE_MARGIN, limits.max_vot + _MARGIN)
        pairs = Pairs.within(clip, limits)
        for frames in (clip.window.stop + _USUAL_REACH + _VOWEL_LEVEL, clip.frames):
            tracks = frame_features(clip, frames)
            if (reach := _reach(tracks, clip.window.stop)) <= _USUAL_REACH or tracks.shape[1] == clip.frames:
                break
        first = max(clip.recorded.start, clip.window.start - _MARGIN)
        end = min(pairs.end, clip.window.stop + reach)
        lags = range(pairs.lags.start, min(pairs.lags.stop, max(end - pairs.bursts.start, pairs.lags.start + 1)))
        end = max(end, pairs.bursts.stop + pairs.lags.start)
        return cls(clip, tracks, first, Pairs(shifted(pairs.bursts, -first), lags, end - first))

    @property
    def tracks(self) -> Array:
        return self.all_tracks[:, self.first : self.first + self.pairs.end]


class PaperModel(Model):
    features = "paper"

    def search(self, clip: Clip, *, signed: bool = True, voiceless: bool = False) -> tuple[Answer, Clip]:
        segment, maps = self.prepared(clip)
        return answer(segment, maps.scores(self.weights["w"])), segment.clip

    def prepared(self, clip: Clip) -> tuple[Segment, FeatureMaps]:
        """All that does not depend on the weights, which is most of the work."""
        segment = Segment.of(clip, self.limits)
        return segment, FeatureMaps(segment.tracks, segment.pairs)


@dataclass(frozen=True, eq=False)
class Sharing(PaperModel):
    """For experiments in which many models measure one clip in turn. Those with the same `latest` prepare it once."""

    latest: list[Any] = field(default_factory=list)

    def prepared(self, clip: Clip) -> tuple[Segment, FeatureMaps]:
        if not self.latest or self.latest[0] is not clip:
            self.latest[:] = clip, *super().prepared(clip)
        return self.latest[1], self.latest[2]


def answer(segment: Segment, scores: Array) -> Answer:
    """The exact argmax."""
    burst, voicing = segment.pairs.best(scores)
    evidence = evidence_for(voicing - burst, segment.pairs, scores)
    burst, voicing = burst + segment.first, voicing + segment.first
    return Answer(burst, voicing, None, "voiced" if _closure_is_voiced(segment, burst, voicing) else "", evidence)


def evidence_for(lag: int, pairs: Pairs, scores: Array) -> tuple[float, ...]:
    """The shares of a softmax over all pairs that fall near this lag."""
    spread = float(scores[0].std()) or 1.0  # makes the softmax independent of the weights' size
    by_lag = posterior(scores * np.float32(8 / spread))[0].sum(axis=1)
    return tuple(float(by_lag[near(lag - pairs.lags.start, radius)].sum()) for radius in (4, 10))


def _reach(tracks: Array, window_end: int) -> int:
    """How far past its window a segment goes: into the first vowel, or to a lull, which no aspiration has.

    The paper's segments end with the word. Later syllables would offer onsets as good as the true one.
    """
    voiced, total = tracks[VOICED], tracks[TOTAL]
    if voiced[max(0, window_end - _VOWEL) : window_end].mean() > 0.5:
        return _USUAL_REACH
    level = np.convolve(total[max(0, window_end - 3 * _VOWEL) :], np.full(10, 0.1), "full")[9:]
    lull = (np.maximum.accumulate(level) - level)[min(window_end, 3 * _VOWEL) - 1 :] > _LULL
    lull[: 3 * _VOWEL] = False
    ends = np.flatnonzero(lull | (np.cumsum(voiced[window_end - 1 :]) >= _VOWEL))
    return int(ends[0]) + _MARGIN if len(ends) else len(total)


def _closure_is_voiced(segment: Segment, burst: int, voicing: int) -> bool:
    tracks, recorded = segment.all_tracks, segment.clip.recorded
    closure = slice(max(recorded.start, burst + _CLOSURE.start), max(recorded.start, burst + _CLOSURE.stop))
    if closure.stop - closure.start < 5:
        return False
    early, late = tracks[LOW, closure][:10].mean(), tracks[LOW, closure.stop - 2 : closure.stop + 7].mean()
    audible = late > tracks[LOW, voicing : voicing + _VOWEL_LEVEL].max() - _VOICE_BAR_BELOW_VOWEL
    return bool(tracks[VOICED, closure].mean() > 0.75 and audible and early - late < _TAIL_FALL)
