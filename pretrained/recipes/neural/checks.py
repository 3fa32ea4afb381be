"""How a network does on speakers that it did not learn from, clean and degraded."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vottool.audio.clip import HOP, Array, Clip
from vottool.models.base import PRESUMED_STOP
from vottool.models.neural.model import NeuralModel
from vottool.models.search import Answer, Limits

from .edits import Take
from .examples import Supply
from .speech import NONE, TAIL, Span, Stop, Utterance


class Case(NamedTuple):
    group: str
    clip: Clip
    stop: Stop | None  # in the frames of `clip`


def clip_at(samples: Array, window: Span) -> Clip:
    frames = range(round(window[0]), round(window[1]))
    return Clip.cut(
        lambda first, last: samples[first * HOP : last * HOP], len(samples) // HOP, frames, *Limits().margins
    )


def answer(model: NeuralModel, clip: Clip) -> Answer:
    """The model's answer in the frames of the whole `clip`."""
    found, part = model.search(clip)
    by = clip.frame(part.start)
    prevoicing = None if found.prevoicing is None else found.prevoicing + by
    return found._replace(burst=found.burst + by, voicing=found.voicing + by, prevoicing=prevoicing)


def cases(held_out: list[Utterance]) -> list[Case]:
    rng, supply, found = np.random.default_rng(1), Supply(held_out), []

    def add(group: str, samples: Array, stop: Stop) -> None:
        start = max(0, (stop.prevoicing or stop.burst[0]) - rng.uniform(30, 110))
        clip = clip_at(samples, (start, stop.voicing[0] + rng.uniform(5, 60)))
        found.append(Case(group, clip, stop.moved(-1000 * clip.start)))

    for utterance in held_out:
        for stop in utterance.stops if utterance.source != "sentences" else []:
            add(utterance.source, utterance.samples, stop)
            for _ in range(2 if utterance.source == "aberystwyth" else 5):
                take = Take(utterance.samples, utterance.burstless, stop).cut(stop.burst[0] - 560, stop.burst[0] + 560)
                clip, take = supply.vary(rng, take, 640)
                if take.stop:
                    samples = clip.samples[clip.recorded.start * HOP : clip.recorded.stop * HOP]
                    group = "varied" if take.stop.prevoicing is None else "varied, prevoiced"
                    add(group, samples, take.stop.moved(-clip.recorded.start))
        for _ in range(0 if utterance.source == "assorted" else 4):
            start = rng.uniform(0, utterance.duration - 150)
            window = (start, start + rng.uniform(50, 150))
            if utterance.burstless[round(window[0]) * HOP : round(window[1]) * HOP].all():
                found.append(Case("no stop", clip_at(utterance.samples, window), None))
    return found


def error(found: Answer, stop: Stop) -> float:
    """In VOT, or in the lag where the labels leave the sign open."""
    vot = (found.voicing if found.prevoicing is None else found.prevoicing) - found.burst
    if stop.prevoicing is not None:
        return vot - (stop.prevoicing - stop.burst[0])
    return (vot if set(stop.closure) <= {NONE, TAIL} else found.voicing - found.burst) - stop.lag


def report(model: NeuralModel, tests: list[Case]) -> str:
    lines = [f"{'':18}    n  no VOT    <=2    <=5   <=10   <=25   mean   bias"]
    for group in sorted({case.group for case in tests}):
        results = [(answer(model, case.clip), case.stop) for case in tests if case.group == group]
        figures = [100 * np.mean([found.stop_probability < PRESUMED_STOP for found, _ in results])]
        if group != "no stop":
            errors = np.array([error(found, stop) for found, stop in results])
            figures += [100 * np.mean(abs(errors) <= ms) for ms in (2, 5, 10, 25)]
            figures += [abs(errors).mean(), np.median(errors)]
        lines.append(f"{group:18}{len(results):5} " + "".join(f"{figure:7.1f}" for figure in figures))
    return "\n".join(lines)
