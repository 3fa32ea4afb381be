"""Run a command and save what it cost as JSON (Linux and macOS).

    python benchmarks/speed_meter.py COST.json COMMAND...

This is a small process of its own because a child's peak memory starts at its parent's.
"""

import contextlib
import ctypes
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
PR_SET_CHILD_SUBREAPER = 36


def main(cost_file: str, *command: str) -> int:
    if sys.platform == "linux":  # adopt workers that outlive the command, so that their time counts too
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    started = time.perf_counter()
    status = subprocess.call(command)
    wall = time.perf_counter() - started
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cost = {"wall": wall, "cpu": usage.ru_utime + usage.ru_stime, "peak_mb": usage.ru_maxrss / MAXRSS_PER_MB}
    Path(cost_file).write_text(json.dumps(cost))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
