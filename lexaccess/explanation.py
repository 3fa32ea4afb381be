"""Why a model prefers one word to another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexaccess.arrays import best_members
from lexaccess.candidates import Candidates
from lexaccess.corpus import Token, normal_word
from lexaccess.errors import LexaccessError
from lexaccess.features.family import Spelling
from lexaccess.features.vector import feature_name, feature_vectors
from lexaccess.model import Model
from lexaccess.phonetics.notation import alphabet_of, spell

GAP = "∅"


@dataclass(frozen=True)
class Explanation:
    word: str
    alignment: list[tuple[str, str]]  # (baseform phone, surface phone) under the learned edit distance
    contributions: dict[str, float]  # weight × value of each feature; they add up to the score

    def against(self, rival: "Explanation") -> list[tuple[str, float]]:
        """What each feature adds to this word's lead over the rival, from the largest in size."""
        ours, theirs = self.contributions, rival.contributions
        leads = [(name, ours.get(name, 0) - theirs.get(name, 0)) for name in ours | theirs]
        return sorted((lead for lead in leads if abs(lead[1]) > 1e-4), key=lambda lead: -abs(lead[1]))


def explain(model: Model, pronunciation: str | Token, words: Sequence[str]) -> list[Explanation]:
    """Take apart the score of each of these words. Phones are written in the pronunciation's alphabet."""
    token = Token.of("", pronunciation) if isinstance(pronunciation, str) else pronunciation
    numbers = model.lexicon.find(map(normal_word, words))
    if (numbers < 0).any():
        raise LexaccessError(f"{words[int(numbers.argmin())]!r} is not in the lexicon; add it, or explain another word")
    if not words:
        return []
    alphabet = alphabet_of(token.written)
    spelling = Spelling([GAP, *(spell(phone, alphabet) for phone in model.inventory.phones)], model.settings.ngram)
    (candidates,) = model.candidates(model.inventory.encode([token.phones]), numbers[None])
    return list(map(Explanation, words, _alignments(candidates, spelling), _contributions(model, candidates, spelling)))


def _alignments(candidates: Candidates, spelling: Spelling) -> list[list[tuple[str, str]]]:
    edits = candidates.knowledge.edits
    steps = edits.align(candidates.pairs[best_members(edits.log_probabilities(candidates.pairs), candidates.sizes)])
    alignments: list[list[tuple[str, str]]] = [[] for _ in candidates.words]
    for candidate, source, target in np.column_stack([steps.pair, steps.source, steps.target])[::-1].tolist():
        alignments[candidate].append((spelling.phones[source], spelling.phones[target]))
    return alignments


def _contributions(model: Model, candidates: Candidates, spelling: Spelling) -> list[dict[str, float]]:
    owners, keys, values = feature_vectors(candidates)
    families = model.settings.families
    totals: list[dict[str, float]] = [defaultdict(float) for _ in candidates.words]
    for owner, key, part in zip(
        owners.tolist(), keys.tolist(), (model.weights_of(keys) * values).tolist(), strict=True
    ):
        if part:
            totals[owner][feature_name(key, families, spelling)] += part
    return [dict(total) for total in totals]
