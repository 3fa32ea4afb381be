"""Audio from browsers and phones, and the lossless copy that Praat needs of it."""

import io
import os
import shutil
import stat
from types import SimpleNamespace

import av
import numpy as np
import parselmouth
import pytest
import soundfile
import soxr
import synthetic

from vottool.audio.praat import keep_copy
from vottool.audio.sound import Sound
from vottool.errors import VotError
from vottool.files import corpus, textgrid
from vottool.tokens.timeline import for_praat

VOTS = [25, 70, 45]
SAMPLES, STOPS = synthetic.speech(VOTS)
KINDS = {  # a name, with its container and codec
    "a.webm": ("webm", "libopus"),
    "a.opus": ("ogg", "libopus"),
    "a.ogg": ("ogg", "libopus"),
    "a.mp3": ("mp3", "libmp3lame"),
    "a.M4A": ("ipod", "aac"),
    "a.mp4": ("mp4", "aac"),
    "a.caf": ("caf", "pcm_s24le"),
    "adpcm.wav": ("wav", "adpcm_ima_wav"),
    "really_webm.wav": ("webm", "libopus"),
    "streamed.webm": ("webm", "libopus"),
    "streamed.flac": ("flac", "flac"),
    "streamed.wav": ("wav", "pcm_s16le"),
}


def encode(path, samples=SAMPLES, kind=None, rate=48_000):
    """A file named `streamed` is written as to a pipe, so that its header has no length."""
    container, codec = kind or KINDS[path.name]
    channels = np.atleast_2d(soxr.resample(samples, synthetic.RATE, rate).T).astype(np.float32, order="C")
    layout, written = ("mono", "stereo")[len(channels) - 1], io.BytesIO()
    with av.open(
        SimpleNamespace(write=written.write) if "streamed" in path.name else written, "w", container
    ) as output:
        stream = output.add_stream(codec, rate, layout=layout, bit_rate=96_000)
        frame = av.AudioFrame.from_ndarray(channels, "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    if path.name == "streamed.flac":
        written.getbuffer()[22:26] = bytes(4)  # so short a stream never left the encoder's buffer
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(written.getvalue())
    return path


def aligned(audio):
    grid = audio.with_suffix(".TextGrid")
    synthetic.write_grid(grid, len(SAMPLES) / synthetic.RATE, synthetic.tiers_for(STOPS))
    return grid


def column(result, name):
    return [float(row[name]) for row in result.rows]


def in_praat(path):
    """The samples at 16 kHz, as the plugin opens them."""
    sound = parselmouth.praat.call(parselmouth.praat.call("Open long sound file", str(path)), "Extract part", 0, 0, 1)
    return soxr.resample(sound.values[0], sound.sampling_frequency, synthetic.RATE)


def delay(samples):
    """In seconds, against the samples that were encoded."""
    return (np.correlate(np.pad(samples, 2000)[:20_000], SAMPLES[:16_000]).argmax() - 2000) / synthetic.RATE


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_is_measured_and_lines_up_in_praat(tmp_path, run, name):
    audio = encode(tmp_path / name)
    detected = run("predict", tmp_path, "--detect", "--out-dir", tmp_path / ".out")
    grid = aligned(audio)
    first = run("predict", tmp_path)
    for result in (detected, first):
        assert column(result, "burst") == pytest.approx([stop.burst for stop in STOPS], abs=0.003)
        assert column(result, "vot_ms") == pytest.approx(VOTS, abs=5)
        assert {row["file"] for row in result.rows} == {name} and "Warning" not in result.stderr
    copy = keep_copy(audio, grid)
    assert copy.with_suffix(".TextGrid") == grid and copy != audio
    assert delay(in_praat(copy)) == 0
    with Sound(audio) as original:
        assert np.array_equal(soundfile.read(copy, always_2d=True)[0], original.read(0, 10_000))
    written = copy.stat().st_mtime_ns
    assert run("predict", tmp_path).rows == first.rows
    assert for_praat(corpus.find(tmp_path).recordings[0], textgrid.read(grid)) == (copy, 0)
    assert copy.stat().st_mtime_ns == written


def test_ogg_vorbis_keeps_its_times(tmp_path, run):
    synthetic.write_audio(tmp_path / "a.ogg", SAMPLES)
    assert delay(in_praat(keep_copy(tmp_path / "a.ogg", aligned(tmp_path / "a.ogg")))) == 0


def test_stereo_channels_stay_apart(tmp_path, run):
    aligned(encode(tmp_path / "a.mp3", np.column_stack([0 * SAMPLES, SAMPLES])))
    assert column(run("predict", tmp_path), "channel") == [2, 2, 2]


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.aiff"])
def test_what_praat_reads_gets_no_copy(tmp_path, name):
    synthetic.recording(tmp_path / name)
    assert keep_copy(tmp_path / name, tmp_path / "a.TextGrid") == tmp_path / name
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.filterwarnings("ignore::parselmouth.PraatWarning")
@pytest.mark.parametrize("rate", [16_000, 44_100])
def test_a_textgrid_made_in_praat_from_an_mp3_keeps_praats_times(tmp_path, run, rate):
    audio = encode(tmp_path / "a.mp3", rate=rate)
    late = delay(in_praat(audio))
    assert late > 0.02
    stops = [synthetic.Stop(burst + late, voicing + late, None) for burst, voicing, _ in STOPS]
    synthetic.write_grid(tmp_path / "a.TextGrid", parselmouth.Sound(str(audio)).xmax, synthetic.tiers_for(stops))
    assert column(run("predict", tmp_path), "burst") == pytest.approx([stop.burst for stop in stops], abs=0.003)
    assert for_praat(corpus.find(tmp_path).recordings[0], textgrid.read(tmp_path / "a.TextGrid")) == (audio, 0)


def test_a_copy_goes_by_its_originals_name_wherever_it_is(tmp_path, run):
    audio = encode(tmp_path / "corpus" / "a.webm")
    grid = aligned(audio)
    rows = run("predict", audio.parent, "--out-dir", tmp_path / "out").rows
    keep_copy(audio, tmp_path / "out" / grid.name)
    assert run("predict", tmp_path / "out", "--audio-dir", audio.parent).rows == rows
    shutil.rmtree(audio.parent)
    assert run("predict", tmp_path / "out").rows == rows
    assert {row["file"] for row in run("export", tmp_path / "out").rows} == {"a.webm"}


def test_copies_among_the_textgrids_do_not_hide_the_other_tree(tmp_path, run):
    sounds, grids = tmp_path / "audio", tmp_path / "grids"
    encode(sounds / "a.webm")
    synthetic.write_audio(sounds / "b.wav", SAMPLES)
    aligned(grids / "b.wav")
    keep_copy(sounds / "a.webm", aligned(grids / "a.webm"))
    assert [found.audio for found in corpus.find([grids, sounds]).recordings] == [sounds / "a.webm", sounds / "b.wav"]
    assert {row["file"] for row in run("predict", grids, sounds).rows} == {"grids/a.webm", "grids/b.wav"}


def test_a_copy_is_not_traded_for_another_persons_recording(tmp_path):
    audio = encode(tmp_path / "ana" / "a.webm")
    copy = keep_copy(audio, aligned(audio))
    audio.unlink()
    other = encode(tmp_path / "ben" / "a.webm", synthetic.speech([90])[0])
    assert [found.audio for found in corpus.find(tmp_path, need="audio").recordings] == [copy, other]


def test_a_users_file_is_never_replaced(tmp_path):
    audio = encode(tmp_path / "a.webm")
    grid = aligned(audio)
    (tmp_path / "a.wav").write_bytes(b"mine")
    assert keep_copy(audio, grid) == tmp_path / "a.flac"
    (tmp_path / "a.flac").write_bytes(edited := (tmp_path / "a.flac").read_bytes()[:-100])  # our tag is still in it
    with pytest.raises(VotError, match="no name is free"):
        keep_copy(audio, grid)
    assert (tmp_path / "a.wav").read_bytes() == b"mine" and (tmp_path / "a.flac").read_bytes() == edited


def test_a_copy_follows_a_new_take(tmp_path):
    audio = encode(tmp_path / "a.webm")
    copy = keep_copy(audio, aligned(audio))
    encode(audio, SAMPLES[:16_000])
    assert keep_copy(audio, aligned(audio)) == copy
    assert soundfile.info(copy).duration == pytest.approx(1, abs=0.001)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("mode", [0o600, 0o400])
def test_a_private_recording_has_a_private_copy(tmp_path, mode):
    audio = encode(tmp_path / "a.webm")
    audio.chmod(mode)
    assert stat.S_IMODE(keep_copy(audio, aligned(audio)).stat().st_mode) == 0o600


def test_damage_costs_only_the_tokens_near_it(tmp_path, run):
    audio = encode(tmp_path / "a.M4A")
    with av.open(audio) as container:
        packet = next(each for each in container.demux() if each.pts * each.time_base > STOPS[1].burst)
        start, size = packet.pos, packet.size
    audio.write_bytes(audio.read_bytes()[:start] + b"\xff" * size + audio.read_bytes()[start + size :])
    aligned(audio)
    result = run("predict", tmp_path)
    assert [row["status"] for row in result.rows] == ["ok", "bad_audio", "ok"]
    assert float(result.rows[2]["burst"]) == pytest.approx(STOPS[2].burst, abs=0.003)
    assert "is damaged, first at 1.2" in result.stderr


@pytest.mark.parametrize("contents", [b"", b"<html>Not found</html>", b"ffconcat version 1.0\nfile .b.wav\n"])
@pytest.mark.parametrize("name", ["a.webm", "a.mp3", "a.wav"])
def test_what_is_no_recording_is_named(tmp_path, run, name, contents):
    synthetic.write_audio(tmp_path / ".b.wav", SAMPLES)
    (tmp_path / name).write_bytes(contents)
    assert f"cannot read {tmp_path / name}" in run("predict", tmp_path / name, "--detect", code=1).stderr


@pytest.mark.parametrize("name", ["a.webm", "a.mp3", "a.M4A", "streamed.flac"])
def test_any_spoilt_file_is_read_or_refused(tmp_path, name):
    rng, whole = np.random.default_rng(0), np.frombuffer(encode(tmp_path / name).read_bytes(), np.uint8)
    for number in range(15):
        spoilt = whole[: rng.integers(len(whole) // 2, 2 * len(whole))].copy()
        spoilt[rng.integers(0, rng.choice([400, len(spoilt)]), 10)] = rng.integers(0, 256, 10)
        (path := tmp_path / f"{number}{name}").write_bytes(spoilt.tobytes())
        try:
            with Sound(path) as sound:
                assert len(sound.read(0, sound.frames + 1)) == round(sound.duration * sound.rate)
        except VotError as error:
            assert path.name in str(error)
