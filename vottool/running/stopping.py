"""End a run when it is told to, with no worker left running and no half-written file left behind."""

from __future__ import annotations

import os
import signal
import sys
import threading
from types import FrameType

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_GRACE_SECONDS = 2


def in_command() -> None:
    """Make each signal stop the workers and then act as Ctrl-C does."""
    if threading.current_thread() is threading.main_thread():
        for number in _SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                signal.signal(number, _stop_command)


def in_worker() -> None:
    for number in _SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop_worker)


def _stop_command(number: int, frame: FrameType | None) -> None:
    workers = sys.modules["multiprocessing"].active_children() if "joblib" in sys.modules else []
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(_GRACE_SECONDS)
    raise KeyboardInterrupt


def _stop_worker(number: int, frame: FrameType | None) -> None:
    from vottool.files import atomic

    atomic.discard_drafts()
    os._exit(1)
