"""Telling a sentence from a word, since the best single word for a sentence means nothing."""

from collections.abc import Sequence

from lexaccess.corpus import Token
from lexaccess.model import Guess, Model

# Of 1,000 Switchboard tokens none fits its best English word this badly, and nearly every run of four words does.
WORST_FIT = -25.0  # log P(phones | word), in nats
# A small lexicon may simply lack the word, so there the phones must also be too many for its best word.
LARGE_LEXICON = 20_000  # words
SURPLUS_PHONES = 4
FEWEST_PHONES = 6


def likely_sentences(model: Model, tokens: Sequence[Token], ranked: Sequence[list[Guess]]) -> list[Token]:
    """The tokens that hold a word boundary, or that even their best word cannot explain."""
    best = {token.phones: (token, guesses[0].word) for token, guesses in zip(tokens, ranked, strict=True) if guesses}
    doubtful = [
        (token, word)
        for token, word in best.values()
        if len(token.phones) >= FEWEST_PHONES
        and (
            len(model.lexicon.words) >= LARGE_LEXICON
            or len(token.phones) >= max(map(len, model.lexicon.baseforms_of(word))) + SURPLUS_PHONES
        )
    ]
    matches = zip(doubtful, model.match(doubtful), strict=True)
    unexplained = {token.phones for (token, _), match in matches if match.log_probability < WORST_FIT}
    return [token for token in tokens if token.phones in unexplained or "|" in token.written.strip("|[]/ ")]
