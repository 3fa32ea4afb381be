"""One speaker's phones and words: where the stops are, and what surrounds each."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

from vottool.files.textgrid import Interval, Tier, comparable
from vottool.tokens.categories import stresses
from vottool.tokens.phones import Manner, alphabet_of, classify

_RATE_SECONDS = 1.0  # speech rate is taken this far to each side
# Phones further apart than this have a pause between them: across words, where no words are known, and inside one.
_GAP_SECONDS, _GAP_WITHOUT_WORDS, _GAP_IN_WORD = 0.02, 0.035, 0.1
_SILENT_WORD = re.compile(r"sil|sp|pau|h#|[#_.]+|<(?!unk>).*>|\{.*\}|\[.*\]", re.IGNORECASE)


class Context(NamedTuple):
    word: str = ""
    position: str = ""  # in the word: initial, medial or final
    previous_phone: str = ""
    next_phone: str = ""
    vowel_ms: float | None = None  # of the vowel that follows, after at most one approximant
    word_ms: float | None = None
    speech_rate: float | None = None  # vowels a second of speech, pauses left out
    stress: str = ""  # of that vowel: primary, secondary or unstressed
    after_pause: bool | None = None
    next_vowel: str = ""  # that vowel's label
    vowel_end: float | None = None


class Alignment:
    def __init__(
        self,
        phones: Tier | None,
        words: Tier | None,
        stops: Collection[str] | None = None,
        corpus_labels: frozenset[str] = frozenset(),
    ) -> None:
        """`stops` replaces the labels that the tier's alphabet has for stops. `corpus_labels` help to decide that."""
        labelled = _cleaned(phones)
        labels = frozenset(phone.label for phone in labelled)
        sounds, self.alphabet = classify(labels, corpus_labels), alphabet_of(labels, corpus_labels)
        self._pauses = [phone for phone in labelled if sounds[phone.label] is Manner.PAUSE]
        if stops is not None:
            sounds = {label: Manner.OTHER if sound is Manner.STOP else sound for label, sound in sounds.items()}
            sounds |= dict.fromkeys(map(comparable, stops), Manner.STOP)
        self.phones = [phone for phone in labelled if sounds[phone.label] is not Manner.PAUSE]
        self.sounds = [sounds[phone.label] for phone in self.phones]
        self._stresses = stresses({label: sound is Manner.VOWEL for label, sound in sounds.items()})
        self.words = _cleaned(words)
        self._word_starts = [word.start for word in self.words]
        self._middles = [(phone.start + phone.end) / 2 for phone in self.phones]
        self._seconds_before = [0, *accumulate(phone.end - phone.start for phone in self.phones)]
        self._vowels_before = [0, *accumulate(sound is Manner.VOWEL for sound in self.sounds)]

    def stops(self, *, initial_only: bool) -> list[int]:
        """The indices of the stops before a vowel or approximant, or of all stops in a tier that labels no vowel."""
        stops = (index for index, sound in enumerate(self.sounds) if sound is Manner.STOP)
        return [index for index in stops if not self._objection(index, initial_only)]

    def left_out(self, *, initial_only: bool) -> Counter[tuple[str, str]]:
        """What `stops` passes over that is or may be a stop, by reason and label."""
        counts: Counter[tuple[str, str]] = Counter()
        for index, sound in enumerate(self.sounds):
            if sound is Manner.UNKNOWN:
                counts["phone labels not known, so not taken as stops (see --stops)", self.phones[index].label] += 1
            elif sound is Manner.STOP and (objection := self._objection(index, initial_only)):
                counts[objection] += 1
        pauses = [(pause.start + pause.end) / 2 for pause in self._pauses]
        for start, end, label in self.words:
            if bisect_left(self._middles, start) == bisect_left(self._middles, end) and not _SILENT_WORD.fullmatch(
                label
            ):
                fillers = self._pauses[bisect_left(pauses, start) : bisect_left(pauses, end)]
                how = f'aligned as "{fillers[0].label}"' if fillers else "with no phones"
                counts[f"words left out, {how}", label] += 1
        return counts

    def words_near(self, start: float, end: float) -> list[str]:
        first = max(0, bisect_right(self._word_starts, start) - 1)
        return [word.label for word in self.words[first : bisect_right(self._word_starts, end)] if word.end >= start]

    def _objection(self, index: int, initial_only: bool) -> tuple[str, str] | None:
        """Why this stop is no token, as a heading and an item of the run's summary."""
        label = self.phones[index].label
        if initial_only and self.words and (position := self._position(index)) != "initial":
            reason = "not first in their word" if position else "in no word"
            return f"stops left out, {reason} (see --position)", label
        if (after := self._sound_after(index)) in (Manner.VOWEL, Manner.APPROXIMANT) or not self._vowels_before[-1]:
            return None
        following = "a pause" if after is Manner.PAUSE else self.phones[index + 1].label
        return "stops left out, not before a vowel or approximant", f"{label} before {following}"

    def stop_in(self, start: float, end: float) -> int | None:
        """The index of the stop that overlaps the span most."""
        first, last = bisect_left(self._middles, start), bisect_right(self._middles, end)
        nearby = (i for i in range(max(0, first - 1), min(last + 1, len(self.phones))) if self.sounds[i] is Manner.STOP)
        overlaps = [(min(end, self.phones[i].end) - max(start, self.phones[i].start), i) for i in nearby]
        return max(overlaps)[1] if overlaps and max(overlaps)[0] > 0 else None

    def context_of_span(self, start: float, end: float) -> Context:
        """A span that is a whole word stands for the word's first stop, which is the one that is measured."""
        word, index = self._word_at((start + end) / 2), self.stop_in(start, end)
        if word and max(abs(word.start - start), abs(word.end - end)) < _GAP_SECONDS:
            inside = range(bisect_left(self._middles, start), bisect_left(self._middles, end))
            index = next((i for i in inside if self.sounds[i] is Manner.STOP), None)
        if index is not None:
            return self.context(index)
        return Context(word.label, word_ms=_ms(word), after_pause=self._after_pause(word, start)) if word else Context()

    def context(self, index: int) -> Context:
        middle = self._middles[index]
        word, previous = self._word_at(middle), self._previous(index)
        before = index + 1 if self._sound_after(index) is Manner.APPROXIMANT else index
        vowel = self.phones[before + 1] if self._sound_after(before) is Manner.VOWEL else None
        first = bisect_left(self._middles, middle - _RATE_SECONDS)
        last = bisect_right(self._middles, middle + _RATE_SECONDS)
        vowels = self._vowels_before[last] - self._vowels_before[first]
        seconds = self._seconds_before[last] - self._seconds_before[first]
        return Context(
            word.label if word else "",
            self._position(index),
            "" if previous is None else self.phones[previous].label,
            "" if self._sound_after(index) is Manner.PAUSE else self.phones[index + 1].label,
            _ms(vowel) if vowel else None,
            _ms(word) if word else None,
            round(vowels / seconds, 2) if vowels and seconds else None,
            self._stresses.get(vowel.label, "") if vowel else "",
            previous is None if self._vowels_before[-1] else word and self._after_pause(word, self.phones[index].start),
            vowel.label if vowel else "",
            vowel.end if vowel else None,
        )

    def _after_pause(self, word: Interval, start: float) -> bool | None:
        """From the words alone, for a stop that begins at `start`. Inside a word, they cannot tell if it is first."""
        index = bisect_left(self._word_starts, word.start)
        earlier = self.words[index - 1] if index else None
        if earlier and word.start - earlier.end < _GAP_SECONDS and not _SILENT_WORD.fullmatch(earlier.label):
            return False
        return True if start < word.start + _GAP_SECONDS else None

    def _sound_after(self, index: int) -> Manner:
        if index + 1 == len(self.phones):
            return Manner.PAUSE
        if (gap := self.phones[index + 1].start - self.phones[index].end) >= _GAP_SECONDS:
            word = self._word_at(self._middles[index])
            same_word = word is not None and self._middles[index + 1] < word.end
            if gap >= (_GAP_IN_WORD if same_word else _GAP_SECONDS if self.words else _GAP_WITHOUT_WORDS):
                return Manner.PAUSE
        return self.sounds[index + 1]

    def _previous(self, index: int) -> int | None:
        if index == 0 or self._sound_after(index - 1) is Manner.PAUSE:
            return None
        return self._previous(index - 1) if self.sounds[index - 1] is Manner.CLOSURE else index - 1

    def _word_at(self, time: float) -> Interval | None:
        index = bisect_right(self._word_starts, time) - 1
        return self.words[index] if index >= 0 and time < self.words[index].end else None

    def _position(self, index: int) -> str:
        word = self._word_at(self._middles[index])
        if word is None:
            return ""
        previous = index - 2 if index and self.sounds[index - 1] is Manner.CLOSURE else index - 1
        if previous < 0 or self._middles[previous] < word.start:
            return "initial"
        return "medial" if index + 1 < len(self.phones) and self._middles[index + 1] < word.end else "final"


def _cleaned(tier: Tier | None) -> list[Interval]:
    intervals = tier.labelled() if tier else []
    changed = {label: comparable(label) for label in {i.label for i in intervals} if label != comparable(label)}
    return [i._replace(label=changed[i.label]) if i.label in changed else i for i in intervals]


def _ms(interval: Interval) -> float:
    return round(1000 * (interval.end - interval.start), 1)
