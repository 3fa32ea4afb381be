"""Fill in the report's page. It runs no script, and the templates escape every text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import jinja2

from vottool import __version__
from vottool.review import distributions, pictures, ranking, tables
from vottool.review.distributions import distribution
from vottool.review.entries import Entry
from vottool.review.methods import methods
from vottool.review.pictures import Picture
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
    """The tokens that get a card. One that `pictures` lacks is listed without a picture."""

    doubtful: Sequence[Entry]
    unmeasured: Sequence[Entry]
    oddness: Mapping[Entry, Oddness]
    pictures: Mapping[Entry, Picture]


def page(title: str, entries: Sequence[Entry], column: str, by: Sequence[str], shown: Shown) -> str:
    """`column` names the entries' `value`, and `by` the parts of their `group`."""
    ticks = distributions.axis(entries, from_zero=column.endswith("_ms"))
    each_alone = [(index, index + 1) for index in range(len(by))]
    groups = [
        distribution(entries, by[first:last], [entry.group[first:last] for entry in entries], ticks)
        for first, last in each_alone + [(0, len(by))] * (len(by) > 1)
    ]
    unusual = {entry: odd for entry, odd in shown.oddness.items() if odd.distance > ranking.UNUSUAL}
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("vottool.review", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["thousands"] = "{:,}".format
    templates.globals |= {"axis": distributions.labels(ticks), "distributions": distributions, "pictures": pictures}
    return templates.get_template("page.html").render(
        title=title,
        tokens=len(entries),
        speakers=len({entry.speaker for entry in entries}),
        files=len({entry.file for entry in entries}),
        measure=_MEASURES.get(column.casefold(), column),
        groups=groups,
        by_phone=distribution(entries, ["Phone"], [(entry.phone,) for entry in entries], ticks),
        by_speaker=distribution(entries, ["Speaker", "Phone"], [(e.speaker, e.phone) for e in entries], ticks),
        statuses=tables.counts([entry.status for entry in entries], _STATUSES),
        reviews=tables.counts([entry.review or Review.UNKNOWN for entry in entries], _REVIEWS),
        methods=methods(entries),
        quality=tables.quality(entries),
        shown=shown,
        medians={entry: f"{odd.median_ms:z.0f}" for entry, odd in unusual.items()},
        unmeasured=len(ranking.unmeasured(entries)),
        version=__version__,
    )
