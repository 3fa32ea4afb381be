"""Pronouncing dictionaries in the Montreal Forced Aligner's format, in IPA or ARPAbet."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from vottool.aligning import typed
from vottool.aligning.sounds import Phones, parts
from vottool.aligning.textfile import read_text
from vottool.errors import UsageError, VotError

_IPA = {
    "P": "p", "T": "t", "K": "k", "B": "b", "D": "d", "G": "ɡ", "CH": "tʃ", "JH": "dʒ",
    "F": "f", "V": "v", "TH": "θ", "DH": "ð", "S": "s", "Z": "z", "SH": "ʃ", "ZH": "ʒ", "HH": "h",
    "M": "m", "N": "n", "NG": "ŋ", "L": "l", "R": "ɹ", "W": "w", "Y": "j", "DX": "ɾ",
    "AA": "ɑ", "AE": "æ", "AH": "ʌ", "AH0": "ə", "AX": "ə", "AO": "ɔ", "EH": "ɛ", "ER": "ɝ", "ER0": "ɚ", "IH": "ɪ",
    "IY": "i", "UH": "ʊ", "UW": "u", "AW": "aʊ", "AY": "aɪ", "EY": "eɪ", "OW": "oʊ", "OY": "ɔɪ",
}  # fmt: skip
_STRESS = {"1": "ˈ", "2": "ˌ"}
_PROBABILITY = re.compile(r"\d*\.?\d+(e-?\d+)?")
_NOT_SPEECH = {"spn", "sil", "sp"}


def from_arpabet(phones: Iterable[str]) -> Phones:
    return tuple(_STRESS.get(phone[-1], "") + (_IPA.get(phone) or _IPA[phone.rstrip("012")]) for phone in phones)


def read(path: Path, encoding: str | None = None) -> dict[str, tuple[Phones, ...]]:
    """Each word's pronunciations, in IPA. A line has a word, perhaps some probabilities, and phones."""
    try:
        entries = list(map(_entry, read_text(path, encoding).splitlines()))
    except VotError as error:
        raise UsageError(str(error)) from error
    used = {phone for _, phones in entries for phone in phones}
    all_arpabet = all(phone.upper().rstrip("012") in _IPA for phone in used) and any(len(phone) > 1 for phone in used)
    found: dict[str, dict[Phones, None]] = {}
    for number, (word, phones) in enumerate(entries, 1):
        if not word:
            continue
        if not phones:
            raise UsageError(f'{path}, line {number}: "{word}" has no phones. Give them after a tab, spaces between.')
        if all_arpabet or all(phone.rstrip("012") in _IPA for phone in phones):
            phones = from_arpabet(map(str.upper, phones))
        elif unknown := [phone for phone in phones if phone != phone.lower() or not parts(phone)]:
            raise UsageError(f'{path}, line {number}: "{unknown[0]}" is no phone of IPA or ARPAbet. Correct it.')
        found.setdefault(word, {})[phones] = None
    if not found:
        raise UsageError(f"{path} has no pronunciations. Give a word and its phones on each line.")
    return {word: tuple(pronunciations) for word, pronunciations in found.items()}


def _entry(line: str) -> tuple[str, Phones]:
    """A line's word and phones. The word is empty for a blank line, a comment or a noise."""
    word, *rest = line.partition(" #")[0].split() or [""]
    phones = tuple(field for field in rest if not _PROBABILITY.fullmatch(field))
    if word.startswith((";;;", "#")) or _NOT_SPEECH.intersection(phones):
        return "", ()
    return typed.normal(re.sub(r"\(\d+\)$", "", word)), phones
