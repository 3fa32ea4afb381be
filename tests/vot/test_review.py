"""A review from start to end: what a person does in Praat is recorded, kept and used."""

import random
import shutil
from dataclasses import replace

import parselmouth
import pytest
import synthetic
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic import edit_tier

import vottool
from vottool.files import textgrid
from vottool.files.grid import Interval, TextGrid, Tier
from vottool.tokens.marks import Marks
from vottool.tokens.measurement import Measurement
from vottool.tokens.record import Entry, Record
from vottool.tokens.status import Status

REVIEWS = ["auto", "checked", "checked", "moved", "excluded", "excluded", "excluded", "auto", "added"]


def column(result, name):
    return [row[name] for row in result.rows]


def note(path, token, words):
    """Type at the end of a token's label in the record."""
    labels = [interval.label for interval in textgrid.read(path).named("auto_vot_record")[0].labelled()]
    index = [i for i, label in enumerate(labels) if "[token=" in label][token]
    edit_tier(path, "auto_vot_record", index, label=labels[index] + words)


def review(path):
    """Do each thing that a person can do to a token, from the last to the first."""
    edit_tier(path, "auto_vot", 7, textgrid.read(path).named("auto_vot")[0].labelled()[7], (6.33, 6.36, "pos"))
    note(path, 6, "x a cough")
    edit_tier(path, "auto_vot", 5, label="")
    edit_tier(path, "auto_vot", 4, label="exclude")
    edit_tier(path, "auto_vot", 3, (2.85, 2.927, "pos"))
    edit_tier(path, "auto_vot", 2, label="pos ok")
    note(path, 1, " ok")


@pytest.fixture
def grid(tmp_path):
    synthetic.recording(tmp_path / "corpus/ana/a.flac", [40, 50, 60, 70, 45, 55, 65, 35])
    return tmp_path / "corpus/ana/a.TextGrid"


@pytest.mark.parametrize("options", [(), ("--window-tier", "window", "--stops", "p,"), ("--position", "any")])
@pytest.mark.parametrize("copied", [False, True])
def test_a_rerun_keeps_the_review_and_gives_the_whole_table(grid, run, tmp_path, options, copied):
    folder = tmp_path / ("out" if copied else "corpus")
    command = ("predict", tmp_path / "corpus", *options, *(("--out-dir", folder) if copied else ()))
    first = run(*command)
    review(path := folder / "ana/a.TextGrid")
    reviewed, again = path.read_bytes(), run(*command)
    assert path.read_bytes() == reviewed
    assert column(again, "review") == REVIEWS[: 8 if "--stops" in options else 9]
    assert column(again, "vot_ms")[:8] == [*column(first, "vot_ms")[:3], "77.0", "", "", "", first.rows[7]["vot_ms"]]
    for name in ("confidence", "channel", "model"):
        assert column(again, name)[:8] == column(first, name)
    assert run("export", folder).rows == again.rows


def test_another_model_changes_nothing_until_update(grid, run):
    run("predict", grid)
    review(grid)
    reviewed, before = grid.read_bytes(), run("export", grid).rows
    refused = run("predict", grid, "--model", "paper", code=1)
    assert "--update" in refused.stderr and grid.read_bytes() == reviewed and refused.rows == before
    updated = run("predict", grid, "--model", "paper", "--update")
    assert column(updated, "review") == REVIEWS
    for old, new in zip(before, updated.rows, strict=True):
        assert new["model"].startswith("paper") if old["review"] == "auto" else new == old
    assert run("predict", grid, "--model", "paper").rows == run("export", grid).rows == updated.rows
    assert "x a cough" in grid.read_text("utf-8")


def test_a_mailed_textgrid_carries_the_whole_review(grid, run, tmp_path):
    run("predict", tmp_path / "corpus", "--window-tier", "window")
    review(grid)
    before = run("export", tmp_path / "corpus").rows
    (tmp_path / "mail").mkdir()
    parselmouth.read(str(grid)).save_as_binary_file(str(tmp_path / "mail/a.TextGrid"))
    shutil.rmtree(tmp_path / "corpus")
    kept = ("speaker", "phone", "start", "vot_ms", "confidence", "status", "review", "model")
    after = run("export", tmp_path / "mail").rows
    assert [[row[name] for name in kept] for row in after] == [[row[name] for name in kept] for row in before]


def test_a_part_that_praat_extracts_keeps_its_review(grid, run):
    run("predict", grid)
    review(grid)
    part = parselmouth.praat.call(parselmouth.read(str(grid)), "Extract part", 0.2, 3.3, False)
    part.save_as_text_file(str(grid))
    assert column(run("export", grid), "review") == REVIEWS[:4]


def test_training_and_evaluation_take_only_reviewed_tokens(grid, run, tmp_path):
    first = run("predict", grid, "--out-dir", tmp_path / "out")
    review(tmp_path / "out/a.TextGrid")
    examples = vottool.extract(tmp_path / "out", vot_tier="auto_vot")
    assert [round(example.marks.burst, 2) for example in examples.values] == [1.25, 2.05, 2.85, 6.33]
    assert examples.counts["marks skipped", "not reviewed"] == 2
    pairs = vottool.pair_marks(tmp_path / "out", vot_tier="auto_vot").values
    values = [float(value) for value in column(first, "vot_ms")]
    assert [(pair.manual_ms, pair.automatic_ms) for pair in pairs] == [
        (values[1], values[1]),
        (values[2], values[2]),
        (77, values[3]),
        (30, None),
    ]
    assert "4 manual tokens: 3 measured" in run("evaluate", tmp_path / "out", "--corrections").stdout


def test_a_tier_with_no_record_is_kept(grid, run):
    values = column(run("predict", grid), "vot_ms")
    textgrid.write(replace(whole := textgrid.read(grid), tiers=whole.tiers[:5]), grid)
    before = grid.read_bytes()
    result = run("predict", grid, "--model", "paper", "--update")
    assert grid.read_bytes() == before and "--overwrite" in result.stderr
    assert (column(result, "vot_ms"), set(column(result, "review"))) == (values, {"unknown"})


def test_an_empty_tier_does_not_block_the_next_run(grid, run):
    assert run("predict", grid, "--stops", "p_h").rows == []
    assert column(run("predict", grid), "status") == ["ok"] * 8


def test_fewer_tokens_need_update_and_keep_the_touched_ones(grid, run):
    run("predict", grid)
    edit_tier(grid, "auto_vot", 3, (2.85, 2.927, "pos"))
    run("predict", grid, "--stops", "K", code=1)
    assert "2.850 s" in run("predict", grid, "--stops", "K", "--update").stderr
    assert textgrid.read(grid).named("auto_vot")[0].labelled() == [(2.85, 2.927, "pos")]
    assert column(run("predict", grid), "review") == ["auto"] * 3 + ["moved"] + ["auto"] * 4


def test_a_corrected_alignment_is_measured_again_unasked(grid, run):
    run("predict", grid)
    edit_tier(grid, "phones", 0, label="F")
    edit_tier(grid, "phones", 2, start=1.2, label="T")
    result = run("predict", grid)
    assert (column(result, "phone"), set(column(result, "review"))) == (["T", *"PPPPPP"], {"auto"})
    assert len(textgrid.read(grid).named("auto_vot")[0].labelled()) == 7


def test_a_changed_recording_is_not_passed_over(grid, run):
    run("predict", grid)
    synthetic.write_audio(grid.with_suffix(".flac"), synthetic.speech([20] * 8)[0])
    assert "--update" in run("predict", grid, code=1).stderr


def test_notes_in_the_record_outlive_their_marks(grid, run):
    run("predict", grid)
    note(grid, 0, " ask Ben")
    textgrid.write(replace(whole := textgrid.read(grid), tiers=whole.tiers[:4] + whole.tiers[5:]), grid)
    assert "hand work" in run("predict", grid, code=1).stderr


def test_a_closure_can_be_corrected(tmp_path, run):
    synthetic.recording(tmp_path / "a.wav", [40, 50])
    run("predict", path := tmp_path / "a.TextGrid")
    grid = textgrid.read(path)
    closures = Tier("auto_vot_closure", grid.start, grid.end, (Interval(1.17, 1.17, "clo"),), points=True)
    textgrid.write(grid.with_tier(closures), path)
    first, second = run("export", path).rows
    assert (first["closure"], second["closure"], second["review"]) == ("", "1.17", "moved")
    assert float(second["closure_ms"]) == pytest.approx(80, abs=3)


@pytest.mark.parametrize("seed", range(6))
def test_updating_never_changes_what_a_person_did(tmp_path, seed):
    """The stops are so close that neighbours compete for marks."""
    rng, path = random.Random(seed), tmp_path / "a.TextGrid"
    stops = synthetic.recording(tmp_path / "a.wav", [rng.choice([-90, 15, 70]) for _ in range(8)])
    spans = [(-0.12, -0.02, "K"), (-0.02, -0.01, "AH0"), (-0.01, 0.04, "P"), (0.04, 0.2, "AA1")]
    synthetic.write_grid(path, 6.4, {"phones": [(s.burst + a, s.burst + b, p) for s in stops for a, b, p in spans]})
    vottool.predict(path)
    for model in ("paper", "default", "paper"):
        marks = textgrid.read(path).named("auto_vot")[0].labelled()
        for index in sorted(rng.sample(range(len(marks)), 2), reverse=True):
            edit_tier(
                path,
                "auto_vot",
                index,
                **rng.choice([{"label": "x"}, {"label": ""}, {"end": marks[index].end - 0.001}]),
            )
        touched = [row for row in vottool.export(path).values if row.review != "auto"]
        predictor = vottool.Predictor(model=vottool.load_model(model))
        updated = vottool.predict(path, replace(predictor, update=True)).values
        assert [row for row in updated if row.review != "auto"] == touched != []
        again = vottool.predict(path, predictor)
        assert (again.failures, again.values) == ([], updated) and vottool.export(path).values == updated


texts = st.text(st.characters(exclude_categories=["Cs"]), max_size=8)
times = st.integers(0, 10**6).map(lambda number: number / 10**4)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(times, min_size=4, max_size=4, unique=True), texts, texts, st.sampled_from(Status))
def test_a_record_reads_back_as_it_was_written(times, phone, pattern, status):
    start, a, b, end = sorted(times)
    marks = Marks(None, a, b, status != Status.LAG_ONLY, start)
    first = Measurement(status, marks, 0.5, "tail", 2, 0.25, "burst", ((start, a),))
    record = Record(
        [Entry(start, end, first, phone, "lab 1", "0.2.0", "ok, creaky")], {"format": "1", "stops": pattern}
    )
    grid = TextGrid(0, 100)
    grid = grid.with_tier(record.tier(grid, "vot"))
    assert Record.of(grid, "vot") == record
    assert all(interval.label.isascii() for interval in grid.tiers[0].intervals)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 70), st.integers(0, 5), st.text("[]=: xnaif1e.", max_size=4))
def test_typing_inside_a_record_gives_an_entry_or_a_note(position, deleted, typed):
    label = "auto [token=1.0:2.0 phone=p status=ok burst=1.2 voicing=1.3 channel=1]"
    grid = TextGrid(0, 3)
    grid = grid.with_tier(
        grid.new_tier("vot_record", [Interval(1, 2, label[:position] + typed + label[position + deleted :])])
    )
    (entry,) = Record.of(grid, "vot").entries
    assert entry.first or entry.note
