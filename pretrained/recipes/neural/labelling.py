"""Labels for the stops that only an aligner has placed: loose ones at first, and then the network's own."""

from __future__ import annotations

from dataclasses import replace

from vottool.neural.model import NeuralModel

from .checks import answer, clip_at
from .speech import ANY_CLOSURE, CARRIED, LEAD, UNVOICED, Span, Stop, Utterance, at

_MARGIN_MS = 25


def labelled(utterance: Utterance, model: NeuralModel | None) -> Utterance:
    """Stops that `model` is sure of in clean speech get its marks. Of the rest, the voiceless are surely released."""
    stops, burstless = list(utterance.stops), utterance.burstless.copy()
    for (start, end), voiceless in utterance.aligned:
        window = (max(0, start - _MARGIN_MS), end + _MARGIN_MS)
        if model and (stop := _marked(model, utterance, window, voiceless)):
            stops.append(stop)
            burstless[at(stop.burst[0] - 10) : at(stop.voicing[0] + 5)] = False
        elif voiceless:
            stops.append(Stop(window, window, UNVOICED))
    return replace(utterance, stops=stops, burstless=burstless)


def _marked(model: NeuralModel, utterance: Utterance, window: Span, voiceless: bool) -> Stop | None:
    clip = clip_at(utterance.samples, window)
    found = answer(model, clip)
    if model.search(clip, signed=False)[0].evidence[0] < 0.6 or found.stop_probability < 0.05:
        return None
    if not voiceless and found.voicing - found.burst > 45:  # it has found a neighbour
        return None
    stop = Stop((found.burst,) * 2, (found.voicing,) * 2, UNVOICED if voiceless else ANY_CLOSURE)
    if not voiceless and found.evidence[1] > 0.75:
        closure = UNVOICED if found.prevoicing is None else (LEAD, CARRIED)
        stop = replace(stop, closure=closure, prevoicing=found.prevoicing)
    return stop.moved(1000 * clip.start)
