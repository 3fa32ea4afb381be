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


def test_overwrite_replaces_corrections_and_keeps_other_work_in_a_copy(grid, run, tmp_path):
    copy = tmp_path / "out" / grid.name
    rows = run("predict", grid, "--out-dir", copy.parent).rows
    edit(copy, '"pa"', '"mine"')
    edit(copy, '"pos"', '"neg"')
    os.utime(grid, (time.time() + 100,) * 2)  # as after a checkout
    assert run("predict", grid, "--out-dir", copy.parent, "--overwrite").rows == [rows[0], rows[1] | {"word": "mine"}]


def test_a_copy_follows_its_original_unless_both_have_changed(grid, run, tmp_path):
    copy, command = tmp_path / "out" / grid.name, ("predict", grid, "--out-dir", tmp_path / "out")
    run(*command)
    edit(copy, '"pos"', '"x"')
    edit(grid, '"pa"', '"paw"')
    assert 'the tier "words" has changed in the original' in run("export", copy.parent).stderr
    assert [(row["word"], row["review"]) for row in run(*command).rows] == [("pa", "auto"), ("paw", "excluded")]
    assert "Warning" not in run("export", copy.parent).stderr
    edit(grid, '"paw"', '"pore"')
    before = edit(copy, '"paw"', '"poor"')
    assert 'the tier "words"' in run(*command, code=1).stderr
    assert copy.read_bytes() == before


def test_outputs_cannot_replace_inputs(grid, run):
    before = grid.read_bytes()
    run("predict", grid, "--csv", grid, code=2)
    run("predict", grid, "--tier", "phones", "--overwrite", code=2)
    run("train", grid, "-o", grid, code=2)
    run("extract", grid, "-o", grid, code=2)
    assert grid.read_bytes() == before


@posix
@pytest.mark.parametrize("link", [None, "symlink_to", "hardlink_to"])
@pytest.mark.parametrize("victim", ["lab.npz", "all.features", "in/a.TextGrid", "in/a.wav", "notes.txt"])
def test_no_output_replaces_a_file_of_another_kind(grid, run, tmp_path, victim, link):
    vottool.save_model(vottool.load_model("paper"), tmp_path / "lab.npz")
    run("extract", grid, "-o", tmp_path / "all.features")
    (tmp_path / "notes.txt").write_text("pa ta ka")
    path = output = tmp_path / victim
    before = path.read_bytes()
    if link:
        getattr(output := tmp_path / "latest", link)(path)
    run("predict", grid, "--csv", output, code=2)
    run("export", grid, "--tier", "vot", "--csv", output, code=2)
    run("train" if victim == "all.features" else "extract", grid, "-o", output, code=2)
    assert path.read_bytes() == before and synthetic.tier_names(grid)[-1] == "vot"


def test_a_failed_run_leaves_the_earlier_table(grid, run, tmp_path):
    run("predict", grid, "--csv", table := tmp_path / "vot.csv")
    before = table.read_bytes()
    run("predict", grid, "--csv", table, "--phone-tier", "fones", code=1)
    run("export", grid, "--csv", table, "--tier", "auto-vot", code=1)
    assert table.read_bytes() == before


@pytest.mark.parametrize("option", ["--csv", "--out-dir"])
def test_an_unwritable_output_is_found_before_the_work(grid, run, option):
    before = grid.read_bytes()
    assert run("predict", grid, option, grid.with_suffix(".wav") / "x", code=1).stderr.count("cannot write") == 1
    assert grid.read_bytes() == before


@posix
def test_copies_of_private_files_are_private(grid, run, tmp_path):
    for path in grid.parent.iterdir():
        path.chmod(0o600)
    run("predict", grid, "--out-dir", tmp_path / "out")
    run("sample", grid, "--out-dir", tmp_path / "sample")
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("[os]*/a.*")] == [0o600] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/stdout and /dev/full")
def test_standard_output_by_name_and_when_it_is_full(grid):
    done = subprocess.run([*COMMAND, "predict", grid, "--csv", "/dev/stdout"], capture_output=True, text=True)
    assert done.stdout.count(",ok,") == 2
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([*COMMAND, "export", grid], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        1,
        "Error: cannot write the output: No space left on device.",
    )


def test_token_options_cannot_apply_to_a_feature_file(grid, run, tmp_path):
    run("extract", grid, "-o", stored := tmp_path / "all.features")
    for option in (["--stops", "P"], ["--vot-tier", "other"], ["--channel", 1]):
        assert option[0] in run("train", stored, *option, "-o", tmp_path / "m.npz", code=2).stderr
    run("extract", grid, "--window-tier", "window", "-o", stored)
    run("train", stored, "--window-tier", "window", "--features", "paper", "-o", tmp_path / "m.npz")


@posix
def test_a_sample_can_be_drawn_again_after_a_full_disk(grid, run, tmp_path):
    import resource

    synthetic.recording(grid.with_name("b.wav"), [50] * 4)
    command, room = ["sample", grid.parent, "--out-dir", tmp_path / "s"], grid.with_suffix(".wav").stat().st_size + 9
    done = subprocess.run(
        [*COMMAND, *command],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.returncode == 1 and "Free some space" in done.stderr.splitlines()[-1]
    assert "Drew 6 tokens" in run(*command).stderr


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
    ("sent", "jobs", "to"),
    [("SIGKILL", 2, "killpg"), ("SIGINT", 2, "killpg"), ("SIGTERM", 2, "kill"), ("SIGTERM", 1, "kill")],
)
def test_a_sudden_end(grid, tmp_path, run, sent, jobs, to):
    after, before, table = 5, grid.read_bytes(), tmp_path / "vot.csv"
    grids = [grid.with_stem(f"b{number:03}") for number in range(300)]
    for copy in grids:
        copy.write_bytes(before)
        copy.with_suffix(".wav").symlink_to(grid.with_suffix(".wav"))
    command = [*COMMAND, "predict", grid.parent, "--csv", table, "--jobs", str(jobs)]
    as_on_a_terminal = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **as_on_a_terminal) as process:
        while grids[after].read_bytes() == before and process.poll() is None:
            time.sleep(0.002)
        getattr(os, to)(process.pid, getattr(signal, sent))
        messages = process.communicate(timeout=30)[1]  # a worker that lived on would hold the pipe open
    assert process.returncode != 0 and not table.exists()
    if sent != "SIGKILL":
        assert not list(tmp_path.rglob("*.tmp"))
    if to == "kill":  # Ctrl-C also reaches a worker that is still starting, which reports it
        assert messages.split() == ["Aborted!"]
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
