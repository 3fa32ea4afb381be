"""The 63 feature maps of the paper's Table I, for every onset pair of one example at once.

Spans include both their ends, and stop at the example's edges. Each map is z-scored over the example's pairs.
"""

from __future__ import annotations

import numpy as np

from vottool.audio.clip import Array
from vottool.models.paper.features import CROSSINGS, HIGH, LOW, PEAK, TOTAL, VOICED, WIENER
from vottool.models.search import Pairs

COUNT = 63
_RESOLUTIONS = np.array([5, 10, 15])
_BEFORE_BURST, _BEFORE_VOICING = 5, 10  # frames left out of types 6 and 7, and of type 4
_CONSTANT = 1e-3  # a map that varies less than this is taken as constant


class FeatureMaps:
    """In order: 23 maps of the burst (types 1, 6, 7), 26 of the voicing (type 2), 14 of the span (types 3, 4, 5)."""

    def __init__(self, tracks: Array, pairs: Pairs) -> None:
        """`tracks` is (7, frames), from the example's first frame to its last."""
        self.pairs, frames = pairs, tracks.shape[1]
        sums = _prefix_sums(tracks)
        differences = _local_differences(sums)
        until = np.maximum(np.arange(frames) - _BEFORE_BURST, 0)
        self._burst = np.vstack(
            [
                tracks[[TOTAL, HIGH, WIENER]],
                *differences[[TOTAL, LOW, HIGH, WIENER, PEAK]],
                sums[[HIGH, WIENER, VOICED]][:, until + 1] / (until + 1),
                np.maximum.accumulate(tracks[[HIGH, WIENER]], axis=1)[:, until],
            ],
            dtype=np.float32,
        )
        self._voicing = np.vstack(
            [tracks[[TOTAL, LOW, HIGH, WIENER, PEAK]], *differences[: CROSSINGS + 1]], dtype=np.float32
        )
        self._span = _span_maps(differences[PEAK], tracks[[HIGH, WIENER]], pairs)

        allowed = pairs.at_voicing(np.ones(frames, np.float32)).copy()
        voicings = np.arange(frames)
        ending_at = np.minimum(voicings - pairs.lags.start + 1, pairs.bursts.stop)
        ending_at -= np.maximum(voicings - pairs.lags.stop + 1, pairs.bursts.start)
        self._span *= allowed
        span = self._span.reshape(len(self._span), -1)
        span_mean = span @ allowed.ravel() / allowed.sum()
        moments = [
            _moments(pairs.at_burst(self._burst), allowed.sum(axis=0)),
            _moments(self._voicing, np.maximum(ending_at, 0)),
            (span_mean, np.vecdot(span, span) / allowed.sum() - span_mean**2),
        ]
        self._mean, variance = np.hstack(moments)
        self._scale = np.where(variance > _CONSTANT**2, np.maximum(variance, _CONSTANT**2) ** -0.5, 0)

    def vector(self, burst: int, voicing: int) -> Array:
        """The z-scored maps of one pair."""
        span = self._span[:, voicing - burst - self.pairs.lags.start, burst - self.pairs.bursts.start]
        vector: Array = np.concatenate([self._burst[:, burst], self._voicing[:, voicing], span]) - self._mean
        vector *= self._scale
        return vector

    def scores(self, weights: Array) -> Array:
        """The (lags, bursts) matrix of weights . vector, up to a constant."""
        burst, voicing, span = np.split(
            (weights * self._scale).astype(np.float32), np.cumsum([len(self._burst), len(self._voicing)])
        )
        scores = self.pairs.scores(burst @ self._burst, voicing @ self._voicing)
        scores += np.tensordot(span, self._span, 1)
        return scores


def _prefix_sums(tracks: Array) -> Array:
    return np.hstack([np.zeros((len(tracks), 1)), np.cumsum(tracks, axis=1, dtype=np.float64)])


def _local_differences(sums: Array) -> Array:
    """(features, resolutions, frames): the mean from each frame on, less the mean up to it."""
    now = np.arange(sums.shape[1] - 1)
    after, before = np.minimum(now + _RESOLUTIONS[:, None], now[-1]), np.maximum(now - _RESOLUTIONS[:, None], 0)
    differences: Array = (sums[:, after + 1] - sums[:, None, :-1]) / (after + 1 - now)
    differences -= (sums[:, None, 1:] - sums[:, before]) / (now + 1 - before)
    return differences


def _span_maps(peak_differences: Array, noisiness: Array, pairs: Pairs) -> Array:
    """(14, lags, bursts), from prefix sums and running maxima."""
    every_lag = Pairs(pairs.bursts, range(pairs.lags.stop), pairs.end)
    sums = _prefix_sums(np.vstack([peak_differences, noisiness - noisiness.mean(axis=1, keepdims=True)]))
    sums = sums.astype(np.float32)
    means = every_lag.at_voicing(sums[:, 1:]) - pairs.at_burst(sums)[:, None]
    means /= np.arange(1, pairs.lags.stop + 1, dtype=np.float32)[:, None]

    # Doubling: the maxima over spans of up to 2n frames come from those over n, so the loop runs log(lags) times.
    reach = peak_differences[:, pairs.bursts.start :].astype(np.float32)
    reach = np.pad(reach, [(0, 0), (0, 2 * pairs.lags.stop + len(pairs.bursts))])
    maxima = np.empty_like(means[:3])
    maxima[:, 0], known = reach[:, : len(pairs.bursts)], 1
    while known < pairs.lags.stop:
        more = min(known, pairs.lags.stop - known)
        ends = np.lib.stride_tricks.sliding_window_view(reach, len(pairs.bursts), axis=1)[:, 1 : more + 1]
        np.maximum(maxima[:, known - 1 : known], ends, out=maxima[:, known : known + more])
        reach, known = np.maximum(reach[:, :-known], reach[:, known:]), 2 * known

    shortened = np.maximum(np.array(pairs.lags) - _BEFORE_VOICING, 0)
    before = pairs.at_burst(sums[3:, 1:]) / np.arange(pairs.bursts.start + 1, pairs.bursts.stop + 1, dtype=np.float32)
    first = pairs.lags.start
    maps = np.empty((14, len(pairs.lags), len(pairs.bursts)), np.float32)
    maps[0:3], maps[3:6] = means[:3, first:], maxima[:, first:]
    np.take(means[:3], shortened, axis=1, out=maps[6:9], mode="clip")
    np.take(maxima, shortened, axis=1, out=maps[9:12], mode="clip")
    np.subtract(means[3:, first:], before[:, None], out=maps[12:])
    return maps


def _moments(maps: Array, counts: Array) -> tuple[Array, Array]:
    shares = counts / counts.sum(dtype=np.float64)
    mean = maps @ shares
    return mean, (maps - mean[:, None]) ** 2 @ shares
