"""Do one job on every recording of a corpus. A file that fails does not stop the others."""

from __future__ import annotations

import functools
import itertools
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from vottool.errors import UsageError, VotError
from vottool.files.corpus import Corpus, Recording
from vottool.files.partners import LOSSLESS
from vottool.running.parallel import ONE_PROCESS, Item, Result, Workers, batches

Value = TypeVar("Value")
Progress = Callable[[float], None]  # told each further share of the whole that is done

_BATCH_BYTES, _FILE_BYTES = 100_000, 2_000  # a TextGrid's size stands for the work it means
_TOKENS_A_BATCH = 64


@dataclass
class Outcome(Generic[Value]):
    """What came of one file, or of many. Each failure and note is a sentence for the user."""

    values: list[Value] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # of things worth a summary, by heading

    @classmethod
    def gather(cls, outcomes: Iterable[Outcome[Value]]) -> Outcome[Value]:
        whole = cls()
        for outcome in outcomes:
            whole.values += outcome.values
            whole.failures += outcome.failures
            whole.notes += outcome.notes
            whole.counts.update(outcome.counts)
        return whole


@dataclass(frozen=True)
class Spread:
    """Shares out the tokens of one recording."""

    workers: Workers = ONE_PROCESS
    progress: Progress | None = None

    def __call__(self, function: Callable[[Sequence[Item]], list[Result]], tokens: Sequence[Item]) -> list[Result]:
        results: list[Result] = []
        for batch in self.workers.map(function, batches(tokens, _TOKENS_A_BATCH)):
            results += batch
            if self.progress:
                self.progress(len(batch) / len(tokens))
        return results


Job = Callable[[Recording, Spread], Outcome[Value]]


def each_recording(
    job: Job[Value], corpus: Corpus, workers: Workers | None = None, progress: Progress | None = None
) -> Iterator[Outcome[Value]]:
    """Outcomes in the corpus's order. Workers take whole files, but share a file that is much of the work."""
    workers, advance = workers or Workers(), progress or (lambda share: None)
    if corpus.failures or corpus.counts:
        yield Outcome(failures=corpus.failures, counts=corpus.counts)
    sizes = {recording: _size(recording) for recording in corpus.recordings}
    total = sum(sizes.values())
    large = max(total / (2 * (workers.jobs or os.cpu_count() or 1)), min(total - 1, _BATCH_BYTES))
    for is_large, group in itertools.groupby(sizes, lambda recording: sizes[recording] > large):
        if is_large:
            for recording in group:
                share = functools.partial(_advance_by, advance, sizes[recording] / total)
                yield _attempt(job, recording, Spread(workers, share))
            continue
        piles = _piles({recording: sizes[recording] for recording in group})
        for pile, outcomes in zip(piles, workers.map(functools.partial(_attempt_each, job), piles), strict=True):
            advance(sum(sizes[recording] for recording in pile) / total)
            yield from outcomes


def _advance_by(advance: Progress, scale: float, share: float) -> None:
    advance(scale * share)


def _size(recording: Recording) -> int:
    def size(path: Path) -> int:
        return path.stat().st_size if path.exists() else 0

    audio_bytes_for_one = 100 if recording.audio.suffix.lower() in LOSSLESS else 10
    return _FILE_BYTES + (size(recording.textgrid) or size(recording.audio) // audio_bytes_for_one)


def _piles(sizes: dict[Recording, int]) -> list[list[Recording]]:
    ends = itertools.accumulate(sizes.values())
    return [list(pile) for _, pile in itertools.groupby(sizes, lambda _: next(ends) // _BATCH_BYTES)]


def _attempt_each(job: Job[Value], recordings: list[Recording]) -> list[Outcome[Value]]:
    return [_attempt(job, recording, Spread()) for recording in recordings]


def _attempt(job: Job[Value], recording: Recording, spread: Spread) -> Outcome[Value]:
    try:
        return job(recording, spread)
    except UsageError:
        raise
    except VotError as error:
        return Outcome(failures=[str(error)])
    except OSError as error:
        return Outcome(failures=[f"cannot use {error.filename or recording.name}: {error.strerror}. Check the file."])
