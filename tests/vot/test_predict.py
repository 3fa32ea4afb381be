"""What the default model measures, and what it refuses to."""

import csv
import itertools

import numpy as np
import pytest
import soundfile
import synthetic
from synthetic import RATE

import vottool
from vottool.files import textgrid
from vottool.models.neural import network
from vottool.models.neural.decode import pair_tracks
from vottool.models.search import Pairs
from vottool.tokens import marks
from vottool.tokens.status import Status


def test_three_landmarks_reach_the_table_and_the_tier(tmp_path, run):
    stops = synthetic.recording(tmp_path / "a.wav", [8, 30, 110, 180, -50, -150, -330])
    rows = run("predict", tmp_path).rows
    tier = marks.from_tier(textgrid.read(tmp_path / "a.TextGrid").named("auto_vot")[0])
    for stop, row, marked in zip(stops, rows, tier, strict=True):
        times = [float(row[name]) if row[name] else None for name in ("prevoicing", "burst", "voicing")]
        assert times == pytest.approx([stop.prevoicing, stop.burst, stop.voicing], abs=0.005)
        assert list(marked[:3]) == times
        assert (marked.vot_ms, marked.lag_ms) == (float(row["vot_ms"]), float(row["lag_ms"]))
        assert row["closure_voicing"] == ("lead" if stop.prevoicing else "none")
        assert 0.5 < float(row["confidence"]) <= 1


def test_sign_positive_gives_the_lag(tmp_path, run):
    synthetic.recording(tmp_path / "a.wav", [-100])
    (row,) = run("predict", tmp_path, "--sign", "positive").rows
    assert (row["prevoicing"], float(row["vot_ms"])) == ("", pytest.approx(12, abs=4))


@pytest.fixture
def measure(tmp_path, run):
    def measure(samples, *windows, model="default"):
        synthetic.write_audio(tmp_path / "a.wav", samples)
        synthetic.write_grid(tmp_path / "a.TextGrid", len(samples) / RATE, {"w": [(*w, "p") for w in windows]})
        return run("predict", tmp_path, "--window-tier", "w", "--model", model, "--overwrite").rows

    return measure


def test_prevoicing_from_the_first_sample(measure):
    (row,) = measure(synthetic.speech([-150])[0][round(0.37 * RATE) :], (0, 0.12))
    assert float(row["vot_ms"]) == pytest.approx(-80, abs=5)


@pytest.mark.parametrize(("voiced_ms", "kind", "vot"), [(100, "carried", -100), (25, "tail", 12)])
def test_voicing_from_a_preceding_vowel(measure, voiced_ms, kind, vot):
    samples = synthetic.speech([12])[0]
    time = np.arange(round(0.25 * RATE)) / RATE
    bar = np.sin(2 * np.pi * 120 * time) * np.interp(time, [0, 0.15, 0.15 + voiced_ms / 1000], [0, 0.06, 0.03], right=0)
    samples[round(0.2 * RATE) :][: len(time)] += bar
    samples[round(0.2 * RATE) : round(0.35 * RATE)] += synthetic.vowel(0.3)[: round(0.15 * RATE)]
    (row,) = measure(samples, (0.33, 0.5))
    assert (row["closure_voicing"], float(row["vot_ms"])) == (kind, pytest.approx(vot, abs=10))


@pytest.mark.parametrize("mains", [50, 60])
def test_hum_is_not_voicing(measure, mains):
    samples = synthetic.speech([20])[0]
    samples += sum(0.015 / k * np.sin(2 * np.pi * mains * k * np.arange(len(samples)) / RATE) for k in (1, 2, 3))
    assert float(measure(samples, (0.35, 0.5))[0]["vot_ms"]) == pytest.approx(20, abs=4)


@pytest.mark.parametrize("sound", ["noise", "vowel", "fricative", "unreleased"])
def test_no_value_without_a_stop(measure, sound):
    rng = np.random.default_rng(0)
    samples = rng.normal(0, 0.05 if sound == "noise" else 3e-4, RATE)
    if sound != "noise":
        start, seconds = {"vowel": (0.2, 0.6), "fricative": (0.53, 0.3), "unreleased": (0.2, 0.25)}[sound]
        samples[round(start * RATE) :][: round(seconds * RATE)] += synthetic.vowel(seconds)
    if sound == "fricative":
        shape = np.interp(np.arange(RATE) / RATE, [0.36, 0.45, 0.51, 0.535], [0, 0.03, 0.03, 0])
        samples += np.diff(rng.normal(0, 1, RATE + 1)) * shape
    (row,) = measure(samples, (0.4, 0.56))
    assert (row["status"], row["vot_ms"], row["lag_ms"]) == ("no_stop", "", "")


def test_two_tokens_cannot_share_one_stop(tmp_path, run):
    synthetic.write_audio(tmp_path / "a.wav", synthetic.speech([40])[0])
    phones = [(0.3, 0.43, "K"), (0.43, 0.44, "AH0"), (0.44, 0.49, "P"), (0.49, 0.7, "AA1")]
    synthetic.write_grid(tmp_path / "a.TextGrid", 0.8, {"phones": phones})
    rows = run("predict", tmp_path).rows
    assert [row["status"] for row in rows] == ["overlap", "ok"]
    assert [row["vot_ms"] for row in run("export", tmp_path).rows] == [row["vot_ms"] for row in rows]


def test_window_limits(measure):
    samples = np.concatenate([synthetic.speech([40])[0], np.zeros(35 * RATE)])
    tiny, long = measure(samples, (0.4499, 0.4502), (1, 31.01), model="paper")
    assert (tiny["status"], long["status"]) == ("ok", "window_too_long")
    assert (float(tiny["burst"]), float(tiny["vot_ms"])) == (pytest.approx(0.45, abs=0.001), pytest.approx(40, abs=4))
    (longest,) = measure(samples, (0.3, 30.3))
    assert float(longest["burst"]) == pytest.approx(0.45, abs=0.002)


def test_an_empty_window_tier_gets_an_empty_tier(measure, tmp_path):
    assert measure(np.zeros(RATE)) == []
    assert textgrid.read(tmp_path / "a.TextGrid").named("auto_vot")[0].labelled() == []


def test_a_grid_extracted_with_its_times_kept(tmp_path, run):
    synthetic.write_audio(tmp_path / "a.wav", synthetic.speech([60])[0])
    grid = textgrid.TextGrid(10, 10.8)
    textgrid.write(grid.with_tier(grid.new_tier("w", [textgrid.Interval(10.4, 10.55, "p")])), tmp_path / "a.TextGrid")
    assert float(run("predict", tmp_path, "--window-tier", "w").rows[0]["burst"]) == pytest.approx(10.45, abs=0.002)


@pytest.mark.parametrize("seed", range(5))
def test_the_neural_search_equals_brute_force(seed):
    outputs = np.random.default_rng(seed).normal(size=(60, network.OUTPUTS))
    pairs = Pairs(range(5, 30), range(2, 40), 50)
    scores = {
        (b, v): outputs[b, network.BURST]
        + outputs[v, network.VOICING]
        + outputs[b + 1 : v + 1, network.IN_RELEASE].sum()
        for b in pairs.bursts
        for v in range(b + 2, min(b + 40, 50))
    }
    fast = pairs.scores(*pair_tracks(outputs))
    assert pairs.best(fast) == max(scores, key=scores.get)
    np.testing.assert_allclose(np.sort(fast[np.isfinite(fast)]), sorted(scores.values()), atol=1e-9)


def test_detect_measures_the_stop_that_begins_each_word(tmp_path, run):
    samples = synthetic.speech([20, 90, -120, 40])[0]
    samples[round(2.6 * RATE) : round(2.75 * RATE)] += synthetic.vowel(0.15)  # the last word begins with a vowel
    synthetic.write_audio(tmp_path / "a.wav", samples, 44_100)
    for _ in range(2):
        rows = run("predict", tmp_path, "--detect").rows
        assert [float(row["vot_ms"]) for row in rows[:3]] == pytest.approx([20, 90, -120], abs=5)
        assert [row["status"] for row in rows] == ["ok", "ok", "ok", "no_stop"]
    assert synthetic.tier_names(tmp_path / "a.TextGrid") == ["speech", "auto_vot"]


@pytest.mark.parametrize("samples", [np.zeros(RATE), np.random.default_rng(0).normal(0, 0.01, RATE), np.ones(5)])
def test_detect_finds_nothing_without_speech(tmp_path, run, samples):
    synthetic.write_audio(tmp_path / "a.wav", samples)
    result = run("predict", tmp_path, "--detect")
    assert result.rows == [] and "found no speech" in result.stderr


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", ["default", "paper"])
def test_any_window_on_any_scrap_of_audio_gets_a_status(tmp_path, run, model):
    rng, samples = np.random.default_rng(0), synthetic.speech([-60, 30])[0]
    for number in range(60):
        scrap = samples[rng.integers(4000, 9000) :][: int(np.exp(rng.uniform(2, 9.5)))]
        scrap = np.column_stack([scrap, 0 * scrap]) if number % 3 == 0 else scrap
        synthetic.write_audio(tmp_path / f"{number}.wav", scrap, rate=rng.choice([8000, 16_000, 44_100]))
        edges = [0, *np.sort(rng.uniform(0, 1.1 * len(scrap) / RATE, 3))]
        phones = [(a, b, "p") for a, b in itertools.pairwise(edges)]
        synthetic.write_grid(tmp_path / f"{number}.TextGrid", 1.1 * len(scrap) / RATE, {"phones": phones})
    for options in ((), ("--window-tier", "phones", "--tier", "second"), ("--detect", "--tier", "third")):
        rows = run("predict", tmp_path, "--model", model, *options).rows
        assert len(rows) == 180 or "--detect" in options
        measured = [row for row in rows if row["status"] in ("ok", "lag_only")]
        assert len(measured) >= 5
        assert {row["status"] for row in rows} <= {*Status} - {Status.FILE_FAILED, Status.TIER_DIFFERS}
        assert [row for row in rows if row["lag_ms"]] == measured
        for row in measured:
            burst, voicing = float(row["burst"]), float(row["voicing"])
            assert 2 <= float(row["lag_ms"]) == pytest.approx(1000 * (voicing - burst), abs=0.11)
            assert max(0, float(row["start"]) - 0.031) <= burst <= float(row["end"]) + 0.031
            assert voicing <= min(burst + 0.25, soundfile.info(tmp_path / row["file"]).duration) + 0.001


def test_the_api_gives_the_commands_table(tmp_path, run):
    synthetic.recording(tmp_path / "a.wav")
    outcome = vottool.predict(tmp_path, vottool.Predictor(out_dir=tmp_path / "out"))
    vottool.write_table(outcome.values, tmp_path / "vot.csv")
    with (tmp_path / "vot.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert list(csv.DictReader(stream)) == run("predict", tmp_path / "a.wav").rows
