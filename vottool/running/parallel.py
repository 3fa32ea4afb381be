"""Run work in several processes, or on a cluster, and give the results in order."""

from __future__ import annotations

import contextlib
import functools
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from vottool.errors import UsageError, VotError
from vottool.running import stopping

Item = TypeVar("Item")
Result = TypeVar("Result")

_WAIT_SECONDS = 10  # for a cluster to answer
_WORTH_STARTING = 2.0  # seconds of work left; workers take about half a second to start


@dataclass(frozen=True)
class Workers:
    """Where the work is done: in `jobs` processes, or on the Dask cluster at the address `scheduler`.

    By default it starts in this process, and spreads to every core if it proves long. The results are the same.

    >>> len(predict("examples", Predictor(out_dir="measured"), workers=Workers(jobs=1)).values)
    6
    """

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise UsageError("--jobs must be at least 1.")

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        done, spent = 0, 0.0
        while done < len(items) and not self._share(len(items) - done, spent / max(done, 1)):
            started = time.perf_counter()
            result = _on_one_thread(function, items[done])
            done, spent = done + 1, spent + time.perf_counter() - started
            yield result
        if done < len(items):
            yield from self._in_workers(function, items[done:], spent / max(done, 1))

    def _in_workers(
        self, function: Callable[[Item], Result], items: Sequence[Item], seconds_each: float
    ) -> Iterator[Result]:
        from concurrent.futures import BrokenExecutor

        import joblib

        busy_for_a_second = min(joblib.cpu_count(), int(len(items) * seconds_each))
        jobs = self.jobs or (-1 if self.scheduler else busy_for_a_second)
        try:
            with self._backend():
                parallel = joblib.Parallel(jobs, return_as="generator", batch_size=1, max_nbytes=None)
                yield from parallel(joblib.delayed(_on_one_thread)(function, item) for item in items)
        except BrokenExecutor as error:
            raise VotError("a worker process was killed, perhaps for memory. Run again with fewer --jobs.") from error
        except OSError as error:
            where = f"the cluster at {self.scheduler}" if self.scheduler else "the worker processes"
            raise VotError(f"lost touch with {where} ({error}). Run again.") from error

    def _share(self, left: int, seconds_each: float) -> bool:
        if self.scheduler is not None:
            return True
        return left > 1 and (left * seconds_each > _WORTH_STARTING if self.jobs is None else self.jobs > 1)

    @contextlib.contextmanager
    def _backend(self) -> Iterator[None]:
        import joblib

        if self.scheduler is None:
            with joblib.parallel_config("loky", inner_max_num_threads=1, initializer=stopping.in_worker):
                yield
            return
        try:
            from distributed import Client
        except ImportError as error:
            raise UsageError("--scheduler needs Dask. Install it with: pip install 'vottool[cluster]'") from error
        try:
            client = Client(self.scheduler, timeout=_WAIT_SECONDS)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise UsageError(f"no Dask scheduler answers at {self.scheduler}. Check the address.") from error
        with client:
            try:
                client.wait_for_workers(1, timeout=_WAIT_SECONDS)
            except TimeoutError as error:
                raise UsageError(
                    f"the Dask cluster at {self.scheduler} has no workers after {_WAIT_SECONDS} s. "
                    f"Start some with: dask worker {self.scheduler}"
                ) from error
            with joblib.parallel_config("dask", client=client):
                yield


ONE_PROCESS = Workers(1)


def batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


def _on_one_thread(function: Callable[[Item], Result], item: Item) -> Result:
    """Threads do not pay on matrices this small, and they would make sums depend on `--jobs`."""
    with _thread_pools().limit(limits=1):
        return function(item)


@functools.cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
