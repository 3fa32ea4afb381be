"""Spoken phones set against the citation form of their word."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from lexaccess.align.pairwise import MAX_SCORE, align, best_scores
from lexaccess.align.sequences import Pairs
from lexaccess.arrays import Ints, best_members
from lexaccess.model import Model
from lexaccess.phonetics import ipa
from lexaccess.phonetics.citation import citation_forms
from lexaccess.phonetics.notation import Pronunciation
from lexaccess.phonetics.packed import Packed

Alignment = list[tuple[str, str]]  # (citation phone, spoken phone), with "" for a gap


def align_with_citation(model: Model, spoken: Sequence[tuple[str, Pronunciation]]) -> list[Alignment]:
    """Align each (word, phones) with the closest of the word's citation forms, under the model's edit distance.

    The phones keep their diacritics, even those that the model does not know.
    """
    inventory = model.inventory

    @cache
    def forms_of(word: str) -> list[Pronunciation]:
        return citation_forms([inventory.segment(form) for form in model.lexicon.baseforms_of(word)])

    if not spoken:
        return []
    sizes = np.array([len(forms_of(word)) for word, _ in spoken])
    forms = [form for word, _ in spoken for form in forms_of(word)]
    surfaces = [inventory.segment(phones) for _, phones in spoken]
    pairs = Pairs(
        inventory.number(Packed.of(forms)), inventory.number(Packed.of(surfaces))[np.arange(len(sizes)).repeat(sizes)]
    )
    points = _points(model)
    closest = best_members(best_scores(pairs, points).astype(float), sizes)
    steps = align(pairs[closest], points)
    alignments: list[Alignment] = [[] for _ in spoken]
    columns = [steps.pair, closest[steps.pair], steps.source, steps.target, steps.sources_before, steps.targets_before]
    for pair, form, source, target, i, j in np.column_stack(columns)[::-1].tolist():
        alignments[pair].append((forms[form][i] if source else "", surfaces[pair][j] if target else ""))
    return alignments


def _points(model: Model) -> Ints:
    """A vowel becomes no consonant but a glide, so that in "button" the syllabic n goes with the n."""
    sounds = [ipa.describe(phone).sound for phone in model.inventory.phones]
    vowels = [False, *(isinstance(sound, ipa.Vowel) for sound in sounds)]
    consonants = [False, *(isinstance(sound, ipa.Consonant) and sound.manner != "approximant" for sound in sounds)]
    points = model.knowledge.edits.points
    points[np.ix_(vowels, consonants)] = -MAX_SCORE
    return points
