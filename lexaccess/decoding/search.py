"""The best word sequences in a lattice under a language model, by beam search from left to right."""

import math
from collections import defaultdict
from collections.abc import Container, Iterator
from operator import itemgetter
from typing import NamedTuple

from lexaccess.decoding.language import END, History, LanguageModel
from lexaccess.decoding.lattice import Lattice

LANGUAGE_WEIGHT = 0.8  # of the language model's log probability against the pronunciation's
UNMARKED_COST = 6.0  # nats, paid once by a sequence with boundaries that a writer of boundaries did not mark
HISTORIES = 12  # that go on from each phone
BEAM = 16.0  # nats


class Path(NamedTuple):
    """A word sequence, held as its last word and the path before that."""

    score: float
    history: History
    before: "Path | None" = None
    word: int = -1
    start: int = 0
    end: int = 0
    has_paid: bool = False  # the cost of unmarked boundaries
    number: int = 0  # the same for all paths with the same words

    def steps(self) -> list["Path"]:
        """The path up to each of its words."""
        steps, path = [], self
        while path.before:
            steps.append(path)
            path = path.before
        return steps[::-1]


_Arrival = tuple[float, Path, int, int]  # score, the path before, word, its start


def best_paths(lattice: Lattice, language: LanguageModel, marks: Container[int] | None, top: int) -> list[Path]:
    """Up to `top` paths with different words, the best first. `marks` are the word ends that the writer marked."""
    size = int(lattice.ends.max())
    unmarked = [marks is not None and end not in marks for end in range(size + 1)]
    leaving: dict[int, list[tuple[int, int, float]]] = defaultdict(list)
    for start, end, word, fit in lattice.edges():
        leaving[start].append((end, word, fit))
    numbers: dict[tuple[int, int], int] = {}
    arrivals: dict[int, list[_Arrival]] = defaultdict(list)
    best = [-math.inf] * (size + 1)  # of the arrivals at each phone
    beam = BEAM if top == 1 else 3 * BEAM

    def arrived(end: int) -> Iterator[Path]:
        """The paths that end here, the best first, each sequence of words once."""
        seen = set()
        for score, before, word, start in sorted(arrivals.pop(end, []), key=itemgetter(0), reverse=True):
            if score < best[end] - beam:
                return
            number = numbers.setdefault((before.number, word), len(numbers) + 1)
            if number not in seen:
                seen.add(number)
                history = language.after(before.history, word)
                yield Path(score, history, before, word, start, end, before.has_paid or unmarked[end], number)

    for start in sorted(leaving):
        words = list({word for _, word, _ in leaving[start]})
        paths = arrived(start) if start else iter([Path(0.0, language.first_history)])
        for (history, has_paid), group in _alike(paths, top).items():
            log_probabilities = dict(zip(words, language.log_probabilities(words, history), strict=True))
            cost = 0 if has_paid else UNMARKED_COST
            for end, word, fit in leaving[start]:
                gain = fit + LANGUAGE_WEIGHT * log_probabilities[word] - cost * unmarked[end]
                for path in group:
                    if (score := path.score + gain) > best[end] - beam:
                        arrivals[end].append((score, path, word, start))
                        best[end] = max(best[end], score)
    finished = [
        path._replace(score=path.score + LANGUAGE_WEIGHT * language.log_probabilities([END], path.history)[0])
        for path in arrived(size)
    ]
    return sorted(finished, key=itemgetter(0), reverse=True)[:top]


def _alike(paths: Iterator[Path], top: int) -> dict[tuple[History, bool], list[Path]]:
    """The first few groups of paths that later words cannot reorder, with the first `top` paths of each."""
    groups: dict[tuple[History, bool], list[Path]] = {}
    for path in paths:
        key = path.history, path.has_paid
        if key not in groups and len(groups) == max(HISTORIES, top):
            break
        group = groups.setdefault(key, [])
        if len(group) < top:
            group.append(path)
    return groups
