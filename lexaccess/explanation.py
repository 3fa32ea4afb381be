"""Why a model prefers one word to another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from lexaccess.analysis.alignment import align_with_citation
from lexaccess.candidates import Candidates
from lexaccess.corpus import Token, normal_word
from lexaccess.errors import LexaccessError
from lexaccess.features.family import Spelling
from lexaccess.features.vector import feature_name, feature_vectors
from lexaccess.model import Model
from lexaccess.phonetics.notation import NO_PHONES, Alphabet, alphabet_of, spell

GAP = "∅"


@dataclass(frozen=True)
class Explanation:
    word: str
    alignment: list[tuple[str, str]]  # (phone of the citation form, surface phone) under the learned edit distance
    contributions: dict[str, float]  # weight × value of each feature; they add up to the score

    def against(self, rival: "Explanation") -> list[tuple[str, float]]:
        """What each feature adds to this word's lead over the rival, from the largest in size."""
        ours, theirs = self.contributions, rival.contributions
        leads = [(name, ours.get(name, 0) - theirs.get(name, 0)) for name in ours | theirs]
        return sorted((lead for lead in leads if abs(lead[1]) > 1e-4), key=lambda lead: -abs(lead[1]))


def explain(model: Model, pronunciation: str | Token, words: Sequence[str]) -> list[Explanation]:
    """Take apart the score of each of these words. Phones are written in the pronunciation's alphabet."""
    token = Token.of("", pronunciation) if isinstance(pronunciation, str) else pronunciation
    return list(explain_all(model, [token], [words])) if words else []


def explain_all(model: Model, tokens: Sequence[Token], words: Sequence[Sequence[str]]) -> Iterator[Explanation]:
    """Explain `words[k]` for `tokens[k]`, in order. Every token has the same number of words."""
    flat = [normal_word(word) for row in words for word in row]
    numbers = model.lexicon.require(flat)
    if not all(token.phones for token in tokens):
        raise LexaccessError(NO_PHONES)

    @cache
    def spelling(alphabet: Alphabet) -> Spelling:
        return Spelling([GAP, *(spell(phone, alphabet) for phone in model.inventory.phones)], model.settings.ngram)

    @cache
    def name(key: int, alphabet: Alphabet) -> str:
        return feature_name(key, families, spelling(alphabet))

    families = model.settings.families
    alphabets = [alphabet for token in tokens for alphabet in [alphabet_of(token.written)] * len(words[0])]
    surfaces = model.inventory.encode([token.phones for token in tokens])
    batches = model.candidates(surfaces, numbers.reshape(len(tokens), -1))
    parts = (part for batch in batches for part in _contributions(model, batch))
    said = [token.phones for token in tokens for _ in words[0]]
    alignments = align_with_citation(model, list(zip(flat, said, strict=True)))
    for word, alphabet, steps, contributions in zip(flat, alphabets, alignments, parts, strict=True):
        alignment = [(spell(source, alphabet) or GAP, spell(target, alphabet) or GAP) for source, target in steps]
        yield Explanation(word, alignment, {name(key, alphabet): value for key, value in contributions.items()})


def _contributions(model: Model, candidates: Candidates) -> list[dict[int, float]]:
    owners, keys, values = feature_vectors(candidates)
    parts = model.weights_of(keys) * values
    totals: list[dict[int, float]] = [defaultdict(float) for _ in candidates.words]
    for owner, key, part in zip(owners.tolist(), keys.tolist(), parts.tolist(), strict=True):
        if part:
            totals[owner][key] += part
    return totals
