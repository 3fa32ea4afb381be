"""What happened to the citation form of each token."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lexaccess.analysis.alignment import Alignment, align_with_citation
from lexaccess.corpus import Token
from lexaccess.messages import usable_tokens
from lexaccess.model import Model
from lexaccess.phonetics import ipa
from lexaccess.phonetics.citation import is_reduced_vowel
from lexaccess.phonetics.notation import Alphabet, alphabet_of, parse_all, spell, with_unreleased_stops
from lexaccess.phonetics.processes import DELETION, SYLLABIC, outcomes

EDGE = "#"


class Site(NamedTuple):
    """A place in a word where a process can happen. Phones are in the alphabet of the tokens."""

    process: str
    applied: bool
    citation: str  # the whole form
    phone: str  # of the citation form; empty for an insertion
    said: str  # empty if nothing was
    before: str  # the citation phone before, or # at the word's edge
    after: str
    context: str  # the same two as C, V or #, such as V_V
    position: int  # how many spoken phones come before it


class Finding(NamedTuple):
    token: Token
    sites: list[Site]
    onsets: list[float]  # seconds, of each spoken phone; empty unless the token came from a TextGrid


def find_processes(model: Model, tokens: Sequence[Token]) -> list[Finding]:
    """For each token, every site of deletion, flapping and the rest, and whether the process applied there.

    Tokens without phones, or of words that are not in the lexicon, are left out with a warning.

    >>> from lexaccess import load_model
    >>> (finding,) = find_processes(load_model(), [Token.of("twenty", "t w eh n iy")])
    >>> [(site.process, site.phone, site.context) for site in finding.sites if site.applied]
    [('deletion', 't', 'C_V')]
    """
    tokens = usable_tokens(tokens, model.lexicon)
    alphabet = alphabet_of(*{token.written for token in tokens})
    spoken = [(token.word, with_unreleased_stops(token.written, token.phones)) for token in tokens]
    distinct = list(dict.fromkeys(spoken))
    alignments = align_with_citation(model, distinct)
    sites = {key: list(_sites(alignment, alphabet)) for key, alignment in zip(distinct, alignments, strict=True)}

    @cache
    def first_symbols(written: str) -> list[int]:
        """The symbol at which each phone begins. Two may make one phone, as `tcl t` does."""
        symbols = written.split()
        beginnings = [" ".join(symbols[: count + 1]) for count in range(len(symbols))]
        parsed = parse_all(beginnings, alphabet=alphabet_of(written))
        counts = [len(model.inventory.segment(row)) for row in parsed]
        return [next(k for k, count in enumerate(counts) if count > phone) for phone in range(counts[-1])]

    return [
        Finding(token, sites[key], [token.onsets[k] for k in first_symbols(token.written)] if token.onsets else [])
        for token, key in zip(tokens, spoken, strict=True)
    ]


def _sites(alignment: Alignment, alphabet: Alphabet) -> Iterator[Site]:
    cited = [source for source, _ in alignment if source]
    names = [EDGE, *(spell(phone, alphabet) for phone in cited), EDGE]
    kinds = [EDGE, *("V" if ipa.is_vowel(phone) else "C" for phone in cited), EDGE]
    citation = " ".join(names[1:-1])
    steps = _with_empty_gaps(alignment)
    read = position = 0  # citation and spoken phones so far
    for number, (source, target) in enumerate(steps):
        after = read + 1 + bool(source)
        place = (names[after - 1] if source else "", spell(target, alphabet), names[read], names[after])
        for process, applied in outcomes(source, target).items():
            if process == DELETION and applied and is_reduced_vowel(source):
                # A schwa lives on in a syllabic consonant after it.
                applied = not (number + 2 < len(steps) and outcomes(*steps[number + 2]).get(SYLLABIC))
            yield Site(process, applied, citation, *place, f"{kinds[read]}_{kinds[after]}", position)
        read, position = read + bool(source), position + bool(target)


def _with_empty_gaps(alignment: Alignment) -> Alignment:
    """Add ("", "") at each place beside a citation phone where a phone could have been inserted and was not."""
    steps: Alignment = []
    for source, target in alignment:
        if source and (not steps or steps[-1][0]):
            steps.append(("", ""))
        steps.append((source, target))
    return [*steps, ("", "")] if steps[-1][0] else steps
