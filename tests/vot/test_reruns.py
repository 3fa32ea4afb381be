"""What a second run, or a tier with closures, must not get wrong."""

import pytest
from synthetic import edit_tier, recording, write_grid

from vottool.errors import VotError
from vottool.files import textgrid
from vottool.files.grid import Interval, TextGrid, Tier
from vottool.tokens.marks import Marks
from vottool.tokens.measurement import Measurement
from vottool.tokens.record import Entry, Record
from vottool.tokens.status import Status


def test_a_rerun_names_the_options_that_it_lacks(run, tmp_path):
    recording(tmp_path / "01_a.wav", (60, -80))
    options = ("--sign", "positive", "--speaker-pattern", "^(..)")
    run("predict", tmp_path, *options)
    assert "measured with" not in run("predict", tmp_path, *options).stderr
    assert '--speaker-pattern "^(..)" --sign "positive"' in run("predict", tmp_path, code=1).stderr


def test_export_names_a_mix_of_signs(run, tmp_path):
    for name in "ab":
        recording(tmp_path / f"{name}.wav")
    run("predict", tmp_path, "--sign", "positive")
    assert "--sign" not in run("export", tmp_path).stderr
    run("predict", tmp_path / "a.wav", "--overwrite")
    assert "1 with --sign both and 1 with --sign positive" in run("export", tmp_path).stderr


def test_a_verdict_may_follow_the_word_auto_and_keeps_the_models_answer(run, tmp_path):
    recording(tmp_path / "a.wav")
    path, first = tmp_path / "a.TextGrid", run("predict", tmp_path).rows
    labels = [each.label for each in textgrid.read(path).named("auto_vot_record")[0].labelled()]
    for index, word in zip([i for i, label in enumerate(labels) if "token=" in label], ("ok", "x"), strict=True):
        edit_tier(path, "auto_vot_record", index, label=labels[index].replace("[", f"{word} ["))
    rows = run("export", tmp_path).rows
    assert [row["review"] for row in rows] == ["checked", "excluded"]
    assert rows[1]["p_prevoiced"] == first[1]["p_prevoiced"] != ""


@pytest.mark.parametrize(("point", "review"), [(0.38, "auto"), (0.4, "moved")])
def test_the_closure_of_a_stop_with_no_voicing_is_its_own_and_can_be_moved(run, tmp_path, point, review):
    final = Measurement(Status.NO_VOICING, Marks(None, 0.45, None, closure=0.38), release="burst")
    initial = Measurement(Status.OK, Marks(None, 1.0, 1.05), release="burst")
    grid = TextGrid(0, 2)
    record = Record([Entry(0.36, 0.5, final, "t"), Entry(0.9, 1.1, initial, "p")], {"window_tier": "w"})
    for tier in (
        grid.new_tier("w", [Interval(0.36, 0.5, "t"), Interval(0.9, 1.1, "p")]),
        grid.new_tier("auto_vot", [Interval(1.0, 1.05, "pos")]),
        Tier("auto_vot_closure", 0, 2, (Interval(point, point, "clo"),), points=True),
        record.tier(grid, "auto_vot"),
    ):
        grid = grid.with_tier(tier)
    textgrid.write(grid, tmp_path / "a.TextGrid")
    rows = run("export", tmp_path).rows
    assert [(row["closure"], row["review"]) for row in rows] == [(str(point), review), ("", "auto")]


def test_corrections_cannot_be_evaluated_without_a_record(run, tmp_path):
    recording(tmp_path / "a.wav")
    write_grid(tmp_path / "a.TextGrid", 1.6, {"auto_vot": [(0.45, 0.51, "pos")]})
    assert "no record" in run("evaluate", tmp_path, "--corrections", code=1).stderr


def test_a_label_that_praat_would_drop_is_never_written(tmp_path):
    grid = TextGrid(0, 1, (Tier("a", 0, 1, (Interval(0, 0, "lost"), Interval(0, 1, ""))),))
    with pytest.raises(VotError, match="no length"):
        textgrid.write(grid, tmp_path / "a.TextGrid")
    assert not list(tmp_path.iterdir())
