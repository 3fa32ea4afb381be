import json

import numpy as np
import pytest
import synthetic

import vottool
from vottool.files import textgrid


def marked_corpus(folder, change=lambda stop: stop, vots=lambda rng: rng.integers(15, 100, 10)):
    """Three speakers, whose manual marks are `change`d from the truth."""
    for seed in range(3):
        samples, stops = synthetic.speech(vots(np.random.default_rng(seed)), seed)
        synthetic.write_audio(folder / f"s{seed}.wav", samples)
        tiers = synthetic.tiers_for([change(stop) for stop in stops])
        synthetic.write_grid(folder / f"s{seed}.TextGrid", len(samples) / synthetic.RATE, tiers)
    return folder


def measured(tmp_path, run, model, vots):
    synthetic.recording(tmp_path / "new" / "a.wav", vots, seed=9)
    return [float(row["vot_ms"]) for row in run("predict", tmp_path / "new", "--model", model).rows]


def test_adapting_learns_where_a_lab_marks_voicing(tmp_path, run):
    lab = marked_corpus(tmp_path / "lab", lambda stop: stop._replace(voicing=stop.voicing + 0.008))
    result = run("train", lab, "-o", tmp_path / "lab.npz")
    before, after = (float(line.split()[-2]) for line in result.stdout.splitlines()[1:])
    assert before > 6 and after < 2.5
    assert '"pos" (30)' in result.stderr
    assert measured(tmp_path, run, tmp_path / "lab.npz", [30, 70, -90]) == pytest.approx([38, 78, -90], abs=3)


def test_adapting_learns_where_a_lab_marks_prevoicing(tmp_path, run):
    def late(stop):
        return stop._replace(prevoicing=stop.prevoicing and stop.prevoicing + 0.01)

    lab = marked_corpus(tmp_path / "lab", late, lambda rng: [*rng.integers(-150, -50, 7), 20, 40, 60])
    run("train", lab, "--window-tier", "window", "-o", tmp_path / "lab.npz")
    assert measured(tmp_path, run, tmp_path / "lab.npz", [-100, 50]) == pytest.approx([-90, 50], abs=4)


def test_lag_marks_say_nothing_of_the_sign(tmp_path, run):
    lab = marked_corpus(
        tmp_path / "lab", lambda s: s._replace(prevoicing=None), lambda rng: rng.integers(-150, -50, 10)
    )
    for path in lab.glob("*.TextGrid"):
        path.write_text(path.read_text().replace('"pos"', '"lag"'))
    run("train", lab, "-o", tmp_path / "lab.npz")
    assert measured(tmp_path, run, tmp_path / "lab.npz", [-100]) == pytest.approx([-100], abs=5)


def test_marks_that_agree_with_the_model_leave_it_alone(tmp_path, run):
    lab = marked_corpus(tmp_path / "lab")
    run("predict", lab)
    for grid in lab.rglob("*.TextGrid"):  # every token has been checked
        grid.write_text(grid.read_text("utf-8").replace('"auto [', '"ok ['), "utf-8")
    assert (
        "pretrained model is kept"
        in run("train", lab, "--vot-tier", "auto_vot", "--window-tier", "window", "-o", tmp_path / "m").stderr
    )
    default, kept = vottool.load_model(), vottool.load_model(tmp_path / "m")
    assert all((kept.weights[name] == weights).all() for name, weights in default.weights.items())


def test_too_few_tokens(tmp_path, run):
    synthetic.recording(tmp_path / "a.wav")
    assert "at least 25" in run("train", tmp_path, "-o", tmp_path / "m.npz", code=1).stderr


def test_a_feature_file_stands_for_its_folder(tmp_path, run):
    lab = marked_corpus(tmp_path / "lab", vots=lambda rng: [*rng.integers(15, 100, 3), -80])
    run("extract", lab, "-o", tmp_path / "features")
    options = ("--features", "paper", "--epochs", 2, "-C", 1, "--max-vot", 150)
    assert "negative (3)" in run("train", lab, "-o", tmp_path / "a.npz", *options).stderr
    run("train", tmp_path / "features", "-o", tmp_path / "b.npz", *options)
    a, b = (vottool.load_model(tmp_path / name) for name in ("a.npz", "b.npz"))
    assert (a.weights["w"] == b.weights["w"]).all()
    assert (b.limits.max_vot, b.provenance["c"], b.provenance["epochs"], b.provenance["tokens"]) == (150, 1, 2, 9)


def test_without_windows_position_does_not_give_the_burst_away(tmp_path):
    examples = vottool.extract(marked_corpus(tmp_path)).values
    assert np.std([e.marks.burst - e.token.start for e in examples]) > 0.02
    assert np.std([e.token.end - e.marks.voicing for e in examples]) > 0.015
    assert {(e.token.phone, e.token.context.word) for e in examples} == {("P", "pa")}
    assert textgrid.read(tmp_path / "s0.TextGrid").named("auto_vot") == []


class RunsCode:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize("fault", ["truncated", "empty", "text", "array", "foreign", "pickle", "newer", "misshapen"])
def test_bad_model_files_get_a_message(tmp_path, run, fault):
    path = tmp_path / "m.npz"
    vottool.save_model(vottool.load_model(), path)
    with np.load(path) as stored:
        arrays, whole = dict(stored), path.read_bytes()
    newer = json.dumps(json.loads(str(arrays["header"])) | {"format_version": 99})
    changes = {
        "pickle": {"header": np.array(RunsCode(tmp_path / "ran"))},
        "newer": {"header": newer},
        "misshapen": {"input.weight": np.zeros((2, 2))},
    }
    with path.open("wb") as stream:
        if fault in changes:
            np.savez(stream, **arrays | changes[fault])
        elif fault in ("array", "foreign"):
            (np.save if fault == "array" else np.savez)(stream, np.zeros(3))
        else:
            stream.write({"truncated": whole[:5000], "empty": b"", "text": b"1 2 3"}[fault])
    synthetic.recording(tmp_path / "a.wav")
    message = run("predict", tmp_path, "--model", path, code=1).stderr
    assert "m.npz" in message and ("newer" if fault == "newer" else "damaged") in message
    assert not (tmp_path / "ran").exists()
