"""Find the stretches of speech in a recording that has no TextGrid.

A stretch is built round its vowels, so a click, a knock or a breath makes none. Lengths are in steps of 10 ms.
"""

from __future__ import annotations

import itertools
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array
from vottool.audio.contour import STEP_MS, Contour, runs
from vottool.tokens import onsets

_ABOVE_NOISE_DB, _BELOW_PEAK_DB = 10, 38  # a step has sound if it is within both
_FAINT_DB = 18  # a voice this far under the recording's louder words is in the background
_INAUDIBLE_DB = 48  # under the loudest vowel
_ASPIRATION_DB = 35  # how far it may lie under its vowel
_CREAK_DB = 8  # how far a creaky vowel may lie under the loudest speech, and vary within itself
_SHORTEST_WORD = 4  # of voicing within 10 dB of its peak
_WORDLIKE = 6  # a click is loud for less
_SURE_PAUSE, _SHORTEST_PAUSE, _LONG_CLOSURE = 25, 15, 12  # of silence between two vowels
_FIRST_SYLLABLE = 20  # a vowel shorter than this, before a doubtful pause, leads into a long stop as in "pappa"
_NEXT_SYLLABLE = 22  # from the start of a very short vowel to that of the next
_FURTHEST_VOWELS = 50  # of one word, whatever noise lies between
_LONGEST_ONSET, _LONGEST_CODA = 38, 30  # the consonants before a word's first vowel, and after its last
_LEAD, _TRAIL = 6, 4  # the silence kept round a stretch


class Stretch(NamedTuple):
    """In milliseconds from the start of the recording."""

    whole: range
    window: range  # where the burst of a stop that begins it may be


@dataclass
class Speech:
    stretches: list[Stretch] = field(default_factory=list)
    split: list[int] = field(default_factory=list)  # silences, by their start in ms, that might be closures
    joined: list[int] = field(default_factory=list)  # and those that might be pauses
    wordlike: list[int] = field(default_factory=list)  # sounds with no vowel that might be creaky or whispered words
    left_out: Counter[str] = field(default_factory=Counter)  # other sounds, by kind


def find(contour: Contour) -> Speech:
    speech = Speech()
    sounding = contour.levels[:, contour.levels.max(axis=0) > -150]  # digital silence says nothing of the noise
    if not sounding.size:
        return speech
    noise = np.percentile(sounding, 10, axis=1)
    if sounding.shape[1] < len(contour) * 0.9:
        noise = np.minimum(noise, sounding.max() - _BELOW_PEAK_DB)
    floor = noise + _ABOVE_NOISE_DB
    contour = Contour(contour.levels, (contour.periodic | _creak(contour, floor)) & (contour.formants > floor[1]))
    vowels = _vowels(contour, floor)
    if not vowels:
        return speech
    long_enough = min(2 * _SHORTEST_WORD, max(vowel.stop - vowel.start for vowel in vowels))
    loudest = max(contour.formants[vowel].max() for vowel in vowels if vowel.stop - vowel.start >= long_enough)
    vowels = [vowel for vowel in vowels if contour.formants[vowel].max() > loudest - _INAUDIBLE_DB]
    words = []
    for word in _words(contour, vowels, floor, speech):
        part = contour[word]
        held = (part.periodic & (part.body > part.body.max() - 10)).sum() >= _SHORTEST_WORD
        if held and (vowel := onsets.first_vowel(part)) is not None:
            words.append((word, word.start + vowel))
    peaks = [contour.body[word].max() for word, _ in words]
    faint = np.percentile(peaks or [loudest], 80, method="higher") - _FAINT_DB  # one shout must not set the level
    near = [word for word, peak in zip(words, peaks, strict=True) if peak >= faint]
    speech.stretches = _stretches(contour, near, floor)
    speech.left_out["faint voices"] = len(words) - len(near)
    others = _other_sounds(contour, speech.stretches, faint, floor)
    speech.left_out["noises with no vowel"] = len(others)
    speech.wordlike = [int(steps[0]) * STEP_MS for steps in others if len(steps) >= _WORDLIKE]
    return speech


def window_in(contour: Contour, stretch: range) -> range:
    """The window of a stretch that someone else has marked, in milliseconds."""
    vowel = onsets.first_vowel(contour[stretch.start // STEP_MS : stretch.stop // STEP_MS])
    if vowel is None:
        return stretch[: _LONGEST_ONSET * STEP_MS]
    return stretch[max(0, vowel - _LONGEST_ONSET) * STEP_MS : vowel * STEP_MS + onsets.INTO_VOWEL_MS]


def _creak(contour: Contour, floor: Array) -> Array:
    """The vowels of words that are creaky throughout: loud and held like any other, though hardly periodic."""
    creak, level = np.zeros(len(contour), bool), np.minimum(contour.low, contour.formants)
    usual = np.percentile(level, 99) - _CREAK_DB
    for sound in runs((level > floor[:2].max()) & (contour.body > contour.hiss), _SHORTEST_WORD):
        peak = level[sound].max()
        top = level[sound] > peak - _CREAK_DB
        if peak > usual and not runs(top & contour.periodic[sound], _SHORTEST_WORD) and runs(top, _SHORTEST_WORD + 1):
            creak[sound] = top
    return creak


def _vowels(contour: Contour, floor: Array) -> list[slice]:
    """The periodic stretches, but for knocks that ring: those start at once, out of silence, and then only fade.

    A short vowel may start and fade as fast, but it follows its stop's aspiration, or the next vowel soon follows it.
    """
    found, body = runs(contour.periodic, onsets.SHORTEST_VOWEL), contour.body

    def is_knock(sound: slice) -> bool:
        start = max(0, sound.start - 3)
        peak = start + int(body[start : sound.stop].argmax())
        if not 2 <= peak < len(body) - 13:
            return False
        lead_in = contour.formants[max(0, peak - 6) : peak - 2].max(initial=-np.inf)
        if lead_in > max(floor[1], body[peak] - _ASPIRATION_DB):
            return False
        before, soon, later = body[peak - 2], body[peak + 5 : peak + 8].max(), body[peak + 10 : peak + 13].max()
        return bool(body[peak] > max(before + 15, soon + 6, later + 12))

    following = [*(sound.start for sound in found[1:]), np.inf]
    return [
        sound
        for sound, next_start in zip(found, following, strict=False)
        if next_start - sound.start <= _NEXT_SYLLABLE or not is_knock(sound)
    ]


def _words(contour: Contour, vowels: list[slice], floor: Array, speech: Speech) -> list[slice]:
    """Join vowels that no pause parts, and tell `speech` of the doubtful cases."""
    words = vowels[:1]
    for before, after in itertools.pairwise(vowels):
        peak = contour.body[max(0, before.stop - 30) : after.start + 30].max()
        silences = _silences(contour, slice(before.stop, after.start), floor, peak)
        silence = max(silences, key=len, default=range(0))
        if after.start - before.stop > _FURTHEST_VOWELS:
            words.append(after)
        elif len(silence) >= _SURE_PAUSE:
            words.append(after)
            # That counts a vowel's fading end as silence. A listener would call the pause shorter, and may doubt it.
            still = max(_silences(contour, slice(before.stop, after.start), floor, -np.inf), key=len, default=range(0))
            speech.split += [still.start * STEP_MS] if _LONG_CLOSURE < len(still) < _SURE_PAUSE else []
        elif len(silence) >= _SHORTEST_PAUSE and silence.start - words[-1].start >= _FIRST_SYLLABLE:
            words.append(after)
            speech.split.append(silence.start * STEP_MS)
        else:
            words[-1] = slice(words[-1].start, after.stop)
            speech.joined += [silence.start * STEP_MS] if len(silence) > _LONG_CLOSURE else []
    return words


def _stretches(contour: Contour, words: list[tuple[slice, int]], floor: Array) -> list[Stretch]:
    """Add the consonants at both ends of each word, given its voiced part and the start of its first vowel."""
    starts, previous_end = [], 0
    for word, vowel in words:
        onset = slice(max(previous_end, vowel - _LONGEST_ONSET), vowel)
        silences = _silences(contour, onset, floor, contour.body[word].max())
        pauses = [each for each in silences if len(each) >= _LONG_CLOSURE or each.start == onset.start]
        starts.append(max(previous_end, pauses[-1].stop - _LEAD if pauses else onset.start))
        previous_end = word.stop
    stretches = []
    for (word, vowel), start, limit in zip(words, starts, [*starts[1:], len(contour)], strict=False):
        coda = slice(word.stop, min(limit, word.stop + _LONGEST_CODA))
        silences = _silences(contour, coda, floor, contour.body[word].max())
        end = silences[-1].start + _TRAIL if silences and silences[-1].stop == coda.stop else coda.stop
        whole = range(start * STEP_MS, min(end, limit) * STEP_MS)
        stretches.append(Stretch(whole, range(whole.start, min(vowel * STEP_MS + onsets.INTO_VOWEL_MS, whole.stop))))
    return stretches


def _silences(contour: Contour, steps: slice, floor: Array, peak: float) -> list[range]:
    quiet: Array = np.all(contour.levels[:, steps] < np.maximum(floor, peak - _BELOW_PEAK_DB)[:, None], axis=0)
    return [range(steps.start + each.start, steps.start + each.stop) for each in runs(quiet)]


def _other_sounds(contour: Contour, stretches: list[Stretch], level: float, floor: Array) -> list[Array]:
    """For each sound outside the stretches, its steps that are above the level."""
    loud: Array = np.any(contour.levels > np.maximum(floor, level)[:, None], axis=0)
    for whole, _ in stretches:
        loud[whole.start // STEP_MS : whole.stop // STEP_MS] = False
    steps = np.flatnonzero(loud)
    return np.split(steps, np.flatnonzero(np.diff(steps, prepend=-np.inf) > _SURE_PAUSE))[1:]
