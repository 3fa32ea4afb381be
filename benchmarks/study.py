"""The tutorial's study of several languages on real recordings, beside the same study by a labeller's marks.

    python benchmarks/study.py SET WORK

SET has one word in each file, and a tokens.csv whose `note` is the language and the word. The commands are read from
the tutorial, and are given only the recordings and their words. WORK must not exist; it gets the table and the report.
"""

import argparse
import csv
import re
import shlex
import shutil
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True)
    labelled, measured = defaultdict(list), defaultdict(list)
    for token in read(arguments.set / "tokens.csv"):
        language, word = token["note"].split()
        audio = arguments.work / "languages" / language / token["file"]
        audio.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(arguments.set / token["file"], audio)
        audio.with_suffix(".txt").write_text(word, encoding="utf-8")
        labelled[language].append(1000 * (float(token["voicing"]) - float(token["burst"])))
    for command in re.findall(r"^vottool \w+ languages.*", TUTORIAL.read_text(encoding="utf-8"), re.MULTILINE):
        subprocess.run([sys.executable, "-m", *shlex.split(command)], cwd=arguments.work, check=False)
    for row in read(arguments.work / "languages.csv"):
        if row["vot_ms"]:
            measured[row["language"]].append(float(row["vot_ms"]))
    print("| Language | Labeller: tokens | Median | Mean | vottool: tokens | Median | Mean |\n|---|" + "--:|" * 6)
    for language in sorted(labelled, key=lambda language: statistics.median(labelled[language])):
        cells = (
            f"{len(values)} | {statistics.median(values):.1f} | {statistics.fmean(values):.1f}"
            for values in (labelled[language], measured[language])
        )
        print(f"| {language} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
