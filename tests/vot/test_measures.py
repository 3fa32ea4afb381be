"""Each measure on sounds whose answer is known."""

import numpy as np
import pytest
import soundfile
import soxr
from scipy import signal, stats

from vottool.measuring.measures import quality, voice
from vottool.measuring.measures.excerpt import Excerpt, decibels
from vottool.measuring.measures.stop import BURST, EARLY, MIDDLE, Analysis, Stop

RATE = 44_100
STOP = Stop(0.3, 0.34, (0.34, 0.54))
USUAL = {"columns": EARLY + MIDDLE + BURST, "vowel_window": (0.01, 0.03), "burst_window": 0.01}
TRACTS = {"man": (110, 1.0), "woman": (210, 1.17), "child": (290, 1.4)}  # f0, and formants against the man's
VOWELS = {"a": (730, 1150, 2450), "e": (480, 1800, 2500), "o": (500, 850, 2500), "i": (330, 2200, 2850)}
TIME = np.arange(round(0.2 * RATE)) / RATE


def through_tract(source, vowel="a", scale=1.0):
    for frequency in scale * np.array([*VOWELS[vowel], 3500, 4500, 5500, 6500, 7500]):
        pole = np.exp((2j * frequency - 60 - frequency / 25) * np.pi / RATE)
        source = signal.lfilter([abs(1 - pole) ** 2], [1, -2 * pole.real, abs(pole) ** 2], source)
    source = np.diff(signal.lfilter([1], [1, -1.96, 0.9604], source), prepend=0)
    return 0.3 * source / np.abs(source).max()


def voiced(f0, vowel="a", scale=1.0):
    """`f0` is a number, or one for each sample."""
    phase = 2 * np.pi * np.cumsum(np.broadcast_to(f0, TIME.shape)) / RATE
    return through_tract(sum(np.cos(n * phase) for n in range(1, int(9000 / np.max(f0)))), vowel, scale)


def pulses(periods):
    source, times = np.zeros(len(TIME)), np.cumsum([0, *periods])
    source[(times[times < TIME[-1]] * RATE).astype(int)] = 1
    return through_tract(source)


def band_noise(low, high, seconds=0.04, seed=0):
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=RATE))
    spectrum[:low], spectrum[high:] = 0, 0
    samples = np.fft.irfft(spectrum)[: round(seconds * RATE)]
    return 0.02 * samples / samples.std()


def syllable(vowel=None, release=None, noise=1e-4, rate=RATE):
    samples = np.random.default_rng(1).normal(0, noise, RATE)
    for start, sound in ((0.3, band_noise(500, 16_000) if release is None else release), (0.34, vowel)):
        sound = voiced(120) if sound is None else sound
        samples[round(start * RATE) :][: len(sound)] += sound
    return Excerpt((samples if rate == RATE else soxr.resample(samples, RATE, rate)).astype(np.float32), rate)


def fitted(*sounds):
    return voice.fit(filter(None, (voice.glimpse(s.part(*STOP.vowel_start), s.rate / 2) for s in sounds)))


def measured(sound, stop=STOP, speaker=None, band=(500, None), **changes):
    analysis = Analysis(**USUAL | changes, burst_band=band)
    excerpt = sound.part(*analysis.span(stop))
    return analysis.measure(excerpt, stop, speaker or fitted(sound), quality.background([sound]))


@pytest.mark.parametrize("rate", [16_000, RATE])
@pytest.mark.parametrize("speaker", TRACTS)
def test_men_women_and_children_need_no_options(speaker, rate):
    f0, scale = TRACTS[speaker]
    sounds = {vowel: syllable(voiced(f0, vowel, scale), rate=rate) for vowel in VOWELS}
    own = fitted(*sounds.values())
    assert own.pitch_floor_hz < 0.8 * f0 < own.pitch_ceiling_hz / 2
    assert own.formant_ceiling_hz == pytest.approx(5000 * scale, rel=0.08)
    for vowel, sound in sounds.items():
        values = measured(sound, speaker=own)
        assert [values["f0_hz"], values["f0_mid_hz"]] == pytest.approx([f0] * 2, rel=0.01)
        # Linear prediction is drawn toward the nearest harmonic.
        assert [values["f1_hz"], values["f1_mid_hz"]] == pytest.approx([VOWELS[vowel][0] * scale] * 2, abs=0.4 * f0)


def test_each_window_reads_its_own_part_of_a_falling_pitch():
    sound = syllable(voiced(220 - 400 * TIME))
    assert [measured(sound)[name] for name in ("f0_hz", "f0_mid_hz")] == pytest.approx([212, 180], abs=1.5)
    assert measured(sound, vowel_window=(0.04, 0.06))["f0_hz"] == pytest.approx(200, abs=1.5)
    assert measured(sound, STOP._replace(vowel=(0.44, 0.54)))["f0_mid_hz"] == pytest.approx(160, abs=1.5)


@pytest.mark.parametrize("f0", [85, 137, 310])
@pytest.mark.parametrize("difference", [-6, 0, 12])
def test_h1_h2(f0, difference):
    sizes = [10 ** (difference / 20), 1, 0.8, 0.5, 0.4, 0.2]
    vowel = 0.05 * sum(size * np.sin(2 * np.pi * n * f0 * TIME + n) for n, size in enumerate(sizes, 1))
    values = measured(syllable(vowel))
    assert [values["h1_h2_db"], values["h1_h2_mid_db"]] == pytest.approx([difference] * 2, abs=0.4)


@pytest.mark.parametrize(("f0", "seed"), [(f0, seed) for f0 in (120, 210) for seed in range(5)])
def test_creak_has_no_pitch(f0, seed):
    creak = syllable(pulses(np.random.default_rng(seed).uniform(0.011, 0.028, 30)))
    assert not {"f0_hz", "h1_h2_db"} & measured(creak, speaker=fitted(syllable(voiced(f0)))).keys()


@pytest.mark.parametrize("f0", [np.where(TIME < 0.03, 220, 110), np.where(TIME < 0.03, 110, 220), 240])
def test_an_octave_jump_or_error_has_no_pitch(f0):
    assert "f0_hz" not in measured(syllable(voiced(f0)), speaker=fitted(syllable(voiced(120))))


def test_whisper_has_no_pitch_and_silence_has_nothing():
    whisper = through_tract(np.diff(np.random.default_rng(0).normal(size=len(TIME) + 1)))
    assert not {"f0_hz", "h1_h2_db"} & measured(syllable(whisper)).keys()
    for noise in (0, 1e-3):
        assert measured(syllable(np.zeros(1), np.zeros(1), noise)) == {}


def test_what_the_marks_do_not_give_is_left_out():
    sound = syllable()
    assert set(measured(sound)) == {*EARLY, *MIDDLE, *BURST}
    assert set(measured(sound, STOP._replace(vowel=None))) == {*EARLY, *BURST}
    assert set(measured(sound, STOP._replace(vowel=(0.34, 0.355)))) == set(BURST)
    assert set(measured(sound, STOP._replace(burst=0.331))) == {*EARLY, *MIDDLE}
    assert set(measured(sound, STOP._replace(released=False))) == {*EARLY, *MIDDLE}
    assert set(measured(sound, Stop(0.34, None))) == {"f0_hz"}
    assert set(measured(sound, columns=["f1_hz", "burst_db"])) == {"f1_hz", "burst_db"}
    assert set(measured(sound.part(0, 0.345), speaker=fitted(sound))) == set(BURST) - {"burst_db"}


def test_the_moments_of_known_tones_at_the_recordings_own_rate():
    tones, shares = np.array([3000, 9000, 15_000]), np.array([0.6, 0.3, 0.1])
    release = 0.03 * np.sqrt(2 * shares) @ np.sin(2 * np.pi * np.outer(tones, TIME[:1500]))
    vowel = 0.3 * np.sqrt(2) * np.sin(2 * np.pi * 400 * TIME)
    mean, variance, skew, kurtosis = stats.rv_discrete(values=(tones, shares)).stats(moments="mvsk")
    values = measured(syllable(vowel, release))
    assert [values[name] for name in BURST] == pytest.approx([mean, variance**0.5, skew, kurtosis, -20], rel=0.02)
    assert measured(syllable(vowel, release), band=(500, 8000))["burst_cog_hz"] == pytest.approx(3000, rel=0.01)


def test_a_voice_bar_does_not_pull_the_burst_down():
    release = band_noise(2000, 6000)
    alone = measured(syllable(release=release))["burst_cog_hz"]
    release += 0.06 * np.sin(2 * np.pi * 200 * TIME[: len(release)])
    assert measured(syllable(release=release))["burst_cog_hz"] == pytest.approx(alone, rel=0.01)


@pytest.mark.parametrize("stored_at", [8000, RATE])
def test_a_band_that_the_recording_lacks(stored_at):
    narrow = syllable(noise=1e-3, rate=8000)
    sound = Excerpt(np.round(soxr.resample(narrow.samples, 8000, stored_at) * 2**15) / 2**15, stored_at)
    values = measured(sound)
    assert set(values) == {"f0_hz", "f1_hz", "f0_mid_hz", "f1_mid_hz"}
    assert values["f1_hz"] == pytest.approx(730, abs=40)
    assert "burst_cog_hz" in measured(sound, band=(500, 3400))
    assert "burst_cog_hz" not in measured(syllable(rate=16_000), band=(500, 11_000))


def test_a_filtered_out_fundamental_gives_no_h1_h2():
    vowel = signal.sosfilt(signal.butter(6, 300, "high", fs=RATE, output="sos"), voiced(120))
    assert "h1_h2_db" not in measured(syllable(vowel, noise=1e-5))


def test_gain_polarity_and_offset_change_nothing():
    sound = syllable()
    assert measured(sound._replace(samples=0.05 - sound.samples / 8)) == pytest.approx(measured(sound), abs=0.11)


def snr(sound):
    return decibels(quality.power(sound.part(*STOP.vowel_start)), quality.background_power([sound]))


@pytest.mark.parametrize("true", [10, 25, 50])
def test_signal_to_noise(true):
    sound = syllable(noise=voiced(120)[:3528].std() / 10 ** (true / 20))
    assert snr(sound) == pytest.approx(true, abs=0.7)
    faded = sound.samples * np.clip(np.arange(RATE) / RATE * 20 - 3, 0, 1)  # as a browser begins a recording
    assert snr(sound._replace(samples=faded + 0.1)) == pytest.approx(true, abs=1)


def test_speech_with_no_pause_is_not_its_own_background():
    levels = [-50, -35, *[-20] * 5, *[0] * 4, -10, -15, -18, -22, -27, -33, -40, -48]  # a voice bar, a vowel, a fade
    sound = Excerpt(np.concatenate([10 ** (level / 20) * voiced(200)[4410:5292] for level in levels]), RATE)
    assert decibels(quality.power(sound.part(0.14, 0.22)), quality.background_power([sound])) > 45


def test_a_steady_vowel_is_no_background_and_coarse_samples_are_not_clipped(formats):
    sound = Excerpt(*soundfile.read(formats / "audio/ulaw.wav", dtype="float32"))
    assert quality.background_power([sound]) < 1e-8
    assert quality.clipped_share(sound.part(0.26, 0.34)) == 0


def test_a_background_of_digital_silence_or_none():
    assert snr(syllable(noise=0)._replace(samples=np.tile(syllable(noise=0).samples, 2))) > 70
    assert quality.background_power([syllable().part(0.3, 0.45)]) is None


@pytest.mark.parametrize(("gain", "later", "clipped"), [(3, 1, False), (6, 1, True), (6, 0.3, True)])
def test_clipping(gain, later, clipped):
    vowel = Excerpt(np.round(np.clip(gain * voiced(120), -1, 1) * later * 32767) / 32768, RATE)
    true = np.mean(np.abs(gain * voiced(120)) >= 1)
    assert (true > 0.01) == clipped and quality.clipped_share(vowel) == pytest.approx(true, rel=0.05)


@pytest.mark.parametrize("seconds", [0.3, 0.6, 1.0])
def test_the_decay_is_the_rooms(seconds):
    time = np.arange(RATE) / RATE
    room = np.random.default_rng(0).normal(size=RATE) * 10 ** (-3 * time / seconds)
    dry = syllable(band_noise(100, 8000, 0.2), noise=1e-6)
    wet = dry._replace(samples=signal.fftconvolve(dry.samples, room)[:RATE])
    assert quality.decay_db([wet]) == pytest.approx(60 * 0.06 / seconds, abs=2.5)
    assert quality.decay_db([dry]) > 30
    assert quality.decay_db([dry.part(0, 0.5)]) is None
