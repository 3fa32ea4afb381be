"""Means and maxima of a track over every span of frames that begins at a possible burst.

A (lags, bursts) matrix here has a row for every lag from 0. Its entries for spans past the track's end mean nothing.
"""

from __future__ import annotations

import numpy as np

from vottool.audio.clip import Array


def prefix_sums(tracks: Array) -> Array:
    """Column `t` is the sum of the frames before `t`."""
    sums = np.zeros((len(tracks), tracks.shape[1] + 1))
    tracks.cumsum(axis=1, dtype=np.float64, out=sums[:, 1:])
    return sums


def padded(tracks: Array, frames: int, beyond: float = 0) -> Array:
    """A copy in single precision, cut or lengthened to these many frames."""
    copy = np.full((*tracks.shape[:-1], frames), beyond, np.float32)
    copy[..., : tracks.shape[-1]] = tracks[..., :frames]
    return copy


def ahead(tracks: Array, rows: int, columns: int) -> Array:
    """A (..., rows, columns) view, whose row `n` is the track from its frame `n` on."""
    shape, strides = (*tracks.shape[:-1], rows, columns), (*tracks.strides, tracks.itemsize)
    return np.ndarray(shape, tracks.dtype, tracks, 0, strides)


def skewed(matrix: Array, columns: int) -> Array:
    """A view whose row `n` is the matrix's row `n` from its column `n` on."""
    down, across = matrix.strides
    return np.ndarray((len(matrix), columns), matrix.dtype, matrix, 0, (down + across, across))


def maxima(tracks: Array, lags: int, bursts: int) -> Array:
    """(tracks, lags, bursts), where the first burst is frame 0."""
    found = np.empty((len(tracks), lags, bursts), np.float32)
    # Doubling: the maxima over spans of up to 2n frames come from those over n, so the loop runs log(lags) times.
    over_n, n = padded(tracks, lags + bursts), 1
    later, flat = ahead(over_n, lags, bursts), over_n.ravel()
    found[:, 0] = later[:, 0]
    while n < lags:
        np.maximum(found[:, n - 1 : n], later[:, 1 : min(n, lags - n) + 1], out=found[:, n : 2 * n])
        flat[:-n] = np.maximum(flat[:-n], flat[n:])
        n *= 2
    return found
