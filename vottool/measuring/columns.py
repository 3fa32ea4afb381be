"""The last step before the table, which `predict` and `export` share."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from vottool.files.corpus import Corpus
from vottool.measuring.table import Row
from vottool.running.jobs import Job, Outcome, Progress, each_recording
from vottool.running.parallel import Workers


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Which columns the table has beyond the usual ones."""

    def run(
        self, job: Job[Row], corpus: Corpus, workers: Workers | None, progress: Progress | None
    ) -> Iterator[Outcome[Row]]:
        return each_recording(job, corpus, workers, progress)
