"""Folders as users have them."""

import pytest
import synthetic

from vottool.files import corpus


def files(result):
    return sorted({row["file"] for row in result.rows})


def test_awkward_names(tmp_path, run):
    names = ["a b/声 音.wav", "one/x.wav", "two/x.wav", "v1.2.take.wav"]
    for name in [*names, "LOUD.wav"]:
        synthetic.recording(tmp_path / name, [60])
    (tmp_path / "LOUD.wav").rename(tmp_path / "LOUD.WAV")
    (tmp_path / "LOUD.TextGrid").rename(tmp_path / "loud.textgrid")
    for junk in ("._v1.2.take.wav", "._v1.2.take.TextGrid", "notes.txt"):
        (tmp_path / junk).write_bytes(b"\0\5\26\7")
    for _ in range(2):  # the second run must not take the first one's output for input
        assert files(run("predict", tmp_path, "--out-dir", tmp_path / "out")) == ["LOUD.WAV", *names]
    written = sorted(path.relative_to(tmp_path / "out").as_posix() for path in (tmp_path / "out").rglob("*.*"))
    assert written == ["a b/声 音.TextGrid", "loud.textgrid", "one/x.TextGrid", "two/x.TextGrid", "v1.2.take.TextGrid"]


def test_an_earlier_out_dir_inside_the_corpus_does_not_double_its_stops(tmp_path, run):
    for speaker in ("ana", "ben"):
        synthetic.recording(tmp_path / speaker / "a.wav", [60])
    first = run("predict", tmp_path, "--out-dir", tmp_path / "first").rows
    for options in (("--out-dir", tmp_path / "second"), ()):
        again = run("predict", tmp_path, *options)
        assert again.rows == first and "copies from an earlier --out-dir" in again.stderr
    exported = run("export", tmp_path, code=1)
    assert exported.rows == first and "(4 in all)" in exported.stderr
    assert run("export", tmp_path / "first").rows == first


def test_unpaired_files_are_named_and_never_paired_across_speakers(tmp_path, run):
    for name in ("ana/a", "ana/b", "ben/a", "ben/b"):
        synthetic.recording(tmp_path / f"{name}.wav", [60])
    (tmp_path / "ana/b.wav").unlink()
    (tmp_path / "ben/b.TextGrid").unlink()
    result = run("predict", tmp_path, code=1)
    assert files(result) == ["ana/a.wav", "ben/a.wav"]
    assert "b.TextGrid has no recording" in result.stderr and "b.wav has no TextGrid" in result.stderr


@pytest.fixture
def apart(tmp_path):
    for speaker, vot in (("ana", 30), ("ben", 90)):
        synthetic.recording(tmp_path / "audio" / speaker / "a.wav", [vot])
        (tmp_path / "grids" / speaker).mkdir(parents=True)
        (tmp_path / "audio" / speaker / "a.TextGrid").rename(tmp_path / "grids" / speaker / "a.TextGrid")
    return tmp_path / "grids", tmp_path / "audio"


@pytest.mark.parametrize("option", [["--audio-dir"], []])
def test_recordings_in_another_folder(apart, run, option):
    rows = run("predict", apart[0], *option, apart[1]).rows
    assert [float(row["vot_ms"]) for row in rows] == pytest.approx([30, 90], abs=4)


@pytest.mark.parametrize("lost", ["ben/a.wav", "ben"])
def test_another_speakers_recording_is_no_substitute(apart, run, lost):
    (apart[1] / "ben/a.wav").unlink()
    if lost == "ben":
        (apart[1] / "ben").rmdir()
    assert files(run("predict", apart[0], "--audio-dir", apart[1], code=1)) == ["ana/a.wav"]


@pytest.mark.parametrize("given", [["a.wav"], ["a.TextGrid"], ["a.wav", "a.TextGrid"]])
def test_single_files(tmp_path, run, given):
    synthetic.recording(tmp_path / "a.wav", [60])
    synthetic.recording(tmp_path / "b.wav", [60])
    assert [row["file"] for row in run("predict", *(tmp_path / name for name in given)).rows] == ["a.wav"]


def test_two_recordings_of_one_name_are_ambiguous_until_one_is_named(tmp_path, run):
    synthetic.recording(tmp_path / "a.wav", [60])
    synthetic.write_audio(tmp_path / "a.flac", synthetic.speech([60])[0])
    assert "could belong to" in run("predict", tmp_path, code=1).stderr
    assert files(run("predict", tmp_path / "a.flac")) == ["a.flac"]


def test_missing_and_empty_paths(tmp_path, run):
    assert "does not exist" in run("predict", tmp_path / "nowhere", code=2).stderr
    assert "found no recordings" in run("predict", tmp_path, code=1).stderr


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_files_passed_over_are_counted(tmp_path):
    touch(tmp_path, "a.wav", "a.mp3", "a.TextGrid", "a.txt", "b.dss", "c.dss", "blob", "prompt.mp4", ".DS_Store")
    found = corpus.find(tmp_path)
    assert [recording.name for recording in found.recordings] == ["a.wav"] and not found.failures
    counts = {kind: count for (_, kind), count in found.counts.items()}
    assert counts == {".dss": 2, "with no suffix": 1, ".mp3 beside a namesake": 1, ".mp4 with no TextGrid": 1}


def test_namesakes_with_no_textgrid_are_one_recording(tmp_path):
    touch(tmp_path, "a.webm", "a.wav", "b.webm", "b.mp3")
    found = corpus.find(tmp_path, need="audio")
    assert [recording.name for recording in found.recordings] == ["a.wav"]
    assert len(found.failures) == 1 and "b.mp3 and" in found.failures[0]


def test_a_folder_of_unknown_files_says_what_it_holds(tmp_path, run):
    touch(tmp_path, "a.dss")
    assert "other kinds (.dss)" in run("predict", tmp_path, "--detect", code=1).stderr


def test_speakers_who_share_file_names_pair_by_their_deepest_common_folders(tmp_path):
    places = [f"{group}/{speaker}/{word}" for group in "xy" for speaker in range(20) for word in ("pa", "ba")]
    touch(tmp_path, *(f"audio/{place}.wav" for place in places), *(f"grids/{place}.TextGrid" for place in places))
    found = corpus.find(tmp_path / "grids", audio_dir=tmp_path / "audio").recordings
    assert sorted(r.audio.relative_to(tmp_path / "audio").with_suffix("").as_posix() for r in found) == sorted(places)
    assert all(r.audio == tmp_path / "audio" / r.name for r in found)
