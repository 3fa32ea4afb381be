"""VOT from audio and words alone, against VOT from the true windows, on a set with a tokens.csv.

python benchmarks/alignment.py words SET      one word a file, whose `note` is a language and the word
python benchmarks/alignment.py sentences SET  sentences with a `words` tier: each alone, then all in one untimed file
python benchmarks/alignment.py list SET       as `words`, joined by language, with a list that has more words
python benchmarks/alignment.py hour SET       the sentences over and over in one untimed hour: time and memory
python benchmarks/alignment.py languages DIR  no marks: a folder for each language code, of WAVs with a .txt each
"""

from __future__ import annotations

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

import vottool
from vottool.aligning import typed
from vottool.aligning.utterance import align
from vottool.files import textgrid
from vottool.measuring.table import Row

RATE = 16_000
REACH = 0.03  # seconds round an aligned stop in which its burst is sought
NOT_SAID = {
    "en": "table pocket coffee tiger pillow candle turkey paper",
    "es": "perro casa toro puerta cuna tigre pelo taco",
    "fr": "poule cadeau tapis pomme café tortue panier coq",
}


class Stop(NamedTuple):
    burst: float
    lag_ms: float
    window_start: float


class Item(NamedTuple):
    path: Path
    language: str
    text: str
    stops: list[Stop]


def items(folder: Path) -> list[Item]:
    by_file = defaultdict(list)
    with (folder / "tokens.csv").open(encoding="utf-8", newline="") as stream:
        for token in csv.DictReader(stream):
            by_file[folder / token["file"]].append(token)
    found = []
    for path, tokens in by_file.items():
        if words := textgrid.read(path.with_suffix(".TextGrid")).named("words"):
            language, text = "en", " ".join(w.label for w in words[0].labelled() if w.label not in ("sil", "sp"))
        else:
            language, text = tokens[0]["note"].split()
        times = [[float(t[name]) for name in ("burst", "voicing", "window_start")] for t in tokens if t["scored_as"]]
        found.append(Item(path, language, text, [Stop(a, 1000 * (b - a), start) for a, b, start in times]))
    return found


def samples(item: Item) -> np.ndarray:
    return soxr.resample(*soundfile.read(item.path, dtype="float32"), RATE)


def measured(sounds: list[np.ndarray], texts: list[str], language: str, position: str) -> list[list[Row]]:
    """Each sound's rows, from `predict --language`. A file that fails has none."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, (sound, text) in enumerate(zip(sounds, texts, strict=True)):
            soundfile.write(Path(scratch, f"{number}.wav"), sound, RATE)
            Path(scratch, f"{number}.txt").write_text(text, encoding="utf-8")
        predictor = vottool.Predictor(selection=vottool.Selection(position=position), aligner=vottool.Aligner(language))
        rows = vottool.predict(scratch, predictor, workers=vottool.Workers(1)).values
    return [[row for row in rows if row.file == f"{number}.wav"] for number in range(len(sounds))]


def row_of(stop: Stop, rows: list[Row], offset: float = 0) -> Row | None:
    """The measured row whose aligned stop holds the true burst."""
    burst = stop.burst + offset
    near = [row for row in rows if row.lag_ms is not None and row.start - REACH <= burst <= row.end + REACH]
    return min(near, key=lambda row: abs(row.burst - burst), default=None)


def from_windows(found: list[Item]) -> list[tuple[Stop, Row | None]]:
    pairs = []
    with tempfile.TemporaryDirectory() as out:
        for number, item in enumerate(found):
            windows = vottool.Selection(window_tier="window")
            rows = vottool.predict(item.path, vottool.Predictor(selection=windows, out_dir=Path(out, str(number))))
            for stop in item.stops:
                row = min(rows.values, key=lambda row, stop=stop: abs(row.start - stop.window_start))
                pairs.append((stop, None if row.lag_ms is None else row))
    return pairs


def show(name: str, pairs: list[tuple[Stop, Row | None]]) -> None:
    errors = np.array([abs(row.lag_ms - stop.lag_ms) if row else np.inf for stop, row in pairs])
    within = "  ".join(f"within {ms} ms {100 * np.mean(errors <= ms + 1e-6):.1f} %" for ms in (5, 10, 25))
    print(f"{name:14} {len(pairs)} stops  found {100 * np.isfinite(errors).mean():.1f} %  {within}")


def by_language(found: list[Item]) -> dict[str, list[Item]]:
    return {language: [i for i in found if i.language == language] for language in sorted({i.language for i in found})}


def joined(found: list[Item]) -> tuple[np.ndarray, np.ndarray]:
    """One sound, and the time at which each item starts in it."""
    sounds = list(map(samples, found))
    return np.concatenate(sounds), np.cumsum([0, *map(len, sounds[:-1])]) / RATE


def each_alone(found: list[Item], position: str) -> None:
    show("true windows", from_windows(found))
    everything = []
    for language, own in by_language(found).items():
        rows = measured(list(map(samples, own)), [item.text for item in own], language, position)
        pairs = [(stop, row_of(stop, its)) for item, its in zip(own, rows, strict=True) for stop in item.stops]
        show(language, pairs)
        everything += pairs
    show("each alone", everything)


def sentences(found: list[Item]) -> None:
    each_alone(found, "any")
    sound, starts = joined(found)
    (rows,) = measured([sound], ["\n".join(item.text for item in found)], "en", "any")
    show("joined", [(s, row_of(s, rows, start)) for item, start in zip(found, starts, strict=True) for s in item.stops])


def word_list(found: list[Item]) -> None:
    """Three lists for each language, each with five words more than were said."""
    for language, own in by_language(found).items():
        sound, starts = joined(own)
        counts: Counter[str] = Counter()
        for seed in range(3):
            rng, words = random.Random(seed), [item.text for item in own]
            for word in (extra := rng.sample(NOT_SAID[language].split(), 5)):
                words.insert(rng.randrange(len(words) + 1), word)
            (rows,) = measured([sound], ["\n".join(words)], language, "initial")
            pairs = [(item, row_of(item.stops[0], rows, start)) for item, start in zip(own, starts, strict=True)]
            counts["right"] += sum(row is not None and row.word == item.text.lower() for item, row in pairs)
            for row in (row for row in rows if row.lag_ms is not None):
                counts["invented"] += row.word in extra
                counts["wrong"] += row.word not in (*extra, own[starts.searchsorted(row.burst) - 1].text.lower())
        print(
            f"{language}: {len(own)} words, {100 * counts['right'] / (3 * len(own)):.1f} % under the right word; "
            f"in all, {counts['wrong']} under a wrong one, and {counts['invented']} of 15 unsaid words invented"
        )


def hour(found: list[Item]) -> None:
    (sound, _), text = joined(found), "\n".join(item.text for item in found)
    for minutes in (15, 60):
        times = round(60 * minutes * RATE / len(sound))
        with tempfile.TemporaryDirectory() as scratch:
            soundfile.write(audio := Path(scratch, "long.wav"), np.tile(sound, times), RATE)
            audio.with_suffix(".txt").write_text("\n".join([text] * times), encoding="utf-8")
            table, cost = Path(scratch, "vot.csv"), Path(scratch, "cost.json")
            predict = [sys.executable, "-m", "vottool", "predict", audio, "--language", "en", "--jobs", "1", "--quiet"]
            meter = [sys.executable, Path(__file__).with_name("speed_meter.py"), cost]
            subprocess.run([*meter, *predict, "--csv", table], check=True)
            spent, seconds = json.loads(cost.read_text()), times * len(sound) / RATE
            with table.open(encoding="utf-8-sig", newline="") as stream:
                statuses = Counter(row["status"] for row in csv.DictReader(stream))
        print(
            f"{seconds / 60:.0f} minutes: {spent['cpu']:.1f} s of CPU, {seconds / spent['cpu']:.0f} times real time, "
            f"{spent['peak_mb']:.0f} MB; {statuses.total()} stops, {statuses['not_said']} not said"
        )


def languages(folder: Path) -> None:
    """The share of the words that are placed: with the right transcripts, and with each recording given the next's."""
    for own in sorted(folder.iterdir()):
        sounds = sorted(own.glob("*.wav"))
        texts = [sound.with_suffix(".txt").read_text(encoding="utf-8") for sound in sounds]
        heard, shares = [samples(Item(sound, own.name, "", [])) for sound in sounds], []
        for given in (texts, texts[1:] + texts[:1]):
            placed = (align(sound, text, own.name) or [] for sound, text in zip(heard, given, strict=True))
            words = [Counter(typed.words(text)) for text in given]
            found = sum((Counter(w.label for w in said) & due).total() for said, due in zip(placed, words, strict=True))
            shares.append(100 * found / (count := sum(due.total() for due in words)))
        print(f"{own.name}: {len(sounds)} files, {count} words, {shares[0]:.0f} % placed; wrong: {shares[1]:.0f} %")


if __name__ == "__main__":
    cases = {
        "words": lambda found: each_alone(found, "initial"),
        "sentences": sentences,
        "list": word_list,
        "hour": hour,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("case", choices=[*cases, "languages"])
    parser.add_argument("set", type=Path)
    arguments = parser.parse_args()
    if arguments.case == "languages":
        languages(arguments.set)
    else:
        cases[arguments.case](items(arguments.set))
