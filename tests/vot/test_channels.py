"""Recordings with several channels: each speaker is measured on their own microphone."""

import numpy as np
import pytest
import synthetic
from synthetic import RATE, SPACING

VOTS = [15, 25, 40, 70, 100, -80, -140]


@pytest.fixture
def measure(tmp_path, run):
    def measure(channels, speakers, *options, code=0):
        """`speakers` has the stops of each tier prefix."""
        hiss = np.random.default_rng(0).normal(0, 2e-4, (len(channels[0]), len(channels)))
        synthetic.write_audio(tmp_path / "a.wav", np.column_stack(channels) + hiss, subtype="FLOAT")
        tiers = {k: v for prefix, stops in speakers.items() for k, v in synthetic.tiers_for(stops, prefix).items()}
        synthetic.write_grid(tmp_path / "a.TextGrid", len(channels[0]) / RATE, tiers)
        return run("predict", tmp_path, *options, code=code)

    return measure


def saying(vot, turns, seed):
    """Someone who says one syllable in the given turns of six, and is silent in the rest."""
    samples, stops = synthetic.speech([vot] * 6, seed)
    return samples * np.isin(np.arange(len(samples)) // round(SPACING * RATE), turns), [stops[turn] for turn in turns]


def column(result, name, speaker=None):
    return [float(row[name]) for row in result.rows if speaker in (None, row["speaker"])]


@pytest.mark.parametrize("gain", [1, 0.1, 10], ids=["same gain", "faint microphone", "loud microphone"])
@pytest.mark.parametrize("order", [1, -1], ids=["in order", "crossed"])
def test_two_people_at_once_each_keep_their_own_stop(measure, gain, order):
    (ana, ana_stops), (ben, ben_stops) = saying(15, [0, 1, 2, 3], 1), saying(70, [2, 3, 4, 5], 2)
    ana[2 * round(SPACING * RATE) :] *= 0.5  # she is the quieter when both speak
    channels = [gain * (ana + 0.01 * ben), ben + 0.01 * ana][::order]
    result = measure(channels, {"Ana - ": ana_stops, "Ben - ": ben_stops})
    assert column(result, "vot_ms", "Ana") == pytest.approx([15] * 4, abs=5)
    assert column(result, "vot_ms", "Ben") == pytest.approx([70] * 4, abs=5)
    assert "Warning" not in result.stderr


def test_a_loud_microphone_does_not_take_the_other_speaker(measure):
    (ana, ana_stops), (ben, ben_stops) = saying(15, [0, 1, 2], 1), saying(70, [3, 4, 5], 2)
    result = measure([ana + 0.3 * ben, 0.15 * (ben + 0.3 * ana)], {"Ana - ": ana_stops, "Ben - ": ben_stops})
    assert column(result, "channel") == [1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize("options", [(), ("--phone-tier", "Ana - phones")])
def test_people_who_only_speak_at_once_take_the_channels_in_order(measure, options):
    (ana, ana_stops), (ben, ben_stops) = saying(15, [1], 1), saying(70, [1], 2)
    result = measure([0.5 * ana, ben], {"Ana - ": ana_stops, "Ben - ": ben_stops}, *options)
    assert column(result, "vot_ms", "Ana") == pytest.approx([15], abs=5)
    assert '"Ana" from channel 1, "Ben" from channel 2' in result.stderr


def test_someone_with_no_tier_does_not_take_the_speakers_stop(measure):
    (ana, stops), (ben, _) = saying(15, range(6), 1), saying(70, [2], 2)
    assert column(measure([0.5 * ana, ben], {"": stops}), "vot_ms") == pytest.approx([15] * 6, abs=5)


def test_two_people_may_share_the_only_live_channel(measure):
    (ana, ana_stops), (ben, ben_stops) = saying(15, [0, 1, 2], 1), saying(70, [3, 4, 5], 2)
    result = measure([0 * ana, ana + 0.2 * ben], {"Ana - ": ana_stops, "Ben - ": ben_stops})
    assert set(column(result, "channel")) == {2}


def test_a_tier_that_names_no_speaker_may_hold_two(measure):
    samples, stops = synthetic.speech(VOTS)
    first = np.arange(len(samples)) < 3 * SPACING * RATE
    channels = [samples * np.where(first, 1, 0.1), samples * np.where(first, 0.1, 1)]
    assert column(measure(channels, {"": stops}), "channel") == [1, 1, 1, 2, 2, 2, 2]
    assert set(column(measure(channels, {"": stops}, "--channel", 2), "channel")) == {2}
    assert {row["status"] for row in measure(channels, {"": stops}, "--channel", 3, code=1).rows} == {"file_failed"}


@pytest.mark.parametrize("prefix", ["", "Ana - "])
def test_a_louder_electroglottograph_is_passed_over(measure, prefix):
    samples, stops = synthetic.speech(VOTS)
    egg = np.random.default_rng(0).normal(0, 1e-3, len(samples))
    for stop in stops:
        first, last = (round(t * RATE) for t in (stop.prevoicing or stop.voicing, stop.voicing + 0.2))
        egg[first:last] += 1.8 * (np.arange(last - first) % 120 / 120 - 0.5)
    assert set(column(measure([egg, 0.2 * samples], {prefix: stops}), "channel")) == {2}
