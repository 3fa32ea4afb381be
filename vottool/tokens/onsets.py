"""Where in a word its initial stop can be: before the first vowel, and after no fricative."""

from __future__ import annotations

import numpy as np

from vottool.audio.clip import Array, Clip
from vottool.audio.contour import STEP_MS, Contour, runs
from vottool.tokens.marks import Marks

SHORTEST_VOWEL = 3  # steps of 10 ms
INTO_VOWEL_MS = 30  # a burst may lie this far past what looks like the vowel's start

_VOICED_DB, _FULL_VOWEL_DB, _WEAK_VOWEL_DB = 25, 18, 32  # under the word's loudest
_DIP_DB = 8
_LONGEST_WEAK_SYLLABLE = 25  # steps from its vowel to the next
_HISS_DB, _SILENCE_DB = 32, 25  # under the vowel after the stop
_SHORTEST_HISS, _HISS_REACH, _LONGEST_CLOSURE = 4, 15, 35  # steps


def full_vowels(word: Contour, shortest: int = SHORTEST_VOWEL) -> list[slice]:
    """The steps of the vowels that are nearly as loud as the word's loudest."""
    loudest = word.formants[word.periodic].max(initial=-np.inf)
    return runs(_voiced(word) & (word.formants > loudest - _FULL_VOWEL_DB), shortest)


def first_vowel(word: Contour, *, after_speech: bool = False) -> int | None:
    """The step at which a word's first vowel has begun, if it has one.

    A weak first syllable, as in "computer", is hardly louder than prevoicing. But the sound dips after it, while
    prevoicing leads straight into the vowel. With `after_speech`, weak voicing that fades from the first step is
    the end of the word before.
    """
    if not (full := full_vowels(word)):
        return None
    loudest, voiced = word.formants[word.periodic].max(), _voiced(word)
    for weak in runs(voiced[: full[0].start], SHORTEST_VOWEL):
        peak = weak.start + int(word.formants[weak].argmax())
        if after_speech and peak < 2:
            continue
        if full[0].start - peak > _LONGEST_WEAK_SYLLABLE and word.body[weak].max() < word.body.max() - _FULL_VOWEL_DB:
            continue  # something in the background
        after = word[peak : full[0].start]
        dip = min(word.formants[peak] - after.formants.min(), word.low[weak].max() - after.low.min())
        if word.formants[peak] > loudest - _WEAK_VOWEL_DB and dip > _DIP_DB:
            return int(peak)
    return int(full[0].start)


def follows_fricative(clip: Clip, marks: Marks, word_start: int) -> bool:
    """Whether hiss comes before the stop, as in "spa", in a word that starts at that frame of the clip or later."""
    sound, stop, vowel = _around(clip, marks)
    before = sound[max(word_start // STEP_MS, stop - _HISS_REACH) : max(0, stop - 1)]
    background = np.percentile(sound.hiss[clip.recorded.start // STEP_MS :], 10)
    audible = before.hiss > max(vowel - _HISS_DB, background + 10)
    return bool((audible & (before.hiss > before.formants - 3)).sum() >= _SHORTEST_HISS)


def breaks_silence(clip: Clip, marks: Marks) -> bool:
    """Whether nothing is said before the stop, for longer than any closure lasts."""
    sound, stop, vowel = _around(clip, marks)
    before = sound[max(0, stop - _LONGEST_CLOSURE) : max(0, stop - 2)]
    return bool(before.levels.max(initial=-np.inf) < vowel - _SILENCE_DB)


def _around(clip: Clip, marks: Marks) -> tuple[Contour, int, float]:
    """The clip's contour, the step at which the marks begin, and the level of the vowel after them."""
    sound = Contour.of(clip.normalised())
    stop, voicing = (round(clip.frame(time) / STEP_MS) for time in (marks.start, marks.end))
    return sound, stop, sound.body[voicing : voicing + 15].max(initial=-np.inf)


def _voiced(word: Contour) -> Array:
    voiced: Array = word.periodic & (word.low > word.low[word.periodic].max(initial=-np.inf) - _VOICED_DB)
    return voiced
