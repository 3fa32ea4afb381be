"""A language's phones for a written word, from espeak-ng's spelling rules."""

from __future__ import annotations

import difflib
import re
import unicodedata
from functools import lru_cache

from vottool.aligning import espeak_library
from vottool.aligning.sounds import Phones, parts
from vottool.errors import UsageError

_VOICES = {"en": "en-us", "fr": "fr-fr", "zh": "cmn", "no": "nb", "es-mx": "es-419", "fr-ca": "fr-fr"}
_OTHER_LANGUAGE = re.compile(r"\([\w-]+\)")

# espeak-ng writes some allophones, and has spellings of its own. These rules, on phones with spaces between them,
# give the phonemes in IPA.
_SPIRANTS = {"β": "b", "ð": "d", "ɣ": "ɡ"}
_FRONTED_VELARS = {"c": "k", "ɟ": "ɡ"}
_AFFRICATES = {"c": "tʃ", "ɟ": "dʒ", r"r\.": "ɽ"}
_THIRD_TONE = {r"(?<=[^\sˈˌ])ɜ": ""}
_RULES = {
    "en": {"[ɾʔ]": "t", "ᵻ": "ɪ", r"(?<=[^\sˈˌ])([ɹl])": r" \1"},
    "en-us": {"ɜː": "ɝ", "ː": ""},  # as the CMU dictionary's phones are spelled
    "es": _SPIRANTS | {"ː": "", "ɛ": "e"},
    "ca": _SPIRANTS,
    "fr": {r"y (?=ˈ?i)": "ɥ "},
    "de": {"[ɾr]": "ʁ", "ɜ": "ɐ", "ɑ": "a"},
    "ru": {"y": "ɨ", "ɭ": "l", "ɑ": "a", "ʌ": "ɐ", r"j(?=\S)": "j "},
    "uk": {"β": "ʋ", "ː": ""},
    "bg": {"ː": ""},
    "el": _FRONTED_VELARS,
    "tr": _FRONTED_VELARS,
    "ko": {"t h": "th", "[qɡ]": "k", "d(?!ʑ)": "t", "b": "p", "-": "\u0348"},
    "vi": _THIRD_TONE | {r"t(?!\S)": "th"},
    "cmn": _THIRD_TONE | {r"s\.": "ʂ", "nɡ": " ŋ"},
    "yue": _THIRD_TONE,
    **dict.fromkeys(("hi", "ur", "bn", "gu", "mr", "ne", "pa"), _AFFRICATES),
}
_LAST_RULES = {r"(?<=[ptksɕʂ])h": "ʰ", "ε": "ɛ", "ʲ[ˈˌʲ]+": "ʲ", r'[-"^.?\d]': ""}


@lru_cache(50_000)
def pronounce(text: str, language: str) -> Phones:
    """The phones in IPA, with stress marks on the vowels. Empty if the language's rules cannot read the text."""
    spelled = espeak_library.spell(text, voice(language))
    if _OTHER_LANGUAGE.search(spelled) and not unicodedata.name(text[0], "").startswith("LATIN"):
        return ()  # it would say "Chinese letter"
    return phonemes(_OTHER_LANGUAGE.sub("", spelled).replace("_", " "), language)


def phonemes(spelled: str, language: str) -> Phones:
    """espeak-ng's phones, with spaces between them, as a phonetician would write them."""
    name = voice(language)
    for rules in (*(_RULES.get(key, {}) for key in dict.fromkeys((name.partition("-")[0], name))), _LAST_RULES):
        for pattern, replacement in rules.items():
            spelled = re.sub(pattern, replacement, spelled)
    return tuple(phone for phone in spelled.split() if parts(phone))


def voice(language: str) -> str:
    """espeak-ng's name for a language code, such as en-us for en, or pt-br for pt_BR."""
    code = language.strip().lower().replace("_", "-")
    return _VOICES.get(code, code)


def check(language: str) -> None:
    """Refuse a language that has no rules."""
    if voice(language) not in (known := espeak_library.voices()):
        named = [code for code, each in known.items() if each.name.split()[0].lower() == language.lower()]
        near = named or difflib.get_close_matches(voice(language), known) or ["en", "es", "fr"]
        raise UsageError(f'--language "{language}" is not known. Give a code, such as {", ".join(near)}.')
