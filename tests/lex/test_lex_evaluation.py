from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lexaccess
from lexaccess import LexaccessError, Settings, Token, training
from lexaccess.evaluation import Rates
from lexaccess.scoring import credit, standing

SWITCHBOARD = Path(__file__).parents[3] / "shared" / "data" / "pronunciation" / "switchboard"


def test_a_tie_among_k_words_earns_one_kth():
    standings = standing(np.array([[3.0, 3, 3, 1], [5, 3, 3, 1], [5, 3, 3, 1], [0, 0, 0, 9]]), np.array([0, 0, 1, -1]))
    assert credit(standings) == pytest.approx([1 / 3, 1, 0, 0])
    assert credit(standings, top=2) == pytest.approx([2 / 3, 1, 1 / 2, 0])


def test_the_interval_is_wilsons():
    rates = Rates.of(np.array([[0.0, 1]] * 90 + [[2, 1]] * 10))
    assert (rates.error, rates.top5_error) == pytest.approx((10, 0))
    assert rates.interval == pytest.approx((5.52, 17.44), abs=0.01)


def test_known_scores(model):
    said = [("two", "t uw"), ("water", "w ao dx er"), ("and", "ae n"), ("zebra", "z iy b r ax")]
    result = lexaccess.evaluate(model, [Token.of(*token) for token in said])
    assert result.baselines["lookup"].error == pytest.approx(100 - 100 * (1 / 2) / 4)
    assert result.baselines["levenshtein"].error == pytest.approx(100 - 100 * (1 / 2 + 1 / 2) / 4)
    assert (result.seen.tokens, result.seen.error, result.unseen.tokens) == (2, 0, 2)
    assert (result.not_in_lexicon, result.not_shortlisted) == (1, 0)


@pytest.mark.parametrize(("by", "folds"), [("fold", 3), ("speaker", 5)])
def test_cross_validation_never_trains_on_a_test_speaker(tokens, lexicon, monkeypatch, by, folds):
    trained_on, train = [], training.train
    monkeypatch.setattr(training, "train", lambda part, *rest: trained_on.append(part) or train(part, *rest))
    extra = [replace(token, fold="", written="extra") for token in tokens] + [Token.of("an", "ae n", speaker="other")]
    result = lexaccess.cross_validate(tokens, lexicon, Settings("edit"), by=by, extra_training=extra, baselines=False)
    assert (result.overall.tokens, len(result.folds)) == (len(tokens), folds)
    speakers = {token.speaker for token in tokens}
    held_out = [speakers - {token.speaker for token in part} for part in trained_on]
    assert sorted(speaker for group in held_out for speaker in group) == sorted(speakers)
    assert all(extra[-1] in part for part in trained_on)


def test_cross_validation_needs_folds(tokens, lexicon):
    with pytest.raises(LexaccessError, match="have no fold"):
        lexaccess.cross_validate([replace(token, fold="") for token in tokens], lexicon)
    with pytest.raises(LexaccessError, match="at least two"):
        lexaccess.cross_validate([replace(token, fold="a") for token in tokens], lexicon)
    with pytest.raises(LexaccessError, match="no tokens"):
        lexaccess.cross_validate([], lexicon)


@pytest.mark.skipif(not SWITCHBOARD.is_dir(), reason="the Switchboard transcriptions are not in ../shared")
def test_switchboard():
    tokens, lexicon = (
        lexaccess.read_tokens(SWITCHBOARD / "ws96.tsv"),
        lexaccess.read_lexicon(SWITCHBOARD / "lexicon.tsv"),
    )
    model = lexaccess.train([token for token in tokens if token.fold != "0"], lexicon)
    assert (
        lexaccess.evaluate(model, [token for token in tokens if token.fold == "0"], baselines=False).overall.error
        < 11.5
    )
    baselines = lexaccess.evaluate(model, tokens).baselines
    assert (round(baselines["lookup"].error, 1), round(baselines["levenshtein"].error, 1)) == (70.4, 43.3)
