"""The half-trained network labels the stops that only an aligner has placed, and weeds out slips in the marks."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from vottool.audio.clip import Array
from vottool.models.neural.model import NeuralModel

from .checks import answer, clip_at
from .sounds import low_pass, rms, without_rumble
from .speech import ANY_CLOSURE, CARRIED, LEAD, UNVOICED, Span, Stop, Utterance, at

_MARGIN_MS = 25
_SLIP_MS = 30


def labelled(utterance: Utterance, model: NeuralModel) -> Utterance:
    stops = [stop for stop in utterance.stops if not _is_slip(model, utterance, stop)]
    burstless = utterance.burstless.copy()
    for (start, end), voiceless in utterance.aligned:
        stop = _marked(model, utterance, (max(0, start - _MARGIN_MS), end + _MARGIN_MS), voiceless)
        if stop and _looks_right(utterance.samples, stop):
            stops.append(stop)
            burstless[at(stop.burst[0] - 10) : at(stop.voicing[0] + 5)] = False
    return replace(utterance, stops=stops, burstless=burstless)


def _is_slip(model: NeuralModel, utterance: Utterance, stop: Stop) -> bool:
    """Some releases are marked from the start of the word, though a clear burst comes much later."""
    if stop.lag < 60:
        return False
    clip = clip_at(utterance.samples, (max(0, stop.burst[0] - 20), stop.voicing[0]))
    found = answer(model, clip)
    return found.evidence[1] > 0.9 and found.burst + 1000 * clip.start > stop.burst[0] + _SLIP_MS


def _marked(model: NeuralModel, utterance: Utterance, window: Span, voiceless: bool) -> Stop | None:
    clip = clip_at(utterance.samples, window)
    found = answer(model, clip)
    if model.search(clip, signed=False)[0].evidence[0] < 0.55:
        return None
    if not (7 if voiceless else 3) < found.voicing - found.burst < (130 if voiceless else 45):
        return None
    stop = Stop((found.burst,) * 2, (found.voicing,) * 2, UNVOICED if voiceless else ANY_CLOSURE)
    if not voiceless and found.evidence[1] > 0.7:
        closure = UNVOICED if found.prevoicing is None else (LEAD, CARRIED)
        stop = replace(stop, closure=closure, prevoicing=found.prevoicing)
    return stop.moved(1000 * clip.start)


def _looks_right(samples: Array, stop: Stop) -> bool:
    """Noise must rise at the burst, and a vowel follow the voicing. Unchecked, the network teaches itself errors."""
    if stop.burst[0] < 20:
        return False
    stop, samples = stop.moved(20 - stop.burst[0]), samples[at(stop.burst[0] - 20) : at(stop.voicing[0] + 120)]
    burst, voicing = stop.burst[0], stop.voicing[0]
    noise, voice = np.diff(samples), low_pass(without_rumble(samples), 600)
    rise = rms(noise[at(burst) : at(burst + min(12, stop.lag))]) / rms(noise[at(burst - 14) : at(burst - 3)])
    onset, vowel = rms(voice[at(voicing) : at(voicing + 20)]), rms(voice[at(voicing) :])
    release = rms(voice[at(burst + stop.lag / 2) : at(voicing - 2)]) if stop.lag > 15 else 0
    return rise > 1.6 and onset > 0.3 * vowel and onset > 1.5 * release
