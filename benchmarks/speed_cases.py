"""A row of the speed benchmark: what to run, how to time it, and how to tell that it did its work."""

import csv
import filecmp
import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from speed_inputs import emptied

METER = Path(__file__).with_name("speed_meter.py")
TABLE, GRIDS, STDOUT, STDERR = "table.csv", "grids", "stdout.txt", "stderr.txt"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, user and system, of the process and all that it started
    peak_mb: float  # of the largest process


@dataclass(frozen=True)
class Case:
    """`command` and `count` are given the empty folder that the command runs in, beside those of the other cases."""

    name: str
    work: str
    tokens: int
    command: Callable[[Path], Command]  # builds its inputs, which is not timed
    count: Callable[[Path], int]  # the tokens that the output accounts for
    target: str = ""
    may_miss: float = 0.0  # the share by which that count may differ from `tokens`
    runs: int = 1  # the quickest is reported
    reads: str | None = None  # the case whose output is this one's input
    same_as: str | None = None  # the same work with other `--jobs`: output must be identical, wall time is compared
    against: tuple[str, ...] = ()  # cases to compare with in CPU time a token

    @property
    def earlier(self) -> list[str]:
        return [name for name in (self.reads, self.same_as, *self.against) if name]

    def run(self, outputs: Path) -> Cost:
        folder = outputs / self.name
        cost = min((self._run_once(emptied(folder)) for _ in range(self.runs)), key=lambda cost: cost.wall)
        if self.same_as and not same_output(folder, outputs / self.same_as):
            sys.exit(f"{self.name}: the table or a TextGrid in {folder} differs from that of {self.same_as}.")
        return cost

    def _run_once(self, folder: Path) -> Cost:
        metered = [sys.executable, "-S", METER, "cost.json", *self.command(folder)]
        with (folder / STDOUT).open("w") as stdout, (folder / STDERR).open("w") as stderr:
            status = subprocess.call(metered, cwd=folder, stdout=stdout, stderr=stderr)
        if status:
            sys.exit(f"{self.name}: exit code {status}.\n{(folder / STDERR).read_text()[-2000:]}")
        if abs((counted := self.count(folder)) - self.tokens) > self.may_miss * self.tokens:
            sys.exit(f"{self.name}: the output in {folder} has {counted} tokens, not {self.tokens}.")
        return Cost(**json.loads((folder / "cost.json").read_text()))


def table_rows(folder: Path, name: str = TABLE) -> list[dict[str, str]]:
    with (folder / name).open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def same_output(one: Path, other: Path) -> bool:
    grids, other_grids = (sorted((folder / GRIDS).rglob("*.TextGrid")) for folder in (one, other))
    if not grids or len(grids) != len(other_grids):
        return False
    pairs = [(one / TABLE, other / TABLE), *zip(grids, other_grids, strict=True)]
    return all(filecmp.cmp(*pair, shallow=False) for pair in pairs)
