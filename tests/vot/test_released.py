"""What users stored with a released version gives the same tables in every later one."""

import csv
import shutil
from pathlib import Path

import pytest

import vottool

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests" / "released"
# A tier of 0.1.0 holds times alone.
NOT_IN_A_TIER = ("channel", "confidence", "closure_voicing", "model")


def corpus_of(version, folder):
    shutil.copy(RELEASED / version / "synthetic_words.TextGrid", folder)
    shutil.copy(ROOT / "examples" / "synthetic_words.wav", folder)
    return folder


def stored_table(version, name):
    with (RELEASED / version / f"{name}.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def assert_same_table(rows, stored, ignored=()):
    """New columns may follow the released ones. Machines may round the last digit differently."""
    assert list(rows[0])[: len(stored[0])] == list(stored[0])
    last_digit = {"burst": 1e-4, "voicing": 1e-4, "vot_ms": 0.1, "lag_ms": 0.1, "confidence": 1e-3}
    last_digit |= {"p_prevoiced": 1e-3, "snr_db": 0.1, "decay_db": 0.1}
    for row, wanted in zip(rows, stored, strict=True):
        for column in wanted.keys() - {"version", *ignored}:
            if column in last_digit and wanted[column]:
                assert float(row[column]) == pytest.approx(float(wanted[column]), abs=1.01 * last_digit[column])
            else:
                assert row[column] == wanted[column], column


@pytest.mark.parametrize(("version", "name"), [("0.1.0", "adapted"), ("0.1.0", "paper"), ("0.2.0", "adapted")])
def test_a_stored_model_gives_its_table(run, tmp_path, version, name):
    model = RELEASED / version / f"{name}.npz"
    rows = run("predict", corpus_of(version, tmp_path), "--model", model, "--tier", "other").rows
    assert_same_table(rows, stored_table(version, name))


@pytest.mark.parametrize(("version", "ignored"), [("0.1.0", NOT_IN_A_TIER), ("0.2.0", ())])
def test_a_stored_tier_gives_its_table(run, tmp_path, version, ignored):
    assert_same_table(run("export", corpus_of(version, tmp_path)).rows, stored_table(version, "default"), ignored)


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_a_stored_feature_file_opens_whole_and_trains(version):
    examples = vottool.extract(RELEASED / version / "words.features").values
    found = [(e.token.context.word, e.token.phone, e.marks.burst, e.marks.voicing) for e in examples]
    rows = [row for row in stored_table(version, "default") if row.get("review") not in ("auto", "excluded")]
    marked = [(row["word"], row["phone"], float(row["burst"]), float(row["voicing"])) for row in rows]
    assert found == marked
    model = vottool.train(examples, features="paper").model
    for example in examples:  # the sound still lines up with the marks
        assert model.measure(example.clip).marks.burst == pytest.approx(example.marks.burst, abs=0.005)
