"""How often the first row that `predict --detect` measures is a labelled word's stop.

    python benchmarks/detect.py SET

SET is a folder of recordings of one word each. Its `tokens.csv` has each stop's `file` and `burst`, in seconds.
"""

from __future__ import annotations

import argparse
import csv
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import vottool

TOLERANCES_MS = (10, 15, 25)


def measured_bursts(folder: Path, files: list[str]) -> list[list[float]]:
    """The bursts measured in each file. The program sees the audio alone, under a neutral name."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, file in enumerate(files):
            Path(scratch, f"{number}{Path(file).suffix}").write_bytes((folder / file).read_bytes())
        outcome = vottool.predict(scratch, vottool.Predictor(detect=True), workers=vottool.Workers(jobs=1))
    bursts = defaultdict(list)
    for row in outcome.values:
        if row.burst is not None:
            bursts[int(Path(row.file).stem)].append(row.burst)
    return [bursts[number] for number in range(len(files))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path)
    folder = parser.parse_args().set
    with (folder / "tokens.csv").open(encoding="utf-8", newline="") as stream:
        tokens = [token for token in csv.DictReader(stream) if token["burst"]]
    start = time.process_time()
    found = measured_bursts(folder, [token["file"] for token in tokens])
    print(f"{len(tokens)} words in {time.process_time() - start:.1f} s of CPU time")
    errors = [abs(own[0] - float(token["burst"])) for token, own in zip(tokens, found, strict=True) if own]
    for tolerance in TOLERANCES_MS:
        share = sum(1000 * error <= tolerance for error in errors) / len(tokens)
        print(f"first measured burst within {tolerance} ms: {100 * share:.1f} %")
    print(
        f"nothing measured: {len(tokens) - len(errors)}; more than one row measured: {sum(len(b) > 1 for b in found)}"
    )


if __name__ == "__main__":
    main()
