"""The recipe for the default model, on a few synthetic stops."""

import csv

import numpy as np
import pytest
import synthetic

import vottool
from pretrained.recipes.neural import labelling, recorded, settings, speech
from pretrained.recipes.neural.aligned import Aligned, Phone
from pretrained.recipes.neural.examples import Supply
from vottool.models.neural import features


@pytest.fixture
def data(tmp_path):
    """Two marked speakers, of whom the recipe holds out the second."""
    folder = tmp_path / "data/vot/train/mcgill"
    rows = [["file", "speaker", "window_start", "prevoicing", "burst", "voicing", "scored_as", "note"]]
    for seed, speaker in enumerate(["1054", "1144"]):
        for burst, voicing, prevoicing in synthetic.recording(folder / f"{speaker}.wav", [60, 20, -90], seed=seed):
            rows.append([f"{speaker}.wav", speaker, burst - 0.1, prevoicing, burst, voicing, "vot", ""])
    with (folder / "tokens.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return tmp_path / "data"


def test_edits_and_rooms_leave_the_marks_on_the_burst(data):
    batch = Supply(recorded.load(data / "vot/train"), {"mcgill": 1}).batch(np.random.default_rng(0), 60, 384)
    assert all(np.isfinite(array).all() for array in batch.values())
    steps = batch["features"][batch["has_stop"], :, features.ENERGIES - 1]
    bursts = batch["burst"][batch["has_stop"]].argmax(axis=1)
    rises = [
        track[at + 1 : at + 4].max() - track[max(0, at - 6) : at - 2].mean()
        for track, at in zip(steps, bursts, strict=True)
        if at > 6
    ]
    assert len(rises) > 20 and np.mean(np.array(rises) > 0.2) > 0.75


@pytest.mark.parametrize(("phone", "vot", "kinds"), [("p", 60, (speech.NONE,)), ("b", -90, (speech.LEAD,))])
def test_an_aligned_stop_is_labelled(phone, vot, kinds):
    samples, (true,) = synthetic.speech([vot])
    burst, voicing = 1000 * true.burst, 1000 * true.voicing
    phones = [Phone(phone, burst - 70, voicing + 10, True), Phone("a", voicing + 10, voicing + 200)]
    (stop,) = labelling.labelled(Aligned(samples, "fr", "", phones), "stamps", vottool.load_model()).stops
    assert (stop.kinds, stop.closure) == (kinds, speech.AFTER_PAUSE)
    assert (stop.prevoicing or stop.voicing[0]) - stop.burst[0] == pytest.approx(vot, abs=5)


def test_a_checkpoint_from_other_settings_is_refused(tmp_path):
    checkpoint, first = tmp_path / "round0.pt", {"rounds": [settings.Round(10, 1e-3, 1e-4)], "start": None}
    settings.claim(checkpoint, first)
    checkpoint.touch()
    settings.claim(checkpoint, first)
    with pytest.raises(SystemExit, match=r"other settings \(rounds\)"):
        settings.claim(checkpoint, first | {"rounds": [settings.Round(20, 1e-3, 1e-4)]})
    checkpoint.with_suffix(".json").unlink()
    with pytest.raises(SystemExit, match="other settings"):
        settings.claim(checkpoint, first)


def test_the_recipe_makes_a_model_that_measures(data, tmp_path, run):
    pytest.importorskip("torch")
    from pretrained.recipes.neural.__main__ import main

    vottool.save_model(vottool.load_model(), tmp_path / "start.npz")
    options = [str(word) for word in (data, "--work", tmp_path / "work", "-o", tmp_path / "new.npz")]
    main([*options, "--start", str(tmp_path / "start.npz"), "--steps", "2"])
    synthetic.recording(tmp_path / "new/a.wav", [40, -100], seed=5)
    rows = run("predict", tmp_path / "new", "--model", tmp_path / "new.npz").rows
    assert [float(row["vot_ms"]) for row in rows] == pytest.approx([40, -100], abs=6)
    with pytest.raises(SystemExit, match="start"):
        main([*options, "--steps", "2"])
