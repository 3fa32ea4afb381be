"""Which of a word's baseforms are citation forms.

Dictionaries also list reduced ones, such as "twenty" without its second t.
"""

from collections.abc import Sequence

from lexaccess.phonetics import ipa
from lexaccess.phonetics.notation import Pronunciation

REDUCED_VOWELS = ("ə", "ɨ", "ᵻ", "ᵿ")
# Dialects differ in these, as in "when" and "new".
_DIALECT_GLIDES = {"h", "j"}
_WEAKER = {"t": "ɾʔ", "d": "ɾ", "u": "ɪ", "ʌ": "ɪ", "ɹ": "ɜə"}


def citation_forms(baseforms: Sequence[Pronunciation]) -> list[Pronunciation]:
    """The baseforms that are not another one with phones dropped or weakened. "either" has two."""
    kept = [
        form
        for place, form in enumerate(baseforms)
        if not any(
            _is_reduction(form, full) and not (place < other and _differ_in_glides(form, full))
            for other, full in enumerate(baseforms)
            if other != place
        )
    ]
    return kept or list(baseforms)


def is_reduced_vowel(symbol: str) -> bool:
    return ipa.describe(symbol).letters in REDUCED_VOWELS


def _is_reduction(form: Pronunciation, full: Pronunciation) -> bool:
    if (form[-1], full[-1]) == ("n", "ŋ"):  # as in "going"
        form = (*form[:-1], "ŋ")
    remaining = iter(full)
    in_order = all(any(phone == source or _is_weaker(phone, source) for source in remaining) for phone in form)
    return in_order and 2 * len(form) >= len(full)  # a much shorter form is an abbreviation


def _is_weaker(symbol: str, source: str) -> bool:
    phone, original = ipa.describe(symbol), ipa.describe(source)
    if phone.letters == original.letters:
        return bool((phone.marks - original.marks) & {ipa.SYLLABIC, ipa.UNRELEASED})
    if ipa.is_vowel(source) and is_reduced_vowel(symbol):
        return not is_reduced_vowel(source)
    return phone.letters in tuple(_WEAKER.get(original.letters, ""))


def _differ_in_glides(form: Pronunciation, full: Pronunciation) -> bool:
    return [phone for phone in form if phone not in _DIALECT_GLIDES] == [
        phone for phone in full if phone not in _DIALECT_GLIDES
    ]
