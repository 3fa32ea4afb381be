from collections import Counter

import pytest
from synthetic import recording, tiers_for, write_grid

import vottool
from vottool.files import textgrid
from vottool.files.textgrid import Interval


@pytest.fixture
def corpus(tmp_path):
    """Three speakers, named by a folder, by a tier and by a file. Ana says far more than the others."""
    folder = tmp_path / "corpus"
    stops = {
        "ana/a.wav": recording(folder / "ana/a.wav", (60, 50, 40, 70, 30, 65, -80, -60)),
        "b.wav": recording(folder / "b.wav", (60, -70, 40), prefix="Bo - "),
        "c.wav": recording(folder / "c.wav", (55, -90, 35), prefix="utt - "),
    }
    return folder, stops


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_speakers_and_phones_are_drawn_evenly(corpus, tmp_path):
    rows = vottool.sample(corpus[0], tmp_path / "s", 6).values
    speakers = ("ana", "Bo", "c:utt")
    assert Counter((row.speaker, row.phone) for row in rows) == {(s, phone): 1 for s in speakers for phone in "PB"}


def test_the_seed_alone_decides(run, corpus, tmp_path):
    for name, seed in (("s", 1), ("same", 1), ("other", 2)):
        run("sample", corpus[0], "--out-dir", tmp_path / name, "-n", 6, "--seed", seed)
    assert contents(tmp_path / "s") == contents(tmp_path / "same") != contents(tmp_path / "other")


def test_a_second_sample_avoids_the_first(run, corpus, tmp_path):
    def drawn(name, count, **options):
        return {(row.file, row.start) for row in vottool.sample(corpus[0], tmp_path / name, count, **options).values}

    first, second = drawn("first", 5), drawn("second", 5)
    third = drawn("far/third", 9, avoid=[tmp_path / "first", tmp_path / "second/sample.csv"])
    assert (len(first), len(second), len(third), len(first | second | third)) == (5, 5, 4, 14)


def test_the_sample_is_blind_and_the_corpus_untouched(run, corpus, tmp_path):
    run("predict", corpus[0])
    before = contents(corpus[0])
    rows = vottool.sample(corpus[0], tmp_path / "s", 6).values
    grid = textgrid.read(tmp_path / "s/b.TextGrid")
    assert [tier.name for tier in grid.tiers] == ["Bo - words", "Bo - phones", "Bo - window", "Bo - vot"]
    assert [len(tier.labelled()) for tier in grid.tiers[2:]] == [2, 0]
    assert {(row.burst, row.vot_ms, row.confidence) for row in rows} == {(None, None, None)}
    assert contents(corpus[0]) == before


def test_a_marked_sample_serves_train_predict_export_and_evaluate(run, corpus, tmp_path):
    folder, stops = corpus
    out, window = tmp_path / "s", ("--window-tier", "window")
    rows = vottool.sample(folder, out, 9).values
    for file, tier in {(row.file, row.tier) for row in rows}:
        drawn = [s for s in stops[file] if any(r.file == file and r.start < s.burst < r.end for r in rows)]
        path = (out / file).with_suffix(".TextGrid")
        grid = textgrid.read(path)
        textgrid.write(grid.with_tier(grid.new_tier(tier, [Interval(*i) for i in tiers_for(drawn)["vot"]])), path)
    run("train", out, *window, "--features", "paper", "-o", tmp_path / "m.npz")
    examples = vottool.extract(out, selection=vottool.Selection(window_tier="window")).values
    assert [example.token.speaker for example in examples] == [row.speaker for row in rows]
    assert [row["speaker"] for row in run("predict", out, *window).rows] == [row.speaker for row in rows]
    assert [row["status"] for row in run("export", out, *window, "--tier", "vot").rows] == ["ok"] * 9
    assert "Warning" not in run("evaluate", out, *window).stderr


def test_windows_hold_the_bursts_that_a_real_aligner_missed(shared, tmp_path):
    corpus, anywhere = shared / "data/vot/train/mcgill", vottool.Selection(position="any")
    rows = vottool.sample(corpus, tmp_path, 10_000, selection=anywhere, copy_audio=False).values
    marked = vottool.export(corpus, vottool.Exporter(selection=vottool.Selection(window_tier="window"), tier="vot"))
    assert len(marked.values) == 150
    for token in marked.values:
        assert any(row.file == token.file and row.start <= token.burst <= row.end for row in rows)


def test_close_windows_do_not_overlap(tmp_path):
    phones = [(0.01, 0.06, "P"), (0.06, 0.1, "AH0"), (0.1, 0.16, "T"), (0.16, 0.18, "AA1")]
    write_grid(tmp_path / "corpus/a.TextGrid", 0.18, {"phones": phones})
    outcome = vottool.sample(tmp_path / "corpus", tmp_path / "s", 5, copy_audio=False)
    assert textgrid.read(tmp_path / "s/a.TextGrid").named("window")[0].intervals == ((0, 0.08, "P"), (0.08, 0.18, "T"))
    assert outcome.notes == ["the corpus has only 2 tokens, so all are taken."]


def test_hand_marks_are_never_overwritten(run, corpus, tmp_path):
    run("sample", corpus[0], "--out-dir", tmp_path / "s", "-n", 3)
    for folder in (tmp_path / "s", corpus[0]):
        before = contents(folder)
        assert "may hold hand marks" in run("sample", corpus[0], "--out-dir", folder, "--seed", 5, code=2).stderr
        assert contents(folder) == before


def test_a_bad_file_fails_alone(run, corpus, tmp_path):
    (corpus[0] / "b.TextGrid").write_text("nonsense")
    result = run("sample", corpus[0], "--out-dir", tmp_path / "s", "-n", 4, "--no-audio", code=1)
    assert "b.TextGrid" in result.stderr
    assert sorted(path.name for path in contents(tmp_path / "s")) == ["a.TextGrid", "c.TextGrid", "sample.csv"]


def test_no_tokens(run, corpus, tmp_path):
    assert "no token" in run("sample", corpus[0], "--out-dir", tmp_path / "s", "--stops", "Q", code=1).stderr
    assert not (tmp_path / "s").exists()
