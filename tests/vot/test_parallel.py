import os
import shutil
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import synthetic

import vottool

CLUSTER = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """One long recording, whose tokens are shared out, and many short ones."""
    folder = tmp_path_factory.mktemp("corpus")
    synthetic.recording(folder / "long.wav", np.random.default_rng(0).integers(10, 100, 200))
    synthetic.recording(folder / "short000.wav", [30, -80])
    for number in range(1, 90):
        for suffix in (".wav", ".TextGrid"):
            shutil.copy(folder / f"short000{suffix}", folder / f"short{number:03}{suffix}")
    return folder


def output(run, corpus, folder, *options):
    run("predict", corpus, "--out-dir", folder, "--csv", folder / "vot.csv", *options)
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def test_output_is_identical_for_any_jobs(corpus, tmp_path, run):
    alone = output(run, corpus, tmp_path / "one", "--jobs", 1)
    assert len(alone) == 92 and output(run, corpus, tmp_path / "two", "--jobs", 2) == alone


def test_alignment_and_measures_are_identical_for_any_jobs_and_on_a_cluster(tmp_path, run):
    distributed = pytest.importorskip("distributed")
    recordings, options = Path(__file__).parents[2] / "demo/recordings", ("--language", "en", "--measures", "all")

    def table(name, *workers):
        return run("predict", recordings, "--out-dir", tmp_path / name, *options, *workers).rows

    alone = table("one", "--jobs", 1)
    assert len(alone) == 54 and sum(bool(row["f0_hz"]) for row in alone) > 27
    assert table("two", "--jobs", 2) == alone
    with distributed.LocalCluster(**CLUSTER) as cluster:
        assert table("cluster", "--scheduler", cluster.scheduler_address) == alone


def test_short_work_starts_no_workers_unless_asked():
    def process_id(_):
        return os.getpid()

    assert set(vottool.Workers().map(process_id, range(20))) == {os.getpid()}
    assert os.getpid() not in set(vottool.Workers(2).map(process_id, range(20)))


def test_a_killed_worker_gets_a_message():
    with pytest.raises(vottool.VotError, match="fewer --jobs"):
        list(vottool.Workers(2).map(os._exit, [1, 1]))


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_dask_cluster_gives_the_same_though_a_worker_dies(corpus, tmp_path, run):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(**CLUSTER) as cluster:
        victim, killed = cluster.workers[0].pid, threading.Event()

        def kill_once_files_appear():
            for _ in range(6000):
                if list((tmp_path / "cluster").glob("short*")):
                    os.kill(victim, signal.SIGKILL)
                    return killed.set()
                time.sleep(0.01)
            return None

        threading.Thread(target=kill_once_files_appear, daemon=True).start()
        on_cluster = output(run, corpus, tmp_path / "cluster", "--scheduler", cluster.scheduler_address)
    assert killed.is_set()
    assert on_cluster == output(run, corpus, tmp_path / "local", "--jobs", 1)


def test_a_wrong_scheduler_address_stops_the_run(corpus, tmp_path, run):
    pytest.importorskip("distributed")
    result = run("predict", corpus, "--out-dir", tmp_path, "--scheduler", "nonsense://", code=2)
    assert result.stderr.count("no Dask scheduler") == 1


def test_a_cluster_with_no_workers_is_named(corpus, tmp_path, run, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("vottool.running.parallel._WAIT_SECONDS", 2)
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        options = ("--out-dir", tmp_path, "--csv", tmp_path / "t.csv", "--scheduler", cluster.scheduler_address)
        assert "has no workers" in run("predict", corpus, *options, code=2).stderr
