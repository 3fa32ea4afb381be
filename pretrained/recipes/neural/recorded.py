"""The labelled recordings, with what their other tiers say about closures and about sounds that are not stops."""

from __future__ import annotations

import csv
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
import soxr

from vottool.audio.clip import RATE
from vottool.files import textgrid

from . import speech
from .speech import AFTER_PAUSE, ANY_KIND, CARRIED, LEAD, NO_BAR, NONE, TAIL, UNVOICED, Stop, Utterance

Labels = list[tuple[float, float, str]]

# Labs place the voicing mark differently. These are the median milliseconds by which each one's short and long lags
# exceed those of a network that learned from aberystwyth alone (see `conventions`). We learn the mean of the labs.
CONVENTIONS = {
    "aberystwyth": (0.0, 0.0),
    "deepvot": (6.6, 8.0),
    "emu-msajc": (0.2, 0.9),
    "mcgill": (-0.4, 2.1),
    "zhang-zhang_tutorial": (0.1, 8.2),
}
SHORT_LAG_MS, LONG_LAG_MS = 15, 55


def load(folder: Path) -> list[Utterance]:
    utterances = []
    for table in sorted(folder.glob("*/tokens.csv")):
        by_file = defaultdict(list)
        with table.open(encoding="utf-8", newline="") as stream:
            for row in csv.DictReader(stream):
                by_file[row["file"]].append(row)
        utterances += [_utterance(table.parent / file, table.parent.name, rows) for file, rows in by_file.items()]
    return utterances


def _utterance(path: Path, source: str, rows: list[dict[str, str]]) -> Utterance:
    samples, rate = soundfile.read(path, dtype="float32")
    samples = soxr.resample(samples - samples.mean(), rate, RATE)
    tiers = {
        tier.name: [(1000 * start, 1000 * end, label) for start, end, label in tier.labelled()]
        for tier in textgrid.read(path.with_suffix(".TextGrid")).tiers
    }
    stops = [_stop(row, source, tiers) for row in rows]
    utterance = Utterance(samples, source, rows[0]["speaker"], speech.all_known(len(samples), speech.UNKNOWN), stops)
    if "detail" in tiers:
        _use_detail(utterance, tiers["phones"], tiers["detail"])
    elif "phones" in tiers:
        _use_alignment(utterance, tiers["phones"])
    for row, stop in zip(rows, stops, strict=False):
        if "detail" not in tiers:
            start = min(1000 * float(row["window_start"]), stop.burst[0] - 30)
            utterance.know(start, stop.voicing[1] + 50, speech.BURSTLESS)
    for stop in stops:
        utterance.know(stop.burst[0] - 10, stop.voicing[1] + 5, speech.UNKNOWN)
    return utterance


def longer_than_common(lab: tuple[float, float], lag: float) -> float:
    """The milliseconds by which a lab with these `CONVENTIONS` marks a lag longer than the mean of the labs."""
    excess = lab - np.mean(list(CONVENTIONS.values()), axis=0)
    return float(np.interp(lag, [0, SHORT_LAG_MS, LONG_LAG_MS], [0, *excess]))


def _stop(row: dict[str, str], source: str, tiers: dict[str, Labels]) -> Stop:
    prevoicing, burst, voicing = (1000 * float(row[k]) if row[k] else None for k in ("prevoicing", "burst", "voicing"))
    if burst is None:
        assert prevoicing is not None and voicing is not None
        return Stop((max(prevoicing + 15, voicing - 35), voicing - 2), (voicing, voicing), (LEAD,), prevoicing)
    if voicing is None:
        return Stop((burst, burst), (burst + 2, burst + 25), (LEAD, CARRIED), prevoicing)
    if lab := CONVENTIONS.get(source, CONVENTIONS.get(row["speaker"])):
        voicing -= longer_than_common(lab, voicing - burst)
    stop = Stop((burst, burst), (voicing, voicing), ANY_KIND if row["scored_as"] == "lag" else UNVOICED, prevoicing)
    if prevoicing is not None:
        return replace(stop, kinds=(LEAD, CARRIED))
    return _with_closure(stop, row["note"], tiers) if "detail" in tiers else stop


def _with_closure(stop: Stop, note: str, tiers: dict[str, Labels]) -> Stop:
    """What the `detail` tier says of the closure: `voice` is its voiced part, and `clo` the rest."""
    burst, detail = stop.burst[0], tiers["detail"]
    voiced = next(((a, b) for a, b, label in detail if label == "voice" and burst - 250 < a < burst), None)
    if voiced is None:
        if note.startswith("medial"):
            kinds = (NONE,) if note.startswith("medial pre") else UNVOICED
            return replace(stop, kinds=kinds, closure=_closure_before(burst, detail), bar=NO_BAR)
        first = not any(end < burst for _, end, _ in tiers["words"])
        return replace(stop, kinds=UNVOICED, closure=AFTER_PAUSE if first else None, bar=NO_BAR if first else None)
    start, end = voiced
    share, stop = (end - start) / (burst - start), replace(stop, bar=voiced)
    if start <= tiers["words"][0][0] + 30:
        return replace(stop, kinds=(LEAD, CARRIED), prevoicing=start) if share > 0.75 else stop
    if share > 0.58:  # a vowel comes before
        return replace(stop, kinds=(CARRIED,), prevoicing=start, closure=start)
    return replace(stop, kinds=(TAIL,) if share < 0.42 else (TAIL, CARRIED), closure=start)


def _closure_before(burst: float, detail: Labels) -> float | None:
    return next((start for start, end, label in detail if label == "clo" and abs(end - burst) < 1), None)


def _use_detail(utterance: Utterance, phones: Labels, detail: Labels) -> None:
    utterance.know(0, utterance.duration, speech.BURSTLESS)
    for start, end, phone in phones:
        if phone[0] in "aeiouV" and end - start > 70:
            end = min([end, *(a for a, _, label in detail if label == "br" and start + 50 < a < end)])
            utterance.vowels.append((start, end))
            utterance.know(start + 10, end - 15, speech.SONORANT)
        elif phone in "ptkbdg" and not any(start - 1 <= a < end and "post" in label for a, _, label in detail):
            utterance.know(start, end + 10, speech.UNKNOWN)
    for start, end, label in detail:
        if re.search("post|mlask|G|glot|CR", label):
            utterance.know(start - 10, end + 5, speech.UNKNOWN)
    start, end, label = detail[-1]
    ends_word = label in ("post", "post(af)") and utterance.duration - end < 30
    if ends_word and end - start > 55 and (closure := _closure_before(start, detail)):  # a short one may be cut off
        utterance.stops.append(replace(Stop.final(start, closure, "no voicing"), kinds=UNVOICED, bar=NO_BAR))


def _use_alignment(utterance: Utterance, phones: Labels) -> None:
    utterance.know(0, utterance.duration, speech.BURSTLESS)
    for start, end, phone in phones:
        if phone[-1].isdigit() and end - start > 90:
            utterance.vowels.append((start + 15, end - 10))
    for start, end, phone in phones:
        if phone in ("P", "T", "K", "B", "D", "G", "CH", "JH", "DH"):
            utterance.know(start - 35, end + 35, speech.UNKNOWN)
