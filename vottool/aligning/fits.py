"""How well each frame of a recording fits each part of a sound, a pause, or speech that is not in the text.

A fit is a natural log of likelihood, shifted so that the right sound has about 0 however sure the network is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from vottool.aligning import network
from vottool.aligning.sounds import NO_SPEECH, VOWELS
from vottool.audio.clip import Array

PAUSE, OTHER = NO_SPEECH, NO_SPEECH + 1  # the columns after the sounds' parts

_BLOCK, _MARGIN = 2000, 100  # frames; the network needs a second to each side to judge levels
_RARITY = 0.5  # how far a rare sound is made up for its rarity in training
_WORST = 8.0
_OTHER_COST = 2.0
_ANOTHER_VOWEL = 2.0  # at most this is lost where a vowel is heard as another, as accents and learners have it


class Fits:
    """Worked out a block at a time, so that memory does not grow with the recording."""

    def __init__(self, read: Callable[[int, int], Array], frames: int) -> None:
        """`read(first, last)` gives those frames as mono samples at 16 kHz."""
        self.frames = frames
        self._read = read
        self._block = lru_cache(4)(self._work_out)
        self._speech: dict[int, Array] = {}

    def between(self, frames: range) -> Array:
        """(frames, columns), as a new array."""
        return np.concatenate([self._block(block)[part] for block, part in _pieces(frames)])

    def speech(self, frames: range) -> int:
        """How many of these frames hold speech."""
        for block, _ in _pieces(frames):
            if block not in self._speech:
                self._block(block)
        return sum(int(np.count_nonzero(self._speech[block][part])) for block, part in _pieces(frames))

    def _work_out(self, block: int) -> Array:
        start = block * _BLOCK
        first, last = max(0, start - _MARGIN), min(self.frames, start + _BLOCK + _MARGIN)
        scores = network.log_probabilities(self._read(first, last))[start - first :][:_BLOCK]
        self._speech[block] = scores[:, NO_SPEECH] < np.log(0.5)
        shares = network.weights()["log_shares"][:NO_SPEECH]
        probabilities = np.exp(scores)
        scores[:, :NO_SPEECH] -= _RARITY * (shares - np.exp(shares) @ shares / np.exp(shares).sum())
        scores -= (probabilities * scores).sum(axis=1, keepdims=True)
        any_vowel = np.log(probabilities[:, VOWELS].sum(axis=1, keepdims=True) + 1e-9)
        scores[:, VOWELS] = np.maximum(scores[:, VOWELS], any_vowel - _ANOTHER_VOWEL)
        other = np.full((len(scores), 1), -_OTHER_COST, np.float32)
        return np.hstack([np.maximum(scores, -_WORST), other])


def _pieces(frames: range) -> Iterator[tuple[int, slice]]:
    """Each block that holds some of the frames, and which."""
    for block in range(frames.start // _BLOCK, -(-frames.stop // _BLOCK)) if frames else ():
        yield block, slice(max(0, frames.start - block * _BLOCK), frames.stop - block * _BLOCK)
