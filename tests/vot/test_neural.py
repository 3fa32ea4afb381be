"""What the default model says besides the VOT, and how a label bears on the sign."""

import itertools
import json
import math
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import synthetic

import vottool
from vottool.audio.clip import HOP, Clip
from vottool.learning.heard import Remembering
from vottool.models import confidence
from vottool.models.neural import network
from vottool.models.neural.closure import CARRIED_PRIOR, LEAD_PRIOR
from vottool.models.neural.decode import decode
from vottool.models.search import Limits
from vottool.tokens.token import Token

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0" / "adapted.npz"
BURST = synthetic.FIRST_BURST


@pytest.fixture(scope="module")
def model():
    return vottool.load_model()


def clip_of(samples, window=(380, 500)):
    return Clip(samples.astype(np.float32), range(len(samples) // HOP), range(*window))


def after_a_vowel(vot, closure=0.09):
    """A syllable whose closure begins `closure` seconds before the burst."""
    samples, _ = synthetic.speech([vot])
    vowel = synthetic.vowel(0.25)[: round(0.19 * synthetic.RATE)]
    vowel[-8 * HOP :] *= np.linspace(1, 0, 8 * HOP)
    end = round((BURST - closure + 0.004) * synthetic.RATE)
    samples[end - len(vowel) : end] += vowel
    return samples


def test_a_closure_after_a_vowel_is_timed_and_one_after_a_pause_is_not(model):
    found = model.measure(clip_of(after_a_vowel(50)))
    assert (found.status, found.release) == ("ok", "burst")
    assert found.closure_ms == pytest.approx(90, abs=10) and found.voiced_share < 0.25
    found = model.measure(clip_of(synthetic.speech([50])[0]))
    assert (found.status, found.marks.closure, found.voiced_share) == ("ok", None, None)


def test_a_long_closure_is_timed_from_a_window_that_holds_only_its_end(model):
    found = model.measure(clip_of(after_a_vowel(50, closure=0.15), (430, 510)))
    assert found.closure_ms == pytest.approx(150, abs=12)


@pytest.mark.parametrize("closure", [0.05, 0.15, 0.22])
def test_an_experiments_remembered_hearing_gives_the_same_marks(model, closure):
    clip, remembering = clip_of(after_a_vowel(50, closure), (430, 510)), Remembering(**vars(model))
    assert [remembering.measure(clip), remembering.measure(clip)] == [model.measure(clip)] * 2


@pytest.mark.parametrize("voiceless", [False, True])
def test_a_closure_voiced_throughout_is_negative_whatever_its_label(model, voiceless):
    found = model.measure(clip_of(after_a_vowel(-110)), voiceless=voiceless)
    assert (found.closure_voicing, found.marks.prevoicing) == ("carried", found.marks.closure)
    assert found.marks.vot_ms == pytest.approx(-90, abs=10) and found.voiced_share > 0.9


def test_a_final_burst_has_no_voicing(model):
    samples = after_a_vowel(70)
    quiet = round((BURST + 0.07) * synthetic.RATE)
    samples[quiet - 50 * HOP : quiet] *= np.linspace(1, 0.02, 50 * HOP)
    samples[quiet:] = np.random.default_rng(0).normal(0, 2e-4, len(samples) - quiet)
    found = model.measure(clip_of(samples))
    assert (found.status, found.release, found.marks.voicing, found.marks.vot_ms) == ("no_voicing", "burst", None, None)
    assert found.marks.burst == pytest.approx(BURST, abs=0.004)


def test_a_flap_has_no_release_and_a_vowel_no_stop(model):
    vowel = np.pad(synthetic.vowel(0.4), 200 * HOP)
    murmur = np.convolve(vowel, np.hanning(81) / 40, "same")
    tongue = np.interp(np.arange(len(vowel)) / HOP, [378, 390, 402, 416], [0, 0.95, 0.95, 0])
    noise = np.random.default_rng(0).normal(0, 2e-4, len(vowel))
    flap = model.measure(clip_of(vowel * (1 - tongue) + murmur * tongue + noise, (375, 420)))
    assert (flap.status, flap.release, flap.marks) == ("no_release", "none", None)
    assert model.measure(clip_of(vowel + noise, (375, 420))).status == "no_stop"


def decoded(odds, voiced_until, kind="carried", **options):
    """The answer for scores that say: closure at 100, burst at 180, voicing at 200, and these odds of prevoicing."""
    outputs = np.full((320, network.OUTPUTS), -30, np.float32)
    outputs[:, [network.IN_RELEASE, network.IN_VOICE_BAR, network.IN_CLOSURE]] = 0
    outputs[:, network.KINDS] = [-30, 0, -30, odds] if kind == "carried" else [-30, 0, odds, -30]
    outputs[[100, 100, 180, 200], [network.CLOSURE, network.PREVOICING, network.BURST, network.VOICING]] = 10
    outputs[:voiced_until, network.VOICED] = 30
    clip = Clip(np.zeros(320 * HOP, np.float32), range(320), range(120, 220))
    return decode(outputs, clip, Limits(), network.LATEST, **{"signed": True, "voiceless": False} | options)


@pytest.mark.parametrize(
    ("kind", "odds", "negative"),
    [
        ("carried", -1, [0, 0]),
        ("carried", CARRIED_PRIOR - 1, [1, 0]),
        ("carried", CARRIED_PRIOR + 1, [1, 1]),
        ("lead", LEAD_PRIOR - 1, [1, 0]),
        ("lead", LEAD_PRIOR + 1, [1, 1]),
    ],
)
def test_a_voiceless_label_asks_for_more_evidence_and_changes_nothing_else(kind, odds, negative):
    plain, labelled = decoded(odds, 145, kind), decoded(odds, 145, kind, voiceless=True)
    assert [found.prevoicing is not None for found in (plain, labelled)] == negative
    assert plain.p_prevoiced == labelled.p_prevoiced == pytest.approx(1 / (1 + math.exp(-odds)))
    assert (plain.closure, plain.voiced, plain.burst) == (labelled.closure, labelled.voiced, labelled.burst)


@pytest.mark.parametrize("options", [{}, {"voiceless": True}, {"signed": False}])
def test_a_closure_voiced_throughout_is_never_a_tail(options):
    assert decoded(-1, 120, **options).closure_voicing == "tail"
    assert decoded(-1, 180, **options).closure_voicing == "carried"


def test_a_doubtful_sign_lowers_the_confidence(model):
    sure, doubtful = (confidence.probability(model.calibration, decoded(odds, 120).evidence) for odds in (-8, -0.1))
    assert sure > 0.9 and doubtful < 0.75


def test_a_released_model_keeps_its_architecture_and_ignores_labels(tmp_path):
    vottool.save_model(replace(vottool.load_model(RELEASED), provenance={}), tmp_path / "adapted.npz")
    old, again = vottool.load_model(RELEASED), vottool.load_model(tmp_path / "adapted.npz")
    assert (again.architecture, again.name) == (network.FIRST, old.name)
    clip = clip_of(after_a_vowel(-110))
    found = again.measure(clip, voiceless=True)
    assert found == old.measure(clip)
    assert (found.release, found.voiced, found.marks.closure) == (None, None, None)


def test_an_unknown_architecture_is_refused(tmp_path, model):
    vottool.save_model(model, tmp_path / "m.npz")
    with np.load(tmp_path / "m.npz") as stored:
        arrays = dict(stored)
    header = json.loads(str(arrays["header"])) | {"architecture": "unet-99"}
    np.savez(tmp_path / "m.npz", **arrays | {"header": json.dumps(header)})
    with pytest.raises(vottool.VotError, match=r"unet-99.*Upgrade"):
        vottool.load_model(tmp_path / "m.npz")


def test_a_model_past_the_limit_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "m.npz", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("header.npy", bytes(9_000_000))  # reading this would report damage
    with pytest.raises(vottool.VotError, match="over 8 MB"):
        vottool.load_model(tmp_path / "m.npz")


def test_a_remembering_model_answers_as_a_fresh_one(model):
    remembering, bias = Remembering(**vars(model)), model.weights["output.bias"].copy()
    bias[network.PREVOICED] -= 30
    changes = [{}, {network.OFFSETS: np.array([1, 2, 5], np.float32)}, {"output.bias": bias}]
    clips = [clip_of(after_a_vowel(-110)), clip_of(after_a_vowel(50)), clip_of(synthetic.speech([-300])[0])]
    for change, clip, signed in itertools.product(changes, clips, [True, False]):
        fresh, used = (replace(each, weights=model.weights | change) for each in (model, remembering))
        assert used.measure(clip, signed=signed) == fresh.measure(clip, signed=signed)
    assert len(remembering.memory) == 2 * len(clips) * 2  # new offsets need no new hearing


def test_a_faint_burst_counts_only_before_a_voiced_sound_in_its_window(model):
    def has_burst(window_end):
        outputs = np.full((320, network.OUTPUTS), -30, np.float32)
        outputs[:, [network.IN_RELEASE, network.IN_VOICE_BAR, network.IN_CLOSURE]] = 0
        outputs[[100, 180, 240], [network.CLOSURE, network.BURST, network.VOICING]] = 10, -1, -1
        clip = Clip(np.zeros(320 * HOP, np.float32), range(320), range(120, window_end))
        return model.has_burst(decode(outputs, clip, Limits(), network.LATEST, signed=True, voiceless=False))

    assert (has_burst(250), has_burst(190)) == (True, False)


@pytest.mark.parametrize(
    ("label", "measured"), [("d", True), ("G", True), ("t", False), ("stop", False), ("dx", False)]
)
def test_a_voiced_label_lets_a_quick_stop_with_a_faint_burst_be_measured(model, label, measured):
    quick = decoded(5, 200)._replace(closure=155, prevoicing=155, burst_probability=0.1)
    assert model.has_burst(quick, voiced=Token(0, 1, label, "").voiced) == measured
