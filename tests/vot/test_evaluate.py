"""`vottool evaluate`, on TextGrids whose errors are known."""

import csv
import json
import subprocess
import sys

import pytest
from synthetic import write_grid

import vottool


def marked(vots_ms, *, shift=0.0, label=None):
    """A token each second, with its burst at 0.5 s. None leaves one out."""
    intervals = []
    for second, vot in enumerate(vots_ms):
        if vot is not None:
            burst = second + 0.5 + shift
            intervals.append((*sorted((burst, burst + vot / 1000)), label or ("neg" if vot < 0 else "pos")))
    return intervals


@pytest.fixture
def evaluate(run, tmp_path):
    """Evaluate one TextGrid with these tiers, and give the JSON."""

    def invoke(tiers, *options):
        write_grid(tmp_path / "a.TextGrid", 10, tiers)
        return json.loads(run("evaluate", tmp_path, "--json", *options).stdout, parse_constant=pytest.fail)

    return invoke


def shares(result, key="within_ms"):
    return [estimate["value"] for estimate in result[key].values()]


def test_known_errors(evaluate):
    manual, automatic = [20, 40, 60, 80, 100], [22, 35, 70, 65, 160]
    result = evaluate({"vot": marked(manual), "auto_vot": marked(automatic, shift=0.003)})
    assert list(result["within_ms"]) == ["2", "5", "10", "15", "25", "50"]
    assert shares(result) == pytest.approx([20, 40, 60, 80, 80, 80])
    assert result["within_10_percent"]["value"] == pytest.approx(20)
    assert result["mean_absolute_error_ms"]["value"] == pytest.approx(92 / 5)
    assert result["bias_ms"]["value"] == pytest.approx(52 / 5)
    assert result["rms_burst_error_ms"]["value"] == pytest.approx(3)
    assert result["correlation"]["value"] == pytest.approx(6120 / (4000 * 11653.2) ** 0.5)
    assert result["limits_of_agreement_ms"] == pytest.approx([10.4 - 1.96 * 853.3**0.5, 10.4 + 1.96 * 853.3**0.5])


def test_pairs_by_time_and_an_unmeasured_token_is_a_miss(evaluate):
    result = evaluate({"vot": marked([None, 40, 60, 80, 90]), "auto_vot": marked([20, 40, None, 80, 90, 10])})
    assert (result["tokens"], result["measured"]) == (4, 3)
    assert (result["unpaired_manual"], result["unpaired_automatic"]) == (1, 2)
    assert shares(result) == [75] * 6
    assert shares(result, "within_ms_of_measured") == [100] * 6


@pytest.mark.parametrize("shift", [-0.004, 0, 0.004])
def test_a_sign_error_still_pairs(evaluate, shift):
    result = evaluate({"vot": marked([-80, 15]), "auto_vot": marked([10, -75], shift=shift)})
    assert (result["measured"], result["wrong_sign"]) == (2, 2)
    assert result["mean_absolute_error_ms"]["value"] == pytest.approx(90)


def test_one_automatic_mark_serves_only_the_closer_token(evaluate):
    result = evaluate({"vot": [(1.0, 1.02, "p"), (1.06, 1.09, "t")], "auto_vot": [(1.055, 1.09, "pos")]})
    assert (result["unpaired_manual"], result["bias_ms"]["value"]) == (1, pytest.approx(5))


def test_a_far_mark_in_the_same_window_is_an_error_not_a_gap(evaluate):
    result = evaluate({"vot": [(1.0, 1.02, "pos")], "auto_vot": [(1.2, 1.25, "pos")], "window": [(0.9, 1.3, "p")]})
    assert (result["unpaired_manual"], result["unpaired_automatic"]) == (0, 0)
    assert result["rms_burst_error_ms"]["value"] == pytest.approx(200)


def test_a_manual_lag_is_compared_with_the_automatic_lag(evaluate):
    automatic = [(0.4, 0.5, "neg"), (0.5, 0.513, "lag")]
    assert evaluate({"vot": marked([12], label="lag"), "auto_vot": automatic})["bias_ms"]["value"] == pytest.approx(1)
    assert evaluate({"vot": marked([12]), "auto_vot": automatic})["bias_ms"]["value"] == pytest.approx(-112)


def test_an_automatic_lag_is_no_vot_unless_lags_are_asked_for(evaluate):
    tiers = {"vot": marked([12, -50]), "auto_vot": marked([12, 10], label="lag")}
    signed, lags = evaluate(tiers), evaluate(tiers, "--lag")
    assert (signed["measured"], signed["unpaired_manual"], shares(signed)) == (0, 0, [0] * 6)
    assert signed["bias_ms"] == {"value": None, "low": None, "high": None}
    assert (lags["tokens"], shares(lags)) == (1, [100] * 6)
    assert lags["counts"]["marks left out"] == {"manual negative with no lag": 1}


def test_says_how_labels_were_read(run, tmp_path):
    manual = [(0.4, 0.5, "Prevoiced"), (1.4, 1.5, "b"), (2.5, 2.55, "t")]
    write_grid(tmp_path / "a.TextGrid", 10, {"vot": manual, "auto_vot": marked([-100, -100, 50])})
    result = run("evaluate", tmp_path, "--negative", "b")
    assert 'Manual labels read as neg: "Prevoiced" (1), "b" (1)' in result.stderr
    assert 'Manual labels read as pos: "t" (1)' in result.stderr
    assert result.stdout.splitlines()[3].split()[:5] == ["Within", "2", "ms", "(%)", "100.0"]


def test_each_speaker_pairs_with_their_own_tier(evaluate):
    tiers = {"Ana - vot": marked([20]), "Ben - vot": marked([60]), "Cai - vot": marked([20])}
    tiers |= {"Ben - auto_vot": marked([63]), "Ana - auto_vot": marked([21]), "Dee - auto_vot": marked([20])}
    result = evaluate(tiers, "--by", "speaker")
    biases = {name: group["bias_ms"]["value"] for name, group in result["by"]["speaker"].items()}
    assert biases == {"Ana": pytest.approx(1), "Ben": pytest.approx(3), "Cai": None}
    assert (result["unpaired_manual"], result["unpaired_automatic"]) == (1, 1)


@pytest.mark.parametrize("names", [("vot", "Ana - auto_vot"), ("Ana - vot", "auto_vot")])
def test_a_lone_tier_needs_no_prefix(evaluate, names):
    result = evaluate(dict.fromkeys(names, marked([20])), "--by", "speaker")
    assert result["by"]["speaker"]["Ana"]["measured"] == 1


def test_a_manual_tier_that_could_be_either_speakers_is_refused(run, tmp_path):
    write_grid(tmp_path / "a.TextGrid", 10, dict.fromkeys(["vot", "Ana - auto_vot", "Ben - auto_vot"], marked([20])))
    assert '"Ana - vot"' in run("evaluate", tmp_path, code=1).stderr


@pytest.mark.parametrize(
    "context",
    [
        {"window": [(0.4, 0.6, "p"), (1.4, 1.6, "b"), (2.4, 2.6, "p")]},
        {"phones": [(0.4, 0.49, "p"), (0.49, 0.7, "a"), (1.4, 1.52, "b"), (2.4, 2.56, "p")]},
    ],
)
def test_by_phone_and_sign(evaluate, context):
    tiers = {"vot": marked([50, -80, 60]), "auto_vot": marked([52, -90, 64]), **context}
    by = evaluate(tiers, "--by", "phone,sign")["by"]
    assert {name: group["bias_ms"]["value"] for name, group in by["phone"].items()} == pytest.approx({"b": -10, "p": 3})
    assert {name: group["tokens"] for name, group in by["sign"].items()} == {"negative": 1, "positive": 2}
    chosen = evaluate(tiers, "--stops", "b")
    assert (chosen["tokens"], chosen["unpaired_automatic"]) == (1, 0)


def test_a_bad_file_is_named_and_the_others_finish(run, tmp_path):
    write_grid(tmp_path / "good.TextGrid", 10, {"vot": marked([20]), "auto_vot": marked([21])})
    write_grid(tmp_path / "unmeasured.TextGrid", 10, {"vot": marked([20]), "auto": marked([21])})
    (tmp_path / "damaged.TextGrid").write_text("nonsense")
    result = run("evaluate", tmp_path, "--json", code=1)
    assert 'Its tiers are "vot", "auto"' in result.stderr
    assert "damaged.TextGrid" in result.stderr
    assert (json.loads(result.stdout)["tokens"], json.loads(result.stdout)["failed_files"]) == (1, 2)


def test_no_manual_mark_is_an_error(run, tmp_path):
    write_grid(tmp_path / "a.TextGrid", 10, {"vot": [], "auto_vot": marked([21])})
    assert "no manual mark" in run("evaluate", tmp_path, code=1).stderr


@pytest.mark.parametrize(
    "options",
    [("--by", "vowel"), ("--csv", "a.TextGrid"), ("--plot", "a.jpeg"), ("--raters", "r.csv", "--csv", "r.csv")],
)
def test_wrong_usage_touches_nothing(run, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    write_grid(tmp_path / "a.TextGrid", 10, {"vot": marked([20]), "auto_vot": marked([21])})
    (tmp_path / "r.csv").write_text("file,rater,burst,voicing\na.wav,A,0.5,0.52\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run("evaluate", ".", *options, code=2).stdout == ""
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_table_and_plot(evaluate, tmp_path):
    tiers = {"vot": marked([20, 30, 40]), "auto_vot": marked([21, None, 45]), "words": [(0.4, 0.8, "=ka")]}
    evaluate(tiers, "--csv", tmp_path / "pairs.csv", "--plot", tmp_path / "plot.svg")
    rows = list(csv.DictReader((tmp_path / "pairs.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["manual_ms"], row["automatic_ms"]) for row in rows] == [
        ("20.0", "21.0"),
        ("30.0", ""),
        ("40.0", "45.0"),
    ]
    assert rows[0]["word"] == "'=ka"
    plot = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert "Bland-Altman: 2 measured of 3" in plot
    assert "bias 3.0" in plot


def test_needs_no_extra_and_says_how_to_get_one(tmp_path):
    write_grid(tmp_path / "a.TextGrid", 10, {"vot": marked([20, 30]), "auto_vot": marked([21, 35])})
    barred = ["matplotlib", "pandas", "patsy", "statsmodels", "scipy.stats", "scipy.signal"]
    script = f"import sys; sys.modules.update(dict.fromkeys({barred})); from vottool.cli import main; main()"

    def bare(*words):
        return subprocess.run([sys.executable, "-c", script, *words], cwd=tmp_path, capture_output=True, text=True)

    assert "2 measured" in bare("evaluate", ".", "--by", "speaker").stdout
    assert 'pip install "vottool[stats]"' in bare("evaluate", ".", "--plot", "a.png").stderr
    assert 'pip install "vottool[stats]"' in bare("regress", ".").stderr


def test_python_api(tmp_path):
    write_grid(tmp_path / "a.TextGrid", 10, {"vot": marked([20, 30]), "auto_vot": marked([21, 35])})
    assert vottool.score(vottool.pair_marks(tmp_path).values).bias_ms.value == pytest.approx(3)


def test_a_second_transcriber_on_some_tokens(evaluate):
    tiers = {"vot": marked([20, 40, 60]), "auto_vot": marked([21, None, 90]), "second": marked([24, 47, None, 10])}
    result = evaluate(tiers, "--rater-tier", "second")
    raters = result["raters"]
    assert list(raters) == ["automatic vs manual", "each rater vs manual", "automatic vs each rater"]
    assert shares(raters["each rater vs manual"])[:3] == [0, 50, 100]
    assert shares(raters["automatic vs manual"]) == [50] * 6
    assert result["counts"]["marks left out"] == {"raters' with no manual partner": 1}


def test_a_misspelt_rater_tier_is_named(run, tmp_path):
    write_grid(tmp_path / "a.TextGrid", 10, dict.fromkeys(["vot", "auto_vot", "second", "third"], marked([20])))
    assert '"thrid"' in run("evaluate", tmp_path, "--rater-tier", "second", "--rater-tier", "thrid", code=1).stderr


RATERS = "file,rater,burst,voicing\na.wav,A,0.5,0.520\na.wav,B,0.5,0.523\na.wav,C,0.5,0.532\n"


@pytest.mark.parametrize(
    "saved",
    [
        RATERS,
        "\ufeff" + RATERS.replace("\n", "\r\n\r\n").replace(",", " , ").replace("file", "File"),
        RATERS.replace(",", ";").replace("0.5", "0,5").replace(".wav", ".TextGrid"),
        RATERS.replace(",", "\t") + "a.wav\tD\tNA\t\n",
    ],
)
def test_raters_from_a_table(evaluate, tmp_path, saved):
    (tmp_path / "r.csv").write_bytes(saved.encode())
    raters = evaluate({"vot": marked([23]), "auto_vot": marked([25])}, "--raters", tmp_path / "r.csv")["raters"]
    errors = {name: found["mean_absolute_error_ms"]["value"] for name, found in raters.items()}
    assert errors == pytest.approx(
        {
            "automatic vs manual": 2,
            "each rater vs manual": (3 + 0 + 9) / 3,
            "automatic vs each rater": (5 + 2 + 7) / 3,
            "rater vs rater": (3 + 12 + 9) / 3,
            "rater vs median of the others": (7.5 + 3 + 10.5) / 3,
        }
    )
    assert raters["rater vs rater"]["within_ms"]["5"]["low"] is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("burst", "start", 'no column "burst"'),
        ("0.523", "soon", 'line 3: "soon"'),
        ("0.523", "0,523", "line 3, has 5 cells"),
        ("0.523", "0.4", "line 3, needs"),
        ("a.wav", "b.wav", "none of these files"),
        ("0.5", "500.5", "times are seconds"),
    ],
)
def test_a_bad_table_of_raters_is_explained(run, tmp_path, old, new, message):
    write_grid(tmp_path / "a.TextGrid", 10, {"vot": marked([23]), "auto_vot": marked([25])})
    (tmp_path / "r.csv").write_text(RATERS.replace(old, new))
    assert message in run("evaluate", tmp_path, "--raters", tmp_path / "r.csv", code=1).stderr


def test_the_students_of_rutgers(run, shared):
    """A separate count over raters.csv gives these shares, once the marks of the word's second stop are set aside."""
    folder = shared / "data/vot/test/rutgers"
    result = run("evaluate", folder, "--tier", "vot", "--raters", folder / "raters.csv", "--json", "--jobs", 1)
    assert "compared with itself" in result.stderr
    assert "left out 131 marks by raters" in result.stderr
    found = json.loads(result.stdout)["raters"]["rater vs median of the others"]
    assert shares(found)[:3] == pytest.approx([37.4, 70.3, 89.5], abs=0.1)
