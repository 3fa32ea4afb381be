"""Reruns, hand corrections, other writers, full disks and sudden ends."""

import os
import shutil
import signal
import stat
import subprocess
import sys
import time

import pytest
import synthetic

import vottool
from vottool.files import textgrid
from vottool.measuring import listening

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits and permissions")
COMMAND = [sys.executable, "-m", "vottool"]


@pytest.fixture
def grid(tmp_path):
    synthetic.recording(tmp_path / "in" / "a.wav")
    return tmp_path / "in" / "a.TextGrid"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(new.join(text.rsplit(old, 1)), encoding="utf-8")
    return path.read_bytes()


def test_a_rerun_touches_nothing(grid, run):
    rows, written = run("predict", grid).rows, grid.stat()
    assert run("predict", grid).rows == rows
    assert (grid.stat().st_ino, grid.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)


@pytest.mark.parametrize("copy", [False, True])
def test_corrections_survive_until_overwrite(grid, run, tmp_path, copy):
    options, target = (("--out-dir", tmp_path / "out"), tmp_path / "out" / grid.name) if copy else ((), grid)
    rows = run("predict", grid, *options).rows
    corrected = edit(target, '"pos"', '"neg"')
    result = run("predict", grid, *options, code=1)
    assert target.read_bytes() == corrected
    assert {(row["status"], row["vot_ms"], row["burst"]) for row in result.rows} == {("tier_differs", "", "")}
    assert all(cure in result.stderr for cure in ("--overwrite", "--tier", "export"))
    run("predict", grid, *options, "--tier", "again")
    assert textgrid.read(target).named("auto_vot")[0].labelled()[-1].label == "neg"
    assert run("predict", grid, *options, "--overwrite").rows == rows
    assert [tier.name for tier in textgrid.read(target).tiers][-2:] == ["auto_vot", "again"]


@pytest.mark.parametrize("original_is_newer", [False, True])
def test_overwrite_keeps_other_work_in_a_copy(grid, run, tmp_path, original_is_newer):
    copy = tmp_path / "out" / grid.name
    run("predict", grid, "--out-dir", copy.parent)
    edit(copy, '"pa"', '"checked"')
    edit(copy, '"pos"', '"neg"')
    os.utime(grid, (time.time() + (100 if original_is_newer else -100),) * 2)  # as after a checkout
    run("predict", grid, "--out-dir", copy.parent, "--overwrite", code=int(original_is_newer))
    assert '"checked"' in copy.read_text(encoding="utf-8")


def test_outputs_cannot_replace_inputs(grid, run):
    before = grid.read_bytes()
    run("predict", grid, "--csv", grid, code=2)
    run("predict", grid, "--tier", "phones", "--overwrite", code=2)
    run("train", grid, "-o", grid, code=2)
    run("extract", grid, "-o", grid, code=2)
    assert grid.read_bytes() == before


def test_detect_never_replaces_a_users_speech_tier(grid, run):
    before = edit(grid, '"words"', '"speech"')
    assert "of your own" in run("predict", grid, "--detect", "--overwrite", code=1).stderr
    assert grid.read_bytes() == before


def test_a_grid_saved_while_we_measure_is_left(grid, run, monkeypatch):
    measure, saved = listening.Listener.measure, []

    def while_praat_saves(*arguments):
        saved.append(edit(grid, '"pa"', '"pA"'))
        return measure(*arguments)

    monkeypatch.setattr(listening.Listener, "measure", while_praat_saves)
    assert "changed while" in run("predict", grid, code=1).stderr
    assert grid.read_bytes() == saved[0]


@posix
def test_permissions_and_links_survive(grid, run, tmp_path):
    real = grid.rename(tmp_path / "real.TextGrid")
    real.chmod(0o640)
    grid.symlink_to(real)
    run("predict", grid.parent)
    assert grid.is_symlink() and stat.S_IMODE(real.stat().st_mode) == 0o640
    assert textgrid.read(real).named("auto_vot")


@posix
@pytest.mark.parametrize("locked", ["folder", "file"])
def test_read_only(grid, locked):
    as_plain_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.getuid() == 0 else []
    if as_plain_user and not shutil.which("setpriv"):
        pytest.skip("root may write anywhere")
    before = grid.read_bytes()
    (grid.parent if locked == "folder" else grid).chmod(0o555)
    done = subprocess.run([*as_plain_user, *COMMAND, "predict", grid], capture_output=True, text=True)
    grid.parent.chmod(0o755)
    assert done.returncode == 1 and "cannot write" in done.stderr and "Traceback" not in done.stderr
    assert grid.read_bytes() == before


@posix
@pytest.mark.parametrize("room", [100, 3000])
def test_a_full_disk(grid, tmp_path, run, room):
    import resource

    synthetic.recording(grid.with_suffix(".wav"), [50] * 4 if room > 100 else [50] * 30)
    before, table = grid.read_bytes(), tmp_path / "vot.csv"
    done = subprocess.run(
        [*COMMAND, "predict", grid, "--csv", table],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.returncode == 1 and "cannot write" in done.stderr and "Traceback" not in done.stderr
    assert grid.read_bytes() == before
    assert table.exists() == (room > 100) and not list(tmp_path.rglob("*.tmp"))
    assert {row["status"] for row in run("predict", grid).rows} == {"ok"}


@posix
@pytest.mark.parametrize(
    ("sent", "jobs", "after"), [("SIGKILL", 1, 3), ("SIGKILL", 2, 9), ("SIGINT", 2, 5), ("SIGTERM", 1, 7)]
)
def test_a_sudden_end(grid, tmp_path, run, sent, jobs, after):
    before, table = grid.read_bytes(), tmp_path / "vot.csv"
    grids = [grid.with_stem(f"b{number:03}") for number in range(300)]
    for copy in grids:
        copy.write_bytes(before)
        copy.with_suffix(".wav").symlink_to(grid.with_suffix(".wav"))
    command = [*COMMAND, "predict", grid.parent, "--csv", table, "--jobs", str(jobs)]
    as_on_a_terminal = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **as_on_a_terminal) as process:
        while grids[after].read_bytes() == before and process.poll() is None:
            time.sleep(0.002)
        os.killpg(process.pid, getattr(signal, sent))
        messages = process.stderr.read()
    assert process.returncode != 0 and not table.exists()
    assert "Traceback" not in messages or jobs > 1  # a worker that is still starting reports its own interruption
    assert {copy.read_bytes() for copy in grids} == {before, grids[after].read_bytes()}
    run("predict", grid.parent, "--csv", table, "--jobs", 1)
    assert {copy.read_bytes() for copy in grids} == {grids[after].read_bytes()}
    assert len(table.read_text(encoding="utf-8").splitlines()) == 1 + 2 * 301


def test_one_bad_file_does_not_stop_the_others(grid):
    synthetic.recording(grid.with_name("b.wav"))
    grid.write_text("not a TextGrid")
    outcome = vottool.predict(grid.parent)
    assert [(row.file, row.status) for row in outcome.values] == [("b.wav", "ok")] * 2
    assert len(outcome.failures) == 1 and "a.TextGrid" in outcome.failures[0]
