"""The speed benchmark's rows for `extract`, `train` and the commands that evaluate."""

import filecmp
import json
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from speed_cases import STDERR, STDOUT, Case, Command
from speed_inputs import Builder, Inputs, files, recording

from vottool.learning.feature_file import load_examples

READING = ("--window-tier", "window", "--jobs", "1")
PAPER, MODEL, FEATURES = ("--features", "paper"), "model.npz", "features.npz"
FEWEST_TO_ADAPT = 30
MOST_BYTES_A_TOKEN = 18_000  # in a feature file


@dataclass(frozen=True)
class LearningCases:
    program: Path
    inputs: Inputs
    scaled: Callable[[int], int]

    def usual(self) -> Iterator[Case]:
        marked, few = self.scaled(1_000), max(FEWEST_TO_ADAPT, self.scaled(100))
        paper = self.train("train", "`train --features paper`, one-word files", files, marked, *PAPER)
        yield replace(paper, target="20× AutoVOT", against=("autovot-train",))
        yield self.train("adapt", "`train`, adapting the default model", files, few)
        yield self.extract("extract", "`extract`, one-word files", files, marked)
        yield Case(
            "cross-validate",
            "`cross-validate --features paper`, from that feature file",
            marked,
            self.on_output("cross-validate", "extract", FEATURES, *PAPER, "--lag", "--json", "--csv", "pairs.csv"),
            lambda folder: printed(folder)["tokens"],
            reads="extract",
        )
        yield Case(
            "regress",
            "`regress`, on those pairs",
            marked,
            self.on_output("regress", "cross-validate", "pairs.csv", "--json"),
            lambda folder: printed(folder)["manual"]["tokens"] + printed(folder)["held_out"]["tokens"],
            may_miss=0.05,
            reads="cross-validate",
        )

    def large(self) -> Iterator[Case]:
        tokens = max(FEWEST_TO_ADAPT, self.scaled(30_000))
        cases = [
            self.extract("extract-large", "`extract`, a six-hour recording", recording, tokens),
            self.train("train-large", "`train --features paper`, the same", recording, tokens, *PAPER),
            self.train("adapt-large", "`train`, adapting to the same", recording, tokens),
            Case(
                "train-stored",
                "`train --features paper`, from the feature file; identical model",
                tokens,
                self.on_output("train", "extract-large", FEATURES, *PAPER, "-o", MODEL),
                lambda folder: tokens_learned_from(folder, same_as="train-large"),
                may_miss=0.05,
                reads="extract-large",
                against=("train-large",),
            ),
        ]
        return (replace(case, target="500 MB") for case in cases)

    def train(self, name: str, work: str, builder: Builder, tokens: int, *options: str) -> Case:
        command = self.on_input("train", builder, tokens, "-o", MODEL, *options)
        return Case(name, work, tokens, command, tokens_learned_from, may_miss=0.05)

    def extract(self, name: str, work: str, builder: Builder, tokens: int) -> Case:
        return Case(name, work, tokens, self.on_input("extract", builder, tokens, "-o", FEATURES), tokens_stored)

    def on_input(self, name: str, builder: Builder, tokens: int, *options: str) -> Callable[[Path], Command]:
        return lambda _: [self.program, name, self.inputs.folder(builder, tokens), *options, *READING]

    def on_output(self, name: str, case: str, file: str, *options: str) -> Callable[[Path], Command]:
        return lambda _: [self.program, name, Path("..", case, file), *options, "--jobs", "1"]


def printed(folder: Path) -> Any:
    return json.loads((folder / STDOUT).read_text())


def tokens_stored(folder: Path) -> int:
    tokens, size = len(load_examples(folder / FEATURES)), (folder / FEATURES).stat().st_size
    if size > tokens * MOST_BYTES_A_TOKEN:
        sys.exit(f"{folder / FEATURES} has {size // tokens:,} bytes a token, and should have {MOST_BYTES_A_TOKEN:,}.")
    return tokens


def tokens_learned_from(folder: Path, same_as: str | None = None) -> int:
    if same_as and not filecmp.cmp(folder / MODEL, folder.with_name(same_as) / MODEL, shallow=False):
        sys.exit(f"The model in {folder} differs from that of {same_as}.")
    said = re.search(r"learned from ([\d,]+)", (folder / STDERR).read_text())
    return int(said[1].replace(",", "")) if said else 0
