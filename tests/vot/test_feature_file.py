"""Marked tokens keep their sound, whether it waits in a temporary file or is stored in a feature file."""

import gc
import io
import json
import pickle
import tempfile
import weakref
import zipfile
from pathlib import Path

import numpy as np
import pytest
import soundfile
import synthetic

import vottool
from vottool.audio.clip import HOP, Clip
from vottool.learning import feature_file, spool
from vottool.learning.packing import PackedClip
from vottool.learning.spool import Spooled
from vottool.models.paper.features import frame_features

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0" / "words.features"


def packed(samples):
    frames = range(len(samples) // HOP)
    return PackedClip.of(Clip(samples.astype(np.float32), frames, frames)).unpacked().samples


def contents(examples):
    return [(e.file, e.token, e.marks, e.sound[2:], e.clip.samples.tobytes()) for e in examples]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """Three speakers, of whom two are resampled."""
    folder = tmp_path_factory.mktemp("marked")
    for seed, rate in enumerate([16_000, 44_100, 22_050]):
        synthetic.recording(folder / f"s{seed}.wav", [-70, *range(15, 95, 10)], seed=seed, rate=rate)
    return folder


@pytest.fixture(scope="module")
def examples(marked):
    return vottool.extract(marked).values


@pytest.mark.parametrize("loudest", [0, 1, 300, 32_767])
def test_sixteen_bits_lose_nothing(loudest):
    samples = np.random.default_rng(0).integers(-loudest - 1, loudest + 1, 320) / 32_768
    samples[:2] = (-loudest - 1) / 32_768, loudest / 32_768
    assert (packed(samples) == samples).all()


@pytest.mark.parametrize("peak", [1e-9, 0.003, 0.5, 0.99999, 1, 32_767.7, 1e9])
def test_other_sound_is_rounded_once_and_far_below_its_peak(peak):
    samples = np.random.default_rng(0).uniform(-peak, peak, 320)
    samples[0] = peak
    assert np.abs(packed(samples) - samples).max() < peak * 10 ** (-90 / 20)
    assert (packed(packed(samples)) == packed(samples)).all()


@pytest.mark.parametrize("arrays", [False, True])
def test_a_feature_file_holds_the_examples_exactly(examples, tmp_path, monkeypatch, arrays):
    monkeypatch.setattr(feature_file, "_FRAMES_A_PART", 3000)
    vottool.save_examples(examples, tmp_path / "all", arrays=arrays)
    assert contents(vottool.extract(tmp_path / "all").values) == contents(examples)


@pytest.mark.parametrize("features", ["neural", "paper"])
def test_a_feature_file_and_workers_give_the_model_of_the_recordings(marked, tmp_path, run, features):
    run("extract", marked, "-o", tmp_path / "all", "--jobs", 2)
    for name, path in (("a.npz", marked), ("b.npz", tmp_path / "all")):
        run("train", path, "--features", features, "-o", tmp_path / name, "--jobs", 1)
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()


def test_the_sound_can_be_read_as_the_manual_says(examples, tmp_path):
    vottool.save_examples(examples, tmp_path / "all")
    with np.load(tmp_path / "all") as stored:
        *earlier, last = json.loads(str(stored["header"]))["examples"]
        levels, rate = soundfile.read(io.BytesIO(stored[last["sound"]]), dtype="int16")
    first = 16 * sum(each["frames"] for each in earlier if each["sound"] == last["sound"])
    assert rate == 16_000 and (levels[first:] * last["step"] == examples[-1].clip.samples).all()
    assert (tmp_path / "all").stat().st_size < 2 * len(levels)


def test_arrays_are_those_of_the_first_release(tmp_path, run):
    run("extract", RELEASED, "-o", tmp_path / "small")
    run("extract", tmp_path / "small", "--arrays", "-o", tmp_path / "plain")
    with np.load(RELEASED) as released, np.load(tmp_path / "plain") as plain:
        assert (plain["samples"] == released["samples"]).all()
        np.testing.assert_allclose(plain["features"], released["features"], atol=2e-3)


def test_features_of_the_first_frames_are_those_of_the_whole_clip(examples):
    for clip in (example.clip for example in examples[:9]):
        frames = clip.window.stop + 30
        np.testing.assert_allclose(frame_features(clip, frames), frame_features(clip)[:, :frames], atol=1e-3)


@pytest.mark.parametrize("arrays", [False, True])
@pytest.mark.parametrize("fault", ["missing", "short", "foreign", "flipped"])
def test_damaged_sound_gets_a_message(examples, tmp_path, arrays, fault):
    vottool.save_examples(examples[:3], tmp_path / "good", arrays=arrays)
    with zipfile.ZipFile(tmp_path / "good") as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        header, name, *_ = good.namelist()
        sound = good.read(name)
        bad.writestr(header, good.read(header))
        if fault != "missing":
            bad.writestr(name, {"short": sound[: len(sound) // 2], "foreign": b"text", "flipped": sound}[fault])
    if fault == "flipped":
        whole = bytearray((tmp_path / "bad").read_bytes())
        whole[-2000] ^= 1
        (tmp_path / "bad").write_bytes(whole)
    with pytest.raises(vottool.VotError, match="is damaged"):
        vottool.extract(tmp_path / "bad")


def test_spooled_values_outlive_their_neighbours_and_files_do_not(monkeypatch):
    monkeypatch.setattr(spool, "_FILE_BYTES", 1000)
    monkeypatch.setattr(Spooled, "_newest", None)
    values = [np.random.default_rng(size).bytes(size) for size in range(0, 900, 30)]
    kept = list(map(Spooled, values))
    first = weakref.ref(kept[0]._file)
    kept = [pickle.loads(pickle.dumps(each)) for each in kept[:20]] + kept[20:]
    gc.collect()
    assert [each.read() for each in kept] == values
    assert first() is None


def test_no_room_for_the_sound_ends_the_run(marked, tmp_path, run, monkeypatch):
    monkeypatch.setattr(Spooled, "_newest", None)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert "TMPDIR" in run("extract", marked, "-o", tmp_path / "all", "--jobs", 1, code=2).stderr
    assert not (tmp_path / "all").exists()
