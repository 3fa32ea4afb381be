"""The pronunciations that each word was heard in."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexaccess.corpus import Token, normal_word
from lexaccess.errors import LexaccessError
from lexaccess.messages import some, usable_tokens
from lexaccess.phonetics.notation import alphabet_of, spaced_phones

log = logging.getLogger(__name__)

LEAST_PROBABILITY = 0.01  # the Montreal Forced Aligner takes no lower one


class Variant(NamedTuple):
    word: str
    phones: str  # in the transcriber's own symbols, with spaces between
    tokens: int
    probability: float  # relative to the word's commonest variant, which has 1


def heard_variants(
    tokens: Sequence[Token], baseforms: Iterable[tuple[str, str]] = (), *, min_count: int = 1
) -> list[Variant]:
    """Each word's variants that were heard at least `min_count` times, the commonest first.

    `baseforms` are a dictionary's (word, transcription) pairs. They are all kept, and each counts as one more token.

    >>> heard_variants([Token.of("and", phones) for phones in ("ae n", "ae n", "en")])[1]
    Variant(word='and', phones='en', tokens=1, probability=0.5)
    """
    spoken = Counter((token.word, token.written) for token in usable_tokens(tokens, None))
    listed = Counter((normal_word(word), phones) for word, phones in baseforms)
    if spoken and listed and len({alphabet_of(*{phones for _, phones in part}) for part in (spoken, listed)}) > 1:
        raise LexaccessError("one of the tokens and the lexicon is in IPA and the other in ARPAbet; use one alphabet")
    heard, given = _respaced(spoken), _respaced(listed)
    if rare := {key: count for key, count in heard.items() if count < min_count and key not in given}:
        log.info(
            "left out %d variants, of %d tokens, that were heard under %d times",
            len(rare),
            sum(rare.values()),
            min_count,
        )
    by_word: dict[str, dict[str, int]] = defaultdict(dict)
    for word, phones in (heard.keys() - rare.keys()) | given.keys():
        by_word[word][phones] = heard[word, phones] + ((word, phones) in given)
    if spaced := sorted(word for word in by_word if len(word.split()) != 1):
        log.warning("left out %d words with spaces, which aligners cannot read: %s", len(spaced), some(spaced))
    variants = []
    for word in sorted(by_word.keys() - spaced):
        most = max(by_word[word].values())
        for phones, count in sorted(by_word[word].items(), key=lambda item: (-item[1], item[0])):
            variants.append(Variant(word, phones, heard[word, phones], max(count / most, LEAST_PROBABILITY)))
    return variants


def _respaced(counts: Counter[tuple[str, str]]) -> Counter[tuple[str, str]]:
    written = list({phones for _, phones in counts})
    spaced = dict(zip(written, spaced_phones(written), strict=True))
    merged: Counter[tuple[str, str]] = Counter()
    for (word, phones), count in counts.items():
        merged[word, spaced[phones]] += count
    return merged
