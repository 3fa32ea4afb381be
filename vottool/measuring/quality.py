"""The columns that say how good each recording is, and the warnings that follow from them."""

from __future__ import annotations

import itertools
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from vottool.measuring.excerpts import Excerpts, stops
from vottool.measuring.measures import quality
from vottool.measuring.measures.excerpt import decibels
from vottool.measuring.table import Row, named
from vottool.running.jobs import Outcome

_SHORTEST_VOWEL = 0.005  # seconds
_NOISY_DB, _CLIPPED_SHARE, _MILD_ECHO_DB, _STRONG_ECHO_DB = 15, 0.005, 16, 10
_WARNINGS = {
    "noisy": f"vowels less than {_NOISY_DB:g} dB above the background (snr_db), which hides weak bursts",
    "clipped": "vowels cut off at the peaks (clipped_share), which distorts their spectra and levels",
    "reverberant": "an echo (decay_db), which fills closures and can pass for prevoicing",
}


class _Judged(Protocol):
    @property
    def snr_db(self) -> float | None: ...
    @property
    def clipped_share(self) -> float | None: ...
    @property
    def decay_db(self) -> float | None: ...


class Quality(NamedTuple):
    """What is typical of some tokens, usually those of one recording."""

    snr_db: float | None
    clipped_share: float | None
    decay_db: float | None

    @classmethod
    def of(cls, tokens: Sequence[_Judged]) -> Quality:
        known = ([value for token in tokens if (value := getattr(token, name)) is not None] for name in cls._fields)
        snr, clipped, decay = known
        return cls(
            statistics.median(snr) if snr else None,
            statistics.fmean(clipped) if clipped else None,  # only the louder vowels may clip
            statistics.median(decay) if decay else None,
        )


def faults(recordings: Mapping[str, Quality]) -> dict[str, list[str]]:
    """For each fault, which of one speaker's recordings have it.

    A word that fades slowly looks like a mild echo, so that is believed only if the speaker's recordings agree.
    """
    usual = Quality.of(list(recordings.values())).decay_db
    least_decay = _MILD_ECHO_DB if usual is not None and usual < _MILD_ECHO_DB else _STRONG_ECHO_DB
    found = defaultdict(list)
    for file, (snr, clipped, decay) in recordings.items():
        noisy, reverberant = snr is not None and snr < _NOISY_DB, decay is not None and decay < least_decay
        for fault in itertools.compress(_WARNINGS, (noisy, (clipped or 0) > _CLIPPED_SHARE, reverberant)):
            found[fault].append(file)
    return found


def with_quality(rows: Sequence[Row], excerpts: Excerpts) -> list[Row]:
    """One recording's rows, with `snr_db`, `clipped_share` and `decay_db` in those that have marks."""
    judged, by_channel = list(rows), {}
    for index, stop in stops(rows).items():
        channel = rows[index].channel or 1
        if channel not in by_channel:
            stretches = excerpts.stretches(channel)
            by_channel[channel] = quality.background_power(stretches), quality.decay_db(stretches)
        (noise, decay), vowel = by_channel[channel], excerpts.between(*stop.vowel_start, channel)
        if vowel.end - vowel.start >= _SHORTEST_VOWEL and vowel.samples.any():
            judged[index] = rows[index]._replace(
                snr_db=None if noise is None else round(decibels(quality.power(vowel), noise), 1),
                clipped_share=round(quality.clipped_share(vowel), 4),
                decay_db=None if decay is None else round(decay, 1),
            )
    return judged


def warned(outcomes: Iterable[Outcome[Row]]) -> Iterator[Outcome[Row]]:
    """The recordings' outcomes, and then one whose notes name the poor recordings, if there are any."""
    speakers: dict[str, dict[str, Quality]] = defaultdict(dict)
    for outcome in outcomes:
        for speaker in dict.fromkeys(row.speaker for row in outcome.values):
            own = [row for row in outcome.values if row.speaker == speaker]
            speakers[speaker][own[0].file] = Quality.of(own)
        yield outcome
    poor: dict[str, set[str]] = defaultdict(set)
    for recordings in speakers.values():
        for fault, files in faults(recordings).items():
            poor[fault].update(files)
    if poor:
        yield Outcome(notes=[_warning(fault, sorted(files)) for fault, files in sorted(poor.items())])


def _warning(fault: str, files: list[str]) -> str:
    subject = f"{len(files):,} recordings are {fault}" if len(files) > 1 else f"1 recording is {fault}"
    return f"{subject}, with {_WARNINGS[fault]}: {named(files)}. Check the marks there."
