"""The phones of the English acoustic model that sound most like a phone of any language."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

_LETTERS = {
    "AA": "aɑɒɶ", "AE": "æ", "AH": "ʌəɐɘɤɜɞɵ", "AO": "ɔ", "EH": "ɛ", "ER": "ɚɝøœ", "EY": "e", "IH": "ɪɨᵻɯʏ",
    "IY": "iy", "OW": "o", "UH": "ʊ", "UW": "uʉ",
    "P": "p", "T": "tʈ", "K": "kcq", "B": "bɓ", "D": "dɖɗɾɽ", "G": "gɡɟɢɠʄʛ",
    "F": "fɸ", "V": "vβʋ", "TH": "θ", "DH": "ð", "S": "s", "Z": "z", "SH": "ʃʂɕɬɧ", "ZH": "ʒʐʑɮ", "HH": "hɦxχçħʁɣʕʔ",
    "M": "mɱ", "N": "nɲɳ", "NG": "ŋɴ", "L": "lɫɭʎʟ", "R": "rɹɻʀ", "W": "wɥʍɰ", "Y": "jʝ",
}  # fmt: skip
_PAIRS = {
    "AY": "aɪ ai aj", "AW": "aʊ au ɑu aw ʌʊ", "EY": "eɪ ei ej ɛɪ", "OW": "oʊ əʊ ou ow", "OY": "ɔɪ oɪ ɔj ɔø ɔʏ",
    "CH": "tʃ tɕ ʈʂ tʂ", "JH": "dʒ dʑ ɖʐ dʐ", "P": "ph", "T": "th", "K": "kh",
}  # fmt: skip
_NEAREST = {letter: phone for phone, letters in _LETTERS.items() for letter in letters}
_NEAREST |= {pair: phone for phone, pairs in _PAIRS.items() for pair in pairs.split()}
_PIECE = re.compile("|".join(sorted(_NEAREST, key=len, reverse=True)))


@cache
def nearest(phone: str) -> tuple[str, ...]:
    """One model phone or more, for an IPA phone: ("T", "S") for "ts". A vowel stands in for an unknown symbol."""
    letters = "".join(
        c for c in unicodedata.normalize("NFD", phone.replace("ç", "x")) if unicodedata.category(c) == "Ll"
    )
    return tuple(dict.fromkeys(_NEAREST[piece] for piece in _PIECE.findall(letters))) or ("AH",)
