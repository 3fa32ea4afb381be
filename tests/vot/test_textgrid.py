import contextlib
import shutil
from pathlib import Path

import parselmouth
import pytest
import synthetic
import tgt
from hypothesis import given, settings
from hypothesis import strategies as st
from parselmouth.praat import call

from vottool.errors import VotError
from vottool.files import praat_text, textgrid
from vottool.files.textgrid import Interval, TextGrid

GRIDS = sorted((Path(__file__).parents[1] / "formats" / "textgrid").glob("*.TextGrid"))
DAMAGED = {"zero_length", "count_too_small", "truncated"}


def as_praat_reads(path):
    """Every tier, time and label, asked of Praat one at a time."""
    grid = parselmouth.read(str(path))
    tiers = []
    for tier in range(1, call(grid, "Get number of tiers") + 1):
        if call(grid, "Is interval tier", tier):
            count, queries = "Get number of intervals", ("start time of interval", "end time of interval")
            queries += ("label of interval",)
        else:
            count, queries = "Get number of points", ("time of point", "label of point")
        items = range(1, call(grid, count, tier) + 1)
        tiers.append(
            (call(grid, "Get tier name", tier), [[call(grid, f"Get {q}", tier, i) for q in queries] for i in items])
        )
    return grid.xmin, grid.xmax, tiers


@pytest.mark.parametrize("original", GRIDS, ids=lambda path: path.stem)
def test_predict_keeps_everything_or_refuses(original, tmp_path, run):
    grid = Path(shutil.copy(original, tmp_path / "a.TextGrid"))
    synthetic.write_audio(tmp_path / "a.wav", synthetic.speech([60, 60, 60])[0][:32_000])
    result = run("predict", tmp_path, code=int(original.stem in DAMAGED))
    if original.stem in DAMAGED:
        assert grid.read_bytes() == original.read_bytes()
        assert "a.TextGrid" in result.stderr
    else:
        start, end, tiers = as_praat_reads(grid)
        assert (start, end, [tier for tier in tiers if not tier[0].startswith("auto_vot")]) == as_praat_reads(original)
        assert "auto_vot" in dict(tiers)


def test_our_output_opens_in_tgt(tmp_path, run, formats):
    synthetic.recording(tmp_path / "a.wav")
    shutil.copy(formats / "textgrid" / "utf16be.TextGrid", tmp_path / "a.TextGrid")
    run("predict", tmp_path)
    grid = tgt.read_textgrid(str(tmp_path / "a.TextGrid"))
    assert grid.get_tier_names()[:3] == ["words", "phones", "auto_vot"]
    assert grid.get_tier_by_name("words")[0].text == "café"


def test_two_points_at_one_time_are_refused(tmp_path, formats):
    text = (formats / "textgrid" / "points.TextGrid").read_text(encoding="utf-8")
    (tmp_path / "a.TextGrid").write_text(text.replace("0.7 ", "0.55 ").replace('mark = ""', 'mark = "c"'))
    with pytest.raises(VotError, match="drops"):
        textgrid.read(tmp_path / "a.TextGrid")


@pytest.mark.parametrize("contents", [b"", b"notes", b"RIFF\0\0\0\0WAVE", bytes(range(256))])
def test_other_files_are_refused_by_name(contents, tmp_path):
    (tmp_path / "a.TextGrid").write_bytes(contents)
    with pytest.raises(VotError, match=r"a\.TextGrid"):
        textgrid.read(tmp_path / "a.TextGrid")


labels = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn", "Zl", "Zp"]) | st.sampled_from('"!\n\t =<'))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.floats(0, 1e5), min_size=2, max_size=8, unique=True), st.lists(labels, min_size=8, max_size=8))
def test_adding_a_tier_changes_nothing_else(tmp_path_factory, times, texts):
    path, times = tmp_path_factory.mktemp("grid") / "a.TextGrid", sorted(times)
    grid = TextGrid(times[0], times[-1])
    grid = grid.with_tier(grid.new_tier("user " + texts[-1], map(Interval, times, times[1:], texts)))
    textgrid.write(grid, path)
    before, read = as_praat_reads(path), textgrid.read(path)
    assert read == grid
    textgrid.write(read.with_tier(read.new_tier("new", [Interval(times[0], times[1], "pos")])), path)
    assert as_praat_reads(path)[2][:-1] == before[2]


@pytest.mark.parametrize("original", [path for path in GRIDS if path.stem not in DAMAGED], ids=lambda path: path.stem)
def test_we_read_what_praat_reads(original):
    grid = textgrid.read(original)
    ours = [(t.name, [list(i[1:] if t.points else i) for i in t.intervals]) for t in grid.tiers]
    assert (grid.start, grid.end, ours) == as_praat_reads(original)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["long", "short", "chronological", "points"]), st.data())
def test_a_damaged_text_is_read_or_refused(name, data):
    text = (GRIDS[0].parent / f"{name}.TextGrid").read_text(encoding="utf-8")
    start = data.draw(st.integers(0, len(text)))
    inserted = data.draw(st.sampled_from(["", '"', " -1 ", " 99999999999999999999 ", " 1e400 ", "!", " -nan ", "\0"]))
    with contextlib.suppress(ValueError):
        grid = praat_text.parse(text[:start] + inserted + text[start + data.draw(st.integers(0, 30)) :])
        assert praat_text.parse("".join(praat_text.long_format(grid))) == grid


@pytest.mark.parametrize(
    ("old", "new"), [("xmax = 2 ", "xmax = 1e306 "), ("0.5 ", "0,5 "), ("xmax = 0.5 ", "xmax = -1 ")]
)
def test_impossible_times_are_refused(tmp_path, formats, old, new):
    (tmp_path / "a.TextGrid").write_text((formats / "textgrid/long.TextGrid").read_text().replace(old, new))
    with pytest.raises(VotError, match="damaged"):
        textgrid.read(tmp_path / "a.TextGrid")


@pytest.mark.parametrize("time", [0.5, 1.0])
def test_a_blank_interval_of_no_length_costs_no_other(tmp_path, time):
    whole = (Interval(0, 0.5, ""), Interval(0.5, 1, "p"), Interval(1, 2, ""))
    faulty = tuple(sorted([*whole, Interval(time, time, "")]))
    textgrid.write(TextGrid(0, 2, (textgrid.Tier("phones", 0, 2, faulty),)), tmp_path / "a.TextGrid")
    assert textgrid.read(tmp_path / "a.TextGrid").tiers[0].intervals == whole


@pytest.mark.parametrize(
    ("encoding", "speaker", "word"),
    [
        ("gbk", "王", "拍"),
        ("shift_jis", "あ", "表ソ"),
        ("cp1251", "Аня", "пар"),
        ("big5", "許", "功"),
        ("latin-1", "é", "café"),
    ],
)
@pytest.mark.parametrize("named", [False, True])
def test_a_legacy_encoding_keeps_its_bytes(tmp_path, run, encoding, speaker, word, named):
    synthetic.recording(tmp_path / "a.wav", prefix=f"{speaker} - ")
    path = tmp_path / "a.TextGrid"
    path.write_bytes(before := path.read_text("utf-8").replace('"pa"', f'"{word}"').encode(encoding))
    result = run("predict", tmp_path, *(["--encoding", encoding] if named else []))
    assert path.read_bytes().partition(b"item []:")[2].startswith(before.partition(b"item []:")[2])
    assert f'"{speaker} - auto_vot"' in path.read_bytes().decode(encoding)
    assert ("--encoding" in result.stderr) != named
    exported = run("export", tmp_path, *([] if named else ["--encoding", encoding])).rows
    assert [(row["speaker"], row["word"], row["review"]) for row in exported] == [(speaker, word, "auto")] * 2


def test_a_wrong_encoding_is_refused(tmp_path, run):
    synthetic.recording(tmp_path / "a.wav")
    path = tmp_path / "a.TextGrid"
    path.write_bytes(before := path.read_bytes().replace(b'"pa"', b'"\xe9"'))
    assert "not text in gbk" in run("predict", tmp_path, "--encoding", "gbk", code=1).stderr
    assert "not known" in run("predict", tmp_path, "--encoding", "chinese-ish", code=2).stderr
    assert path.read_bytes() == before
