"""The two things a user brings: tokens of spoken words, and a lexicon."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from lexaccess.arrays import Floats, Ints
from lexaccess.errors import LexaccessError
from lexaccess.phonetics.notation import Pronunciation, parse, parse_all


def normal_word(word: str) -> str:
    """Words match whatever their case, Unicode form or kind of apostrophe."""
    return unicodedata.normalize("NFC", word.strip().lower().replace("’", "'"))


@dataclass(frozen=True)
class Token:
    """One spoken word. `written` is the transcription as its author gave it, and `phones` is its reading."""

    word: str
    phones: Pronunciation
    written: str = ""
    speaker: str = ""
    fold: str = ""

    @classmethod
    def of(cls, word: str, transcription: str, *, speaker: str = "", fold: str = "") -> "Token":
        return cls(normal_word(word), parse(transcription), transcription, speaker, fold)


@dataclass(frozen=True, eq=False)
class Lexicon:
    words: list[str]
    baseforms: list[Pronunciation]  # those of the first word, then those of the second, ...
    sizes: Ints  # how many baseforms each word has
    frequencies: Floats | None = None  # counts or proportions

    @classmethod
    def of(cls, entries: Iterable[tuple[str, str]], frequencies: Mapping[str, float] | None = None) -> "Lexicon":
        """From (word, transcription) pairs. A word may come several times."""
        entries = list(entries)
        if not entries:
            raise LexaccessError("the lexicon is empty; it needs a word and its phones on each line")
        by_word: dict[str, list[Pronunciation]] = {}
        for (word, _), baseform in zip(entries, parse_all([phones for _, phones in entries]), strict=True):
            baseforms = by_word.setdefault(normal_word(word), [])
            if baseform not in baseforms:
                baseforms.append(baseform)
        words = sorted(by_word)
        grouped = [by_word[word] for word in words]
        lexicon = cls(words, list(chain.from_iterable(grouped)), np.fromiter(map(len, grouped), np.intp))
        if frequencies is None:
            return lexicon
        return lexicon._with_table({normal_word(word): frequency for word, frequency in frequencies.items()})

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def find(self, words: Iterable[str]) -> Ints:
        """The number of each word, or -1."""
        return np.array([self.numbers.get(word, -1) for word in words], np.intp)

    def with_frequencies(self, language: str) -> "Lexicon":
        """Keep the lexicon's own frequencies; if it has none, take the language's from wordfreq."""
        if self.frequencies is not None or language == "none":
            return self
        import wordfreq

        if language not in wordfreq.available_languages():
            known = ", ".join(sorted(wordfreq.available_languages()))
            raise LexaccessError(f"no word frequencies for the language {language!r}; choose none, or one of {known}")
        return self._with_table(wordfreq.get_frequency_dict(language))

    @cached_property
    def log_probabilities(self) -> Floats:
        """Of each word. One without a frequency gets half of the lowest."""
        frequencies = self.frequencies
        if frequencies is None or not frequencies.any():
            frequencies = np.ones(len(self.words))
        floored = np.maximum(frequencies, frequencies[frequencies > 0].min() / 2)
        logs: Floats = np.log(floored / floored.sum())
        return logs

    def _with_table(self, frequencies: Mapping[str, float]) -> "Lexicon":
        return replace(self, frequencies=np.array([frequencies.get(word, 0) for word in self.words], float))
