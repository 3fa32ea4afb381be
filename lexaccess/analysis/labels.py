"""How badly each token's word fits its phones, to find wrong labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexaccess.corpus import Token
from lexaccess.messages import usable_tokens
from lexaccess.model import Model

RIVALS = 6  # the best words for some phones; they hold nearly all of the probability


class LabelCheck(NamedTuple):
    token: Token
    misfit: float | None  # nats; None if the token has no phones, or its word is not in the lexicon
    best: str  # the model's own choice of word


def check_labels(model: Model, tokens: Sequence[Token]) -> list[LabelCheck]:
    """The tokens from the worst fit to the best, then those that cannot be scored.

    The misfit is log P(phones | a word drawn by frequency) less log P(phones | the token's word). It is about 0 where
    the label tells nothing of the phones, and below 0 where it explains them.
    """
    usable = usable_tokens(tokens, model.lexicon, "could not check")
    pronunciations = list(dict.fromkeys(token.phones for token in tokens if token.phones))
    if not pronunciations:
        return [LabelCheck(token, None, "") for token in tokens]
    shortlists, scores = model.score(pronunciations)
    best = shortlists[np.arange(len(scores)), scores.round(5).argmax(axis=1)]
    rivals = np.take_along_axis(shortlists, np.argsort(-scores, axis=1)[:, :RIVALS], axis=1)
    surfaces = model.inventory.encode(pronunciations)[np.arange(len(rivals)).repeat(rivals.shape[1])]
    joint = (
        model.log_probabilities(surfaces, rivals.ravel()).reshape(rivals.shape)
        + model.lexicon.log_probabilities[rivals]
    )
    any_word = dict(zip(pronunciations, np.logaddexp.reduce(joint, axis=1).tolist(), strict=True))
    choice = {phones: model.lexicon.words[word] for phones, word in zip(pronunciations, best, strict=True)}

    pairs = {(token.word, token.phones): token for token in usable}
    matches = model.match((token, token.word) for token in pairs.values())
    misfits = {pair: any_word[pair[1]] - match.log_probability for pair, match in zip(pairs, matches, strict=True)}
    checks = [
        LabelCheck(token, misfits.get((token.word, token.phones)), choice.get(token.phones, "")) for token in tokens
    ]
    return sorted(checks, key=lambda check: np.inf if check.misfit is None else -check.misfit)
