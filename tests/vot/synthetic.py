"""Stops with known answers, and files that hold them."""

from typing import NamedTuple

import numpy as np
import soundfile
import soxr

from vottool.files import textgrid
from vottool.files.textgrid import Interval, TextGrid

RATE = 16_000
SPACING = 0.8  # seconds from one burst to the next
FIRST_BURST = 0.45


class Stop(NamedTuple):
    burst: float
    voicing: float
    prevoicing: float | None


def vowel(seconds, pitch=120, formants=(700, 1200, 2600)):
    time = np.arange(round(seconds * RATE)) / RATE
    frequencies = np.arange(pitch, 4000, pitch)
    response = np.prod([1 / (1 - (frequencies / f) ** 2 + 1j * frequencies * 110 / f**2) for f in formants], axis=0)
    wave = np.real((response / (1 + 1j * frequencies / 200)) @ np.exp(2j * np.pi * np.outer(frequencies, time)))
    return 0.4 * wave / np.abs(wave).max() * np.interp(time, [0, 0.01, seconds - 0.05, seconds], [0.6, 1, 0.8, 0])


def speech(vots_ms, seed=0):
    """Syllables in quiet noise, and their landmarks. A negative VOT has a voice bar and a lag of 12 ms."""
    rng = np.random.default_rng(seed)
    samples, stops = rng.normal(0, 2e-4, round(SPACING * RATE * len(vots_ms))), []

    def add(start, sound):
        samples[round(start * RATE) :][: len(sound)] += sound[: len(samples) - round(start * RATE)]

    for index, vot in enumerate(vots_ms):
        burst, lag, pitch = (
            round(FIRST_BURST + index * SPACING, 3),
            (12 if vot < 0 else vot) / 1000,
            rng.uniform(100, 220),
        )
        time = np.arange(round(lag * RATE)) / RATE
        add(burst, rng.normal(0, 1, len(time)) * (0.02 + 0.12 * np.exp(-time / 0.004)))
        add(burst + lag, vowel(0.2, pitch))
        if vot < 0:
            time = np.arange(round(-vot / 1000 * RATE)) / RATE
            phase = 2 * np.pi * 0.9 * pitch * time
            add(burst + vot / 1000, 0.04 * (np.sin(phase) + 0.3 * np.sin(2 * phase)) * np.minimum(0.4 + time / 0.01, 1))
        stops.append(Stop(burst, round(burst + lag, 4), round(burst + vot / 1000, 4) if vot < 0 else None))
    return samples, stops


def tiers_for(stops, prefix=""):
    """An aligner's `words` and `phones`, a `window` tier and a manual `vot` tier."""
    tiers = {"words": [], "phones": [], "window": [], "vot": []}
    for burst, voicing, prevoicing in stops:
        start, end = round(burst - 0.07, 3), round(voicing + 0.2, 3)
        tiers["words"].append((start, end, "ba" if prevoicing else "pa"))
        tiers["phones"] += [(start, voicing, "B" if prevoicing else "P"), (voicing, end, "AA1")]
        tiers["window"].append((start, round(voicing + 0.03, 3), "b" if prevoicing else "p"))
        tiers["vot"].append((prevoicing, burst, "neg") if prevoicing else (burst, voicing, "pos"))
    return {prefix + name: intervals for name, intervals in tiers.items()}


def write_grid(path, duration, tiers):
    grid = TextGrid(0, duration)
    for name, intervals in tiers.items():
        grid = grid.with_tier(grid.new_tier(name, (Interval(*interval) for interval in intervals)))
    textgrid.write(grid, path)


def write_audio(path, samples, rate=RATE, subtype=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples if rate == RATE else soxr.resample(samples, RATE, rate), rate, subtype)


def recording(path, vots_ms=(60, 20), *, seed=0, rate=RATE, prefix=""):
    """Write `path`, a WAV, and its TextGrid. Return the stops."""
    samples, stops = speech(vots_ms, seed)
    write_audio(path, samples, rate)
    write_grid(path.with_suffix(".TextGrid"), len(samples) / RATE, tiers_for(stops, prefix))
    return stops


def tier_names(path):
    """Without the tiers that go with a tier of marks."""
    return [tier.name for tier in textgrid.read(path).tiers if not tier.name.endswith(("_record", "_closure"))]


def edit_tier(path, name, index, *replacements, **changes):
    """As a person would in Praat: change the fields of the labelled interval `index`, or put others in its place."""
    grid = textgrid.read(path)
    (tier,) = grid.named(name)
    old = tier.labelled()[index]
    new = [Interval(*each) for each in replacements] or [old._replace(**changes)]
    textgrid.write(grid.with_tier(tier.edited([old], new)), path)
