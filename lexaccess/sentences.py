"""Telling a sentence from a word, since the best single word for a sentence means nothing."""

from collections.abc import Sequence

from lexaccess.corpus import Token
from lexaccess.model import Guess, Model

# Log P(phones | word), in nats. One Switchboard token in 100 fits its best English word poorly, and one in 1,000 badly.
POOR_FIT, BAD_FIT = -12.0, -25.0
SEVERAL_WORDS_LEAD = 4.0  # nats over a word that fits poorly
# A small lexicon may simply lack the word, so there the phones must also be too many for its best word.
LARGE_LEXICON = 20_000  # words
SURPLUS_PHONES = 4
FEWEST_PHONES = 5


def likely_sentences(model: Model, tokens: Sequence[Token], ranked: Sequence[list[Guess]]) -> list[Token]:
    """The tokens that hold a word boundary, that no word can explain, or that several words fit far better."""
    is_large = len(model.lexicon.words) >= LARGE_LEXICON
    best = {token.phones: (token, guesses[0].word) for token, guesses in zip(tokens, ranked, strict=True) if guesses}
    doubtful = [
        (token, word)
        for token, word in best.values()
        if len(token.phones) >= FEWEST_PHONES
        and (is_large or len(token.phones) >= max(map(len, model.lexicon.baseforms_of(word))) + SURPLUS_PHONES)
    ]
    fits = [(*pair, match.log_probability) for pair, match in zip(doubtful, model.match(doubtful), strict=True)]
    unexplained = {token.phones for token, _, fit in fits if fit < BAD_FIT}
    if is_large and (poor := [(token, word, fit) for token, word, fit in fits if BAD_FIT <= fit < POOR_FIT]):
        unexplained |= {token.phones for token in _better_as_several(model, poor)}
    return [token for token in tokens if token.phones in unexplained or "|" in token.written.strip("|[]/ ")]


def _better_as_several(model: Model, fits: Sequence[tuple[Token, str, float]]) -> list[Token]:
    """Of (token, its best word, that word's fit), the tokens that decode as several words with a clear lead."""
    from lexaccess.decoding.decoder import Decoder
    from lexaccess.decoding.search import LANGUAGE_WEIGHT
    from lexaccess.decoding.utterance import Utterance

    readings = Decoder(model, "none").decode(Utterance((token.phones,), marked=False) for token, _, _ in fits)
    priors = LANGUAGE_WEIGHT * model.lexicon.log_probabilities
    return [
        token
        for (token, word, fit), (reading,) in zip(fits, readings, strict=True)
        if len(reading.words) > 1 and reading.score > fit + priors[model.lexicon.numbers[word]] + SEVERAL_WORDS_LEAD
    ]
