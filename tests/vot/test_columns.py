"""The columns of measures, quality and phonology, through the commands."""

import pickle

import numpy as np
import pandas as pd
import pytest
import soundfile
from scipy import signal
from synthetic import RATE, recording, speech, tiers_for, vowel, write_audio, write_grid

import vottool
from vottool.audio.sound import Sound
from vottool.files import textgrid
from vottool.files.grid import Interval, TextGrid
from vottool.measuring.excerpts import timeline
from vottool.measuring.table import Row
from vottool.tokens.categories import place_and_category

MEASURES = "f0_hz f1_hz h1_h2_db burst_cog_hz burst_sd_hz burst_skew burst_kurtosis burst_db".split()  # noqa: SIM905
MANUAL = ("--tier", "vot")


def say(path, pitches, *, offset=0, channel=None):
    """A "pa" at each pitch, whose vowel is a fifth lower from 100 ms on."""
    samples, stops = speech([60] * len(pitches))
    for stop, pitch in zip(stops, pitches, strict=True):
        sound = np.concatenate([vowel(0.2, pitch)[:1600], vowel(0.1, pitch / 1.5)])
        samples[round(stop.voicing * RATE) :][: len(sound)] = sound
    write_audio(path, samples if channel is None else np.outer(samples, np.arange(1, 3) == channel))
    grid = TextGrid(offset, offset + len(samples) / RATE)
    for name, intervals in tiers_for(stops).items():
        grid = grid.with_tier(grid.new_tier(name, [Interval(a + offset, b + offset, c) for a, b, c in intervals]))
    textgrid.write(grid, path.with_suffix(".TextGrid"))
    return stops


def numbers(rows, name):
    return [float(row[name]) if row[name] else None for row in rows]


def test_predict_and_export_give_the_same_measures_with_any_jobs(run, tmp_path):
    say(tmp_path / "man/a.wav", [110, 120])
    say(tmp_path / "child/a.flac", [310, 330])
    predicted = run("predict", tmp_path, "--measures", "all").rows
    assert list(predicted[0])[: len(Row._fields) + len(MEASURES)] == [*Row._fields, *MEASURES]
    assert numbers(predicted, "f0_hz") == pytest.approx([310, 330, 110, 120], rel=0.01)
    assert numbers(predicted, "pitch_floor_hz") == pytest.approx([220, 220, 79, 79], abs=3)
    exported = run("export", tmp_path, "--measures", "all", "--jobs", 2).rows
    for name in (*MEASURES, "snr_db"):
        assert numbers(exported, name) == numbers(predicted, name) != [None] * 4


@pytest.mark.parametrize("how", [{}, {"offset": 100}, {"channel": 2}])
def test_measures_follow_corrected_marks(run, tmp_path, how):
    (stop,) = say(tmp_path / "a.wav", [180], **how)
    assert numbers(run("export", tmp_path, *MANUAL, "--measures", "f0").rows, "f0_hz") == [pytest.approx(180, abs=1)]
    grid, offset = textgrid.read(tmp_path / "a.TextGrid"), how.get("offset", 0)
    moved = grid.new_tier("vot", [Interval(offset + stop.burst, offset + stop.voicing + 0.11, "pos")])
    textgrid.write(grid.with_tier(moved), tmp_path / "a.TextGrid")
    assert numbers(run("export", tmp_path, *MANUAL, "--measures", "f0").rows, "f0_hz") == [pytest.approx(120, abs=1)]


@pytest.mark.parametrize("name", ["long", "short", "utf16be", "utf16le", "utf8_bom", "chronological", "binary"])
def test_a_textgrids_times_are_found_in_any_format(tmp_path, formats, name):
    path = formats / f"textgrid/{name}.TextGrid"
    write_audio(tmp_path / "a.wav", np.zeros(160))
    with Sound(tmp_path / "a.wav") as sound:
        (note,) = timeline(sound, path).notes
    assert f"to {textgrid.read(path).end:.2f} s" in note


def test_a_long_recording_is_read_in_pieces_to_the_same_effect(run, tmp_path):
    say(tmp_path / "a.wav", [150, 160])
    before = run("export", tmp_path, *MANUAL, "--measures", "all").rows
    write_audio(tmp_path / "a.wav", np.tile(soundfile.read(tmp_path / "a.wav")[0], 25))
    after = run("export", tmp_path, *MANUAL, "--measures", "all").rows
    assert [numbers(after, name) for name in MEASURES] == [numbers(before, name) for name in MEASURES]
    assert numbers(after, "snr_db") == pytest.approx(numbers(before, "snr_db"), abs=0.5)


def test_measures_are_chosen_by_name_and_windows_are_options(run, tmp_path):
    say(tmp_path / "a.wav", [180])
    (row,) = run("export", tmp_path, *MANUAL, "--measures", "burst_db, F0_hz,snr_db", "--vowel-window", "120-140").rows
    assert list(row)[len(Row._fields) :][:3] == ["f0_hz", "burst_db", "pitch_floor_hz"]
    assert numbers([row], "f0_hz") != [pytest.approx(180, rel=0.2)]
    for option, filled in (("--burst-window=60", True), ("--burst-window=61", False), ("--burst-band=0-12000", False)):
        (row,) = run("export", tmp_path, *MANUAL, "--measures", "burst", option).rows
        assert (bool(row["burst_cog_hz"]), list(row)[-1]) == (filled, "burst_db")


@pytest.mark.parametrize(
    "option",
    ["--measures=f9", "--vowel-window=30-10", "--vowel-window=10-", "--burst-window=nan", "--burst-band=800-500"],
)
def test_a_bad_option_is_refused_before_the_work(run, tmp_path, option):
    recording(tmp_path / "a.wav")
    before = (tmp_path / "a.TextGrid").read_bytes()
    assert option.partition("=")[0] in run("predict", tmp_path, option, code=2).stderr
    assert (tmp_path / "a.TextGrid").read_bytes() == before


def test_export_needs_the_sound_only_for_measures(run, tmp_path):
    say(tmp_path / "a.wav", [150])
    say(tmp_path / "b.wav", [150])
    (tmp_path / "a.wav").unlink()
    result = run("export", tmp_path, *MANUAL)
    assert [bool(row["snr_db"]) for row in result.rows] == [False, True] and "Warning" not in result.stderr
    result = run("export", tmp_path, *MANUAL, "--measures", "all", code=1)
    assert "a.TextGrid has no recording to measure" in result.stderr
    assert [(row["vot_ms"], bool(row["f0_hz"])) for row in result.rows] == [("60.0", False), ("60.0", True)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(25))
def test_odd_sounds_and_marks_give_numbers_or_nothing(tmp_path, seed):
    rng = np.random.default_rng(seed)
    rate, seconds = int(rng.choice([4000, 8000, 11_025, 96_000])), rng.choice([0.004, 0.03, 0.3, 1.5])
    time = np.arange(round(seconds * rate)) / rate
    kinds = [
        rng.normal(size=len(time)),
        np.sin(2 * np.pi * rng.uniform(40, 900) * time),
        time * 0 + 1,
        time % 0.01 < 1e-3,
    ]
    samples = kinds[seed % 4] * rng.choice([0, 1e-20, 0.1, 3e4, 1e14]) * (time > rng.choice([-1, seconds / 2]))
    samples[rng.integers(len(time), size=seed % 3)] = np.nan
    soundfile.write(tmp_path / "a.wav", samples, rate, "FLOAT")
    edges = np.sort(rng.uniform(0, 1.2 * seconds, (4, 5)), axis=None).reshape(4, 5).tolist()
    phones = [phone for a, _, c, _, e in edges for phone in ((a, c, "P"), (c, e, "AA1"))]
    marks = [(b, d, rng.choice(["pos", "pos", "neg"]).item()) for _, b, _, d, _ in edges]
    write_grid(tmp_path / "a.TextGrid", 1.2 * seconds, {"phones": phones, "vot": marks})
    windows = {"vowel_window": (0, rng.choice([0.01, 30, 500])), "burst_window": rng.choice([2, 10])}
    columns = vottool.Columns(measures="all", **windows, burst_band=[(500, None), (0, 1), (10, 1800)][seed % 3])
    outcome = vottool.export(tmp_path, vottool.Exporter(tier="vot", columns=columns))
    assert len(outcome.values) >= 4 and not outcome.failures
    assert all(np.isfinite(cell) for row in outcome.values for cell in row if isinstance(cell, float))


def test_bursts_from_unlike_bands_are_warned_of(run, tmp_path):
    for name, rate in (("a.wav", RATE), ("b.wav", 44_100)):
        recording(tmp_path / name, rate=rate)
    samples, rate = soundfile.read(tmp_path / "b.wav")
    soundfile.write(tmp_path / "b.wav", samples + np.random.default_rng(0).normal(0, 3e-4, len(samples)), rate)
    assert "give --burst-band 500-8000" in run("export", tmp_path, *MANUAL, "--measures", "burst").stderr
    assert "Warning" not in run("export", tmp_path, *MANUAL, "--measures", "burst", "--burst-band", "500-8000").stderr


def test_poor_recordings_are_named(run, tmp_path):
    samples, stops = speech([60, 20, 40])
    rng, time = np.random.default_rng(0), np.arange(RATE) / RATE
    room = np.concatenate([[1], rng.normal(0, 0.04, RATE) * 10 ** (-3 * time / 0.7)])
    spoilt = {
        "good": samples,
        "noisy": samples + rng.normal(0, 0.05, len(samples)),
        "clipped": np.clip(6 * samples, -1, 1),
        "reverberant": 0.3 * signal.fftconvolve(samples, room)[: len(samples)],
    }
    for name, sound in spoilt.items():
        write_audio(tmp_path / f"{name}.wav", sound)
        write_grid(tmp_path / f"{name}.TextGrid", len(samples) / RATE, tiers_for(stops))
    warnings = [line for line in run("predict", tmp_path).stderr.splitlines() if line.startswith("Warning")]
    assert len(warnings) == 3
    for name, warning in zip(("clipped", "noisy", "reverberant"), warnings, strict=True):
        assert f"1 recording is {name}" in warning and f": {name}.wav." in warning


def test_rows_with_more_columns_are_still_named_tuples(tmp_path):
    say(tmp_path / "ana/a.wav", [150])
    (tmp_path / "people.csv").write_text("speaker,Age (years),count\nana,31,x\n")
    columns = vottool.Columns(measures="f0", metadata=tmp_path / "people.csv")
    (row,) = vottool.export(tmp_path, vottool.Exporter(tier="vot", columns=columns)).values
    assert (row.vot_ms, round(row.f0_hz), row._asdict()["Age (years)"]) == (60, 150, 31)
    assert pd.DataFrame([row]).loc[0, ["speaker", "Age (years)", "count"]].tolist() == ["ana", 31, "x"]
    changed = pickle.loads(pickle.dumps(row._replace(f0_hz=1.0)))
    assert (changed.f0_hz, changed._fields) == (1.0, row._fields) and "Age (years)=31" in repr(changed)
    vottool.write_table([row], tmp_path / "t.csv")
    assert tuple(pd.read_csv(tmp_path / "t.csv").columns) == row._fields
    with pytest.raises(vottool.VotError, match="different columns"):
        vottool.write_table([row, Row._make(row[: len(Row._fields)])], tmp_path / "t.csv")


@pytest.mark.parametrize(
    ("labels", "place", "category"),
    [
        ("P p pː pp P_B b̥ b_0 pʲ", "labial", "voiceless"),
        ("pʰ ph p_h", "labial", "aspirated"),
        ("D d ⁿd dd", "alveolar", "voiced"),
        ("t̪ t_d", "dental", "voiceless"),
        ("ɖʱ d`_t", "retroflex", "breathy"),
        ("ɟ J\\", "palatal", "voiced"),
        ("G g ɡ ɡʷ", "velar", "voiced"),
        ("kʼ k_>", "velar", "ejective"),
        ("k͈", "velar", "tense"),
        ("ɓ b_<", "labial", "implosive"),
        ("q", "uvular", "voiceless"),
        ("k͡p kp", "labial-velar", "voiceless"),
        ("pa tʃ ts window x TH DH ç pf", "", ""),
    ],
)
def test_place_and_category(labels, place, category):
    assert {label: place_and_category(label) for label in labels.split()} == dict.fromkeys(
        labels.split(), (place, category)
    )


@pytest.mark.parametrize(
    ("phones", "stresses"),
    [
        ("P AA1 T R IY0 K OW2", ["primary", "unstressed", "secondary"]),
        ("p ˈa t l i k ˌo", ["primary", "unstressed", "secondary"]),
        ('p a t l "i k o', ["unstressed", "primary", "unstressed"]),
        ("p a t l i k o", ["", "", ""]),
        ("p ao1 t l a3 k ai2", ["", "", ""]),
    ],
)
def test_stress_and_the_place_in_the_utterance(run, tmp_path, phones, stresses):
    starts = (0.1, 0.2, 0.3, 0.4, 0.5, 0.9, 1.0)
    intervals = [(start, round(start + 0.1, 1), label) for start, label in zip(starts, phones.split(), strict=True)]
    write_grid(tmp_path / "a.TextGrid", 2, {"phones": intervals, "vot": [(0.15, 0.2, "pos")]})
    rows = run("export", tmp_path, *MANUAL, "--position", "any").rows
    assert [row["stress"] for row in rows] == stresses
    found = [(row["place"], row["after_pause"], row["vowel_end"]) for row in rows]
    assert found == [("labial", "True", "0.3"), ("alveolar", "False", "0.6"), ("velar", "True", "1.1")]


def test_words_alone_tell_a_pause(run, tmp_path):
    words = [(0.1, 0.6, "paper"), (0.6, 0.9, "tie"), (0.9, 1.2, "<sil>"), (1.2, 1.5, "key")]
    windows = [(0.08, 0.2, "p"), (0.35, 0.5, "p"), (0.58, 0.7, "t"), (1.2, 1.3, "k")]
    write_grid(tmp_path / "a.TextGrid", 2, {"words": words, "window": windows, "vot": [(0.15, 0.2, "pos")]})
    rows = run("export", tmp_path, *MANUAL, "--window-tier", "window").rows
    assert [row["after_pause"] for row in rows] == ["True", "", "False", "True"]
