"""Run the commands behind docs/paper-results.md, and print its tables as Markdown.

    python benchmarks/paper_tables.py DATA/vot [--only paper|neural] [--update docs/paper-results.md]

Rows marked "paper" are copied from Sonderegger & Keshet (2012). Every other figure is a command's output.
"""

from __future__ import annotations

import argparse
import csv
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

Result = dict[str, Any]

VOICELESS = "--window-tier window --stops p,t,k"
CORPORA = {
    "timit": "$DATA/test/timit",
    "rutgers": "$DATA/test/rutgers",
    "mcgill": "$DATA/train/mcgill",
    "aberystwyth": " ".join(f"$DATA/train/aberystwyth/{speaker}" for speaker in (11, 15, 25, 29)),
}
HELD_OUT = ("timit", "rutgers", "aberystwyth")  # in test/
PAPER_MODEL = "--features paper --lag"
RATERS = "--raters $DATA/test/rutgers/raters.csv"
REGRESSION = '--predictors items.csv --formula "group * phone" --random speaker,item'

TOLERANCES = ("2", "5", "10", "15", "25", "50")
AGREEMENT_HEADER = ["Data", "n", *(f"≤{ms}" for ms in TOLERANCES), "RMS burst error", "Within 10 %"]
TABLES_III_AND_VIII = [
    ["paper: BB", 160, 53.5, 79.3, 88.1, 93.1, 96.2, 98.7, 5.8, 73.4],
    ["paper: BB, two transcribers", 108, 54.4, 79.6, 89.3, 93.2, 96.1, 99.0, None, None],
    ["paper: Switchboard", 288, 53.1, 73.3, 83.3, 89.0, 93.4, 96.5, 10.5, 68.7],
    ["paper: Switchboard, two transcribers", 171, 52.9, 70.0, 82.4, 88.8, 94.1, 99.4, None, None],
    ["paper: PGWords", 1340, 49.1, 81.3, 93.9, 96.0, 97.2, 98.1, 6.8, 81.2],
    ["paper: PGWords, two transcribers", 591, 61.9, 90.0, 96.9, 98.6, 99.5, 100.0, None, None],
    ["paper: TIMIT, word-initial", 1006, 46.1, 67.2, 85.0, 94.7, 98.1, 99.0, 6.5, 66.5],
    ["paper: TIMIT, all positions (Table VI)", 293, 44.6, 67.6, 85.1, 91.1, 94.1, 96.1, None, None],
]
TABLE_IV = [
    ["paper: BB", "86.4 (24)", "86.4 (24)", "88.2 (404)"],
    ["paper: Switchboard", "78.6 (23)", "78.6 (23)", "83.8 (563)"],
    ["paper: TIMIT", "80.8 (25)", "82.5 (99)", "84.7 (4132)"],
    ["paper: PGWords", "89.8 (25)", "91.2 (100)", "93.5 (4151)"],
]
TABLE_V = {
    "BB": [88.0, 79.4, 75.6, 77.2],
    "Switchboard": [84.3, 83.3, 78.0, 86.9],
    "TIMIT": [81.1, 81.1, 84.8, 84.9],
    "PGWords": [77.4, 74.1, 83.9, 93.9],
}
SIMILARITY_HEADER = ["Data", "Largest shift (SE)", "Speakers overlap", "Words overlap", "≤5 ms", "r", "Mean difference"]
SECTION_VIII = ["paper: PGWords", "1.25", "33 of 34", "206 of 206", 90.2, "0.992", "2.31"]


class Shell:
    """Runs commands in a scratch folder, and remembers them for the page."""

    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch
        self.commands: list[str] = []

    def run(self, command: str) -> str:
        print("vottool", command, file=sys.stderr)
        self.commands.append(f"vottool {command}")
        words = [word.replace("$DATA", str(self.data)) for word in shlex.split(command)]
        program = [sys.executable, "-m", "vottool", *words, "--jobs", "1", "--quiet"]
        return subprocess.run(program, cwd=self.scratch, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

    def result(self, command: str) -> Result:
        found: Result = json.loads(self.run(f"{command} --json"))
        return found

    def block(self, *parts: str) -> str:
        """The parts, and the commands run since the last block."""
        commands, self.commands = "\n".join(self.commands), []
        return "\n\n".join([*parts, f"```sh\n{commands}\n```"])


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        return "" if value is None else f"{value:z.1f}" if isinstance(value, float) else str(value)

    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def agreement(name: str, found: Result) -> list[object]:
    shares = [found["within_ms"][ms]["value"] for ms in TOLERANCES]
    return [name, found["tokens"], *shares, found["rms_burst_error_ms"]["value"], found["within_10_percent"]["value"]]


def regression(name: str, found: Result, *other_rows: Sequence[object]) -> tuple[str, str]:
    """How alike the two models are, and their fixed effects."""
    effects, held = found["fixed_effects"], found["held_out"]
    similarity = [
        name,
        f"{max(abs(effect['difference_in_se']) for effect in effects.values()):.2f}",
        *(f"{factor['overlapping']} of {factor['levels']}" for factor in found["random_effects"].values()),
        held["within_ms"]["5"]["value"],
        f"{held['correlation']['value']:.3f}",
        f"{held['mean_absolute_error_ms']['value']:.2f}",
    ]

    def cells(fitted: Result) -> list[object]:
        return [fitted["estimate"], fitted["se"], "<0.001" if fitted["p"] < 0.001 else f"{fitted['p']:.3f}"]

    rows = [[f"`{term}`", *cells(effect["manual"]), *cells(effect["automatic"])] for term, effect in effects.items()]
    header = ["Fixed effect", "Manual", "SE", "p", "Automatic", "SE", "p"]
    return table(SIMILARITY_HEADER, [*other_rows, similarity]), table(header, rows)


def write_items(data: Path, scratch: Path) -> None:
    """A rutgers file's name gives its group of speakers and its word: `bi02_kaka1` is `bi` and `kaka`."""
    folder = data / "test" / "rutgers"
    with (scratch / "items.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["file", "group", "item"])
        for path in sorted(folder.rglob("*.wav")):
            writer.writerow([path.relative_to(folder).as_posix(), *re.findall("[a-z]+", path.stem)])


def paper_model(shell: Shell) -> Iterator[tuple[str, str]]:
    rows = []
    for name, paths in CORPORA.items():
        shell.run(f"extract {paths} {VOICELESS} -o {name}")
        more = f" {RATERS} --csv pairs.csv" if name == "rutgers" else ""
        found = shell.result(f"cross-validate {name} {PAPER_MODEL}{more}")
        rows.append(agreement(f"ours: {name}", found))
        if more:
            rows.append(agreement("ours: rutgers, against each student", found["raters"]["automatic vs each rater"]))
            rows.append(agreement("rutgers, two students", found["raters"]["rater vs rater"]))
    yield "agreement", shell.block(table(AGREEMENT_HEADER, [*TABLES_III_AND_VIII, *rows]))

    rows = []
    for name in ("timit", "rutgers"):
        curve = shell.result(f"learning-curve {name} {PAPER_MODEL} --sizes 25,50,250 --runs 5")
        cells = {point["size"]: f"{point['mean']['10']:.1f} ({point['size']})" for point in curve["points"]}
        rows.append([f"ours: {name}", cells[min(cells)], cells[curve["enough"]], cells[max(cells)]])
    yield "curve", shell.block(table(["Data", "Fewest", "Enough", "All"], [*TABLE_IV, *rows]))

    matrix = shell.result(f"cross-corpus {' '.join(CORPORA)} {PAPER_MODEL}")["trained_on"]
    ours = {name: [found["within_ms"]["10"]["value"] for found in row.values()] for name, row in matrix.items()}
    tables = [
        table([f"{whose}: trained on", *shares], [[name, *row] for name, row in shares.items()])
        for whose, shares in (("paper", TABLE_V), ("ours", ours))
    ]
    yield "matrix", shell.block(*tables)

    found = shell.result(f"regress pairs.csv {REGRESSION}")
    yield "regression", shell.block(*regression("ours: rutgers", found, SECTION_VIII))


def neural_model(shell: Shell) -> Iterator[tuple[str, str]]:
    scored = {}
    for name in HELD_OUT:
        predicted = shell.run(f"predict $DATA/test/{name} {VOICELESS} --out-dir measured/{name}")
        found = shell.result(f"evaluate measured/{name} {VOICELESS}{f' {RATERS}' if name == 'rutgers' else ''}")
        scored[name] = found
        if found["raters"]:
            scored["rutgers, against each student"] = found["raters"]["automatic vs each rater"]
    rows = [[*agreement(name, f), f["tokens"] - f["measured"], f["wrong_sign"]] for name, f in scored.items()]
    shares = table([*AGREEMENT_HEADER, "Unmeasured", "Wrong sign"], rows)
    model = next(csv.DictReader(predicted.splitlines()))["model"]
    found = shell.result(f"regress measured/rutgers {REGRESSION}")
    yield "neural", shell.block(f"Model `{model}`.", shares, *regression("rutgers", found))


def updated(page: str, name: str, block: str) -> str:
    before, opening, rest = page.partition(f"<!-- {name} -->\n")
    _, closing, after = rest.partition("<!-- end -->\n")
    if not closing:
        sys.exit(f"The page has no lines <!-- {name} --> and <!-- end --> to write between.")
    return f"{before}{opening}{block}\n{closing}{after}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds train/ and test/")
    parser.add_argument("--only", choices=["paper", "neural"], help="run one model's tables")
    parser.add_argument("--update", type=Path, metavar="PAGE", help="also put the tables in this page")
    options = parser.parse_args()

    parts = {"paper": paper_model, "neural": neural_model}
    with tempfile.TemporaryDirectory() as scratch:
        shell = Shell(options.data.resolve(), Path(scratch))
        write_items(shell.data, shell.scratch)
        for part in [options.only] if options.only else parts:
            for name, block in parts[part](shell):
                print(block, end="\n\n")
                if options.update:
                    page = updated(options.update.read_text(encoding="utf-8"), name, block)
                    options.update.write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
