"""`predict --language`: from recordings and their words to the table."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from synthetic import edit_tier, recording, tier_names

import vottool
from vottool.files import corpus, textgrid
from vottool.review import verdicts

EXAMPLES = Path(__file__).parents[2] / "examples"
WORDS = ["pie", "buy", "tie", "die", "cap", "gap"]


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "recordings").mkdir()
    shutil.copy(EXAMPLES / "synthetic_words.wav", folder / "list.wav")
    (folder / "list.txt").write_text("Pie, buy, tie, die, cap, gap.", encoding="utf-8")
    return folder


def test_words_give_the_values_that_an_aligners_tiers_give(run, folder, tmp_path):
    rows, known = run("predict", folder, "--language", "en").rows, run("predict", EXAMPLES, "--out-dir", tmp_path).rows
    assert [row["word"] for row in rows] == WORDS
    assert [float(row["vot_ms"]) for row in rows] == pytest.approx([float(row["vot_ms"]) for row in known], abs=3)
    assert {"words", "phones", "auto_vot"} <= set(tier_names(folder / "list.TextGrid"))


def test_the_release_of_the_word_before_is_passed_over(run, tmp_path):
    rows = run("predict", EXAMPLES.parent / "demo/recordings/s02", "--language", "en", "--out-dir", tmp_path).rows
    assert (rows[3]["word"], rows[3]["status"]) == ("pie", "ok")
    assert float(rows[3]["burst"]) == pytest.approx(1.094, abs=0.005)


def test_a_rerun_keeps_the_alignment_and_the_corrections(run, folder):
    run("predict", folder, "--language", "en")
    edit_tier(folder / "list.TextGrid", "words", 0, label="pi")
    edit_tier(folder / "list.TextGrid", "auto_vot", 2, label="x")
    for command in (["predict", "--language", "en"], ["predict"], ["export"]):
        rows = run(*command, folder).rows
        assert (rows[0]["word"], rows[2]["review"], len(rows)) == ("pi", "excluded", 6)
    rows = run("predict", folder, "--language", "en", "--overwrite").rows
    assert (rows[0]["word"], rows[2]["review"]) == ("pi", "auto")


def test_copies_leave_the_folder_as_it_is_and_can_be_exported(run, folder, tmp_path):
    first = run("predict", folder, "--language", "en", "--out-dir", tmp_path / "out").rows
    assert sorted(path.name for path in folder.iterdir()) == ["list.txt", "list.wav"]
    assert run("predict", folder, "--language", "en", "--out-dir", tmp_path / "out").rows == first
    assert run("export", tmp_path / "out").rows == first


def test_a_changed_transcript_is_named_by_every_command(run, folder):
    run("predict", folder, "--language", "en")
    assert "has changed" not in run("export", folder).stderr
    (folder / "list.txt").write_text("Pie, buy, tie, dye, cap, gap.", encoding="utf-8")
    for command in ("predict", "export"):
        assert "list.txt has changed" in run(command, folder).stderr
    assert [row["word"] for row in run("predict", folder, "--language", "en").rows][3] == "dye"


def test_another_sound_or_channel_is_aligned_anew(run, folder):
    samples, rate = soundfile.read(folder / "list.wav")
    first = [float(row["burst"]) for row in run("predict", folder, "--language", "en").rows]
    later = np.r_[samples[: rate // 4], samples[: rate // 4], samples[: rate // 4], samples]
    soundfile.write(folder / "list.wav", np.c_[later, np.roll(later, -rate // 2)], rate)
    assert "the sound has changed" in run("export", folder).stderr
    for channel, shift in ((1, 0.75), (2, 0.25)):
        rows = run("predict", folder, "--language", "en", "--channel", channel).rows
        assert [row["word"] for row in rows] == WORDS
        assert [float(row["burst"]) - shift for row in rows] == pytest.approx(first, abs=0.003)


def test_a_renamed_speaker_leaves_no_marks_behind_and_loses_no_correction(run, folder):
    def predict(second, code=0):
        (folder / "list.txt").write_text(f"Ana: pie buy\n{second}: tie\nAna: die\n{second}: cap gap", encoding="utf-8")
        return run("predict", folder, "--language", "en", code=code)

    predict("Ben")
    assert predict("Bob").rows == run("export", folder).rows
    edit_tier(folder / "list.TextGrid", "Bob - auto_vot", 0, label="x")
    kept = predict("Bill")
    assert "has changed" in kept.stderr
    assert [(row["speaker"], row["review"]) for row in kept.rows][2] == ("Bob", "excluded")
    assert "holds corrections" in run("align", folder, "--language", "en", "--overwrite", code=1).stderr
    assert run("export", folder).rows == kept.rows


@pytest.mark.parametrize("button", ["correct", "exclude", "not prevoiced"])
def test_a_verdict_on_a_word_that_was_not_said_changes_nothing(run, folder, button):
    (folder / "list.txt").write_text("pie buy tie telephone die cap gap", encoding="utf-8")
    run("predict", folder, "--language", "en", "--csv", folder / "vot.csv")
    (recording,) = corpus.find(folder).recordings
    grid, due = textgrid.read(recording.textgrid), float(run("export", folder).rows[3]["start"])
    assert verdicts.pressed(button, grid, recording, "auto_vot", due, due) == grid
    run("report", folder / "vot.csv")
    assert "in 6 stops from 1 speaker. The transcripts had 1 further stop" in (folder / "vot.html").read_text("utf-8")


def test_a_word_that_was_not_said_has_a_row_and_no_number(run, folder, tmp_path):
    (words := tmp_path / "words.txt").write_text("\n".join([*WORDS[:3], "telephone", *WORDS[3:]]), encoding="utf-8")
    rows = run("predict", folder, "--language", "en", "--words", words).rows
    assert [(row["word"], row["vot_ms"]) for row in rows if row["status"] != "ok"] == [("telephone", "")]
    assert rows[3]["status"] == "not_said"
    assert run("export", folder).rows == rows


def test_words_without_a_language_get_one_message(run, folder):
    assert "--language" in run("predict", folder, code=2).stderr
    recording(folder / "aligned.wav")
    mixed = run("predict", folder, code=1)
    assert "--language" in mixed.stderr
    assert len(mixed.rows) == 2


def test_a_textgrid_with_no_recording_is_named(run, folder):
    shutil.copy(EXAMPLES / "synthetic_words.TextGrid", folder / "other.TextGrid")
    result = run("predict", folder, "--language", "en", code=1)
    assert "other.TextGrid has no recording" in result.stderr
    assert len(result.rows) == 6


@pytest.mark.parametrize("option", [["--detect"], ["--window-tier", "window"]])
def test_another_source_of_tokens_is_refused(run, folder, option):
    assert option[0] in run("predict", folder, "--language", "en", *option, code=2).stderr


def test_the_table_never_replaces_the_word_list(run, folder, tmp_path):
    (words := tmp_path / "words.csv").write_text("pie\nbuy\n", encoding="utf-8")
    run("predict", folder, "--language", "en", "--words", words, "--csv", words, code=2)
    assert words.read_text(encoding="utf-8") == "pie\nbuy\n"


def test_the_aligner_listens_to_the_predictors_channel():
    assert vottool.Predictor(aligner=vottool.Aligner("en"), channel=2).aligner.channel == 2
