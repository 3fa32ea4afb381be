"""Which of the words on the best path can be believed. A wrong word would put a number in the wrong row.

Any text finds some path through any speech. The right text fits better frame by frame, skips little and leaves
little speech over. Evidence is the sum of these, in the units of fits.py: above 0 it speaks for the text.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

from vottool.aligning.fits import Fits
from vottool.aligning.search import Expected, Heard, Search
from vottool.aligning.sounds import Phones, parts

_CHANCE_FIT = -0.3  # a frame's: the right text has about 0.4, and a wrong one -0.6
_A_WORD, _A_SKIP, _A_FRAME_LEFT_OVER = 3.0, 10.0, 0.6  # what each takes from the evidence
_TAIL = 15  # frames of speech left over that cost nothing: a room rings, and lips smack
_A_BREAK = 60.0  # what it takes to believe that the speaker left the text and came back
_TOUCHING, _A_FRAME_TOUCHING = 30, 1.5  # frames to each side of a passage's words, and what speech in one takes
_PAUSE, _PAUSES_OF_A_LIST = 30, 0.8  # frames, and the share of words that they follow
_LEAST_IN_A_LIST, _LEAST_AGAIN, _LEAST_SQUEEZED = -45.0, -5.0, -20.0  # evidence for one word
_LEAST_SPEECH = 0.25  # share of a word's frames
_CLEAR_LEAD = 8.0  # over a skipped word that might be the one said
_RIVALS, _ROOM = 5, 15  # skipped words tried to each side, and frames that they may take to each side


def evidence(heard: Sequence[Heard], fits: Fits) -> float:
    """For a run of words, one after another."""
    return sum(map(_for_word, heard)) + sum(_for_link(a, b, fits) for a, b in itertools.pairwise(heard))


def overall(heard: Sequence[Heard], frames: range, fits: Fits) -> float:
    """The evidence for a passage's words, which were due in these frames.

    A wrong word fits only a part of what was said, so speech that runs on into the first or last word counts against.
    """
    first, last = heard[0].frames.start, heard[-1].frames.stop
    before = fits.speech(range(max(frames.start, first - _TOUCHING), first))
    after = max(0, fits.speech(range(last, min(frames.stop, last + _TOUCHING))) - _TAIL)
    return evidence(heard, fits) - _A_FRAME_TOUCHING * (before + after)


def on_the_text(heard: Sequence[Heard], fits: Fits) -> list[Heard]:
    """The words less those in stretches that match only by chance, as where the speaker says something else."""
    heard = [word for word in heard if fits.speech(word.frames) >= _LEAST_SPEECH * len(word.frames)]
    heard = _without_strays(heard, fits) if len(heard) > 1 else [word for word in heard if not _is_squeezed(word)]
    on: tuple[float, list[Heard]] = (0.0, [])  # the best choice so far that ends on the text
    off: tuple[float, list[Heard]] = (-_A_BREAK / 2, [])
    for before, word in zip([None, *heard], heard, strict=False):
        stayed = on[0] + (_for_link(before, word, fits) if before else 0)
        score, kept = max((stayed, on[1]), (off[0] - _A_BREAK / 2, off[1]))
        on, off = (score + _for_word(word), [*kept, word]), max(off, (on[0] - _A_BREAK / 2, on[1]))
    return max(on, (off[0] - _A_BREAK / 2, off[1]))[1]


def unmistaken(heard: Sequence[Heard], words: Sequence[Expected], fits: Fits) -> list[Heard]:
    """The words less those that a skipped word next to them would fit nearly as well, or the last word better."""
    heard = [*heard[:1], *(word for before, word in itertools.pairwise(heard) if not _is_a_repeat(before, word, fits))]
    while True:
        said = {each.word for each in heard}
        kept = [each for each in heard if not _has_rival(each, said, words, fits)]
        if len(kept) == len(heard):
            return kept
        heard = kept


def _without_strays(heard: Sequence[Heard], fits: Fits) -> list[Heard]:
    """A word of a list has no neighbours to vouch for it, and the text does not vouch for a second saying."""
    pauses = sum(b.frames.start - a.frames.stop >= _PAUSE for a, b in itertools.pairwise(heard))
    least = _LEAST_IN_A_LIST if pauses >= _PAUSES_OF_A_LIST * (len(heard) - 1) else -math.inf
    own = {word: overall([word], range(fits.frames), fits) for word in heard}
    best = {word.word: word for word in sorted(heard, key=own.__getitem__)}
    return [
        word for word in heard if own[word] >= least and (word == best[word.word] or _for_word(word) >= _LEAST_AGAIN)
    ]


def _is_squeezed(word: Heard) -> bool:
    """Whether a word that fits badly is as short as it can be, as when it is put in only to be rid of it."""
    return len(word.frames) == sum(len(parts(phone)) for phone in word.phones) and _for_word(word) < _LEAST_SQUEEZED


def _is_a_repeat(before: Heard, word: Heard, fits: Fits) -> bool:
    """Whether a poor word after a pause is clearly the word before it, said again."""
    apart = word.frames.start - before.frames.stop >= _PAUSE
    return apart and _for_word(word) < _LEAST_AGAIN and _lead(word, (before.phones,), fits) < -_CLEAR_LEAD


def _for_word(word: Heard) -> float:
    return word.fit - _CHANCE_FIT * len(word.frames) - _A_WORD


def _for_link(before: Heard, after: Heard, fits: Fits) -> float:
    left_over = max(0, fits.speech(range(before.frames.stop, after.frames.start)) - _TAIL)
    return -min(_A_BREAK, _A_SKIP * (after.word > before.word + 1) + _A_FRAME_LEFT_OVER * left_over)


def _has_rival(heard: Heard, said: set[int], words: Sequence[Expected], fits: Fits) -> bool:
    def skipped(word: int) -> bool:
        return 0 <= word < len(words) and word not in said

    sides = (range(heard.word + step, heard.word + step * (_RIVALS + 1), step) for step in (-1, 1))
    rivals = [
        words[word].pronunciations
        for side in sides
        for word in itertools.takewhile(skipped, side)
        if heard.frames.start in words[word].frames and heard.phones not in words[word].pronunciations
    ]
    return bool(rivals) and _lead(heard, tuple(itertools.chain(*rivals)), fits) < _CLEAR_LEAD


def _lead(heard: Heard, rivals: tuple[Phones, ...], fits: Fits) -> float:
    """By how much the word fits its place better than any of these pronunciations."""
    frames = range(max(0, heard.frames.start - _ROOM), min(fits.frames, heard.frames.stop + _ROOM))
    scores = fits.between(frames)
    own, rival = (
        Search([Expected(ways, frames)], range(1)).score_if_said(scores, frames.start)
        for ways in ((heard.phones,), rivals)
    )
    return own - rival
