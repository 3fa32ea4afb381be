"""The two things a user brings: tokens of spoken words, and a lexicon."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from lexaccess.arrays import Floats, Ints, first_members
from lexaccess.errors import LexaccessError
from lexaccess.frequencies import word_shares
from lexaccess.phonetics.notation import NO_PHONES, NotationError, Pronunciation, parse_all


def normal_word(word: str) -> str:
    """Words match whatever their case, Unicode form or kind of apostrophe."""
    return unicodedata.normalize("NFC", word.strip().lower().replace("’", "'"))


@dataclass(frozen=True)
class Token:
    """One spoken word. `written` is the transcription as its author gave it, and `phones` is its reading."""

    word: str
    phones: Pronunciation  # empty if nothing was transcribed but pauses or noise
    written: str = ""
    speaker: str = ""
    fold: str = ""
    columns: tuple[tuple[str, str], ...] = ()  # (heading, cell): a table's other columns, or the file and times
    onsets: tuple[float, ...] = ()  # seconds, of each symbol of `written`; only a TextGrid has them

    @classmethod
    def of(cls, word: str, transcription: str, *, speaker: str = "", fold: str = "") -> "Token":
        return cls(normal_word(word), parse_all([transcription])[0], transcription, speaker, fold)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words in alphabetical order, with their dictionary pronunciations."""

    words: list[str]
    baseforms: Sequence[Pronunciation]  # those of the first word, then those of the second, ...
    sizes: Ints  # how many baseforms each word has
    frequencies: Floats | None = None  # counts or proportions
    shares: Floats | None = None  # of the running text of `language`, which does not depend on the other words
    language: str = "none"

    @classmethod
    def of(cls, entries: Iterable[tuple[str, str]], frequencies: Mapping[str, float] | None = None) -> "Lexicon":
        """From (word, transcription) pairs. A word may come several times."""
        entries = list(entries)
        if not entries:
            raise LexaccessError("the lexicon is empty; it needs a word and its phones on each line")
        pronunciations = parse_all([phones for _, phones in entries])
        if () in pronunciations:
            raise NotationError(NO_PHONES, pronunciations.index(()))
        by_word: dict[str, list[Pronunciation]] = {}
        for (word, _), baseform in zip(entries, pronunciations, strict=True):
            baseforms = by_word.setdefault(normal_word(word), [])
            if baseform not in baseforms:
                baseforms.append(baseform)
        words = sorted(by_word)
        grouped = [by_word[word] for word in words]
        lexicon = cls(words, list(chain.from_iterable(grouped)), np.fromiter(map(len, grouped), np.intp))
        if frequencies is None:
            return lexicon
        table = {normal_word(word): frequency for word, frequency in frequencies.items()}
        return replace(lexicon, frequencies=np.array([table.get(word, 0) for word in words], float))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def find(self, words: Iterable[str]) -> Ints:
        """The number of each word, or -1."""
        return np.array([self.numbers.get(word, -1) for word in words], np.intp)

    def require(self, words: Sequence[str]) -> Ints:
        """The number of each word, however it is capitalised. One that is missing is an error."""
        numbers = self.find(map(normal_word, words))
        if (numbers < 0).any():
            raise LexaccessError(f"{words[int(numbers.argmin())]!r} is not in the lexicon; add it, or ask for another")
        return numbers

    def baseforms_of(self, word: str) -> Sequence[Pronunciation]:
        """In the order that the dictionary lists them."""
        number = self.numbers[word]
        return self.baseforms[self.starts[number] : self.starts[number] + self.sizes[number]]

    @cached_property
    def starts(self) -> Ints:
        """The place of each word's first baseform."""
        return first_members(self.sizes)

    def with_frequencies(self, language: str) -> "Lexicon":
        """Look up how common the words are in the language. A lexicon with frequencies of its own keeps them."""
        shares = self.shares
        if language != self.language:
            shares = None if language == "none" else word_shares(self.words, language)
        frequencies = shares if self.frequencies is None else self.frequencies
        return replace(self, frequencies=frequencies, shares=shares, language=language)

    @cached_property
    def log_probabilities(self) -> Floats:
        """Of each word. One without a frequency gets half of the lowest."""
        frequencies = self.frequencies
        if frequencies is None or not frequencies.any():
            frequencies = np.ones(len(self.words))
        floored = np.maximum(frequencies, frequencies[frequencies > 0].min() / 2)
        logs: Floats = np.log(floored / floored.sum())
        return logs
