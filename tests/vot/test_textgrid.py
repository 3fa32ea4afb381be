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
from vottool.files import textgrid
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
        assert (start, end, tiers[:-1]) == as_praat_reads(original)
        assert tiers[-1][0] == "auto_vot"


def test_our_output_opens_in_tgt(tmp_path, run, formats):
    synthetic.recording(tmp_path / "a.wav")
    shutil.copy(formats / "textgrid" / "utf16be.TextGrid", tmp_path / "a.TextGrid")
    run("predict", tmp_path)
    grid = tgt.read_textgrid(str(tmp_path / "a.TextGrid"))
    assert grid.get_tier_names() == ["words", "phones", "auto_vot"]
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
