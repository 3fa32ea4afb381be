"""Fill in the report's page. It runs no script, and every text of the user's is escaped."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from importlib import resources
from string import Template

from vottool import __version__
from vottool.review import ranking
from vottool.review.distributions import distributions
from vottool.review.entries import Entry
from vottool.tokens.status import Status

_MOST_LISTED = 20
_MEANINGS: dict[str, str] = {
    Status.OK: "measured",
    Status.LAG_ONLY: "the lag is known, and the sign is not",
    Status.OVERLAP: "another token took the same marks",
    Status.NO_STOP: "no release was found",
    Status.SILENT: "the recording is silent there",
    Status.BAD_AUDIO: "the samples cannot be read",
    Status.OUTSIDE_AUDIO: "the token lies outside the recording",
    Status.TOO_LONG: "the window is too long to search",
    Status.TIER_DIFFERS: "the tier may hold corrections: get its values with vottool export",
    Status.FILE_FAILED: "the file could not be used",
    Status.UNMARKED: "the tier has no marks for the token",
}


def page(
    title: str,
    entries: Sequence[Entry],
    column: str,
    doubtful: Sequence[Entry],
    unmeasured: Sequence[Entry],
    pictures: Mapping[Entry, str],
) -> str:
    """`pictures` holds HTML. A token that it lacks is listed without one."""
    by_phone, by_speaker = distributions(entries, column)
    confident = ranking.has_confidence(entries)
    template = Template(resources.files("vottool.review").joinpath("page.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(title),
        overview=escape(_overview(entries)),
        statuses=_statuses(entries),
        measure="Lag from burst to voicing" if column == "lag_ms" else "VOT",
        by_phone=by_phone,
        by_speaker=by_speaker,
        order="Least confident first" if confident else "Furthest from the median of their speaker and phone first",
        doubtful=_cards(doubtful, pictures),
        unmeasured=_cards(unmeasured, pictures),
        unmeasured_count=f"{len(unmeasured):,} of {len(ranking.unmeasured(entries)):,}",
        version=__version__,
    )


def _overview(entries: Sequence[Entry]) -> str:
    speakers, files = len({entry.speaker for entry in entries}), len({entry.file for entry in entries})
    makers = sorted({(entry.version, entry.model) for entry in entries if entry.version not in ("", "NA")})
    made = [f"vottool {version}" + (f", model {model}" if model not in ("", "NA") else "") for version, model in makers]
    counts = f"Tokens: {len(entries):,}. Speakers: {speakers:,}. Recordings: {files:,}."
    return f"{counts} Table made by {'; '.join(made[:_MOST_LISTED])}." if made else counts


def _statuses(entries: Sequence[Entry]) -> str:
    return "\n".join(
        f'<tr><td>{escape(status)}</td><td class="n">{count:,}</td><td class="n">{count / len(entries):.1%}</td>'
        f"<td>{_MEANINGS.get(status, '')}</td></tr>"
        for status, count in Counter(entry.status for entry in entries).most_common(_MOST_LISTED)
    )


def _cards(entries: Sequence[Entry], pictures: Mapping[Entry, str]) -> str:
    cards = [
        f"<figure><figcaption><b>{number}. <bdi>{escape(entry.word)}</bdi> <bdi>{escape(entry.phone)}</bdi></b> "
        f"{escape(entry.summary)}<small><bdi>{escape(entry.file)}</bdi> at {entry.start:.3f} s, "
        f"speaker <bdi>{escape(entry.speaker)}</bdi></small></figcaption>"
        f"{pictures.get(entry, '<p>There is no sound for this token.</p>')}</figure>"
        for number, entry in enumerate(entries, 1)
    ]
    return "\n".join(cards) or "<p>None.</p>"
