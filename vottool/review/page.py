"""Fill in the report's page. It runs no script, and every text of the user's is escaped."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib import resources
from string import Template

from vottool import __version__
from vottool.review import ranking, tables
from vottool.review.distributions import axis, distribution
from vottool.review.entries import Entry
from vottool.review.methods import methods
from vottool.review.ranking import Oddness
from vottool.tokens.status import Review, Status

_MEASURES = {"vot_ms": "VOT in ms", "lag_ms": "Lag from burst to voicing in ms"}
_STATUSES: dict[str, str] = {
    Status.OK: "measured",
    Status.LAG_ONLY: "the lag is known, and the sign is not",
    Status.OVERLAP: "another token took the same marks",
    Status.NO_STOP: "no stop was found",
    Status.NO_RELEASE: "the stop has no burst: it is unreleased, flapped or spirantised",
    Status.NO_VOICING: "no voicing follows the burst",
    Status.NOT_SAID: "the transcript has the word, and the recording does not",
    Status.SILENT: "the recording is silent there",
    Status.BAD_AUDIO: "the samples cannot be read",
    Status.OUTSIDE_AUDIO: "the token lies outside the recording",
    Status.TOO_LONG: "the window is too long to search",
    Status.TIER_DIFFERS: "the tier may hold corrections: get its values with vottool export",
    Status.FILE_FAILED: "the file could not be used",
    Status.UNMARKED: "the tier has no marks for the token",
    Status.EXCLUDED: "a person left the token out",
    Status.UNKNOWN_LABEL: "the token's interval has a label that may not mean a VOT",
}
_REVIEWS: dict[str, str] = {
    Review.AUTO: "nobody has reviewed it",
    Review.CHECKED: "a person accepted the automatic marks",
    Review.MOVED: "a person corrected the marks",
    Review.ADDED: "a person marked it, and the model had not",
    Review.EXCLUDED: "a person left it out",
    Review.UNKNOWN: "there is no record of what was first written",
}


@dataclass(frozen=True)
class Shown:
    """The tokens that get a card. `pictures` holds HTML, and a token that it lacks is listed without one."""

    doubtful: Sequence[Entry]
    unmeasured: Sequence[Entry]
    oddness: Mapping[Entry, Oddness]
    pictures: Mapping[Entry, str]


def page(title: str, entries: Sequence[Entry], column: str, by: Sequence[str], shown: Shown) -> str:
    """`column` names the entries' `value`, and `by` the parts of their `group`."""
    measure, ticks = _MEASURES.get(column.casefold(), column), axis(entries, from_zero=column.endswith("_ms"))
    speakers, files = len({entry.speaker for entry in entries}), len({entry.file for entry in entries})
    groups = []
    each_alone = [(index, index + 1) for index in range(len(by))]
    for first, last in each_alone + [(0, len(by))] * (len(by) > 1):
        table = distribution(entries, by[first:last], [entry.group[first:last] for entry in entries], ticks)
        groups.append(f"<h2>{escape(measure)}, by <bdi>{escape(' and '.join(by[first:last]))}</bdi></h2>\n{table}")
    template = Template(resources.files("vottool.review").joinpath("page.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(title),
        overview=f"Tokens: {len(entries):,}. Speakers: {speakers:,}. Recordings: {files:,}.",
        measure=escape(measure),
        groups="\n".join(groups),
        by_phone=distribution(entries, ["Phone"], [(entry.phone,) for entry in entries], ticks),
        by_speaker=distribution(entries, ["Speaker", "Phone"], [(e.speaker, e.phone) for e in entries], ticks),
        statuses=tables.counts([entry.status for entry in entries], _STATUSES),
        reviews=tables.counts([entry.review or Review.UNKNOWN for entry in entries], _REVIEWS),
        methods=escape(methods(entries)),
        quality=tables.quality(entries),
        doubtful=_cards(shown.doubtful, shown),
        unmeasured=_cards(shown.unmeasured, shown),
        unmeasured_count=f"{len(shown.unmeasured):,} of {len(ranking.unmeasured(entries)):,}",
        version=__version__,
    )


def _cards(entries: Sequence[Entry], shown: Shown) -> str:
    cards = [
        f"<figure><figcaption><b>{number}. <bdi>{escape(entry.word)}</bdi> <bdi>{escape(entry.phone)}</bdi></b> "
        f"{escape(entry.summary)}{_unusual(shown.oddness.get(entry))}<small><bdi>{escape(entry.file)}</bdi> at "
        f"{entry.start:.3f} s, speaker <bdi>{escape(entry.speaker)}</bdi></small></figcaption>"
        f"{shown.pictures.get(entry, '<p>There is no sound for this token.</p>')}</figure>"
        for number, entry in enumerate(entries, 1)
    ]
    return "\n".join(cards) or "<p>None.</p>"


def _unusual(oddness: Oddness | None) -> str:
    if oddness is None or oddness.distance <= ranking.UNUSUAL:
        return ""
    return f' <span class="warning">unusual: the speaker’s median is {oddness.median_ms:z.0f} ms</span>'
