"""Wording that several messages share."""

import logging
from collections.abc import Iterable, Sequence

from lexaccess.corpus import Lexicon, Token

log = logging.getLogger(__name__)

EXAMPLES = 5


def some(names: Iterable[str]) -> str:
    """The first few distinct names."""
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:EXAMPLES] + ["..."] * (len(distinct) > EXAMPLES))


def usable_tokens(tokens: Sequence[Token], lexicon: Lexicon | None, action: str = "left out") -> list[Token]:
    """Those that have phones, and a word of the lexicon if one is given. The others are counted and named."""
    if silent := [token.word for token in tokens if not token.phones]:
        log.warning("%s %d of %d tokens, which have no phones: %s", action, len(silent), len(tokens), some(silent))
    spoken = [token for token in tokens if token.phones]
    if lexicon is None:
        return spoken
    if missing := [token.word for token in spoken if token.word not in lexicon.numbers]:
        message = "%s %d of %d tokens, whose words are not in the lexicon: %s"
        log.warning(message, action, len(missing), len(tokens), some(missing))
    return [token for token in spoken if token.word in lexicon.numbers]
