"""The sounds that the aligner tells apart, and which of them make up a phone of any language."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

Phones = tuple[str, ...]  # a pronunciation, in IPA

# The symbols of a group count as one sound. The network's outputs are in this order.
_GROUPS = (
    "p ph", "t th ʈ ʔ", "k kh c q", "b ɓ", "d ɖ ɗ", "g ɡ ɟ ɢ ɠ ʄ ʛ", "tʃ tɕ ʈʂ tʂ", "dʒ dʑ ɖʐ dʐ",
    "f ɸ", "v β ʋ", "θ", "ð", "s", "z", "ʃ ʂ ɕ ɬ ɧ", "ʒ ʐ ʑ ɮ", "h ɦ ħ ʕ", "x χ ɣ", "ʁ ʀ",
    "m ɱ", "n ɳ ɲ", "ŋ ɴ", "l ɫ ɭ ʟ", "ɹ ɻ", "r ɾ ɽ", "w ʍ ɰ ɥ", "j ʝ ʎ",
    "a ɶ", "ɑ ɒ", "æ", "ʌ ɐ ɞ", "ə ɘ ɤ ɵ", "ɔ", "ɛ", "ɚ ɝ ɜ", "ø œ", "e eɪ ɛɪ ej", "ɪ ᵻ ɨ ɯ", "i", "y ʏ",
    "o oʊ əʊ ow əw", "ʊ", "u ʉ", "aɪ ai aj", "aʊ au ɑu ʌʊ aw",
)  # fmt: skip
_NUMBERS = {symbol: number for number, group in enumerate(_GROUPS) for symbol in group.split()}
_SYMBOL = re.compile("|".join(sorted(_NUMBERS, key=len, reverse=True)))

PARTS = 3  # a sound has a beginning, a middle and an end
NO_SPEECH = PARTS * len(_GROUPS)  # the output after all the sounds' parts
VOWELS = slice(PARTS * _NUMBERS["a"], NO_SPEECH)


@cache
def parts(phone: str) -> tuple[int, ...]:
    """The outputs that an IPA phone goes through, in order: six for "ts". Empty if it has no IPA letter."""
    letters = unicodedata.normalize("NFD", phone.replace("ç", "x"))
    symbols = _SYMBOL.findall("".join(letter for letter in letters if unicodedata.category(letter) in ("Ll", "Lo")))
    sounds = dict.fromkeys(_NUMBERS[symbol] for symbol in symbols)
    return tuple(PARTS * sound + part for sound in sounds for part in range(PARTS))
