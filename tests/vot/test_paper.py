import numpy as np
import pytest
import synthetic

import vottool
from vottool.audio.clip import Clip
from vottool.learning import paper_training
from vottool.learning.paper_training import Labelled, Settings, Stretch, update
from vottool.models.paper import features
from vottool.models.paper.features import CROSSINGS, HIGH, LOW, PEAK, TOTAL, VOICED, WIENER
from vottool.models.paper.maps import FeatureMaps
from vottool.models.paper.model import Segment
from vottool.models.search import Pairs


def table_one(x, b, v):
    """The 63 maps of one onset pair, written from the paper's formulas."""
    last = x.shape[1] - 1

    def delta(d, t, s):
        return x[d, t : min(t + s, last) + 1].mean() - x[d, max(t - s, 0) : t + 1].mean()

    def deltas(ds, t):
        return [delta(d, t, s) for d in ds for s in (5, 10, 15)]

    def over(end):
        values = np.array([deltas([PEAK], t) for t in range(b, max(b, end) + 1)])
        return [*values.mean(axis=0), *values.max(axis=0)]

    early = x[:, : max(b - 5, 0) + 1]
    return [
        *x[[TOTAL, HIGH, WIENER], b],
        *deltas([TOTAL, LOW, HIGH, WIENER, PEAK], b),
        *early[[HIGH, WIENER, VOICED]].mean(axis=1),
        *early[[HIGH, WIENER]].max(axis=1),
        *x[[TOTAL, LOW, HIGH, WIENER, PEAK], v],
        *deltas([TOTAL, LOW, HIGH, WIENER, PEAK, VOICED, CROSSINGS], v),
        *over(v),
        *over(v - 10),
        *(x[d, b : v + 1].mean() - x[d, : b + 1].mean() for d in (HIGH, WIENER)),
    ]


def brute_force(seed):
    """A random example, its allowed pairs, and each pair's z-scored maps."""
    rng = np.random.default_rng(seed)
    frames, first = rng.integers(30, 50), rng.integers(0, 9)
    tracks = rng.normal(size=(7, frames)).cumsum(axis=1).astype(np.float32)
    pairs = Pairs(range(first, first + rng.integers(6, 14)), range(rng.integers(1, 6), rng.integers(14, 30)), frames)
    allowed = [(b, b + lag) for b in pairs.bursts for lag in pairs.lags if b + lag < frames]
    maps = np.array([table_one(tracks.astype(float), b, v) for b, v in allowed])
    spread = maps.std(axis=0)
    return (
        FeatureMaps(tracks, pairs),
        allowed,
        (maps - maps.mean(axis=0)) / np.where(spread > 1e-3, spread, np.inf),
        rng,
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_fast_search_equals_brute_force(seed):
    fast, allowed, maps, rng = brute_force(seed)
    assert maps.shape[1] == 63
    np.testing.assert_allclose([fast.vector(*pair) for pair in allowed], maps, atol=2e-3)
    for weights in rng.normal(size=(20, 63)):
        assert fast.pairs.best(fast.scores(weights)) == allowed[(maps @ weights).argmax()]


@pytest.mark.parametrize(("seed", "c"), [(0, 100), (1, 100), (2, 0.01)])
def test_an_update_is_that_of_figure_two(seed, c):
    fast, allowed, maps, rng = brute_force(seed)
    weights, marked = rng.normal(size=63), rng.integers(len(allowed))
    vots = np.array([v - b for b, v in allowed])
    costs = np.maximum(abs(vots - vots[marked]) - 3, 0)
    rival = (maps @ weights + costs).argmax()
    difference = maps[marked] - maps[rival]
    expected = min(c, (costs[rival] - weights @ difference) / (difference @ difference)) * difference
    step = update(weights, fast, Labelled(None, *allowed[marked], ""), Settings(c=c, epsilon=3))
    np.testing.assert_allclose(step, expected, atol=1e-3)


def test_features_tell_silence_noise_and_voice_apart():
    samples, (stop,) = synthetic.speech([80])
    tracks = features.frame_features(Clip(samples.astype(np.float32), range(800), range(800)))
    burst, voicing = round(1000 * stop.burst), round(1000 * stop.voicing)
    silence, noise, voice = (tracks[:, t : t + 30].mean(axis=1) for t in (burst - 100, burst + 20, voicing + 30))
    assert silence[TOTAL] < noise[TOTAL] < voice[TOTAL]
    assert noise[HIGH] - noise[LOW] > 0 > voice[HIGH] - voice[LOW]
    assert voice[WIENER] > noise[WIENER] + 1 and voice[PEAK] > 10 * noise[PEAK]
    assert voice[VOICED] > 0.9 and noise[VOICED] < 0.1
    assert noise[CROSSINGS] == pytest.approx(40, abs=5)


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marked")
    for seed in range(3):
        synthetic.recording(folder / f"s{seed}.wav", np.random.default_rng(seed).integers(4, 110, 8), seed=seed)
    return vottool.extract(folder).values


def test_training_learns_and_ignores_the_order_of_examples(examples):
    model = vottool.train(examples[:16], features="paper").model
    assert np.median([abs(model.measure(e.clip).marks.lag_ms - e.marks.lag_ms) for e in examples[16:]]) <= 4
    reordered = vottool.train(examples[15::-1], features="paper").model
    reseeded = vottool.train(examples[:16], features="paper", settings=Settings(seed=1)).model
    assert (model.weights["w"] == reordered.weights["w"]).all()
    assert (model.weights["w"] != reseeded.weights["w"]).any()


@pytest.mark.parametrize(("c", "epsilon", "epochs"), [(5, 3, 4), (0.01, 5, 2)])
def test_tuning_holds_speakers_out_and_stores_its_choice(examples, monkeypatch, c, epsilon, epochs):
    """Only one candidate is given weights that work, so tuning must find it, on speakers that it did not learn."""
    examples, learned, judged = examples[::2], set(), set()
    wanted = vottool.train(examples, features="paper", settings=Settings(c=c, epsilon=epsilon, epochs=epochs)).model
    good, real_epochs, real_maps = wanted.weights["w"], paper_training._epochs, Stretch.maps
    speaker_of = {Segment.of(e.clip, wanted.limits).tracks.tobytes(): e.token.speaker for e in examples}

    def maps_while_judging(segment):
        judged.add(speaker_of[segment.tracks.read()])
        return real_maps(segment)

    def planted(training, learners, count, *rest):
        if len(learners) == 2:  # the choice is made, and this is the last training
            monkeypatch.setattr(Stretch, "maps", real_maps)
            return real_epochs(training, learners, count, *rest)
        learned.update(example.speaker for example in training)
        monkeypatch.setattr(Stretch, "maps", maps_while_judging)
        return [
            np.array([good if (each.c, each.epsilon, epoch) == (c, epsilon, epochs) else -good for each in learners])
            for epoch in range(1, count + 1)
        ]

    monkeypatch.setattr(paper_training, "_epochs", planted)
    tuned = vottool.train(examples, features="paper", tune=True).model
    assert learned and judged and learned.isdisjoint(judged) and learned | judged == set(speaker_of.values())
    assert tuned.provenance == wanted.provenance | {"tuned": True}
    assert (tuned.weights["w"] == good).all()


def test_tuning_needs_two_speakers(examples):
    with pytest.raises(vottool.VotError, match="only one"):
        vottool.train(examples[:8], features="paper", tune=True)


def test_a_voiced_closure_gets_a_lag_and_no_vot(tmp_path, run):
    synthetic.recording(tmp_path / "a.wav", [-90, 60])
    prevoiced, aspirated = run("predict", tmp_path, "--model", "paper").rows
    assert (prevoiced["status"], prevoiced["vot_ms"]) == ("lag_only", "")
    assert float(prevoiced["lag_ms"]) == pytest.approx(12, abs=6)
    assert (aspirated["status"], float(aspirated["vot_ms"])) == ("ok", pytest.approx(60, abs=6))
