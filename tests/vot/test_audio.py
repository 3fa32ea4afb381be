"""Audio as users have it."""

import shutil

import numpy as np
import pytest
import synthetic

VOTS = [15, 25, 40, 70, 100, -80, -140]
READABLE = "pcm8 pcm16 pcm24 pcm32 float32 float64 ulaw extensible24 extensible_float rf64"
READABLE += " stereo_antiphase size_unknown size_zero"


@pytest.fixture
def sample(tmp_path, formats, run):
    def measure(name, code=0):
        audio = shutil.copy(formats / "audio" / name, tmp_path)
        synthetic.write_grid((tmp_path / name).with_suffix(".TextGrid"), 0.5, {"window": [(0.15, 0.29, "p")]})
        return run("predict", audio, "--window-tier", "window", code=code)

    return measure


@pytest.mark.parametrize(
    "name", [*(f"{n}.wav" for n in READABLE.split()), "a.flac", "a.aiff", "a.sph", "sphere_named.WAV", "lame_tag.mp3"]
)
def test_formats(sample, name):
    result = sample(name)
    assert float(result.rows[0]["burst"]) == pytest.approx(0.2, abs=0.002)
    assert float(result.rows[0]["vot_ms"]) == pytest.approx(60, abs=4)
    assert "Warning" not in result.stderr


def test_a_file_with_no_samples_is_refused(sample):
    result = sample("truncated_header.wav", code=1)
    assert "cannot read" in result.stderr and "truncated_header.wav" in result.stderr
    assert [row["status"] for row in result.rows] == ["file_failed"]


def test_a_file_cut_short_is_read_with_a_warning(sample):
    result = sample("truncated_data.wav")
    assert "cut short" in result.stderr and "past the audio's end" in result.stderr
    assert float(result.rows[0]["vot_ms"]) == pytest.approx(60, abs=4)


@pytest.fixture
def measure(tmp_path, run):
    samples, stops = synthetic.speech(VOTS)

    def measure(change=lambda x: x, *options, rate=synthetic.RATE, shift=0, name="a.wav", code=0):
        synthetic.write_audio(tmp_path / name, change(samples), rate, "FLOAT" if name.endswith("wav") else None)
        moved = [synthetic.Stop(*(time and time + shift for time in stop)) for stop in stops]
        synthetic.write_grid(tmp_path / "a.TextGrid", len(samples) / synthetic.RATE + shift, synthetic.tiers_for(moved))
        return run("predict", tmp_path, *options, code=code).rows

    return measure


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


@pytest.mark.parametrize("model", ["default", "paper"])
@pytest.mark.parametrize(
    ("change", "rate"),
    [
        (lambda x: x * 1e-4, 16_000),
        (lambda x: -x, 16_000),
        (lambda x: x + 0.3, 44_100),
        (lambda x: x, 22_050),
        (lambda x: x, 96_000),
    ],
    ids=["quiet", "inverted", "offset", "22 kHz", "96 kHz"],
)
def test_gain_polarity_offset_and_rate_change_nothing(measure, change, rate, model):
    value = "vot_ms" if model == "default" else "lag_ms"
    clean = column(measure(lambda x: x, "--model", model), value)
    assert column(measure(change, "--model", model, rate=rate), value) == pytest.approx(clean, abs=1.01)


@pytest.mark.parametrize(("change", "rate"), [(lambda x: x, 8000), (lambda x: np.clip(x, -0.1, 0.1), 16_000)])
def test_telephone_band_and_clipping(measure, change, rate):
    assert column(measure(change, rate=rate), "vot_ms") == pytest.approx(VOTS, abs=5)


@pytest.mark.parametrize("samples", np.random.default_rng(0).integers(1, 20_000, 4).tolist())
def test_shifting_the_audio_shifts_the_marks(measure, samples):
    shift, before = samples / synthetic.RATE, measure()
    after = measure(lambda x: np.concatenate([np.resize(x[:3000], samples), x]), shift=shift)
    for landmark in ("burst", "voicing"):
        assert column(after, landmark) - shift == pytest.approx(column(before, landmark), abs=0.0015)


@pytest.mark.parametrize("model", ["default", "paper"])
def test_no_value_from_zeros_nans_or_missing_audio(measure, model):
    def spoilt(samples):
        samples = samples[:40_000].copy()
        samples[:12_000], samples[20_000] = 0, np.nan
        return samples

    rows = measure(spoilt, "--model", model)
    assert [row["status"] for row in rows] == ["silent", "bad_audio", "ok", *["outside_audio"] * 4]
    assert [bool(row["lag_ms"]) for row in rows] == [row["status"] == "ok" for row in rows]


def test_a_flac_cut_short(measure, tmp_path, run):
    measure(name="a.flac")
    (tmp_path / "a.flac").write_bytes((tmp_path / "a.flac").read_bytes()[:30_000])
    statuses = [row["status"] for row in run("predict", tmp_path, "--overwrite").rows]
    assert statuses[0] == "ok" and statuses[-1] == "bad_audio"


@pytest.mark.parametrize(("grid_end", "warned"), [(0.7, True), (3.0, True), (5.3, False), (5.6, False)])
def test_audio_much_longer_than_its_textgrid_is_named(tmp_path, run, grid_end, warned):
    samples, stops = synthetic.speech(VOTS)
    synthetic.write_audio(tmp_path / "a.wav", samples)
    synthetic.write_grid(tmp_path / "a.TextGrid", grid_end, {"window": synthetic.tiers_for(stops)["window"][:1]})
    messages = run("predict", tmp_path, "--window-tier", "window", "--quiet").stderr
    assert ("a.wav ends at 5.60 s, but its TextGrid is much shorter" in messages) == warned
