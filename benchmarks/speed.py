"""Wall time, CPU time and peak memory of whole commands, as a Markdown table (Linux and macOS).

    python benchmarks/speed.py SPEECH WORK [--large] [--home SET] [--autovot FOLDER] [--only NAME...] [--scale F]

The inputs are built in WORK, once, from the one-word recordings in SPEECH. They take 1 GB, or 3.5 GB with --large.
The run stops if a command fails, if its output lacks tokens, or if its output depends on --jobs.
"""

import argparse
import json
import os
import platform
import sys
import sysconfig
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from speed_autovot import AutoVot
from speed_cases import GRIDS, STDOUT, TABLE, Case, Command, Cost, table_rows
from speed_inputs import Builder, Inputs, aligned_stereo, files, recording, windowed_words, word_list
from speed_learning import LearningCases
from speed_routes import RouteCases

from vottool import __version__

VOTTOOL, LEXACCESS = (Path(sysconfig.get_path("scripts")) / name for name in ("vottool", "lexaccess"))
WINDOWS, ONE_JOB, TWO_JOBS = ("--window-tier", "window"), ("--jobs", "1"), ("--jobs", "2")
AUTOVOT_CORE = ("autovot-core", "autovot-core-wide")
RECORDING_STOPS = 5_000
BEST_OF = 5
COLUMNS = ("Name", "Work", "Tokens", "Wall s", "CPU s", "CPU ms a token", "Peak MB", "Speed against", "Target")


@dataclass(frozen=True)
class OurCases:
    inputs: Inputs
    scale: float

    def scaled(self, tokens: int) -> int:
        return max(2, round(tokens * self.scale))

    def usual(self) -> Iterator[Case]:
        yield from self.measuring()
        yield from self.starting()
        yield from self.learning.usual()
        yield from self.reviewing()

    def measuring(self) -> Iterator[Case]:
        stops, words, few = self.scaled(RECORDING_STOPS), self.scaled(3_000), self.scaled(200)
        yield replace(
            self.predict("recording", "one 16 kHz recording, one job", recording, stops, *WINDOWS, *ONE_JOB),
            target="2 ms a token; 30× AutoVOT's core",
            against=(*AUTOVOT_CORE, "autovot-recording"),
        )
        yield replace(
            self.predict("stereo", "44.1 kHz stereo, aligner's tiers, one job", aligned_stereo, stops, *ONE_JOB),
            target="3 ms a token",
        )
        yield replace(
            self.predict("files", "one-word files, one job", files, words, *WINDOWS, *ONE_JOB),
            target="5 ms a token",
            against=(*AUTOVOT_CORE, "autovot-files"),
        )
        paper = ("--model", "paper", *WINDOWS, *ONE_JOB)
        yield replace(
            self.predict("paper", "`--model paper`, one recording, one job", recording, stops, *paper),
            target="15× AutoVOT's core",
            against=AUTOVOT_CORE,
        )
        yield replace(
            self.predict("recording-2", "one 16 kHz recording, two jobs", recording, stops, *WINDOWS, *TWO_JOBS),
            target="1.7× one job",
            same_as="recording",
        )
        yield replace(
            self.predict("files-2", "one-word files, two jobs", files, words, *WINDOWS, *TWO_JOBS),
            target="1.7× one job",
            same_as="files",
        )
        yield replace(self.predict("few-1", "a short run, one job", files, few, *WINDOWS, *ONE_JOB), runs=3)
        yield replace(
            self.predict("few", "a short run, default jobs", files, few, *WINDOWS),
            target="no slower than one job",
            same_as="few-1",
            runs=3,
        )
        listed = self.scaled(1_000)
        yield replace(
            self.predict("detect", "`--detect`, a word list, one job", word_list, listed, "--detect", *ONE_JOB),
            may_miss=0.03,
        )

    def starting(self) -> Iterator[Case]:
        yield replace(self.predict("short", "one short file", files, 1, *WINDOWS), target="0.5 s", runs=BEST_OF)
        yield Case("help", "`--help`", 0, lambda _: [VOTTOOL, "--help"], lambda _: 0, target="0.15 s", runs=BEST_OF)
        yield Case(
            "lexaccess",
            "`lexaccess predict`, one pronunciation",
            1,
            lambda _: [LEXACCESS, "predict", "p r aa l iy", "--top", "1"],
            lambda folder: len(table_rows(folder, STDOUT)),
            runs=3,
        )

    @property
    def learning(self) -> LearningCases:
        return LearningCases(VOTTOOL, self.inputs, self.scaled)

    def reviewing(self) -> Iterator[Case]:
        stops, drawn, shown = self.scaled(RECORDING_STOPS), self.scaled(100), self.scaled(50)
        measured = Path("..", "recording")

        def audio() -> Path:
            return self.inputs.folder(recording, stops)

        yield Case(
            "evaluate",
            "`evaluate`, one recording",
            stops,
            lambda _: [VOTTOOL, "evaluate", measured / GRIDS, "--json", *WINDOWS, *ONE_JOB],
            lambda folder: json.loads((folder / STDOUT).read_text())["tokens"],
            reads="recording",
        )
        yield Case(
            "export",
            "`export`, one recording",
            stops,
            lambda _: [VOTTOOL, "export", measured / GRIDS, "--audio-dir", audio(), "--csv", TABLE, *WINDOWS, *ONE_JOB],
            lambda folder: len(table_rows(folder)),
            reads="recording",
        )
        page = ("-o", "report.html", "--tokens", str(shown))
        yield Case(
            "report",
            f"`report` on a table of {stops:,}, showing the doubtful tokens",
            shown,
            lambda _: [VOTTOOL, "report", measured / TABLE, audio(), *page, *ONE_JOB],
            # Some tokens without marks follow those asked for.
            lambda folder: min(shown, (folder / "report.html").read_text(encoding="utf-8").count("<audio")),
            reads="recording",
        )
        yield Case(
            "sample",
            f"`sample` from one recording of {stops:,}",
            drawn,
            self.command("sample", recording, stops, "--out-dir", "sample", "-n", str(drawn), *WINDOWS, *ONE_JOB),
            lambda folder: len(table_rows(folder / "sample", "sample.csv")),
        )

    def large(self) -> Iterator[Case]:
        """Time is linear if a token costs no more than in a tenth of the input."""
        for name, work, builder, tokens, tenth in (
            ("ten-hours", "a ten-hour recording, one job", recording, 50_000, "recording"),
            ("many-files", "a large folder of one-word files, one job", files, 30_000, "files"),
        ):
            case = self.predict(name, work, builder, self.scaled(tokens), *WINDOWS, *ONE_JOB)
            yield replace(case, target="linear (1× or more); 400 MB", against=(tenth,))
        yield from self.learning.large()

    def predict(self, name: str, work: str, builder: Builder, tokens: int, *options: str) -> Case:
        command = self.command("predict", builder, tokens, "--csv", TABLE, "--out-dir", GRIDS, *options)
        return Case(name, f"`predict`, {work}", tokens, command, rows_predicted)

    def command(self, name: str, builder: Builder, tokens: int, *options: str) -> Callable[[Path], Command]:
        return lambda _: [VOTTOOL, name, self.inputs.folder(builder, tokens), *options]


def folder_case(folder: Path) -> Case:
    command = [VOTTOOL, "predict", folder, "--csv", TABLE, "--out-dir", GRIDS, *WINDOWS, *ONE_JOB]
    tokens, against = len(windowed_words(folder)), ("autovot-home",)
    work = "`predict`, the --home recordings, one job"
    return Case("home", work, tokens, lambda _: command, rows_predicted, "15× AutoVOT's core", runs=3, against=against)


def rows_predicted(folder: Path) -> int:
    """A token that is given up on costs little, so nearly all must have been measured."""
    rows = table_rows(folder)
    if sum(bool(row["vot_ms"]) for row in rows) < 0.9 * len(rows):
        sys.exit(f"More than a tenth of the rows in {folder / TABLE} have no VOT.")
    return len(rows)


def with_earlier_cases(names: Sequence[str], cases: Mapping[str, Case]) -> list[Case]:
    """The named cases and those that they read or are compared with, in the table's order."""
    wanted = set(names)
    for case in reversed(list(cases.values())):
        if case.name in wanted:
            wanted.update(case.earlier)
    return [case for case in cases.values() if case.name in wanted]


def cells(case: Case, cases: Mapping[str, Case], costs: Mapping[str, Cost]) -> list[str]:
    def cpu_ms_a_token(name: str) -> float:
        return 1000 * costs[name].cpu / cases[name].tokens

    cost = costs[case.name]
    ratios = [
        f"{cpu_ms_a_token(name) / cpu_ms_a_token(case.name):.1f}× {name}" for name in case.against if name in costs
    ]
    if case.same_as:
        ratios.append(f"{costs[case.same_as].wall / cost.wall:.2f}× {case.same_as} (wall), identical output")
    return [
        case.name,
        case.work + (f", best of {case.runs}" if case.runs > 1 else ""),
        f"{case.tokens:,}" if case.tokens else "",
        f"{cost.wall:.2f}",
        f"{cost.cpu:.2f}",
        f"{cpu_ms_a_token(case.name):,.2f}" if case.tokens > 1 else "",
        f"{cost.peak_mb:,.0f}",
        "; ".join(ratios),
        case.target,
    ]


def print_row(row: Sequence[str]) -> None:
    print(f"| {' | '.join(row)} |", flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("speech", type=Path, help="training recordings with words, phones, window and vot tiers")
    parser.add_argument("work", type=Path, help="the folder for inputs and outputs")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="run these rows, and those that they need")
    parser.add_argument("--scale", type=float, default=1.0, metavar="F", help="multiply the numbers of tokens by F")
    parser.add_argument("--large", action="store_true", help="add a ten-hour recording and a folder of 30,000 files")
    parser.add_argument("--home", type=Path, metavar="SET", help="add short recordings that have one window each")
    parser.add_argument("--autovot", type=Path, metavar="FOLDER", help="compare with the AutoVOT built in FOLDER")
    parser.add_argument("--autovot-python", default="python3", metavar="PYTHON", help="has AutoVOT's requirements")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    work = arguments.work.absolute()
    ours = OurCases(Inputs(arguments.speech.absolute(), work / "inputs"), arguments.scale)
    offered = [*ours.usual(), *RouteCases(ours.inputs, ours.scaled).usual(), *(ours.large() if arguments.large else ())]
    if arguments.home:
        offered.append(folder_case(arguments.home.absolute()))
    if arguments.autovot:
        autovot = AutoVot(arguments.autovot.absolute(), arguments.autovot_python, ours.inputs)
        offered = autovot.cases(ours.scaled, ours.scaled(RECORDING_STOPS)) + offered
        offered[:0] = [autovot.core_on(arguments.home.absolute())] if arguments.home else []
    cases = {case.name: case for case in offered}
    if unknown := set(arguments.only or ()) - set(cases):
        sys.exit(f"No row is named {', '.join(sorted(unknown))}. With these options there are: {', '.join(cases)}.")

    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    print(f"vottool {__version__}, Python {platform.python_version()}, {machine}, scale {arguments.scale:g}.\n")
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    costs: dict[str, Cost] = {}
    for case in with_earlier_cases(arguments.only or list(cases), cases):
        costs[case.name] = case.run(work / "outputs")
        print_row(cells(case, cases, costs))


if __name__ == "__main__":
    main()
