"""Windows that hold a whole word. Their token is the word's initial stop, whatever other stops the word has."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from vottool.audio.clip import Clip
from vottool.audio.contour import STEP_MS, Contour
from vottool.tokens import onsets
from vottool.tokens.phones import is_stop
from vottool.tokens.token import Token

_NAME_OF_A_STOP = re.compile(r"|(stop|plosive|burst|vot|window|pos|neg|lag)[\W\d_]*", re.IGNORECASE)
_SAME_LENGTH_MS = 20

# Only letters that mean the same in every language that uses them: v is a stop in Spanish, and μπ in Greek.
_NOT_A_STOP = re.compile(r"[aeiouyæøœfhlmnrswzаеиіоуыэюяєфхлмнрсшщзжвчцαεηιουωφθχλρσζ]")
_A_STOP = re.compile(r"[ptkbdgпткбдπτκ](?![hnszf])|c[aoulr]|qu")
_SPELLED = re.compile(r"[\W_]*([^\W\d_]+(?:['’-][^\W\d_]+)*)[\W_]*")

# An aligner may leave the end of the word before in the window, in steps of 10 ms.
_TAIL, _TAIL_BEFORE_A_STOP = 3, 8


class Word(NamedTuple):
    onset: range  # the frames of the clip before the first vowel; empty if there is no vowel
    begins_with_stop: bool | None  # by its phones or its spelling; None where they do not tell


def as_word(token: Token, clip: Clip) -> Word | None:
    """None for a window that was drawn round one stop."""
    in_word_tier = _is_in_word_tier(token)
    if not in_word_tier and _names_a_stop(token):
        return None
    window = Contour.of(clip.normalised())[-(-clip.window.start // STEP_MS) : clip.window.stop // STEP_MS + 1]
    if not in_word_tier and not _holds_a_vowel(window):
        return None
    known = (token.context.position == "initial" or _spelled_with_stop(token.context.word)) if in_word_tier else None
    return Word(clip.window[: _onset_ms(window, presumed=bool(known))], known)


def _is_in_word_tier(token: Token) -> bool:
    """Whether the window is an interval of a word tier, and its label names no other stop than the first."""
    word, length = token.context.word, token.context.word_ms
    same_length = length is not None and abs(1000 * (token.end - token.start) - length) < _SAME_LENGTH_MS
    return same_length and (word.casefold().startswith(token.phone.casefold()) or not _names_a_stop(token))


def _names_a_stop(token: Token) -> bool:
    """Whether the window's label says that it was drawn round one stop."""
    return bool(_NAME_OF_A_STOP.fullmatch(token.phone)) or is_stop(token.phone)


def _holds_a_vowel(window: Contour) -> bool:
    """Whether a vowel lies wholly inside. A window round one stop has only the flanks of vowels."""
    return any(v.start > 0 and v.stop < len(window) and v.stop - v.start >= 5 for v in onsets.full_vowels(window))


def _spelled_with_stop(word: str) -> bool | None:
    """By its spelling. None where that does not tell."""
    letters = "".join(c for c in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(c))
    if not (spelled := _SPELLED.fullmatch(letters)):
        return None
    return False if _NOT_A_STOP.match(spelled[1]) else True if _A_STOP.match(spelled[1]) else None


def _onset_ms(window: Contour, *, presumed: bool) -> int:
    """How far into the window the initial stop's burst can be. If a stop is `presumed`, more may come before it."""
    vowels, skipped = onsets.full_vowels(window, shortest=1), 0
    if vowels and vowels[0].start == 0 and vowels[0].stop <= (_TAIL_BEFORE_A_STOP if presumed else _TAIL):
        skipped = vowels[0].stop
    vowel = onsets.first_vowel(window[skipped:], after_speech=True)
    if vowel is None:  # a creaky one can be missed, so a known stop is sought in the word's first half
        return len(window) * STEP_MS // 2 if presumed else 0
    return (skipped + vowel) * STEP_MS + onsets.INTO_VOWEL_MS
