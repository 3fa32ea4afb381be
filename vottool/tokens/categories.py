"""What a stop's label says of its place and category, and a vowel's of its stress, in ARPAbet, IPA or X-SAMPA."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Mapping

_PLACES = {
    "labial": "p b ɓ",
    "alveolar": "t d ɗ",
    "retroflex": "ʈ ɖ t` d`",
    "palatal": "c ɟ ʄ J\\",
    "velar": "k g ɡ ɠ",
    "uvular": "q ɢ ʛ G\\",
    "labial-velar": "kp gb ɡb",
}
_PLACE_OF = {letters: place for place, every in _PLACES.items() for letters in every.split()}
_LETTERS = "|".join(map(re.escape, sorted(_PLACE_OF, key=len, reverse=True)))
_STOP = re.compile(rf"[ˈˌ\"%ⁿᵐᵑʰ]*(?P<letters>{_LETTERS})(?P<marks>.*)")
_MARKS = re.compile(r"(?:_.\\?|[hʰɦʱʷʲˠˤːˑ:'ʼ’˭*>\u0300-\u0326\u0328-\u036f])*")  # not the cedilla of ç
_ARPABET_STOP = re.compile(r"([PTKBDG])[012]?(?:_[BIES])?")
_TIE, _DENTAL = re.compile("[\u035c\u0361]"), re.compile("\u032a|_d")
_CATEGORIES = {  # the first that fits; each pair is for a voiceless letter and for a voiced one
    re.compile("[ɓɗʄɠʛ]|_<"): ("implosive", "implosive"),
    re.compile("[ʼ’]|_>"): ("ejective", "ejective"),
    re.compile("[\u0348*]"): ("tense", "tense"),
    re.compile("[hʰɦʱ\u0324]|_t"): ("aspirated", "breathy"),
    re.compile("[\u0325\u030a]|_0"): ("voiceless", "voiceless"),
    re.compile("\u032c|_v"): ("voiced", "voiced"),
    re.compile(""): ("voiceless", "voiced"),
}

_ARPABET_STRESS = re.compile(r"(?:A[AEHOWXY]|AXR|E[HRY]|I[HXY]|O[WY]|U[HWX])([012])(?:_[BIES])?", re.IGNORECASE)
_TONES = re.compile(r"[a-zü]+[3-6]|(?:[aeiou]|ai|ei|ou)[12]")  # of Pinyin and Jyutping, which share `ao1` with ARPAbet
_STRESSES = {"1": "primary", "ˈ": "primary", '"': "primary", "2": "secondary", "ˌ": "secondary", "%": "secondary"}
UNSTRESSED = "unstressed"


@functools.lru_cache(maxsize=1024)
def place_and_category(label: str) -> tuple[str, str]:
    """Both are empty for a label that is no stop's, such as a window's that holds a word.

    >>> place_and_category("t̪ʰ")
    ('dental', 'aspirated')
    """
    arpabet = _ARPABET_STOP.fullmatch(label)
    label = arpabet[1].lower() if arpabet else _TIE.sub("", unicodedata.normalize("NFD", label))
    stop = _STOP.fullmatch(label)
    if stop is None or not _MARKS.fullmatch(stop["marks"].removeprefix(stop["letters"])):  # `tt` is a long `t`
        return "", ""
    place = "dental" if _DENTAL.search(stop["marks"]) and stop["letters"] in "tdɗ" else _PLACE_OF[stop["letters"]]
    said = stop["letters"] + stop["marks"]
    categories = next(pair for marks, pair in _CATEGORIES.items() if marks.search(said))
    return place, categories[stop["letters"][0] not in "ptʈckq"]


def stresses(is_vowel: Mapping[str, bool]) -> dict[str, str]:
    """The stress of each vowel among one tier's labels. If any is marked, the others are unstressed.

    Empty for a tier that marks no stress, or marks it on the consonants that begin syllables.
    """
    digits = {label: found[1] for label in is_vowel if (found := _ARPABET_STRESS.fullmatch(label))}
    if digits and not any(map(_TONES.fullmatch, is_vowel)):
        return {label: _STRESSES.get(digit, UNSTRESSED) for label, digit in digits.items()}
    marked = {label: _STRESSES[label[0]] for label in is_vowel if label.startswith(("ˈ", "ˌ", '"', "%"))}
    if not marked or not all(is_vowel[label] for label in marked):
        return {}
    return {label: marked.get(label, UNSTRESSED) for label in is_vowel if is_vowel[label]}
