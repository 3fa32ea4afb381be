"""AutoVOT's rows of the speed benchmark, on the first words of the same inputs.

It needs the voicing onset inside its window, so it is normally given windows `EXTRA_SECONDS` longer than ours.
Its time grows steeply with their length, so its core is also timed on exactly our windows.
"""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import soundfile
from speed_cases import TABLE, Case, Command, table_rows
from speed_inputs import RATE, SECONDS_A_STOP, Inputs, Word, joined_tiers, recording, windowed_words, write_grid

from vottool.files.textgrid import Interval

EXTRA_SECONDS = 0.1
CLIP_MARGIN_SECONDS = 0.02
MIN_VOT_MS = "5"
LABEL = "stop"  # its commands fail on their default, which is to take any label
MODEL = "models/vot_predictor.amanda.max_num_instances_1000.model"


@dataclass(frozen=True)
class AutoVot:
    """The copy built in `folder`, whose scripts run in `python`."""

    folder: Path
    python: str
    inputs: Inputs

    @property
    def programs(self) -> Path:
        return self.folder / "autovot" / "bin"

    def cases(self, scaled: Callable[[int], int], recording_stops: int) -> list[Case]:
        if not (self.programs / "VotDecode").exists():
            sys.exit(f"{self.programs} has no VotDecode. Build AutoVOT first.")
        clips, words, windows, marked = scaled(100), scaled(40), scaled(5), scaled(150)
        return [
            Case(
                "autovot-core",
                "AutoVOT's compiled core, on clips cut to our windows",
                clips,
                lambda folder: self.core(folder, self.inputs.words[:clips], extra_seconds=0),
                core_predictions,
            ),
            Case(
                "autovot-core-wide",
                f"AutoVOT's compiled core, on clips {1000 * EXTRA_SECONDS:.0f} ms longer",
                clips,
                lambda folder: self.core(folder, self.inputs.words[:clips], extra_seconds=EXTRA_SECONDS),
                core_predictions,
            ),
            Case(
                "autovot-files",
                "AutoVOT's decoding command, one-word files",
                words,
                lambda folder: self.decode_files(folder, words),
                lambda folder: len(table_rows(folder)),
            ),
            Case(
                "autovot-recording",
                "AutoVOT's decoding command, the first stops of the one recording",
                windows,
                lambda folder: self.decode_recording(folder, windows, recording_stops),
                lambda folder: len(table_rows(folder)),
            ),
            Case(
                "autovot-train",
                "AutoVOT's training command",
                marked,
                lambda folder: self.train(folder, marked),
                lambda folder: marked if (folder / "model.pos").exists() else 0,
            ),
        ]

    def core_on(self, recordings: Path) -> Case:
        words = windowed_words(recordings)
        work = "AutoVOT's compiled core, on clips cut to the windows of the --home recordings"
        return Case(
            "autovot-home", work, len(words), partial(self.core, words=words, extra_seconds=0), core_predictions
        )

    def core(self, folder: Path, words: Sequence[Word], *, extra_seconds: float) -> Command:
        """Its two compiled programs, each started once for all the clips."""
        windows = [cut_clip(word, folder / f"{index}.wav", extra_seconds) for index, word in enumerate(words)]
        write_lines(folder / "windows.txt", windows)
        write_lines(folder / "features.txt", (f"{index}.features" for index in range(len(words))))
        extract = [str(self.programs / "VotFrontEnd2"), "windows.txt", "features.txt", "labels.txt"]
        decode = [str(self.programs / "VotDecode"), "-max_onset", "200", "-min_vot_length", MIN_VOT_MS]
        decode += ["-max_vot_length", "250", "-output_predictions", "predictions.txt", "features.txt", "labels.txt"]
        return ["sh", "-c", f"{shlex.join(extract)} && {shlex.join([*decode, str(self.programs / MODEL)])}"]

    def decode_files(self, folder: Path, tokens: int) -> Command:
        return self._decode(copied_pairs(folder, self.inputs.words[:tokens]))

    def decode_recording(self, folder: Path, tokens: int, recording_stops: int) -> Command:
        (folder / "words.wav").symlink_to(self.inputs.folder(recording, recording_stops) / "words.wav")
        seconds = recording_stops * SECONDS_A_STOP
        windows = joined_tiers(self.inputs.words[:tokens], ["window"])["window"]
        write_grid(folder / "words.TextGrid", seconds, {"window": [widened(window, seconds) for window in windows]})
        return self._decode(listed_pairs(folder, [folder / "words.TextGrid"]))

    def train(self, folder: Path, tokens: int) -> Command:
        """Its default window ends 800 ms after the mark, which would make it slower than it need be."""
        pairs = copied_pairs(folder, self.inputs.words[:tokens])
        options = ("--vot_mark", LABEL, "--window_max", str(1000 * EXTRA_SECONDS))
        return self._script("auto_vot_train.py", *options, *pairs, "model")

    def _decode(self, pairs: Command) -> Command:
        options = (
            "--window_tier",
            "window",
            "--window_mark",
            LABEL,
            "--min_vot_length",
            MIN_VOT_MS,
            "--csv_file",
            TABLE,
        )
        return self._script("auto_vot_decode.py", *options, *pairs, self.programs / MODEL)

    def _script(self, name: str, *arguments: str | Path) -> Command:
        return ["env", f"PATH={self.programs}:{os.environ['PATH']}", self.python, self.programs / name, *arguments]


def core_predictions(folder: Path) -> int:
    return len((folder / "predictions.txt").read_text().splitlines())


def widened(window: Interval, seconds: float, extra_seconds: float = EXTRA_SECONDS) -> Interval:
    """AutoVOT rounds times to milliseconds, and refuses a window that then ends after the sound."""
    return Interval(window.start, min(window.end + extra_seconds, seconds - 0.001), LABEL)


def cut_clip(word: Word, path: Path, extra_seconds: float) -> str:
    """Write the word's window and a margin to `path`. Return the line that gives the front end that window."""
    start, end, _ = widened(word.tiers["window"][0], word.seconds, extra_seconds)
    first = max(0.0, start - CLIP_MARGIN_SECONDS)
    samples, _ = soundfile.read(word.audio, start=round(first * RATE), stop=round((end + CLIP_MARGIN_SECONDS) * RATE))
    soundfile.write(path, samples, RATE, "PCM_16")
    span = f"{start - first:.3f} {end - first:.3f}"
    return f'"{path.name}" {span} {span} [seconds]'


def copied_pairs(folder: Path, words: Sequence[Word]) -> Command:
    """Copies, because it writes into the TextGrids that it is given."""
    grids = [folder / f"{index}.TextGrid" for index in range(len(words))]
    for word, grid in zip(words, grids, strict=True):
        shutil.copyfile(word.audio, grid.with_suffix(".wav"))
        window, mark = widened(word.tiers["window"][0], word.seconds), word.tiers["vot"][0]._replace(label=LABEL)
        write_grid(grid, word.seconds, {"window": [window], "vot": [mark]})
    return listed_pairs(folder, grids)


def listed_pairs(folder: Path, grids: Sequence[Path]) -> Command:
    """The lists of recordings and of TextGrids that its commands take."""
    write_lines(folder / "recordings.txt", (grid.with_suffix(".wav") for grid in grids))
    write_lines(folder / "grids.txt", grids)
    return ["recordings.txt", "grids.txt"]


def write_lines(path: Path, lines: Iterable[object]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines))
