"""The speed benchmark's inputs, all put together from real one-word recordings. Each is built once."""

import itertools
import random
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

from vottool.files import textgrid
from vottool.files.textgrid import Interval, TextGrid

RATE = 16_000
TIERS = ("words", "phones", "window", "vot")
SECONDS_A_STOP = 0.72  # 50,000 stops in ten hours
SECONDS_A_LISTED_WORD = 1.2  # a word list, read with pauses that `--detect` can find
SHORTEST_WINDOW_SECONDS = 0.05  # AutoVOT crashes on much shorter ones
PAUSE_NOISE = 3e-4  # of full scale: a quiet room

Tiers = Mapping[str, Sequence[Interval]]


@dataclass(frozen=True)
class Word:
    """A mono 16 kHz recording of one word, whose only marked stop is its first phone."""

    audio: Path
    frames: int
    tiers: Tiers

    @property
    def seconds(self) -> float:
        return self.frames / RATE


Builder = Callable[[Sequence[Word], Path], None]


@dataclass
class Inputs:
    speech: Path
    work: Path

    def folder(self, builder: Builder, stops: int) -> Path:
        """What `builder` makes of this many words. Fewer words are the first of more."""
        folder = self.work / f"{builder.__name__}-{stops}"
        if not folder.exists():
            print(f"Building {folder}", file=sys.stderr)
            unfinished = emptied(self.work / "unfinished")
            builder(list(itertools.islice(itertools.cycle(self.words), stops)), unfinished)
            unfinished.rename(folder)
        return folder

    @cached_property
    def words(self) -> list[Word]:
        words = [word for audio in sorted(self.speech.rglob("*.wav")) if (word := read_word(audio))]
        if not words:
            sys.exit(f"{self.speech} has no one-word 16 kHz recording with the tiers {', '.join(TIERS)}.")
        random.Random(0).shuffle(words)
        return words


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def read_word(audio: Path) -> Word | None:
    sound, grid = soundfile.info(audio), audio.with_suffix(".TextGrid")
    if (sound.samplerate, sound.channels) != (RATE, 1) or sound.duration > SECONDS_A_STOP or not grid.exists():
        return None
    tiers = {tier.name: tier.labelled() for tier in textgrid.read(grid).tiers}
    if not (all(len(tiers.get(name, ())) == 1 for name in ("words", "window", "vot")) and tiers.get("phones")):
        return None
    stop, window = tiers["phones"][0], tiers["window"][0]
    is_initial = stop.label == window.label and window.start < stop.end
    if not is_initial or window.end - window.start < SHORTEST_WINDOW_SECONDS:
        return None
    return Word(audio, sound.frames, {name: tiers[name] for name in TIERS})


def windowed_words(folder: Path) -> list[Word]:
    """Each 16 kHz recording in the folder, with its `window` tier."""
    grids = {audio: textgrid.read(audio.with_suffix(".TextGrid")) for audio in sorted(folder.rglob("*.wav"))}
    return [
        Word(audio, soundfile.info(audio).frames, {"window": grid.named("window")[0].labelled()})
        for audio, grid in grids.items()
    ]


def write_grid(path: Path, seconds: float, tiers: Tiers) -> None:
    blank = TextGrid(0, seconds)
    textgrid.write(TextGrid(0, seconds, tuple(blank.new_tier(name, marks) for name, marks in tiers.items())), path)


def joined_tiers(words: Sequence[Word], names: Iterable[str]) -> Tiers:
    """The words' intervals, where they lie in a recording that has a word every `SECONDS_A_STOP`."""
    return {
        name: [
            Interval(round(index * SECONDS_A_STOP + start, 6), round(index * SECONDS_A_STOP + end, 6), label)
            for index, word in enumerate(words)
            for start, end, label in word.tiers[name]
        ]
        for name in names
    }


def write_joined_audio(
    words: Sequence[Word], path: Path, *, seconds_each: float, rate: int = RATE, gains: Sequence[float] = (1.0,)
) -> None:
    """One word every `seconds_each`, with faint noise between them, and a channel for each of `gains`."""
    noise = np.random.default_rng(0).normal(0, PAUSE_NOISE, round(seconds_each * RATE))
    with soundfile.SoundFile(path, "w", rate, len(gains), "PCM_16") as output:
        for word in words:
            samples = np.concatenate([soundfile.read(word.audio)[0], noise[word.frames :]])
            output.write(np.outer(soxr.resample(samples, RATE, rate), gains))


def recording(words: Sequence[Word], folder: Path) -> None:
    """One 16 kHz recording with `window` and `vot` tiers."""
    write_joined_audio(words, folder / "words.wav", seconds_each=SECONDS_A_STOP)
    write_grid(folder / "words.TextGrid", len(words) * SECONDS_A_STOP, joined_tiers(words, ("window", "vot")))


def aligned_stereo(words: Sequence[Word], folder: Path) -> None:
    """One 44.1 kHz recording with an aligner's tiers. The second microphone is further away."""
    write_joined_audio(words, folder / "words.wav", seconds_each=SECONDS_A_STOP, rate=44_100, gains=(0.9, 0.2))
    write_grid(folder / "words.TextGrid", len(words) * SECONDS_A_STOP, joined_tiers(words, ("words", "phones")))


def word_list(words: Sequence[Word], folder: Path) -> None:
    """One 16 kHz recording without a TextGrid."""
    write_joined_audio(words, folder / "words.wav", seconds_each=SECONDS_A_LISTED_WORD)


def files(words: Sequence[Word], folder: Path) -> None:
    """A recording and a TextGrid for each word, in a folder for each speaker. Repeated words are hard links."""
    first_copies: dict[Path, Path] = {}
    for index, word in enumerate(words):
        audio = folder / word.audio.parent.name / f"{index:05}.wav"
        audio.parent.mkdir(exist_ok=True)
        if word.audio in first_copies:
            audio.hardlink_to(first_copies[word.audio])
        else:
            first_copies[word.audio] = shutil.copyfile(word.audio, audio)
        write_grid(audio.with_suffix(".TextGrid"), word.seconds, word.tiers)


def transcribed(words: Sequence[Word], folder: Path) -> None:
    """A word list, and its words in a text file."""
    word_list(words, folder)
    (folder / "words.txt").write_text(" ".join(word.tiers["words"][0].label for word in words), encoding="utf-8")


def transcribed_files(words: Sequence[Word], folder: Path) -> None:
    """A recording and a text file for each word."""
    for index, word in enumerate(words):
        shutil.copyfile(word.audio, folder / f"{index:05}.wav")
        (folder / f"{index:05}.txt").write_text(word.tiers["words"][0].label, encoding="utf-8")


def webm(words: Sequence[Word], folder: Path) -> None:
    """As `recording`, but saved as a browser would."""
    recording(words, folder)
    with av.open(folder / "words.wav") as source, av.open(folder / "words.webm", "w") as output:
        track = output.add_stream("libopus", rate=48_000, layout="mono")
        for frame in itertools.chain(source.decode(audio=0), [None]):
            output.mux(track.encode(frame))
    (folder / "words.wav").unlink()


def namesakes(words: Sequence[Word], folder: Path) -> None:
    """Recordings and TextGrids in separate trees, where every speaker's five files have the same five names."""
    for index, word in enumerate(words):
        audio, grid = (folder / tree / f"s{index // 5}" / str(index % 5) for tree in ("audio", "grids"))
        audio.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(word.audio, audio.with_suffix(".wav"))
        write_grid(grid.with_suffix(".TextGrid"), word.seconds, word.tiers)
