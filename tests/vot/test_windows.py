"""A token never takes another stop's burst, when its window is a whole word or its aligner has slipped."""

import numpy as np
import pytest
import synthetic
from synthetic import RATE

from vottool.measuring.listening import Listener
from vottool.models.store import load_model
from vottool.tokens.alignment import Context
from vottool.tokens.timeline import Timeline
from vottool.tokens.token import Token

FIRST, SECOND, END = 0.45, 0.77, 1.05  # two bursts, and the end of the word


def two_syllables(first="stop"):
    """A weak first syllable, which begins with a stop, a vowel or a fricative and a stop; then a clear one."""
    samples = np.r_[synthetic.speech([25])[0], np.random.default_rng(1).normal(0, 2e-4, RATE)]
    if first == "vowel":
        samples[round(FIRST * RATE) :][:1600] *= np.r_[np.zeros(400), np.linspace(0, 1, 1200) ** 2]
    elif first == "fricative":
        samples[4400:6400] += 0.04 * np.diff(np.random.default_rng(2).normal(0, 1, 2001))
    samples *= 0.3
    samples[round((SECOND - FIRST) * RATE) :][:12_800] += synthetic.speech([70], seed=3)[0]
    return samples


@pytest.fixture
def measure(tmp_path, run):
    def measure(samples, tiers, *options):
        synthetic.write_audio(tmp_path / "a.wav", samples, subtype="FLOAT")
        synthetic.write_grid(tmp_path / "a.TextGrid", len(samples) / RATE, tiers)
        rows = run("predict", tmp_path, *options).rows
        return [float(row["burst"]) if row["burst"] else row["status"] for row in rows]

    return measure


@pytest.mark.parametrize(
    ("tier", "label"),
    [
        ("words", "Papa,"),
        ("words", "папа"),
        ("words", "爸爸"),
        ("target", "papa"),
        ("silences", "sounding"),
        ("w", "7"),
    ],
)
def test_a_word_gives_its_initial_stop(measure, tier, label):
    bursts = measure(two_syllables(), {tier: [(0.38, END, label)]}, "--window-tier", tier)
    assert bursts == pytest.approx([FIRST], abs=0.003)


def test_a_word_that_is_creaky_throughout_gives_its_stop(measure):
    pulses, time = np.zeros(3200), np.arange(4000) / RATE
    pulses[np.cumsum([0, 150, 410, 260, 330, 190, 450, 290, 370, 230, 400])] = 1
    ringing = sum(np.sin(2 * np.pi * hertz * time) * np.exp(-time / 0.005) for hertz in (300, 700, 1200))
    samples = np.random.default_rng(1).normal(0, 2e-4, RATE)
    word = np.r_[synthetic.speech([60])[0][: round((FIRST + 0.06) * RATE)], 0.15 * np.convolve(pulses, ringing)[:3400]]
    samples[: len(word)] += word
    bursts = measure(samples, {"words": [(0.4, 0.73, "pa")]}, "--window-tier", "words")
    assert bursts == pytest.approx([FIRST], abs=0.003)


@pytest.mark.parametrize("tier", ["words", "target"])
@pytest.mark.parametrize(("first", "start", "label"), [("vowel", 0.46, "apa"), ("fricative", 0.26, "spapa")])
def test_a_word_with_no_initial_stop_gives_no_number(measure, tier, first, start, label):
    assert measure(two_syllables(first), {tier: [(start, END, label)]}, "--window-tier", tier) == ["no_stop"]


@pytest.mark.parametrize(("start", "end", "label"), [(0.6, 0.87, "p"), (0.6, 0.87, "rapid"), (0.46, END, "p")])
def test_a_window_for_a_later_stop_still_gives_it(measure, start, end, label):
    bursts = measure(two_syllables("vowel"), {"window": [(start, end, label)]}, "--window-tier", "window")
    assert bursts == pytest.approx([SECOND], abs=0.003)


def test_any_position_gives_a_later_stop_only_where_there_is_no_initial_one(tmp_path):
    def burst(first, label):
        synthetic.write_audio(tmp_path / "a.wav", two_syllables(first), subtype="FLOAT")
        options = {"signed": True, "use_labels": True, "detect": False, "any_position": True}
        token = Token(0.4, END, label, "", context=Context(label, word_ms=650))
        listener = Listener(load_model(), Timeline(tmp_path / "a.wav", None, 0, ()), **options)
        return listener.measure([token])[0].marks.burst

    assert [burst("stop", "papa"), burst("vowel", "apa")] == pytest.approx([FIRST, SECOND], abs=0.003)


@pytest.mark.parametrize(("end", "expected"), [(0.52, "no_stop"), (0.8, pytest.approx(SECOND, abs=0.003))])
def test_a_later_stop_aligned_too_early_does_not_take_the_initial_burst(measure, end, expected):
    samples = two_syllables()
    samples[: round(0.7 * RATE)] *= 4
    phones = [(0.34, 0.37, "P"), (0.37, 0.4, "AA1"), (0.4, end, "T"), (end, END, "AA1")]
    tiers = {"words": [(0.34, END, "pata")], "phones": phones}
    assert measure(samples, tiers, "--position", "any", "--stops", "T") == [expected]


@pytest.mark.parametrize(("word", "burst"), [("punk", pytest.approx(0.395, abs=0.01)), ("above", None)])
def test_real_words(shared, run, tmp_path, word, burst):
    audio = shared / "faults" / "word_window_later_stop" / f"{word}.flac"
    [row] = run("predict", audio, "--window-tier", "words", "--out-dir", tmp_path).rows
    assert (float(row["burst"]) if row["burst"] else None) == burst
