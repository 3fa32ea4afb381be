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
from synthetic import recording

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


def test_the_tutorial_keeps_a_correction(run, study):
    commands = [shlex.split(line)[1:] for block in blocks("sh") for line in block.splitlines()]
    predict, report, plugin, predict_again, export, sample, predict_sample, evaluate = commands
    for command in (predict, report, plugin):
        run(*command)
    assert Path("auto.html").read_text("utf-8").count("<audio") == 4
    mark("corpus" / CORRECTED, "auto_vot", (0.45, 0.527, "pos"))
    recording(Path("corpus/s03/list1.wav"))
    run(*predict_again)
    run(*export)
    assert [row["status"] for row in table("final.csv")] == ["ok", "unmarked", "ok", "ok", "ok", "ok"]
    assert table("final.csv")[0]["vot_ms"] == "77.0"
    run(*sample)
    for path in Path("blind").rglob("*.TextGrid"):
        mark(path, "vot", (0.45, 0.51, "pos"), (1.25, 1.27, "pos"))
    run(*predict_sample)
    run(*evaluate, "--csv", "pairs.csv")
    assert len(table("pairs.csv")) == 6


@pytest.mark.parametrize(
    ("language", "command", "plot"), [("r", ["Rscript"], "vot.pdf"), ("python", [sys.executable], "vot.png")]
)
def test_the_plots(run, study, language, command, plot):
    pytest.importorskip("pandas")
    if not shutil.which(command[0]):
        pytest.skip("R is not installed")
    run("export", "corpus", "--tier", "vot", "--csv", "final.csv")
    Path("script").write_text(*blocks(language))
    subprocess.run([*command, "script"], check=True, timeout=120)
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
