"""Follow a text through a recording of any length, half a minute at a time, so that time grows only linearly."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Sequence

from vottool.aligning import doubts
from vottool.aligning.fits import OTHER, Fits
from vottool.aligning.search import Expected, Heard, Search

_STRETCH = 3000  # frames searched at once
_UNSETTLED = 300  # the last frames of a stretch, whose words the next stretch may hear otherwise
_NEAR, _FAR = 160, 800  # words ahead that are searched: as a rule, and when the place in the text is lost
_BACK = 60  # words behind that are searched then
_OTHER_WHEN_LOST = -0.7  # the fit of speech that is not in the text: so good that no word is taken for want of better
_A_FRAME_EXPLAINED = 1.0  # of two paths, one that leaves out the worst words would otherwise win
_ENOUGH = 0.6  # of the speech must be explained, or the place may be lost


def follow(words: Sequence[Expected], fits: Fits) -> list[Heard]:
    """The words that were heard, in order of time."""
    heard: list[Heard] = []
    frame = word = 0
    while word < len(words) and (frame := max(frame, words[word].frames.start)) < fits.frames:
        if words[word].frames.stop <= frame:
            word += 1
            continue
        end = min(fits.frames, frame + _STRETCH)
        found = _stretch(words, word, fits, range(frame, end))
        if found and found[0].word < word:  # the last words were matched by chance, or these are
            kept = bisect.bisect_left(heard, found[0].word, key=lambda each: each.word)
            if doubts.evidence(heard[kept:], fits) < doubts.evidence(found, fits):
                del heard[kept:]
            else:
                found = [each for each in found if each.word >= word]
        if end == fits.frames:
            return heard + found
        settled = [each for each in found if each.frames.stop <= end - _UNSETTLED]
        resume = min([end - _UNSETTLED, *(each.frames.start for each in found[len(settled) :])])
        if not settled:  # the place is lost, and may have been there to find late in the stretch
            resume = frame
        else:
            word = settled[-1].word + 1
            if settled[-1].frames.start > frame + _STRETCH // 2:  # hear it again, since it may be repeated
                word, resume = settled[-1].word, settled.pop().frames.start
        heard += settled
        frame = max(resume, frame + _STRETCH // 2)
    return heard


def _stretch(words: Sequence[Expected], first: int, fits: Fits, frames: range) -> list[Heard]:
    """The words heard in these frames, from the word `first` on."""
    due = [i for i in range(first, min(len(words), first + _FAR)) if words[i].frames.start < frames.stop]
    scores = fits.between(frames)

    def search(back: int, count: int) -> tuple[list[Heard], list[Heard]]:
        chosen = range(max(0, first - back), first + min(count, len(due)))
        to_the_end = frames.stop == fits.frames and chosen.stop == len(words)
        found = Search(words, chosen).best(scores, frames.start, to_the_end=to_the_end, start=first)
        passages = itertools.groupby(found, lambda each: words[each.word].frames)
        return found, [each for _, own in passages for each in doubts.on_the_text(list(own), fits)]

    found, believed = search(0, _NEAR)
    if len(believed) == len(found) and _length(found) >= _ENOUGH * fits.speech(frames):
        return believed
    scores[:, OTHER] = _OTHER_WHEN_LOST
    return max(
        believed,
        search(_BACK, _FAR)[1],
        key=lambda heard: doubts.evidence(heard, fits) + _A_FRAME_EXPLAINED * _length(heard),
    )


def _length(heard: Sequence[Heard]) -> int:
    return sum(len(each.frames) for each in heard)
