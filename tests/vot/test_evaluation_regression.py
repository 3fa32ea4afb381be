"""`vottool regress`, on values drawn from a known model."""

import json

import numpy as np
import pytest
from synthetic import write_grid

SPEAKERS = ["01", "02", "03", "04", "05", "06"]
WORDS = {"pa": "p", "pe": "p", "pi": "p", "ka": "k", "ke": "k", "ki": "k"}
GROUPS = "speaker,L1\n" + "".join(f"{name},{'en' if name < '04' else 'pt'}\n" for name in SPEAKERS)


def write_corpus(folder, automatic):
    """/p/ is 20 ms shorter than /k/, and the second group 30 ms shorter than the first."""
    rng = np.random.default_rng(0)
    by_word = dict(zip(WORDS, [-2, 0, 2, 2, 0, -2], strict=True))
    for speaker, own in zip(SPEAKERS, [-3, 0, 3, -33, -30, -27], strict=True):
        tiers = {"words": [], "window": [], "vot": [], "auto_vot": []}
        for second, word in enumerate([*WORDS] * 4):
            vot = 90 + own + by_word[word] - 20 * (WORDS[word] == "p") + rng.uniform(-2, 2)
            tiers["words"].append((second + 0.4, second + 0.9, word))
            tiers["window"].append((second + 0.4, second + 0.7, WORDS[word]))
            for name, value in (("vot", vot), ("auto_vot", automatic(vot, word, second))):
                if value:
                    tiers[name].append((second + 0.5, second + 0.5 + value / 1000, "pos"))
        write_grid(folder / f"{speaker}.TextGrid", 24, tiers)
    (folder / "groups.csv").write_text(GROUPS)


def regress(run, path, *options):
    return json.loads(run("regress", path, "--json", *options).stdout, parse_constant=pytest.fail)


def test_a_bias_in_one_phone_shows_in_its_coefficient_alone(run, tmp_path):
    write_corpus(tmp_path, lambda vot, word, second: vot + 8 * (WORDS[word] == "p"))
    options = "--formula", "phone + L1", "--predictors", tmp_path / "groups.csv"
    result = regress(run, tmp_path, *options)
    effects = result["fixed_effects"]
    manual = {name: effect["manual"]["estimate"] for name, effect in effects.items()}
    assert manual == pytest.approx({"Intercept": 90, "phone[T.p]": -20, "L1[T.pt]": -30}, abs=0.7)
    moved = {name: effect["difference_in_se"] * effect["manual"]["se"] for name, effect in effects.items()}
    assert moved == pytest.approx({"Intercept": 0, "phone[T.p]": 8, "L1[T.pt]": 0}, abs=0.01)
    speakers = result["random_effects"]["speaker"]
    assert (speakers["levels"], speakers["overlapping"]) == (6, 6)
    assert (speakers["manual_sd"], speakers["correlation"]) == pytest.approx((3, 1), abs=0.4)
    held = result["held_out"]
    assert (held["tokens"], result["manual"]["tokens"]) == (36, 108)
    assert held["mean_absolute_error_ms"]["value"] == pytest.approx(
        8 * (1 - held["within_ms"]["5"]["value"] / 100), abs=0.01
    )

    run("evaluate", tmp_path, "--csv", tmp_path / "pairs.csv")
    assert regress(run, tmp_path / "pairs.csv", *options)["fixed_effects"] == effects
    assert "phone[T.p]" in run("regress", tmp_path / "pairs.csv", *options).stdout


def test_a_word_measured_wrongly_shows_in_the_random_effects(run, tmp_path):
    write_corpus(tmp_path, lambda vot, word, second: vot + {"pa": -30, "pi": 30}.get(word, 0))
    words = regress(run, tmp_path, "--random", "word", "--formula", "phone + speaker")["random_effects"]["word"]
    assert (words["levels"], words["overlapping"]) == (6, 4)


def test_intercepts_that_do_not_vary_have_no_correlation(run, tmp_path):
    write_corpus(tmp_path, lambda vot, word, second: 50 + second)  # the same for every speaker
    speakers = regress(run, tmp_path)["random_effects"]["speaker"]
    assert (speakers["automatic_sd"], speakers["correlation"]) == (pytest.approx(0, abs=0.01), None)


def test_what_each_model_loses_is_counted(run, tmp_path):
    write_corpus(tmp_path, lambda vot, word, second: {0: None, 1: 400}.get(second, vot))
    (tmp_path / "groups.csv").write_text(GROUPS.replace("06,pt\n", ""))
    result = run("regress", tmp_path, "--json", "--formula", "L1", "--predictors", tmp_path / "groups.csv")
    assert "left out 24 tokens" in result.stderr
    manual, automatic = (json.loads(result.stdout)[model] for model in ("manual", "automatic"))
    assert (manual["tokens"], manual["unmeasured"], manual["outliers"]) == (90, 0, 0)
    assert 1 <= automatic["unmeasured"] <= 5
    assert 1 <= automatic["outliers"] <= 5
    assert automatic["tokens"] + automatic["unmeasured"] + automatic["outliers"] == 90
    assert automatic["residual_sd"] < 2


@pytest.mark.parametrize(
    ("options", "table", "code", "message"),
    [
        (("--formula", "place"), GROUPS, 2, "The columns with values are: file, speaker"),
        (("--formula", "phone +"), GROUPS, 2, "cannot use the formula"),
        (("--formula", "vot ~ phone + (1|word)"), GROUPS, 2, "fixed effects alone"),
        (("--formula", "L1 + speaker"), GROUPS, 1, "cannot tell"),
        (("--formula", "vowel_ms"), GROUPS, 1, "no token has every predictor"),
        (("--random", "item"), GROUPS, 1, 'values of "item"'),
        ((), GROUPS + "01,pt\n", 1, 'line 8, repeats "01"'),
        ((), "speaker,L1\n1,en\n", 1, 'it has "1", and a token has "01"'),
        ((), "talker,L1\n01,en\n", 1, "needs a column named"),
        ((), "speaker,age\n01,20\n02,2l\n03,31\n", 1, 'line 3: "2l"'),
    ],
)
def test_bad_input_is_explained(run, tmp_path, options, table, code, message):
    write_corpus(tmp_path, lambda vot, word, second: vot)
    (tmp_path / "groups.csv").write_text(table)
    assert message in run("regress", tmp_path, "--predictors", tmp_path / "groups.csv", *options, code=code).stderr
