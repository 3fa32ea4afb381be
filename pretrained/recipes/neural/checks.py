"""How a network does on speakers that it did not learn from, clean and degraded."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vottool.audio.clip import HOP, Array, Clip
from vottool.models.neural.model import NeuralModel
from vottool.models.search import Answer, Limits

from .examples import MARKED_SHARES, Supply
from .speech import AFTER_PAUSE, BURSTLESS, CONSTRICTED, UNVOICED, Span, Stop, Utterance, at

_MOST_IN_A_GROUP = 300
_COLUMNS = ("no burst", "no voice", "<=2", "<=5", "<=10", "mean", "bias", "neg", "neg if t", "closure")


class Case(NamedTuple):
    group: str
    clip: Clip  # its start is 0
    stop: Stop | None

    @property
    def by_hand(self) -> bool:
        return self.group in MARKED_SHARES or self.group.startswith("varied marked")


def clip_at(samples: Array, window: Span) -> Clip:
    frames = range(round(window[0]), max(round(window[0]) + 1, round(window[1])))
    return Clip.cut(
        lambda first, last: samples[first * HOP : last * HOP], len(samples) // HOP, frames, *Limits().margins
    )


def answer(model: NeuralModel, clip: Clip, *, signed: bool = True, voiceless: bool = False) -> Answer:
    """The model's landmarks in milliseconds, on the time line of the clip's recording."""
    found, part = model.search(clip, signed=signed, voiceless=voiceless)
    times = {name: getattr(found, name) for name in ("closure", "prevoicing", "burst", "voicing")}
    return found._replace(**{name: time + 1000 * part.start for name, time in times.items() if time is not None})


def cases(held_out: list[Utterance]) -> list[Case]:
    """Stops as recorded and "varied" as in training, stops with no burst, and windows with no stop."""
    rng, supply = np.random.default_rng(1), Supply(held_out)
    groups: dict[str, list[Case]] = defaultdict(list)

    def add(group: str, samples: Array, stop: Stop | None, window: Span | None = None) -> None:
        if stop:
            start = max(0, (stop.prevoicing or stop.burst[0]) - rng.uniform(30, 110))
            window = (start, stop.voicing[1] + rng.uniform(5, 60))
        assert window
        clip = clip_at(samples, window)
        groups[group].append(Case(group, replace(clip, start=0), stop and stop.moved(-1000 * clip.start)))

    for index in rng.permutation(len(supply.centres)):
        utterance, centre, stop = supply.centres[index]
        if stop is None or centre is None:
            continue
        marked = utterance.source in MARKED_SHARES
        sign = "prevoiced" if stop.prevoiced else "unvoiced" if set(stop.kinds) <= set(UNVOICED) else "open"
        home = utterance.source in ("learners", "crowd") and sign == "unvoiced"
        group = "final" if stop.then != "voicing" else utterance.source if marked else "home" if home else sign
        group = f"echoing {group}" if utterance.echoes else group
        if len(groups[group]) >= _MOST_IN_A_GROUP or group.endswith("open"):
            continue
        add(group, utterance.samples, stop)
        for _ in range(0 if group == "final" or utterance.echoes else 2 if marked else 1):
            clip, take = supply.vary(rng, utterance, centre, stop, 640)
            if take.stop:
                varied = ("marked, prevoiced" if take.stop.prevoiced else "marked") if marked else group
                samples = clip.samples[clip.recorded.start * HOP : clip.recorded.stop * HOP]
                add(f"varied {varied}", samples, take.stop.moved(-clip.recorded.start))
    for index in rng.permutation(len(held_out)):
        utterance = held_out[index]
        for span, how in utterance.unreleased:
            if len(groups[how]) < _MOST_IN_A_GROUP:
                add(how, utterance.samples, None, span if how == "unreleased" else (max(0, span[0] - 8), span[1] + 8))
        start = rng.uniform(0, max(0, utterance.duration - 150))
        window = (start, start + rng.uniform(50, 150))
        known = utterance.known[at(window[0]) : at(window[1])]
        if known.min() >= BURSTLESS and CONSTRICTED not in known and len(groups["no stop"]) < _MOST_IN_A_GROUP:
            add("no stop", utterance.samples, None, window)
    return [case for group in groups.values() for case in group]


def is_timed(stop: Stop) -> bool:
    """Whether the labels give a VOT or a lag to compare with."""
    return stop.marked and (stop.prevoicing is not None or not stop.prevoiced)


def error(model: NeuralModel, found: Answer, stop: Stop) -> float:
    """In VOT, or in the lag where the labels leave the sign open. A token with no value is 100 ms off."""
    if found.voicing is None or not model.has_burst(found):
        return 100
    vot = (found.voicing if found.prevoicing is None else found.prevoicing) - found.burst
    if stop.prevoicing is not None:
        return vot - (stop.prevoicing - stop.burst[0])
    return (vot if set(stop.kinds) <= set(UNVOICED) else found.voicing - found.burst) - stop.lag


def report(model: NeuralModel, tests: Sequence[Case]) -> str:
    """A row for each group: per cent, but for the mean error and the bias. "neg if t" is with a voiceless label."""
    lines = [f"{'':26}    n" + "".join(f"{name:>9}" for name in _COLUMNS)]
    for group in sorted({case.group for case in tests}):
        chosen = [case for case in tests if case.group == group]
        figures = _figures(model, chosen)
        cells = (f"{figures[name]:9.1f}" if name in figures else " " * 9 for name in _COLUMNS)
        lines.append(f"{group:26}{len(chosen):5}{''.join(cells)}".rstrip())
    return "\n".join(lines)


def _figures(model: NeuralModel, chosen: Sequence[Case]) -> dict[str, float]:
    shares: dict[str, list[bool]] = defaultdict(list)
    errors = []
    for _, clip, stop in chosen:
        found = answer(model, clip)
        shares["no burst"].append(not model.has_burst(found))
        if stop is None:
            continue
        if stop.then != "either":
            shares["no voice"].append(found.voicing is None)
        if stop.closure is not None and stop.closure != AFTER_PAUSE:
            shares["closure"].append(found.closure is not None and abs(found.closure - stop.closure) <= 20)
        if stop.then == "voicing":
            negative = found.prevoicing is not None and model.has_burst(found)
            shares["neg"].append(negative)
            shares["neg if t"].append(negative and answer(model, clip, voiceless=True).prevoicing is not None)
        if is_timed(stop):
            errors.append(error(model, found, stop))
            for ms in (2, 5, 10):
                shares[f"<={ms}"].append(abs(errors[-1]) <= ms)
    figures = {name: 100 * float(np.mean(values)) for name, values in shares.items()}
    return figures | ({"mean": float(np.abs(errors).mean()), "bias": float(np.median(errors))} if errors else {})
