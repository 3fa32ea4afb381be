import csv
import io
import shutil

import pytest
from synthetic import recording, write_grid

import vottool

ALIGNED = {
    "words": [(1.0, 1.4, "pa"), (2.0, 2.6, "bata")],
    "phones": [
        *[(1.0, 1.1, "P"), (1.1, 1.4, "AA1")],
        *[(2.0, 2.1, "B"), (2.1, 2.16, "AA1"), (2.16, 2.26, "T"), (2.26, 2.6, "AA0")],
    ],
}
FIRST, SECOND = (1.05, 1.1, "pos"), (2.08, 2.1, "pos")


@pytest.fixture
def exported(run, tmp_path):
    def export(marks, *options, tiers=ALIGNED, code=0):
        write_grid(tmp_path / "a.TextGrid", 4, tiers | ({} if marks is None else {"auto_vot": marks}))
        result = run("export", tmp_path, *options, code=code)
        result.values = [(row["phone"], row["vot_ms"], row["lag_ms"], row["status"]) for row in result.rows]
        return result

    return export


@pytest.mark.parametrize("options", [(), ("--window-tier", "window"), ("--detect",), ("--stops", "P")])
def test_uncorrected_tiers_give_the_table_of_predict(run, tmp_path, options):
    recording(tmp_path / "ana" / "a.wav", (60, -80, 20))
    recording(tmp_path / "b.wav", (30, 70), prefix="Bo - ")
    predicted = run("predict", tmp_path, *options).rows
    result = run("export", tmp_path)
    assert sum(bool(row["burst"]) for row in predicted) >= 3
    assert result.rows == predicted
    assert "Warning" not in result.stderr


def test_real_speech_gives_the_table_of_predict(run, shared, tmp_path):
    corpus = shared / "data/aligned/allsstar_spanish"
    predicted = run("predict", corpus, "--out-dir", tmp_path, "--jobs", 1).rows
    assert len(predicted) > 20
    assert run("export", tmp_path).rows == predicted


def test_detected_speech_is_found_where_there_is_no_other_tier(run, tmp_path):
    recording(tmp_path / "a.wav")
    (tmp_path / "a.TextGrid").unlink()
    predicted = run("predict", tmp_path, "--detect").rows
    assert run("export", tmp_path).rows == predicted != []


def test_copies_know_their_recording(run, tmp_path):
    recording(tmp_path / "corpus" / "a.flac")
    predicted = run("predict", tmp_path / "corpus", "--out-dir", tmp_path / "out").rows
    assert run("export", tmp_path / "out").rows == predicted
    shutil.rmtree(tmp_path / "corpus")
    assert run("export", tmp_path / "out").rows[0]["file"] == "a.flac"


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ([(1.06, 1.125, "pos")], ("65.0", "65.0", "ok")),
        ([], ("", "", "unmarked")),
        ([(1.05, 1.1, "neg")], ("-50.0", "", "ok")),
        ([(1.05, 1.1, "lag")], ("", "50.0", "lag_only")),
        ([(0.98, 1.05, "neg"), (1.05, 1.1, "lag")], ("-70.0", "50.0", "ok")),
        ([(0.98, 1.05, "neg"), FIRST], ("-70.0", "50.0", "ok")),
        ([(0.98, 1.05, "prevoiced")], ("-70.0", "", "ok")),
    ],
)
def test_corrections(exported, marks, expected):
    result = exported([*marks, SECOND])
    assert result.values == [("P", *expected), ("B", "20.0", "20.0", "ok")]
    assert "Warning" not in result.stderr


def test_a_burst_dragged_out_of_its_window_stays_with_its_token(exported):
    result = exported([(1.18, 1.21, "pos"), SECOND], "--quiet")
    assert result.values[0] == ("P", "30.0", "30.0", "ok")
    assert len(result.rows) == 2
    assert "1.180 s lies outside" in result.stderr


def test_marks_on_another_stop_get_that_stop_and_not_its_unmarked_neighbour(exported):
    result = exported([FIRST, (2.2, 2.26, "pos")])
    assert result.values[1:] == [("B", "", "", "unmarked"), ("T", "60.0", "60.0", "ok")]
    assert (result.rows[2]["word"], result.rows[2]["position"], result.rows[2]["start"]) == ("bata", "medial", "2.16")
    assert "2.200 s is in no token" in result.stderr


@pytest.mark.parametrize("extra", [(3.5, 3.53, "pos"), (1.0, 1.03, "pos")])
def test_further_marks_get_a_row(exported, extra):
    result = exported([FIRST, SECOND, extra])
    assert sorted(row["vot_ms"] for row in result.rows) == ["20.0", "30.0", "50.0"]
    assert "a row of its own" in result.stderr


def test_marks_that_the_options_leave_out_are_named(exported):
    result = exported([FIRST, SECOND], "--stops", "P")
    assert result.values == [("P", "50.0", "50.0", "ok")]
    assert "2.080 s" in result.stderr


@pytest.mark.parametrize("label", ["neglag", "?", "neg?", "no burst", "VDCLO", "ta"])
def test_a_strange_label_gives_no_value_and_is_named_even_when_quiet(exported, label):
    result = exported([(1.05, 1.1, label), SECOND], "--quiet")
    assert result.values == [("P", "", "", "unknown_label"), ("B", "20.0", "20.0", "ok")]
    assert f'"{label}" (at 1.050 s)' in result.stderr and "--positive" in result.stderr
    assert exported([(1.05, 1.1, label), SECOND], "--negative", label).values[0][1] == "-50.0"
    assert exported([(1.05, 1.1, label), SECOND], "--positive", label).values[0][1] == "50.0"


@pytest.mark.parametrize("label", ["pa", "Pa", "p", "pʰ", "50", "VOT", "pa_VOT"])
def test_the_word_or_the_stop_labels_a_measurement(exported, label):
    result = exported([(1.05, 1.1, label), SECOND], "--quiet")
    assert (result.values[0], result.stderr) == (("P", "50.0", "50.0", "ok"), "")


@pytest.mark.parametrize("labels", [("x", "lag"), ("neg", "x"), ("x", "x"), ("neg?", "lag")])
def test_a_label_on_either_side_of_the_burst_rules_the_token_out(exported, labels):
    result = exported([(0.98, 1.05, labels[0]), (1.05, 1.1, labels[1]), SECOND])
    assert [value[:3] for value in result.values] == [("P", "", ""), ("B", "20.0", "20.0")]


QUICK = {"phones": [(1.0, 1.05, "P"), (1.05, 1.08, "AH0"), (1.08, 1.13, "T"), (1.13, 1.3, "AA1")]}


@pytest.mark.parametrize(
    "marks", [[(1.075, 1.085, "pos"), (1.15, 1.17, "pos")], [(0.98, 0.99, "pos"), (1.055, 1.075, "pos")]]
)
def test_overlapping_windows_keep_their_own_marks(exported, marks):
    result = exported(marks, tiers=QUICK)
    assert [value[:2] for value in result.values] == [("P", "10.0"), ("T", "20.0")]
    assert "Warning" not in result.stderr


def test_a_burst_that_two_tokens_could_claim_is_named(exported):
    result = exported([(1.07, 1.1, "pos")], tiers=QUICK)
    assert [row["status"] for row in result.rows] == ["unmarked", "ok"]
    assert "1.070 s lies between two tokens" in result.stderr


def test_speakers_who_talk_at_once_keep_their_own_marks(exported):
    tiers = {f"{name} - phones": ALIGNED["phones"][:2] for name in ("Ana", "Bo")}
    tiers |= {"Ana - auto_vot": [FIRST], "Bo - auto_vot": [(1.05, 1.06, "pos")]}
    rows = exported(None, tiers=tiers).rows
    assert [(row["speaker"], row["vot_ms"]) for row in rows] == [("Ana", "50.0"), ("Bo", "10.0")]
    assert exported(None, "--tier", "Bo - auto_vot", tiers=tiers).rows == rows[1:]
    del tiers["Ana - auto_vot"], tiers["Bo - phones"]
    rows = exported(None, tiers=tiers, code=1).rows
    assert [(row["speaker"], row["vot_ms"]) for row in rows] == [("Ana", ""), ("Bo", "10.0")]


def test_a_file_without_the_tier_fails_alone(exported, tmp_path):
    write_grid(tmp_path / "b.TextGrid", 4, ALIGNED | {"auto_vot": [FIRST, SECOND]})
    result = exported(None, code=1)
    assert [row["status"] for row in result.rows] == ["file_failed", "file_failed", "ok", "ok"]
    assert 'a.TextGrid has no interval tier named "auto_vot"' in result.stderr


def test_the_table_keeps_text_as_text_and_never_replaces_a_textgrid(exported, tmp_path):
    exported([FIRST], "--csv", tmp_path / "t.csv", tiers=ALIGNED | {"words": [(1.0, 1.4, "=kʰa")]})
    assert next(csv.DictReader(io.StringIO((tmp_path / "t.csv").read_text("utf-8-sig"))))["word"] == "'=kʰa"
    assert vottool.export(tmp_path).values[0].word == "=kʰa"
    exported([FIRST], "--csv", tmp_path / "a.TextGrid", code=2)
    assert vottool.export(tmp_path).values[0].vot_ms == 50
