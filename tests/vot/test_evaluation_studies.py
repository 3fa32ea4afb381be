"""The evaluations that train."""

import json
import pickle
from dataclasses import replace
from types import SimpleNamespace

import pytest
from synthetic import recording

import vottool
from vottool.evaluation import plots, studies
from vottool.evaluation.pairs import Pair
from vottool.models.paper.model import PaperModel
from vottool.tokens.marks import Marks
from vottool.tokens.measurement import Measurement
from vottool.tokens.status import Status
from vottool.tokens.token import Token

PAPER = ("--features", "paper", "--epochs", 2, "--window-tier", "window", "--jobs", 1)


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    """Two corpora of two speakers, each with six tokens."""
    folder = tmp_path_factory.mktemp("corpora")
    for seed, name in enumerate(["north/ana", "north/ben", "south/cai", "south/dee"]):
        recording(folder / name / "a.wav", [vot + seed for vot in (20, 35, 50, 65, 80, 95)], seed=seed)
    return folder


@pytest.fixture(scope="module")
def examples(corpora):
    return vottool.extract(corpora, workers=vottool.Workers(1)).values


@pytest.fixture
def lessons(monkeypatch, examples):
    """Train models that measure nothing, and record the tokens that each learned from and was tested on."""
    by_clip, found = {example.clip.samples.tobytes(): example for example in examples}, []

    def train(taught, **options):
        found.append(lesson := SimpleNamespace(taught=[e.token for e in taught], tested=[]))

        def measure(clip, **options):
            lesson.tested.append(by_clip[clip.samples.tobytes()].token)
            return Measurement(Status.NO_STOP)

        return SimpleNamespace(model=SimpleNamespace(measure=measure))

    monkeypatch.setattr(studies, "train", train)
    return found


EXPERIMENT = vottool.Experiment(features="paper", workers=vottool.Workers(1))


def speakers(tokens):
    return {token.speaker for token in tokens}


def test_cross_validation_tests_every_token_once_on_an_unheard_speaker(examples, lessons):
    pairs = vottool.cross_validate(examples, EXPERIMENT)
    assert sorted(pair.token for pair in pairs) == sorted(example.token for example in examples)
    assert [(len(lesson.taught), len(lesson.tested)) for lesson in lessons] == [(18, 6)] * 4
    assert not any(speakers(lesson.taught) & speakers(lesson.tested) for lesson in lessons)
    assert vottool.score(pairs).within_ms[50].value == 0


def test_the_curve_keeps_its_test_set_and_draws_from_other_speakers(examples, lessons):
    vottool.learning_curve(examples, EXPERIMENT, sizes=[5, 100, 200], runs=2)
    assert [len(set(lesson.taught)) for lesson in lessons] == [5, 5, 18, 18]
    assert set(lessons[0].taught) != set(lessons[1].taught)
    assert len({tuple(lesson.tested) for lesson in lessons}) == 1
    assert not any(speakers(lesson.taught) & speakers(lesson.tested) for lesson in lessons)


def test_the_matrix_tests_whole_corpora_on_unheard_speakers(examples, lessons):
    matrix = vottool.cross_corpus({"north": examples[:12], "south": examples[12:]}, EXPERIMENT)
    assert not any(speakers(lesson.taught) & speakers(lesson.tested) for lesson in lessons)
    for row in matrix.values():
        assert sorted(pair.token for pair in row["south"]) == sorted(example.token for example in examples[12:])


def test_the_curves_statistics():
    def run(hits):
        right, token = Marks(None, 1, 1.05), Token(0, 2, "p", "ana")
        return [Pair("a", token, right, right if index < hits else None) for index in range(10)]

    curve = studies.Curve.of({10: [run(1), run(3)], 20: [run(6), run(7)], 40: [run(7), run(8), run(9)]})
    assert [point.mean[10] for point in curve.points] == pytest.approx([20, 65, 80])
    assert curve.points[-1].sd[10] == pytest.approx(10)
    assert curve.enough == 20


def test_cross_validate(run, corpora):
    result = json.loads(run("cross-validate", corpora, *PAPER, "--folds", 2, "--by", "speaker", "--json").stdout)
    assert (result["tokens"], len(result["by"]["speaker"])) == (24, 4)
    assert result["within_ms"]["10"]["value"] > 80


def test_one_speaker_is_warned_of(run, corpora):
    assert "one speaker" in run("cross-validate", corpora / "north/ana", *PAPER, "--folds", 2).stderr


def test_files_taken_for_speakers_are_warned_of(run, tmp_path):
    for name in ("ana_1", "ana_2", "ben_1"):
        recording(tmp_path / f"{name}.wav")
    assert "give --speaker-pattern" in run("cross-validate", tmp_path, *PAPER).stderr
    assert "Warning" not in run("cross-validate", tmp_path, *PAPER, "--speaker-pattern", "^[a-z]+").stderr


def test_too_few_tokens_to_adapt(run, corpora):
    assert "cannot train on all but fold 1: adapting needs" in run("cross-validate", corpora, "-j", 1, code=1).stderr


def test_learning_curve(run, corpora, tmp_path):
    result = run("learning-curve", corpora, *PAPER, "--sizes", "4,8", "--runs", 2, "--plot", tmp_path / "curve.png")
    assert [line.split()[:2] for line in result.stdout.splitlines()[3:5]] == [["4", "2"], ["8", "2"]]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    run("learning-curve", corpora, "--sizes", "4,many", code=2)


def test_cross_corpus(run, corpora):
    result = json.loads(run("cross-corpus", corpora / "north", corpora / "south", *PAPER, "--json").stdout)
    assert result["trained_on"]["north"]["south"]["tokens"] == 12
    assert result["trained_on"]["north"]["south"]["within_ms"]["10"]["value"] > 80
    assert "own tokens" in run("cross-corpus", corpora, corpora / "south", code=2).stderr


def test_a_corpus_name_in_a_plot_stays_text(tmp_path):
    marks, name = Marks(None, 1, 1.05), r"$\nonsense$"
    plots.plot_matrix({name: {name: [Pair("a", Token(0, 2, "p", "ana"), marks, marks)]}}, tmp_path / "a.svg")
    assert f"Tested on {name}" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_models_that_share_their_work_give_the_answers_of_separate_ones(examples, monkeypatch):
    def curve():
        fresh = pickle.loads(pickle.dumps(examples))
        return vottool.learning_curve(fresh, replace(EXPERIMENT, lag=True), sizes=[2, 6], runs=3)

    monkeypatch.setattr(studies.Curve, "of", lambda runs_by_size: runs_by_size)
    shared = curve()
    assert shared[2] != shared[6]
    monkeypatch.setattr(studies, "_TRIALS_A_BATCH", 1)
    monkeypatch.setattr(studies, "Sharing", lambda latest, **fields: PaperModel(**fields))
    assert curve() == shared
