"""The last step before the table, which `predict` and `export` share."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from vottool.files.corpus import Corpus
from vottool.measuring.table import Row
from vottool.running.jobs import Outcome
from vottool.running.parallel import Workers


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Which columns the table has beyond the usual ones."""

    def added_to(
        self, outcomes: Iterator[Outcome[Row]], corpus: Corpus, workers: Workers | None
    ) -> Iterator[Outcome[Row]]:
        return outcomes
