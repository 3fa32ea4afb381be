"""How loud the speech is on each channel, and which channel is each speaker's microphone."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import Array, fourier_basis, power
from vottool.audio.sound import Sound

_FRAME_SECONDS = 0.012
_BINS = np.arange(150, 3800, 100)
_FIRST_BINS = np.searchsorted(_BINS, [0, 400, 800, 1400, 2200])  # of five bands
_AUDIBLE = 30  # loudest frame over quietest, in power: 15 dB
_SPEECH_VARIES_DB = 3.8
_MARGIN_MS, _LONGEST_SPAN_MS = 130, 2000
_SPANS_HEARD = 40  # of each speaker, spread over the recording
_FAINTER_DB = 12  # a channel this far under another hears a speaker only from afar
_OWN_DB = 3  # on their own microphone a speaker gains at least this on the other speakers


class Microphone(NamedTuple):
    channel: int  # from 1
    usual_db: float  # the speaker's level on it
    guessed: bool = False  # from the order of the speakers, because the sound does not tell


def levels(sound: Sound, span: range) -> Array:
    """For each channel, how far the sound in and round a span of frames rises above its background, in dB.

    An electroglottograph can be the loudest channel in every band. But it hears no mouth, so its spectrum keeps
    one shape whatever is said: it counts as silent beside a channel whose spectrum changes as speech does.
    """
    samples = sound.read(max(0, span.start - _MARGIN_MS), span.stop + _MARGIN_MS)
    bands = _band_energies(samples, sound.rate)
    if bands.shape[1] < 3:
        loudness = np.nan_to_num(samples).var(axis=0)
    else:
        background = np.sort(bands, axis=1)[:, bands.shape[1] // 10, None]
        loudness = (bands - background)[..., 1:].sum(axis=2).max(axis=1)
        variety = _variety(bands)
        speaks = (variety > _SPEECH_VARIES_DB) & (loudness > _AUDIBLE * background[:, 0, 1:].sum(axis=1))
        if speaks.any():
            loudness[(variety < _SPEECH_VARIES_DB) & (variety < 0.7 * variety[speaks].max())] = 0
    decibels: Array = 10 * np.log10(np.maximum(loudness, 1e-20))
    return decibels


def loudest(decibels: Array) -> int:
    """The channel, from 1, with the highest level, or the first of equals."""
    return int(np.argmax(decibels >= decibels.max() - 0.005)) + 1


def has_left(microphone: Microphone, decibels: Array) -> bool:
    """Whether speech at these levels is too faint on the microphone to be its speaker's, and is on another."""
    return bool(decibels[microphone.channel - 1] < min(microphone.usual_db, decibels.max()) - _FAINTER_DB)


def microphones(sound: Sound, speech: Mapping[str, Sequence[range]]) -> dict[str, Microphone]:
    """Each speaker's channel, from the spans of frames in which they speak. Spans lie inside the recording.

    It is the channel on which they are loudest when they speak alone. Microphones differ in gain, so a channel on
    which they gain on the other speakers comes first. Those who never speak alone take free channels in order.
    """
    alone = _alone(speech, sound.frames)
    heard = {name: _heard(sound, alone[name] or spans) for name, spans in speech.items()}
    typical = {name: np.median(decibels, axis=0) for name, decibels in heard.items()}
    balance = {name: np.maximum(each - each.max(), -4 * _FAINTER_DB) for name, each in typical.items()}
    chosen = {}
    for name, own in balance.items():
        lead = own - np.mean([other for key, other in balance.items() if key != name] or [own], axis=0)
        lead = np.where(own > -_FAINTER_DB, lead - lead.mean(), -np.inf)
        if lead.max() >= _OWN_DB or alone[name]:
            chosen[name] = loudest(lead if lead.max() >= _OWN_DB else own)
    unknown = [name for name in speech if name not in chosen]
    for name in unknown:
        free = [c + 1 for c, level in enumerate(balance[name]) if level > -2 * _FAINTER_DB]
        chosen[name] = next((channel for channel in free if channel not in chosen.values()), loudest(balance[name]))
    usual = {name: float(np.percentile(heard[name][:, chosen[name] - 1], 75)) for name in speech}
    guessed = unknown if len({chosen[name] for name in unknown}) > 1 else []
    return {name: Microphone(chosen[name], usual[name], name in guessed) for name in speech}


def _alone(speech: Mapping[str, Sequence[range]], frames: int) -> dict[str, list[range]]:
    """The spans during which nobody else speaks."""
    voices = np.zeros(frames, np.uint8)
    for spans in speech.values():
        speaking = np.zeros(frames, bool)
        for span in spans:
            speaking[span.start : span.stop] = True
        voices += speaking
    return {name: [s for s in spans if voices[s.start : s.stop].max() == 1] for name, spans in speech.items()}


def _heard(sound: Sound, spans: Sequence[range]) -> Array:
    """(spans, channels) levels of a sample of the spans."""
    step = -(-len(spans) // _SPANS_HEARD)
    return np.array([levels(sound, span[:_LONGEST_SPAN_MS]) for span in spans[::step]])


def _band_energies(samples: Array, rate: int) -> Array:
    """(channels, frames, bands) energies of (samples, channels)."""
    basis = _basis(rate)
    frames = samples[: len(samples) // len(basis) * len(basis)].T.reshape(-1, len(basis))
    energies: Array = np.fmax(np.add.reduceat(power(frames, basis), _FIRST_BINS), 1e-20)  # fmax drops NaN
    return energies.T.reshape(samples.shape[1], len(samples) // len(basis), len(_FIRST_BINS))


@functools.cache
def _basis(rate: int) -> Array:
    return fourier_basis(np.hanning(round(_FRAME_SECONDS * rate)), _BINS, rate)


def _variety(bands: Array) -> Array:
    """For each channel, how far its bands' levels part from one another over time, in dB."""
    shares = bands / bands.max(axis=1, keepdims=True)
    sounding = shares.max(axis=2) > 0.03
    spread = (10 * np.log10(shares + 1e-3)).var(axis=2)
    variety: Array = np.sqrt((spread * sounding).sum(axis=1) / sounding.sum(axis=1))
    return variety
