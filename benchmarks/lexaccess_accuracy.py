"""The cross-validation tables of docs/lexaccess-results.md, each row with the command that gives it.

python benchmarks/lexaccess_accuracy.py DATA [results|slides|families]...    # DATA holds switchboard/ and wikipron/
"""

import json
import subprocess
import sys
from typing import Any

from lexaccess import Settings

WS96 = "switchboard/ws96.tsv --lexicon switchboard/lexicon.tsv"
WIKIPRON = "wikipron/tokens.tsv --lexicon wikipron/lexicon.tsv"
QUICK = f"{WS96} --no-baselines"
SLIDES = [("dp+", "crf"), ("dp+", "pa"), ("dp+", "pegasos"), ("all", "pa")]
TABLES = {
    "results": [f"{QUICK} --also-train switchboard/ws97.tsv", WS96, WIKIPRON],
    "slides": [f"{QUICK} --features {features} --learner {learner}" for features, learner in SLIDES],
    "families": [
        f"{QUICK} --learner pa --features {features}"
        for family in Settings("all").families
        for features in (family, f"all,no-{family}")
    ],
}


def row(label: str, rates: dict[str, Any]) -> str:
    seen, unseen = (f"{rates[part]['error']:.1f}" if rates.get(part) else "" for part in ("seen", "unseen"))
    interval = "{:.1f}-{:.1f}".format(*rates["interval"])
    return f"| {label} | {rates['error']:.1f} | {interval} | {rates['top5_error']:.1f} | {seen} | {unseen} |"


def main(data: str, tables: list[str]) -> None:
    print("| | Error % | 95 % interval | Top-5 error % | Seen | Unseen |")
    for arguments in (arguments for table in tables for arguments in TABLES[table]):
        command = f"lexaccess evaluate {arguments} --cv fold"
        printed = subprocess.check_output([sys.executable, "-m", *command.split(), "--json", "--quiet"], cwd=data)
        result = json.loads(printed)
        for label, rates in {f"`{command}`": result, **result["baselines"]}.items():
            print(row(label, rates), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(TABLES):
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:] or list(TABLES))
