"""The columns that say how good each recording is, and the warnings that follow from them."""

from __future__ import annotations

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from vottool.measuring.excerpts import Excerpts, stops
from vottool.measuring.measures import quality
from vottool.measuring.measures.excerpt import decibels
from vottool.measuring.table import Row, named
from vottool.running.jobs import Outcome

_SHORTEST_VOWEL = 0.005  # seconds
_WARNINGS = {
    "noisy": f"vowels less than {quality.NOISY_DB:g} dB above the background (snr_db), which hides weak bursts",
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

    @property
    def faults(self) -> list[str]:
        found = (
            self.snr_db is not None and self.snr_db < quality.NOISY_DB,
            self.clipped_share is not None and self.clipped_share > quality.CLIPPED_SHARE,
            self.decay_db is not None and self.decay_db < quality.REVERBERANT_DB,
        )
        return [name for name, has in zip(_WARNINGS, found, strict=True) if has]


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
    poor = defaultdict(list)
    for outcome in outcomes:
        for fault in Quality.of(outcome.values).faults:
            poor[fault].append(outcome.values[0].file)
        yield outcome
    if poor:
        yield Outcome(notes=[_warning(fault, files) for fault, files in poor.items()])


def _warning(fault: str, files: list[str]) -> str:
    subject = f"{len(files):,} recordings are {fault}" if len(files) > 1 else f"1 recording is {fault}"
    return f"{subject}, with {_WARNINGS[fault]}: {named(files)}. Check the marks there."
