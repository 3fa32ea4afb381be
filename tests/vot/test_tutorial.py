"""The tutorial's own commands and code, and the corpus Makefile, run as they are printed."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile
from synthetic import edit_tier, recording

from vottool.files import textgrid
from vottool.files.textgrid import Interval

DOCS = Path(__file__).parents[2] / "docs"
CORRECTED = Path("s01/list1.TextGrid")


def blocks(language, page="tutorial.md"):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def table(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


def mark(path, tier, *intervals):
    grid = textgrid.read(path)
    textgrid.write(grid.with_tier(grid.new_tier(tier, [Interval(*each) for each in intervals])), path)


@pytest.fixture
def study(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / ".home"))
    monkeypatch.chdir(tmp_path)
    for speaker in ("s01", "s02"):
        recording(tmp_path / "corpus" / speaker / "list1.wav", (60, 20))


def commands(*, languages):
    lines = [line for block in blocks("sh") for line in block.splitlines()]
    return [shlex.split(line)[1:] for line in lines if ("languages" in line) == languages]


@pytest.fixture
def demo(study):
    shutil.copytree(DOCS.parent / "demo", ".", dirs_exist_ok=True)


def test_the_tutorial_keeps_a_correction(run, demo):
    predict, report, plugin, predict_again, *finish, sample, predict_sample, evaluate = commands(languages=False)
    shutil.move("recordings/s03", "later")
    for command in (predict, report, plugin):
        run(*command)
    assert Path("auto.html").read_text("utf-8").count("<audio") >= 30
    first = table("auto.csv")[0]
    edit_tier(Path("recordings/s01/story.TextGrid"), "auto_vot", 0, end=float(first["voicing"]) + 0.005)
    shutil.move("later", "recordings/s03")
    for command in (predict_again, *finish):
        run(*command)
    final = table("final.csv")
    assert [row["review"] for row in final] == ["moved"] + ["auto"] * 53
    assert float(final[0]["vot_ms"]) == pytest.approx(float(first["vot_ms"]) + 5)
    assert (final[0]["word"], final[-1]["accent"], final[0]["burst_cog_hz"] != "") == ("peter", "British", True)
    run(*sample)
    for path in Path("blind").rglob("*.TextGrid"):
        windows = textgrid.read(path).named("window")[0].labelled()
        mark(path, "vot", *(((start + end) / 2, (start + end) / 2 + 0.02, "pos") for start, end, _ in windows))
    run(*predict_sample)
    run(*evaluate, "--csv", "pairs.csv")
    assert len(table("pairs.csv")) == 30


def test_the_study_of_several_languages(run, study):
    languages, (samples, rate) = ("en", "es", "fr"), soundfile.read(DOCS.parent / "examples/synthetic_words.wav")
    for language in languages:
        (folder := Path("languages", language, "s01")).mkdir(parents=True)
        soundfile.write(folder / "cap.wav", samples[round(3.7 * rate) : round(4.6 * rate)], rate)
        (folder / "cap.txt").write_text("cap", encoding="utf-8")
    for command in commands(languages=True):
        run(*command)
    rows = [(row["language"], row["speaker"], row["status"]) for row in table("languages.csv")]
    assert rows == [(language, "s01", "ok") for language in languages]
    assert "by <bdi>language</bdi>" in Path("languages.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("language", "command", "check", "plot"),
    [
        ("r", ["Rscript"], "stopifnot(length(vot$file) == 54)", "vot.pdf"),
        ("python", [sys.executable], "assert len(vot.file) == 54", "vot.png"),
    ],
)
def test_the_plots_read_a_table_with_ipa_in_a_c_locale(run, demo, language, command, check, plot):
    pytest.importorskip("pandas")
    if not shutil.which(command[0]):
        pytest.skip("R is not installed")
    run("predict", "recordings", "--language", "en", "--csv", "final.csv")
    assert "ɡ" in Path("final.csv").read_text("utf-8")
    Path("script").write_text(blocks(language)[0] + check)
    subprocess.run([*command, "script"], check=True, timeout=120, env=os.environ | {"LC_ALL": "C"})
    assert Path(plot).stat().st_size > 1000


def test_the_python_example(run, study):
    run("predict", "corpus")
    exec(*blocks("python", "review.md"), {})
    assert len(table("final.csv")) == len(table("blind/sample.csv")) == 4


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("make"), reason="it needs GNU make 4")
def test_the_makefile_reruns_only_what_changed(run, study):
    def make(*settings, code=0):
        command = ["make", "-f", DOCS / "corpus.mk", f"VOTTOOL={shlex.quote(sys.executable)} -m vottool", *settings]
        alone = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
        done = subprocess.run(command, capture_output=True, text=True, env=alone, timeout=120)
        assert done.returncode == code, done.stderr
        return re.findall(r"vottool (predict \S+|report|export)", done.stdout) if code == 0 else done.stderr

    assert len(make()) == 4
    assert table("auto.csv") == run("predict", "corpus", "--out-dir", "elsewhere").rows
    assert make() == []
    mark("measured" / CORRECTED, "auto_vot", (0.45, 0.527, "pos"))
    assert make() == ["export"]
    recording(Path("corpus/s02/list1.wav"), (30, 40, 50))
    assert make() == ["predict corpus/s02/list1.TextGrid", "report", "export"]
    assert len(make("OPTIONS=--sign positive")) == 4
    assert (table("final.csv")[0]["vot_ms"], len(table("final.csv"))) == ("77.0", 5)
    assert textgrid.read("measured" / CORRECTED).named("auto_vot")[0].labelled() == [(0.45, 0.527, "pos")]
    assert "outside CORPUS" in make("OUT=corpus", code=2)
    shutil.rmtree("corpus/s01")
    assert "no longer in corpus" in make(code=2)
    recording(Path("corpus/s 04/a.wav"))
    assert "spaces" in make(code=2)
