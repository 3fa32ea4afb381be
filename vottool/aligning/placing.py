"""Place a transcript's words and phones in a recording."""

from __future__ import annotations

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vottool.aligning import doubts, typed
from vottool.aligning.fits import Fits
from vottool.aligning.following import follow
from vottool.aligning.lexicon import Lexicon
from vottool.aligning.search import Expected, Heard
from vottool.aligning.sounds import Phones
from vottool.aligning.spectra import FRAMES_A_SECOND
from vottool.aligning.transcripts import Passage

_SLACK_SECONDS = 0.15  # by which a person's boundary may cut into a word
_A_GOOD_RUN = 5  # words
_INSIDE_SECONDS = 0.01  # an unsaid word stays so far inside its passage
_BONUS_OF_A_PASSAGE = 40.0  # shared among its words: a lone word is seldom left unsaid, one of a list often
_LEAST_EVIDENCE = -30.0  # for a passage: below 0, since the user says that it is there


class Phone(NamedTuple):
    label: str  # IPA
    start: float  # seconds
    end: float


class Word(NamedTuple):
    label: str
    start: float  # seconds
    end: float
    phones: tuple[Phone, ...]


class Unsaid(NamedTuple):
    label: str
    due: float  # seconds
    phones: Phones  # empty if the word could not be read


@dataclass
class Placed:
    """What became of a transcript's words, by speaker and in order."""

    said: dict[str, list[Word]] = field(default_factory=lambda: defaultdict(list))
    unsaid: dict[str, list[Unsaid]] = field(default_factory=lambda: defaultdict(list))
    misfits: list[Passage] = field(default_factory=list)  # whose words are all unsaid
    doubtful: list[Passage] = field(default_factory=list)  # kept, though mispronounced or perhaps other words
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # for the run's summary
    speech_seconds: float = 0.0  # within the passages
    explained_seconds: float = 0.0  # of that speech, what lies in the words


class _Written(NamedTuple):
    label: str
    passage: Passage
    pronunciations: tuple[Phones, ...]
    place: int | None  # among the expected words; None if it cannot be read


def place(track: Sequence[Passage], lexicon: Lexicon, fits: Fits, offset: float, placed: Placed) -> None:
    """Add one track's words to `placed`. `offset` is the passages' time, in seconds, at the recording's start."""
    spans = []
    expected: list[Expected] = []
    for (start, end), passages in itertools.groupby(track, lambda passage: (passage.start, passage.end)):
        frames = range(_frame(start - offset - _SLACK_SECONDS, fits), _frame(end - offset + _SLACK_SECONDS, fits))
        if written := list(_written(list(passages), lexicon, len(expected), placed.counts)):
            bonus = _BONUS_OF_A_PASSAGE / len(written)
            expected += [Expected(word.pronunciations, frames, bonus) for word in written if word.pronunciations]
            spans.append((frames, written))
    heard: dict[int | None, list[Heard]] = defaultdict(list)
    for each in doubts.unmistaken(follow(expected, fits), expected, fits):
        heard[each.word].append(each)
    counted = 0  # frames: the passages' slack overlaps
    for frames, written in spans:
        own, speech = [each for word in written for each in heard[word.place]], fits.speech(frames)
        placed.speech_seconds += fits.speech(range(max(counted, frames.start), frames.stop)) / FRAMES_A_SECOND
        counted = max(counted, frames.stop)
        evidence = doubts.overall(own, frames, fits) if _fits(own, len(written), speech) else -math.inf
        passage = written[0].passage._replace(text=" ".join(word.label for word in written))
        if evidence + _BONUS_OF_A_PASSAGE / len(written) >= _LEAST_EVIDENCE:
            placed.doubtful += [passage] * (evidence < _LEAST_EVIDENCE)
            placed.explained_seconds += sum(len(each.frames) for each in own) / FRAMES_A_SECOND
            _add(written, [heard[word.place] for word in written], frames, offset, placed)
        else:
            placed.misfits.append(passage)
            _add(written, [[] for _ in written], frames, offset, placed)


def _fits(heard: list[Heard], written: int, speech: int) -> bool:
    """Whether most of the words were heard or, as when a reader stops early, they make up most of the speech."""
    said = len({each.word for each in heard})
    return 2 * said >= written or (said >= _A_GOOD_RUN and 2 * sum(len(each.frames) for each in heard) >= speech)


def _frame(seconds: float, fits: Fits) -> int:
    return round(min(max(0, seconds * FRAMES_A_SECOND), fits.frames))


def _written(
    passages: list[Passage], lexicon: Lexicon, first: int, counts: Counter[tuple[str, str]]
) -> Iterator[_Written]:
    indices = itertools.count(first)
    for passage in passages:
        counts.update(("notes left out of the words", note) for note in typed.notes(passage.text))
        for label, following in itertools.pairwise([*typed.words(passage.text), ""]):
            pronunciations = lexicon.pronunciations(label, following)
            if not pronunciations:
                counts["words that cannot be read, and need a --dictionary", label] += 1
            elif lexicon.has_dictionary and not lexicon.listed(label):
                counts["words in no dictionary, read by their spelling", label] += 1
            yield _Written(label, passage, pronunciations, next(indices) if pronunciations else None)


def _add(written: list[_Written], heard: list[list[Heard]], frames: range, offset: float, placed: Placed) -> None:
    """`heard` has each word's sayings. Unsaid words are spread over the gap in which they were due."""

    def seconds(frame: float) -> float:
        return round(offset + frame / FRAMES_A_SECOND, 6)

    def add_unsaid(words: list[_Written], first: int, last: int) -> None:
        for number, word in enumerate(words, 1):
            start, end = max(seconds(first), word.passage.start), min(seconds(last), word.passage.end)
            due = start + (end - start) * number / (len(words) + 1)
            due = min(max(due, word.passage.start + _INSIDE_SECONDS), word.passage.end - _INSIDE_SECONDS)
            placed.unsaid[word.passage.speaker].append(Unsaid(word.label, due, next(iter(word.pronunciations), ())))
            placed.counts["words not heard", word.label] += 1

    waiting: list[_Written] = []
    reached = frames.start
    for word, sayings in zip(written, heard, strict=True):
        if not sayings:
            waiting.append(word)
            continue
        add_unsaid(waiting, reached, sayings[0].frames.start)
        waiting, reached = [], sayings[-1].frames.stop
        placed.counts.update(("words said again", word.label) for _ in sayings[1:])
        for saying in sayings:
            edges = list(map(seconds, saying.edges))
            phones = tuple(map(Phone, saying.phones, edges, edges[1:]))
            placed.said[word.passage.speaker].append(Word(word.label, edges[0], edges[-1], phones))
    add_unsaid(waiting, reached, frames.stop)
