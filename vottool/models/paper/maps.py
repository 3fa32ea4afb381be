"""The 63 feature maps of the paper's Table I, for every onset pair of one example at once.

Spans include both their ends, and stop at the example's edges. Each map is z-scored over the example's pairs.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array
from vottool.models.paper.features import HIGH, PEAK, TOTAL, VOICED, WIENER
from vottool.models.paper.spans import ahead, maxima, padded, prefix_sums, skewed
from vottool.models.search import Pairs

COUNT = 63
_RESOLUTIONS = np.array([5, 10, 15])
_BEFORE_BURST, _BEFORE_VOICING = 5, 10  # frames left out of types 6 and 7, and of type 4
_CONSTANT = 1e-3  # a map that varies less than this is taken as constant
_TOO_LATE = -1e20  # a score; infinity is not safe in a product of matrices

_BURST, _VOICING = slice(0, 23), slice(23, 49)
_MEANS, _MAXIMA, _SHORT_MEANS, _SHORT_MAXIMA, _RISES = (slice(first, first + 3) for first in range(49, COUNT, 3))
_NOISINESS = slice(HIGH, WIENER + 1)


class Scaling(NamedTuple):
    """What z-scores an example's maps: subtract `mean`, and multiply by `scale`."""

    mean: Array
    scale: Array


class FeatureMaps:
    """In order: 23 maps of the burst (types 1, 6, 7), 26 of the voicing (type 2), 14 of the span (types 3, 4, 5)."""

    def __init__(self, tracks: Array, pairs: Pairs, scaling: Scaling | None = None) -> None:
        """`tracks` is (7, frames). To save time, pass the `scaling` of earlier maps of the same example."""
        self.pairs, first, bursts, lags = pairs, pairs.bursts.start, len(pairs.bursts), pairs.lags.stop
        sums = prefix_sums(tracks)
        differences = _local_differences(sums)
        frames = np.arange(first, pairs.bursts.stop)
        until = np.maximum(frames - _BEFORE_BURST, 0)
        self._burst = np.concatenate(
            [
                pairs.at_burst(tracks).take([TOTAL, HIGH, WIENER], axis=0),
                *pairs.at_burst(differences[TOTAL : PEAK + 1]),
                sums.take([HIGH, WIENER, VOICED], axis=0).take(until + 1, axis=1) / (until + 1),
                np.maximum.accumulate(tracks[_NOISINESS], axis=1).take(until, axis=1),
            ],
            dtype=np.float32,
        )
        self._voicing = np.concatenate([tracks[TOTAL : PEAK + 1], *differences], dtype=np.float32)

        # A mean over a span is a difference of two prefix sums. These count frames from the first burst.
        noisiness = tracks[_NOISINESS] - tracks[_NOISINESS, first : first + 1]
        sums = prefix_sums(np.concatenate([differences[PEAK], noisiness]))
        self._sums = padded(sums[:, first:], lags + bursts + 1)
        self._noise_before = (pairs.at_burst(sums[3:, 1:]) / (frames + 1)).astype(np.float32)
        self._maxima = maxima(differences[PEAK, :, first:], lags, bursts)
        self.scaling = scaling or self._scaling()

    def vector(self, burst: int, voicing: int) -> Array:
        """The z-scored maps of one pair."""
        lag, start = voicing - burst, burst - self.pairs.bursts.start
        short = max(lag - _BEFORE_VOICING, 0)
        means = (self._sums[:, start + lag + 1] - self._sums[:, start]) / (lag + 1)
        short_means = (self._sums[:3, start + short + 1] - self._sums[:3, start]) / (short + 1)
        maps = [self._burst[:, start], self._voicing[:, voicing], means[:3], self._maxima[:, lag, start]]
        maps += [short_means, self._maxima[:, short, start], means[3:] - self._noise_before[:, start]]
        vector: Array = (np.concatenate(maps) - self.scaling.mean) * self.scaling.scale
        return vector

    def scores(self, weights: Array, by_lag: Array | float = 0) -> Array:
        """The (lags, bursts) matrix of weights . vector + `by_lag`, up to a constant. Pairs too late score lowest.

        But for the maxima, a map is a function of the lag times one of the burst or of the voicing. So the sum is
        two products of thin matrices, and no map is ever built.
        """
        weights = (weights * self.scaling.scale).astype(np.float32)
        (_, lags, bursts), first = self._maxima.shape, self.pairs.bursts.start
        sums = weights[_MEANS] @ self._sums[:3] + weights[_RISES] @ self._sums[3:]
        short_sums = weights[_SHORT_MEANS] @ self._sums[:3]
        factors = _lag_factors(lags).copy()
        factors[self.pairs.lags.start :, 4] = by_lag

        of_burst = np.empty((5, bursts), np.float32)
        of_burst[0] = weights[_BURST] @ self._burst - weights[_RISES] @ self._noise_before
        of_burst[1], of_burst[2] = -sums[:bursts], -short_sums[:bursts]
        of_burst[3], of_burst[4] = (weights[_SHORT_MEANS] + weights[_SHORT_MAXIMA]) @ self._maxima[:, 0], 1
        of_voicing = np.zeros((3, lags + bursts), np.float32)
        of_voicing[0] = padded(weights[_VOICING] @ self._voicing[:, first:], lags + bursts, _TOO_LATE)
        of_voicing[1], of_voicing[2, _BEFORE_VOICING:] = sums[1:], short_sums[1:-_BEFORE_VOICING]

        scores: Array = factors @ of_burst
        scores += skewed(factors[:, :3] @ of_voicing, bursts)
        of_maxima = np.array([weights[_MAXIMA], weights[_SHORT_MAXIMA]])
        whole, short = (of_maxima @ self._maxima.reshape(3, -1)).reshape(2, lags, bursts)
        scores += whole
        scores[_BEFORE_VOICING:] += short[:-_BEFORE_VOICING]
        return scores[self.pairs.lags.start :]

    def _scaling(self) -> Scaling:
        pairs, (_, lags, bursts) = self.pairs, self._maxima.shape
        voicings = np.arange(self._voicing.shape[1])
        ending_at = np.minimum(voicings - pairs.lags.start + 1, pairs.bursts.stop)
        ending_at = np.maximum(ending_at - np.maximum(voicings - lags + 1, pairs.bursts.start), 0)
        starting_at = np.maximum(np.minimum(pairs.end - pairs.at_burst(voicings), lags) - pairs.lags.start, 0)

        # The share of all pairs that have each span: as their whole one, and as their shortened one.
        shares = np.zeros((2, lags, bursts), np.float32)
        whole, short = shares
        whole[pairs.lags.start :] = pairs.at_voicing(np.full(len(voicings), 1 / ending_at.sum(), np.float32))
        short[:-_BEFORE_VOICING] = whole[_BEFORE_VOICING:]
        short[0] += whole[:_BEFORE_VOICING].sum(axis=0)
        found = np.empty((2, 8, 2))  # (mean or mean square, map, whole or shortened)
        for index, values in enumerate(self._span_maps()):
            found[:, index] = [np.vecdot(shares.reshape(2, -1), each.ravel()) for each in (values, values * values)]
        mean, square = np.concatenate([found[:, :6, 0], found[:, :6, 1], found[:, 6:, 0]], axis=1)

        moments = [_moments(self._burst, starting_at), _moments(self._voicing, ending_at), (mean, square - mean**2)]
        mean, variance = np.concatenate(moments, axis=1)
        return Scaling(mean, (variance > _CONSTANT**2) / np.sqrt(np.maximum(variance, _CONSTANT**2)))

    def _span_maps(self) -> Iterator[Array]:
        """The means, maxima and rises over whole spans. They come one at a time, so as to stay in the cache."""
        _, lags, bursts = self._maxima.shape
        per_frame = _lag_factors(lags)[:, 1].repeat(bursts).reshape(lags, bursts)
        for index, sums in enumerate(self._sums):
            means = ahead(sums[1:], lags, bursts) - sums[:bursts]
            means *= per_frame
            if index == 3:
                yield from self._maxima
            if index >= 3:
                means -= self._noise_before[index - 3]
            yield means


@functools.lru_cache(maxsize=512)
def _lag_factors(lags: int) -> Array:
    """For each lag: 1; 1 over the span's frames; that for the shortened span; whether that is the burst alone; 0."""
    lag = np.arange(lags)
    long = lag >= _BEFORE_VOICING
    factors = [np.ones(lags), 1 / (lag + 1), long / np.maximum(lag + 1 - _BEFORE_VOICING, 1), ~long, np.zeros(lags)]
    return np.column_stack(factors).astype(np.float32)


def _local_differences(sums: Array) -> Array:
    """(features, resolutions, frames): the mean from each frame on, less the mean up to it."""
    after, frames_after, before, frames_before = _neighbourhoods(sums.shape[1] - 1)
    differences: Array = (sums.take(after, axis=1) - sums[:, None, :-1]) / frames_after
    differences -= (sums[:, None, 1:] - sums.take(before, axis=1)) / frames_before
    return differences.astype(np.float32)


@functools.lru_cache(maxsize=512)
def _neighbourhoods(frames: int) -> tuple[Array, Array, Array, Array]:
    """Each is (resolutions, frames): the end and length of the stretch after, the start and length of that before."""
    now = np.arange(frames)
    end, start = np.minimum(now + _RESOLUTIONS[:, None] + 1, frames), np.maximum(now - _RESOLUTIONS[:, None], 0)
    return end, (end - now).astype(float), start, (now + 1 - start).astype(float)


def _moments(maps: Array, counts: Array) -> tuple[Array, Array]:
    shares = (counts / counts.sum()).astype(np.float32)
    mean = maps @ shares
    return mean, (maps - mean[:, None]) ** 2 @ shares
