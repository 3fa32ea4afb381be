"""The rows of one speaker's tier, which are the same from `predict` and from `export`."""

from __future__ import annotations

from collections.abc import Iterable

from vottool import __version__
from vottool.measuring.table import Row
from vottool.tokens.held import Held
from vottool.tokens.measurement import Measurement
from vottool.tokens.sources import TokenSource
from vottool.tokens.status import Review, Status


def rows_of(source: TokenSource, prefix: str, tier: str, held: Iterable[Held]) -> list[Row]:
    file, rows = source.recording.name, []
    for token, now, entry, *_, chosen in held:
        if chosen:
            row = Row.of(file, token, now, tier, entry.model if entry else None)
            rows.append(
                row._replace(version=entry.version) if entry and entry.version and entry.version != __version__ else row
            )
    return rows + [Row.of(file, token, Measurement(Status.NOT_SAID), tier) for token in source.unsaid(prefix)]


def failed_rows(source: TokenSource, prefix: str, tier: str) -> list[Row]:
    failed = Measurement(Status.FILE_FAILED, review=Review.UNKNOWN)
    return [Row.of(source.recording.name, token, failed, tier) for token in source.tokens.get(prefix, [])]
