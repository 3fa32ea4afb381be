"""The figures of docs/measures.md, on a set of recordings whose TextGrids have a `window` tier.

python benchmarks/measures.py SET [--phone-tier NAME]    the phones give the vowels' middles
"""

from __future__ import annotations

import argparse
import functools
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth

import vottool

REPEATS = 3


def predict(folder: Path, selection: vottool.Selection, measures: str) -> tuple[pd.DataFrame, float]:
    """The table, and the least CPU seconds that it took."""
    seconds = []
    for _ in range(REPEATS):
        with tempfile.TemporaryDirectory() as scratch:
            columns = vottool.Columns(measures=measures)
            predictor = vottool.Predictor(selection=selection, columns=columns, out_dir=Path(scratch))
            started = time.process_time()
            rows = vottool.predict(folder, predictor, workers=vottool.Workers(1)).values
            seconds.append(time.process_time() - started)
    return pd.DataFrame(rows), min(seconds)


def f0_in_praat(folder: Path, table: pd.DataFrame) -> pd.Series:
    """From "To Pitch" with Praat's standard settings on the whole file, 20 ms after the voicing begins."""
    pitch = functools.cache(lambda file: parselmouth.Sound(str(folder / file)).to_pitch())
    return table.apply(lambda row: pitch(row.file).get_value_at_time(row.voicing + 0.02), axis=1)


def main(folder: Path, phone_tier: str | None) -> None:
    selection = vottool.Selection(window_tier="window", phone_tier=phone_tier)
    (plain, plain_seconds), (table, seconds) = predict(folder, selection, ""), predict(folder, selection, "all")
    print(f"{len(table)} tokens. CPU ms a token: {1000 * plain_seconds / len(table):.2f} without measures,", end=" ")
    print(f"{1000 * seconds / len(table):.2f} with all")
    table = table[table.voicing.notna()]
    measures = [name for name in table if name not in plain]
    print(f"Per cent of the {len(table)} with marks that have a value:")
    print((100 * table[["snr_db", *measures]].notna().mean()).round().to_string())

    pitched = table[table.f0_hz.notna()]
    theirs = f0_in_praat(folder, pitched)
    close = (pitched.f0_hz / theirs - 1).abs() <= 0.06
    print(f"f0 within 6 % of Praat's: {close.mean():.1%} of {len(close)}; Praat has none for {theirs.isna().sum()}")

    semitones = 12 * np.log2(pitched.f0_hz / pitched.groupby("speaker").f0_hz.transform("median"))
    print("f0 in semitones from the speaker's median:")
    print(semitones.groupby(pitched.category).agg(["count", "mean", "sem"]).round(2).to_string())
    print("The burst's centre of gravity in Hz:")
    print(table.groupby("phone").burst_cog_hz.agg(["count", "median"]).round().to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="SET")
    parser.add_argument("--phone-tier")
    main(**vars(parser.parse_args()))
