"""How common words are in a language, from the wordfreq package."""

import string
from collections.abc import Sequence

import numpy as np

from lexaccess.arrays import Floats
from lexaccess.errors import LexaccessError


def word_shares(words: Sequence[str], language: str) -> Floats:
    """Each word's share of the language's running text, from 0 (not listed) to 1.

    wordfreq lists `weiß` as `weiss` and `mr.` as `mr`. Punctuation is dropped only if the bare word is not among
    `words`, so that the letter `a.` does not become as common as the article.
    """
    import wordfreq
    from wordfreq.preprocess import preprocess_text

    if language not in wordfreq.available_languages():
        known = ", ".join(sorted(wordfreq.available_languages()))
        raise LexaccessError(f"no word frequencies for the language {language!r}; choose none, or one of {known}")
    table, listed = wordfreq.get_frequency_dict(language), set(words)

    def share(word: str) -> float:
        key = word if word.isascii() else preprocess_text(word, language)  # type: ignore[arg-type]
        bare = key.strip(string.punctuation.replace("-", ""))  # `-ing` is a part of a word
        return table.get(key, 0 if bare in listed else table.get(bare, 0))

    return np.array([table.get(word) or share(word) for word in words], float)
