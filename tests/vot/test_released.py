"""What users stored with a released version gives the same tables in every later one."""

import csv
import shutil
from pathlib import Path

import pytest

import vottool

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests" / "released" / "0.1.0"
# A tier of 0.1.0 holds times alone.
NOT_IN_A_TIER = ("channel", "confidence", "closure_voicing", "model")


@pytest.fixture
def corpus(tmp_path):
    shutil.copy(STORED / "synthetic_words.TextGrid", tmp_path)
    shutil.copy(ROOT / "examples" / "synthetic_words.wav", tmp_path)
    return tmp_path


def stored_table(name):
    with (STORED / name).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def assert_same_table(rows, stored, ignored=()):
    """New columns may follow the released ones. Machines may round the last digit differently."""
    assert list(rows[0])[: len(stored[0])] == list(stored[0])
    last_digit = {"burst": 1e-4, "voicing": 1e-4, "vot_ms": 0.1, "lag_ms": 0.1, "confidence": 1e-3}
    for row, wanted in zip(rows, stored, strict=True):
        for column in wanted.keys() - {"version", *ignored}:
            if column in last_digit:
                assert float(row[column]) == pytest.approx(float(wanted[column]), abs=1.01 * last_digit[column])
            else:
                assert row[column] == wanted[column], column


@pytest.mark.parametrize("name", ["adapted", "paper"])
def test_a_stored_model_gives_its_table(run, corpus, name):
    rows = run("predict", corpus, "--model", STORED / f"{name}.npz", "--tier", "other").rows
    assert_same_table(rows, stored_table(f"{name}.csv"))


def test_a_stored_tier_gives_its_times(run, corpus):
    assert_same_table(run("export", corpus).rows, stored_table("default.csv"), NOT_IN_A_TIER)


def test_a_stored_feature_file_opens_whole_and_trains():
    examples = vottool.extract(STORED / "words.features").values
    found = [(e.token.context.word, e.token.phone, e.marks.burst, e.marks.voicing) for e in examples]
    marked = [(r["word"], r["phone"], float(r["burst"]), float(r["voicing"])) for r in stored_table("default.csv")]
    assert found == marked
    model = vottool.train(examples, features="paper").model
    for example in examples:  # the sound still lines up with the marks
        assert model.measure(example.clip).marks.burst == pytest.approx(example.marks.burst, abs=0.005)
