"""The labelled recordings, with what their other tiers say about closures and about sounds that are not stops."""

from __future__ import annotations

import csv
import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import soundfile
import soxr

from vottool.audio.clip import RATE
from vottool.files import textgrid

from .speech import ANY_CLOSURE, CARRIED, LEAD, NONE, TAIL, UNVOICED, Span, Stop, Utterance, at, burstless_outside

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
    utterance = Utterance(samples, source, rows[0]["speaker"], np.zeros(len(samples), bool), stops)
    for row, stop in zip(rows, stops, strict=True):
        start, end = min(1000 * float(row["window_start"]), stop.burst[0] - 30), stop.voicing[1] + 50
        utterance.burstless[at(start) : at(end)] = True
    if "detail" in tiers:
        _use_detail(utterance, tiers["phones"], tiers["detail"])
    elif "phones" in tiers:
        _use_alignment(utterance, tiers["phones"])
    for stop in stops:
        utterance.burstless[at(stop.burst[0] - 10) : at(stop.voicing[1] + 5)] = False
    return utterance


def _stop(row: dict[str, str], source: str, tiers: dict[str, Labels]) -> Stop:
    prevoicing, burst, voicing = (1000 * float(row[k]) if row[k] else None for k in ("prevoicing", "burst", "voicing"))
    if burst is None:
        return Stop((max(prevoicing + 15, voicing - 35), voicing - 2), (voicing, voicing), (LEAD,), prevoicing)
    if voicing is None:
        return Stop((burst, burst), (burst + 2, burst + 25), (LEAD, CARRIED), prevoicing)
    if own := CONVENTIONS.get(source, CONVENTIONS.get(row["speaker"])):
        to_common = np.mean(list(CONVENTIONS.values()), axis=0) - own
        voicing += float(np.interp(voicing - burst, [0, SHORT_LAG_MS, LONG_LAG_MS], [0, *to_common]))
    closure = ANY_CLOSURE if row["scored_as"] == "lag" else UNVOICED
    if "detail" in tiers and row["scored_as"] == "lag":
        closure, prevoicing = _closure_in_detail(burst, tiers)
    elif row["note"].startswith("medial pre"):
        closure = (NONE,)
    return Stop((burst, burst), (voicing, voicing), closure, prevoicing)


def _closure_in_detail(burst: float, tiers: dict[str, Labels]) -> tuple[tuple[int, ...], float | None]:
    voiced = [(a, b) for a, b, label in tiers["detail"] if label == "voice" and burst - 250 < a < burst]
    if not voiced:
        return UNVOICED, None
    start, end = voiced[0]
    share = (end - start) / (burst - start)
    if start > tiers["words"][0][0] + 30:  # a vowel comes before
        return ((CARRIED,), start) if share > 0.58 else ((TAIL,) if share < 0.42 else (TAIL, CARRIED), None)
    return ((LEAD, CARRIED), start) if share > 0.75 else (ANY_CLOSURE, None)


def _use_detail(utterance: Utterance, phones: Labels, detail: Labels) -> None:
    doubtful: list[Span] = [(a - 10, b + 5) for a, b, label in detail if re.search("post|mlask|G|glot|CR", label)]
    for start, end, phone in phones:
        if phone in "ptkbdg" and not any(start - 1 <= a < end and "post" in label for a, _, label in detail):
            doubtful.append((start, end + 10))
        if phone[0] in "aeiouV" and end - start > 70:
            breathy = [a for a, _, label in detail if label == "br" and start + 50 < a < end]
            utterance.sonorants.append((start, min([end, *breathy])))
    utterance.burstless = burstless_outside(len(utterance.samples), doubtful)


def _use_alignment(utterance: Utterance, phones: Labels) -> None:
    doubtful = [(a - 35, b + 35) for a, b, phone in phones if phone in ("P", "T", "K", "B", "D", "G", "CH", "JH", "DH")]
    utterance.burstless |= burstless_outside(len(utterance.samples), doubtful)
    for (start, end, phone), (_, _, following) in pairwise(phones):
        marked = any(start - 60 < stop.burst[0] < end + 60 for stop in utterance.stops)
        if phone in list("PTKBDG") and (following[-1].isdigit() or following in list("LRWY")) and not marked:
            utterance.aligned.append(((start, end), phone in "PTK"))
        if phone[-1].isdigit() and end - start > 90:
            utterance.sonorants.append((start + 15, end - 10))
