"""The speed benchmark's rows for words, measures, compressed sound, separate folders, the Python API and Praat."""

import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from speed_cases import GRIDS, TABLE, Case, Command, table_rows
from speed_inputs import Builder, Inputs, aligned_stereo, namesakes, recording, transcribed, transcribed_files, webm

import vottool

VOTTOOL = (sys.executable, "-m", "vottool")
_API = (
    "import sys, vottool as v; p = v.Predictor(selection=v.Selection(window_tier='window'), out_dir='grids'); "
    "v.write_table(v.predict(sys.argv[1], p, workers=v.Workers(1)).values, 'table.csv')"
)
_PRAAT = """sound = Read from file: "{folder}/words.wav"
grid = Read from file: "{folder}/words.TextGrid"
selectObject: sound, grid
runScript: "{plugin}/measure.praat", "window", "", "", "initial", "default", "auto_vot"
selectObject: "Table words_vot"
Save as comma-separated file: "table.csv"
"""


@dataclass(frozen=True)
class RouteCases:
    inputs: Inputs
    scaled: Callable[[int], int]

    def usual(self) -> Iterator[Case]:
        english, measures = ("--language", "en"), ("--measures", "all")
        for name, work, builder, tokens, options in (
            ("transcript", "`--language`, one recording with an untimed transcript", transcribed, 3_000, english),
            ("transcripts", "`--language`, one-word files with a transcript each", transcribed_files, 2_000, english),
            ("measures", "`--measures all`, 44.1 kHz stereo", aligned_stereo, 5_000, measures),
        ):
            for jobs in (1, 2):
                case = self._predict(name, f"{work}, {jobs} job(s)", builder, tokens, *options, "--jobs", str(jobs))
                case = replace(case, may_miss=0.1 if options == english else 0)  # words are spelled, not transcribed
                yield case if jobs == 1 else replace(case, name=f"{name}-2", same_as=name, target="1.7× one job")
        yield self._predict("webm", "one WebM recording, with its copy", webm, 5_000, "--window-tier", "window", "-j1")
        yield self._export("namesakes", 400)
        yield replace(self._export("more-namesakes", 2_000), target="linear (1× or more)", against=("namesakes",))
        for suffix, tokens in (("-short", 6), ("", self.scaled(5_000))):
            yield Case(f"api{suffix}", "`vottool.predict` in Python, one recording", tokens, self._api(tokens), _rows)
            if shutil.which("praat"):
                yield Case(f"praat{suffix}", "Measure VOT in Praat, one recording", tokens, self._praat(tokens), _rows)

    def _predict(self, name: str, work: str, builder: Builder, tokens: int, *options: str) -> Case:
        def command(_: Path) -> Command:
            folder = self.inputs.folder(builder, self.scaled(tokens))
            return [*VOTTOOL, "predict", folder, "--csv", TABLE, "--out-dir", GRIDS, *options]

        return Case(name, f"`predict`, {work}", self.scaled(tokens), command, _rows)

    def _export(self, name: str, speakers: int) -> Case:
        tokens = self.scaled(5 * speakers)

        def command(_: Path) -> Command:
            folder, options = self.inputs.folder(namesakes, tokens), ("--tier", "vot", "--window-tier", "window", "-j1")
            return [*VOTTOOL, "export", folder / "grids", "--audio-dir", folder / "audio", "--csv", TABLE, *options]

        return Case(name, "`export --audio-dir`, speakers who share five file names", tokens, command, _rows)

    def _api(self, tokens: int) -> Callable[[Path], Command]:
        return lambda _: [sys.executable, "-c", _API, self.inputs.folder(recording, tokens)]

    def _praat(self, tokens: int) -> Callable[[Path], Command]:
        def command(folder: Path) -> Command:
            (plugin,) = vottool.install_plugin(folder)
            script = _PRAAT.format(folder=self.inputs.folder(recording, tokens), plugin=plugin)
            (folder / "measure.praat").write_text(script, encoding="utf-8")
            return ["praat", "--run", f"--pref-dir={folder}", "measure.praat"]

        return command


def _rows(folder: Path) -> int:
    return len(table_rows(folder))
