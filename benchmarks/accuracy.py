"""The accuracy figures of docs/models.md: `python benchmarks/accuracy.py CHECK SET...`. See accuracy_sets for a SET.

timing       error against people's marks, or the sign against the transcription, beside the peers' answers
adapt        the same after training on --tokens marks of half of the speakers, on the other half
release      stops with and without a burst, and closure onsets, from a TIMIT-style `detail` tier
no-stop      windows with no stop, from the same tier
detect       --detect, with no TextGrids
reliability  confidence against the share within 10 ms
invariance   how far gain, polarity and sample rate move the answer
"""

from __future__ import annotations

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import accuracy_sets as sets
import numpy as np
import soundfile
import soxr
from accuracy_sets import Token

import vottool
from vottool.audio.clip import Array
from vottool.files import textgrid
from vottool.files.textgrid import Interval
from vottool.models.base import Model
from vottool.tokens.phones import Manner, classify

MISS_MS = 100  # the error of a token with no value
DRAWS = 3
LABELS = {"none": "stop", "voiceless": "t"}
OTHER_SOUNDS = {
    "nasals": ("m", "n", "ng", "em", "en", "eng"),
    "fricatives": ("s", "z", "sh", "zh", "f", "v", "th", "dh", "hh", "hv"),
    "pauses": ("h#", "pau", "epi"),
}
CHANGES: dict[str, Callable[[Array, int], tuple[Array, int]]] = {
    "gain -40 dB": lambda samples, rate: (samples / 100, rate),
    "polarity": lambda samples, rate: (-samples, rate),
    "DC offset": lambda samples, rate: (samples + 0.2, rate),
    "22.05 kHz": lambda samples, rate: (soxr.resample(samples, rate, 22_050), 22_050),
    "96 kHz": lambda samples, rate: (soxr.resample(samples, rate, 96_000), 96_000),
    "8 kHz": lambda samples, rate: (soxr.resample(samples, rate, 8000), 8000),
}


def errors(tokens: Sequence[Token], values: Sequence[float | None]) -> Array:
    """Signed, in milliseconds; not a number for a token with no value."""
    return np.array([np.nan if v is None else v - token.manual_ms for token, v in zip(tokens, values, strict=True)])


def summary(tokens: Sequence[Token], values: Sequence[float | None]) -> str:
    negative = np.array([value is not None and value < 0 for value in values])
    unmeasured = f"unmeasured {100 * np.mean([value is None for value in values]):.1f}"
    if tokens[0].marks is None:
        voiced = np.array([token.window.label[0] in "bdgɡ" for token in tokens])
        shares = f"voiced {100 * negative[voiced].mean():.1f}, voiceless {100 * negative[~voiced].mean():.1f}"
        return f"n {len(tokens)}; negative: {shares}; {unmeasured}"
    signed = errors(tokens, values)
    size = np.nan_to_num(abs(signed), nan=MISS_MS)
    within = ", ".join(f"{ms} ms {100 * np.mean(size <= ms + 1e-6):.1f}" for ms in (2, 5, 10, 25))
    wrong = 100 * np.mean((negative != [token.manual_ms < 0 for token in tokens]) & ~np.isnan(signed))
    means = f"mean {size.mean():.1f} ms, bias {np.nanmedian(signed):+.1f} ms"
    return f"n {len(tokens)}; within {within}; {means}; wrong sign {wrong:.1f}; {unmeasured}"


def measured(folder: Path, tokens: Sequence[Token], model: Model, labels: str) -> list[tuple[float | None, float]]:
    """Each token's value and confidence."""
    rows = sets.measure(folder, sets.relabelled(tokens, LABELS[labels]) if labels in LABELS else tokens, model)
    return [(token.value(row), (row and row.confidence) or 0) for token, row in zip(tokens, rows, strict=True)]


def timing(folders: list[Path], model: Model, labels: str) -> None:
    results = {}
    for folder in folders:
        tokens = sets.read(folder)
        results[folder.name] = list(zip(tokens, measured(folder, tokens, model, labels), strict=True))
    if len(timed := [result for result in results.values() if result[0][0].marks]) > 1:
        results["pooled"] = [pair for result in timed for pair in result]
    for name, result in results.items():
        tokens = [token for token, _ in result]
        print(f"{name}: {summary(tokens, [value for _, (value, _) in result])}")
        if tokens[0].marks:
            surest = sorted(result, key=lambda pair: -pair[1][1])[: round(0.8 * len(result))]
            print(f"  surest 80 %: {summary([token for token, _ in surest], [value for _, (value, _) in surest])}")
        for peer in tokens[0].peers:
            print(f"  {peer}: {summary(tokens, [token.peers.get(peer) for token in tokens])}")


def adapt(folders: list[Path], model: Model, labels: str, size: int) -> None:
    results = defaultdict(list)
    for folder in folders:
        tokens = sets.read(folder)
        speakers = sorted({token.speaker for token in tokens})
        teachers = [token for token in tokens if token.speaker in speakers[: (len(speakers) + 1) // 2]]
        others = [token for token in tokens if token not in teachers]
        marked = [random.Random(draw).sample(teachers, min(size, len(teachers))) for draw in range(DRAWS)]
        for state, each in [("not adapted", model), *(("adapted", sets.adapted(folder, own)) for own in marked)]:
            values = [value for value, _ in measured(folder, others, each, labels)]
            for name in (folder.name, "pooled"):
                results[name, state] += zip(others, values, strict=True)
    for (name, state), pairs in results.items():
        print(f"{name}, {state}: {summary(*zip(*pairs, strict=True))}")


def detail(folder: Path) -> Iterator[tuple[Token, Interval, Interval]]:
    """Each interval of the `detail` tiers as a token, with the intervals before and after it."""
    nothing = Interval(0, 0, "")
    for path in sorted(folder.rglob("*.TextGrid")):
        grid, file = textgrid.read(path), path.relative_to(folder).with_suffix(".wav").as_posix()
        phones = [nothing, *grid.named("detail")[0].labelled(), nothing]
        for before, phone, after in zip(phones, phones[1:], phones[2:], strict=False):
            yield Token(file, grid.end, phone), before, after


def vowels(folder: Path) -> set[str]:
    sounds = classify({token.window.label for token, _, _ in detail(folder)})
    return {label for label, sound in sounds.items() if sound is Manner.VOWEL}


def release(folder: Path, model: Model) -> None:
    """A released stop's window is its closure and release. Closures before an affricate are left out."""
    groups, after_vowel, vowel = defaultdict(list), [], vowels(folder)
    for token, before, after in detail(folder):
        label = token.window.label
        if label == "dx":
            groups["flaps"].append(token)
        elif label == f"{after.label}cl":
            groups["released stops"].append(token._replace(window=token.window._replace(end=after.end)))
            after_vowel.append(before.label in vowel)
        elif label.endswith("cl") and after.label not in ("ch", "jh"):
            groups["unreleased closures"].append(token)
    rows = {name: sets.measure(folder, sets.relabelled(tokens, "stop"), model) for name, tokens in groups.items()}
    for name, own in rows.items():
        print(f"{name}: {100 * np.mean([row.release == 'none' for row in own]):.1f} % of {len(own)} get `none`")
    visible = [row for row, chosen in zip(rows["released stops"], after_vowel, strict=True) if chosen]
    right = np.mean([row.closure is not None and abs(row.closure - row.start) <= 0.02 for row in visible])
    print(f"closure onset after a vowel: {100 * right:.1f} % of {len(visible)} within 20 ms")


def no_stop(folder: Path, model: Model) -> None:
    kinds = dict.fromkeys(vowels(folder), "vowels") | {name: k for k, names in OTHER_SOUNDS.items() for name in names}
    tokens = [token for token, _, _ in detail(folder) if token.window.label in kinds]
    groups = defaultdict(list)
    for token, row in zip(tokens, sets.measure(folder, sets.relabelled(tokens, "stop"), model), strict=True):
        for kind in ("all", kinds[token.window.label]):
            groups[kind].append(row.lag_ms is None)
    for kind, refused in groups.items():
        print(f"{kind}: {100 * np.mean(refused):.1f} % of {len(refused)} get no VOT")


def detect(folder: Path, model: Model) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for path in folder.rglob("*.wav"):
            link = Path(scratch, path.relative_to(folder))
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path.resolve())
        rows = sets.predict(Path(scratch), detect=True, model=model)
    tokens = sets.read(folder)
    holding = ([r for r in rows if r.file == t.file and r.start - 0.001 <= t.marks.burst <= r.end] for t in tokens)
    values = [token.value(next(iter(own), None)) for token, own in zip(tokens, holding, strict=True)]
    print(summary(tokens, values))
    print(f"{sum(row.vot_ms is not None for row in rows) - sum(v is not None for v in values)} values for no token")


def reliability(folders: list[Path], model: Model, labels: str) -> None:
    tokens = {folder: sets.read(folder) for folder in folders}
    values, confidence = zip(*(p for f, own in tokens.items() for p in measured(f, own, model, labels)), strict=True)
    confidence, error = np.array(confidence), abs(errors([t for own in tokens.values() for t in own], values))
    print("| Confidence | Tokens | Mean confidence | Within 10 ms |\n|---|--:|--:|--:|")
    for low, high in pairwise((0, 0.5, 0.8, 0.9, 0.95, 1.001)):
        chosen = (low <= confidence) & (confidence < high) & np.isfinite(error)
        if chosen.any():
            shares = f"{confidence[chosen].mean():.3f} | {np.mean(error[chosen] <= 10):.3f}"
            print(f"| {low:g} to {min(high, 1):g} | {chosen.sum()} | {shares} |")


def invariance(folders: list[Path], model: Model) -> None:
    def vots(folder: Path, audio: Path) -> list[float]:
        return [1e6 if value is None else value for value, _ in measured(audio, sets.read(folder), model, "none")]

    clean = np.concatenate([vots(folder, folder) for folder in folders])
    for name, change in CHANGES.items():
        changed = []
        for folder in folders:
            with tempfile.TemporaryDirectory() as scratch:
                for path in folder.rglob("*.wav"):
                    copy = Path(scratch, path.relative_to(folder))
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    soundfile.write(copy, *change(*soundfile.read(path)), "FLOAT")
                changed += vots(folder, Path(scratch))
        print(f"{name}: {100 * np.mean(abs(changed - clean) <= 1.001):.1f} % of {len(clean)} move by 1 ms at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    checks = {
        "timing": lambda: timing(options.sets, model, options.labels),
        "adapt": lambda: adapt(options.sets, model, options.labels, options.tokens),
        "release": lambda: [release(folder, model) for folder in options.sets],
        "no-stop": lambda: [no_stop(folder, model) for folder in options.sets],
        "detect": lambda: [detect(folder, model) for folder in options.sets],
        "reliability": lambda: reliability(options.sets, model, options.labels),
        "invariance": lambda: invariance(options.sets, model),
    }
    parser.add_argument("check", choices=checks)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--labels", choices=["true", *LABELS], default="true", help="the phone, `stop`, or `t` for all")
    parser.add_argument("--tokens", type=int, default=50)
    options = parser.parse_args()
    model = vottool.load_model(options.model)
    checks[options.check]()


if __name__ == "__main__":
    main()
