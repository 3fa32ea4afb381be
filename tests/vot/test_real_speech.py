"""Checks on recordings that are not in the repository. None uses vot/test."""

import csv

import pytest

import vottool
from vottool.files import textgrid


def test_aligner_output_needs_no_options(shared, tmp_path, run):
    result = run("predict", shared / "data" / "aligned", "--out-dir", tmp_path, code=1)
    assert result.stderr.count("Error: ") == 2 and "dalem_iso_1_mis.TextGrid has no phone tier" in result.stderr
    spanish = {row["phone"] for row in result.rows if row["file"].startswith("allsstar")}
    assert spanish and spanish <= set("ptkbdg")
    assert {"KY25A", "IVR"} <= {row["speaker"] for row in result.rows}
    assert sum(row["status"] == "ok" for row in result.rows) > 0.7 * len(result.rows)


def test_the_microphone_is_chosen_over_the_electroglottograph(shared, tmp_path, run):
    (row,) = run("predict", shared / "data/aligned/egg_stereo", "--phone-tier", "segments", "--out-dir", tmp_path).rows
    assert (row["channel"], float(row["vot_ms"])) == ("2", pytest.approx(-81, abs=10))


@pytest.mark.parametrize("model", ["default", "paper"])
def test_stops_are_found_and_padded_from_aligner_tiers_alone(shared, tmp_path, model):
    mcgill = shared / "data/vot/train/mcgill"
    for path in mcgill.rglob("*.TextGrid"):
        grid = textgrid.read(path)
        aligned = textgrid.TextGrid(grid.start, grid.end, (*grid.named("words"), *grid.named("phones")))
        textgrid.write(aligned, tmp_path / path.relative_to(mcgill))
    rows = vottool.predict(tmp_path, vottool.Predictor(model=vottool.load_model(model), audio_dir=mcgill)).values
    with (mcgill / "tokens.csv").open(encoding="utf-8") as stream:
        marked = [(token["file"], float(token["burst"]), float(token["voicing"])) for token in csv.DictReader(stream)]
    right = 0
    for file, burst, voicing in marked:
        row = min((row for row in rows if row.file == file), key=lambda row: abs((row.start + row.end) / 2 - burst))
        right += row.lag_ms is not None and abs(row.lag_ms - 1000 * (voicing - burst)) <= 10
    assert right >= 0.93 * len(marked)
