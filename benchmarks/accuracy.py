"""Accuracy figures beyond timing error, on a set of recordings with a tokens.csv.

python benchmarks/accuracy.py no-stop SET       windows with no stop, cut from a TIMIT-style `detail` tier
python benchmarks/accuracy.py detect SET        --detect, with no TextGrids
python benchmarks/accuracy.py reliability SET...  confidence against the share within 10 ms
python benchmarks/accuracy.py invariance SET... how far gain, polarity and sample rate move the answer
"""

from __future__ import annotations

import argparse
import csv
import tempfile
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr

import vottool
from vottool.audio.clip import Array
from vottool.files import textgrid
from vottool.measuring.table import Row
from vottool.tokens.phones import Sound, classify

WINDOWS = vottool.Selection(window_tier="window")
OTHER_SOUNDS = {
    "nasals": ("m", "n", "ng", "em", "en", "eng"),
    "fricatives": ("s", "z", "sh", "zh", "f", "v", "th", "dh", "hh", "hv"),
    "pauses": ("h#", "pau", "epi"),
    "flaps": ("dx",),
}
CHANGES: dict[str, Callable[[Array, int], tuple[Array, int]]] = {
    "gain -40 dB": lambda samples, rate: (samples / 100, rate),
    "polarity": lambda samples, rate: (-samples, rate),
    "DC offset": lambda samples, rate: (samples + 0.2, rate),
    "22.05 kHz": lambda samples, rate: (soxr.resample(samples, rate, 22_050), 22_050),
    "96 kHz": lambda samples, rate: (soxr.resample(samples, rate, 96_000), 96_000),
    "8 kHz": lambda samples, rate: (soxr.resample(samples, rate, 8000), 8000),
}


def predict(paths: Path | list[Path], **options: Any) -> list[Row]:
    with tempfile.TemporaryDirectory() as out:
        outcome = vottool.predict(paths, vottool.Predictor(out_dir=Path(out), **options))
    if outcome.failures:
        raise SystemExit("\n".join(outcome.failures))
    return outcome.values


def errors(folder: Path, rows: list[Row]) -> list[tuple[float, float]]:
    """Each marked token's confidence and absolute error, which is infinite if it was not measured."""
    by_file, found = defaultdict(list), []
    for row in rows:
        by_file[row.file].append(row)
    with (folder / "tokens.csv").open(encoding="utf-8") as stream:
        for token in (token for token in csv.DictReader(stream) if token["scored_as"] in ("vot", "lag")):
            burst, middle = float(token["burst"]), (float(token["window_start"]) + float(token["window_end"])) / 2
            manual = 1000 * (float(token["prevoicing"] or token["voicing"]) - burst)
            holding = [row for row in by_file[token["file"]] if row.start - 0.001 <= burst <= row.end + 0.001]
            row = min(holding, key=lambda row: abs((row.start + row.end) / 2 - middle), default=None)
            value = row and (row.lag_ms if token["scored_as"] == "lag" else row.vot_ms)
            found.append((0, np.inf) if value is None else (row.confidence, abs(value - manual)))
    return found


def no_stop(folder: Path, tier: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for path in folder.rglob("*.TextGrid"):
            grid = textgrid.read(path)
            phones = grid.named(tier)[0].labelled()
            sounds = classify({phone.label for phone in phones})
            kinds = {label: "vowels" for label, sound in sounds.items() if sound is Sound.VOWEL}
            kinds |= {label: k for label in sounds for k, names in OTHER_SOUNDS.items() if label.lower() in names}
            windows = [phone._replace(label=kinds[phone.label]) for phone in phones if phone.label in kinds]
            staged = textgrid.TextGrid(grid.start, grid.end, (grid.new_tier("window", windows),))
            textgrid.write(staged, Path(scratch, path.relative_to(folder)))
        rows = predict(Path(scratch), selection=WINDOWS, audio_dir=folder)
    groups = {kind: [row for row in rows if row.phone == kind] for kind in ("vowels", *OTHER_SOUNDS)}
    groups["all but flaps"] = [row for row in rows if row.phone != "flaps"]
    groups["real stops"] = predict(folder, selection=WINDOWS)
    for kind, group in filter(lambda item: item[1], groups.items()):
        print(f"{kind}: {100 * np.mean([row.lag_ms is None for row in group]):.1f} % of {len(group)} get no VOT")


def detect(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for path in folder.rglob("*.wav"):
            link = Path(scratch, path.relative_to(folder))
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path.resolve())
        rows = predict(Path(scratch), detect=True)
    error = np.array(errors(folder, rows))[:, 1]
    print(f"{100 * np.mean(error <= 10):.1f} % of {len(error)} within 10 ms, {np.isinf(error).sum()} unmeasured")
    print(f"{sum(row.vot_ms is not None for row in rows) - np.isfinite(error).sum()} values for no marked token")


def reliability(folders: list[Path]) -> None:
    pairs = [pair for folder in folders for pair in errors(folder, predict(folder, selection=WINDOWS))]
    confidence, error = np.array(pairs).T
    print("| Confidence | Tokens | Mean confidence | Within 10 ms |\n|---|--:|--:|--:|")
    for low, high in pairwise((0, 0.5, 0.8, 0.9, 0.95, 1.001)):
        chosen = (low <= confidence) & (confidence < high) & np.isfinite(error)
        if chosen.any():
            shares = f"{confidence[chosen].mean():.2f} | {np.mean(error[chosen] <= 10):.2f}"
            print(f"| {low:g} to {min(high, 1):g} | {chosen.sum()} | {shares} |")


def invariance(folders: list[Path]) -> None:
    def vots(rows: list[Row]) -> list[float]:
        return [1e6 if row.vot_ms is None else row.vot_ms for row in rows]

    clean = np.concatenate([vots(predict(folder, selection=WINDOWS)) for folder in folders])
    for name, change in CHANGES.items():
        changed = []
        for folder in folders:
            with tempfile.TemporaryDirectory() as scratch:
                for path in folder.rglob("*.wav"):
                    copy = Path(scratch, path.relative_to(folder))
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    soundfile.write(copy, *change(*soundfile.read(path)), "FLOAT")
                changed += vots(predict(folder, selection=WINDOWS, audio_dir=Path(scratch)))
        print(f"{name}: {100 * np.mean(abs(changed - clean) <= 1.001):.1f} % of {len(clean)} move by 1 ms at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=["no-stop", "detect", "reliability", "invariance"])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--tier", default="detail", help="for no-stop: the tier of phones")
    options = parser.parse_args()
    if options.check in ("reliability", "invariance"):
        (reliability if options.check == "reliability" else invariance)(options.sets)
        return
    for folder in options.sets:
        no_stop(folder, options.tier) if options.check == "no-stop" else detect(folder)


if __name__ == "__main__":
    main()
