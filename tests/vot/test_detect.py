"""`--detect`: words are found by their vowels, and the stop that begins each is measured."""

import re

import numpy as np
import pytest
import synthetic
from synthetic import FIRST_BURST, RATE

from vottool.audio.contour import Contour
from vottool.audio.sound import Sound
from vottool.files import textgrid
from vottool.files.grid import Interval

NOISE = np.random.default_rng(0).normal(0, 1, 4000)
TIME = np.arange(len(NOISE)) / RATE
RINGING = sum(np.sin(2 * np.pi * hertz * TIME) for hertz in (180, 370, 720, 1100)) / 4
OTHER_SOUNDS = {
    "click": 0.4 * NOISE * np.exp(-TIME / 0.004),
    "knock": 0.6 * RINGING * np.exp(-TIME / 0.025) + 0.1 * NOISE * np.exp(-TIME / 0.005),
    "breath": 0.03 * np.convolve(NOISE, np.ones(4) / 2, "same") * np.hanning(len(NOISE)),
}


def syllable(vot):
    """From the burst to the vowel's end."""
    return synthetic.speech([vot])[0][round(FIRST_BURST * RATE) :][: round((vot / 1000 + 0.2) * RATE)]


@pytest.fixture
def detect(tmp_path, run):
    def detect(*sounds, seconds=3):
        """Each sound is a time and its samples."""
        samples = np.random.default_rng(1).normal(0, 2e-4, seconds * RATE)
        for start, sound in sounds:
            samples[round(start * RATE) :][: len(sound)] += sound
        synthetic.write_audio(tmp_path / "a.wav", samples, subtype="FLOAT")
        result = run("predict", tmp_path, "--detect")
        result.bursts = [float(row["burst"]) if row["burst"] else None for row in result.rows]
        return result

    return detect


@pytest.mark.parametrize("before", [0.4, 0.8])
@pytest.mark.parametrize("kind", OTHER_SOUNDS)
def test_a_noise_before_the_word_is_not_its_stop(detect, kind, before):
    result = detect((1.2 - before, OTHER_SOUNDS[kind]), (1.2, syllable(60)))
    assert result.bursts == pytest.approx([1.2], abs=0.003)
    assert "noises with no vowel (1)" in result.stderr


@pytest.mark.parametrize("vowel_ms", [50, 90])
def test_a_short_vowel_after_aspiration_is_not_a_knock(detect, vowel_ms):
    word, voicing = syllable(60)[: (60 + vowel_ms) * RATE // 1000], 60 * RATE // 1000
    word[:voicing] *= 0.3
    word[voicing:] = synthetic.vowel(0.3)[1600:][: len(word) - voicing] * np.linspace(1, 0.3, len(word) - voicing)
    assert detect((0.5, word), (1.5, syllable(60))).bursts == pytest.approx([0.5, 1.5], abs=0.003)


def test_a_loud_sound_that_may_be_a_word_is_named_and_a_click_is_not(detect):
    hiss = 0.15 * np.diff(NOISE)
    result = detect((0.3, OTHER_SOUNDS["click"]), (1, syllable(60)), (2, hiss))
    assert result.bursts == pytest.approx([1], abs=0.003)
    assert re.search(r"no clear vowel at 2\.\d+ s\. ", result.stderr)


def test_a_voice_in_the_background_is_counted_and_not_measured(detect):
    result = detect((0.4, 0.03 * syllable(30)), (1.5, syllable(60)))
    assert result.bursts == pytest.approx([1.5], abs=0.003)
    assert "faint voices (1)" in result.stderr


def test_one_shout_does_not_hide_the_words(detect):
    starts = [1.5 + 0.7 * number for number in range(9)]
    result = detect((0.4, 30 * syllable(30)), *((start, syllable(60)) for start in starts), seconds=8)
    assert result.bursts == pytest.approx([0.4, *starts], abs=0.003)


@pytest.mark.parametrize(("pause", "doubted"), [(0.18, True), (0.22, True), (0.3, False)])
def test_words_read_briskly_each_get_a_row(detect, pause, doubted):
    starts = [0.3 + number * (0.26 + pause) for number in range(4)]
    result = detect(*((start, syllable(60)) for start in starts))
    assert result.bursts == pytest.approx(starts, abs=0.003)
    assert ("taken as pauses between words at 0.5" in result.stderr) == doubted


@pytest.mark.parametrize(("closure", "doubted"), [(0.08, False), (0.2, True)])
def test_a_closure_does_not_part_a_word(detect, closure, doubted):
    first = syllable(30)[:2200] * np.minimum(1, np.linspace(7, 0, 2200))
    result = detect((0.5, first), (0.5 + len(first) / RATE + closure, syllable(60)))
    assert result.bursts == pytest.approx([0.5], abs=0.003)
    assert ("taken as closures inside words at 0.6" in result.stderr) == doubted


def test_a_corrected_speech_tier_stands(detect, tmp_path, run):
    assert len(detect((0.5, syllable(60)), (0.86, syllable(30)), (2, syllable(45))).rows) == 2
    grid = textgrid.read(tmp_path / "a.TextGrid")
    parted = [Interval(0.44, 0.8, "speech"), Interval(0.8, 1.15, "speech"), grid.named("speech")[0].labelled()[1]]
    textgrid.write(grid.with_tier(grid.new_tier("speech", parted)), tmp_path / "a.TextGrid")
    rows = run("predict", tmp_path, "--detect").rows
    assert [float(row["burst"]) for row in rows] == pytest.approx([0.5, 0.86, 2], abs=0.003)
    assert [row["burst"] for row in run("export", tmp_path).rows] == [row["burst"] for row in rows]


def test_a_weak_first_syllable_keeps_its_stop(detect):
    first = 0.08 * syllable(40)[:2000] * np.minimum(1, np.linspace(7, 0, 2000))
    assert detect((0.5, first), (0.69, syllable(60))).bursts == pytest.approx([0.5], abs=0.005)


def test_a_creaky_word_gets_a_row(detect):
    pulses = np.zeros(3200)
    pulses[np.cumsum([0, 150, 410, 260, 330, 190, 450, 290, 370, 230, 400])] = 1
    ringing = sum(np.sin(2 * np.pi * hertz * TIME) * np.exp(-TIME / 0.005) for hertz in (300, 700, 1200))
    creak = 0.15 * np.convolve(pulses, ringing)[:3400]
    assert Contour.of(creak.astype(np.float32)).periodic.mean() < 0.3
    [row] = detect((0.5, np.r_[syllable(60)[:960], creak])).rows
    assert float(row["start"]) < 0.5 and float(row["end"]) > 0.7


def test_a_stop_after_a_fricative_does_not_begin_the_word(detect):
    result = detect((0.5, 0.03 * np.diff(NOISE[:2000])), (0.69, syllable(15)))
    assert [row["status"] for row in result.rows] == ["no_stop"]


@pytest.mark.parametrize("rate", [RATE, 22_050])
def test_a_long_recording_is_heard_in_blocks_that_leave_no_seam(tmp_path, rate):
    synthetic.write_audio(tmp_path / "a.wav", synthetic.speech([60] * 27)[0][1000:], rate, "FLOAT")
    with Sound(tmp_path / "a.wav") as sound:
        blocks, whole = Contour.of_recording(sound), Contour.of(sound.resampled(sound.read(0, sound.frames))[:, 0])
    assert blocks.levels[:, :-1] == pytest.approx(whole.levels[:, :-1], abs=1)
