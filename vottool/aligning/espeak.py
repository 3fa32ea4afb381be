"""A language's phones for a written word, from espeak-ng's spelling rules."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from vottool.errors import UsageError

_VOICES = {"en": "en-us", "fr": "fr-fr", "zh": "cmn", "no": "nb"}
_NOT_A_PHONE = re.compile(r"\([\w-]+\)|[-\"^.?]")

# espeak-ng writes some allophones, and has some spellings of its own. These give the phonemes, in IPA.
_SPIRANTS = {"^β": "b", "^ð": "d", "^ɣ": "ɡ"}
_PHONEMES = {"en": {"^[ɾʔ]": "t"}, "es": _SPIRANTS, "ca": _SPIRANTS}


def pronounce(word: str, language: str) -> tuple[str, ...]:
    """The word's phones in IPA, with stress marks on the vowels. Empty if the word cannot be read."""
    spelled = _NOT_A_PHONE.sub("", _speaker(language).text_to_phonemes(word)).replace("ε", "ɛ")
    phones = [phone for phone in re.split("[_ ]", spelled) if phone.strip("ˈˌʲː")]
    for pattern, phoneme in _PHONEMES.get(language.partition("-")[0], {}).items():
        phones = [re.sub(pattern, phoneme, phone) for phone in phones]
    return tuple(phones)


@cache
def _speaker(language: str) -> Any:
    import espeakng_loader  # type: ignore[import-untyped,import-not-found,unused-ignore]
    from phonemizer.backend.espeak.wrapper import (  # type: ignore[import-untyped,import-not-found,unused-ignore]
        EspeakWrapper,
    )

    EspeakWrapper.set_library(espeakng_loader.get_library_path())
    EspeakWrapper.set_data_path(espeakng_loader.get_data_path())
    speaker = EspeakWrapper()
    try:
        speaker.set_voice(_VOICES.get(language, language))
    except RuntimeError:
        raise UsageError(f"--language {language} is not known. Give a code such as en, es or fr.") from None
    return speaker
