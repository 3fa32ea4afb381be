"""The tables of `processes` and `check`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import TextIO

from lexaccess.analysis.labels import LabelCheck
from lexaccess.analysis.processes import Finding, Site
from lexaccess.errors import LexaccessError
from lexaccess.reports.table import Traces, one_line, write_table
from lexaccess.settings import PROCESSES

_SITE_HEADINGS = (
    "process",
    "applied",
    "word",
    "phones",
    "citation",
    "phone",
    "said",
    "before",
    "after",
    "context",
    "time",
)


def write_sites(out: TextIO, findings: Sequence[Finding], wanted: Callable[[Site], bool]) -> None:
    """A row for each site that is wanted."""
    write_table(out, *_site_table(findings, wanted))


def write_rates(out: TextIO, findings: Sequence[Finding], wanted: Callable[[Site], bool], by: Sequence[str]) -> None:
    """For each process and each value of the columns `by`: how often it applied, and at how many sites."""
    headings, rows = _site_table(findings, wanted)
    names = [heading.lower() for heading in headings]
    if unknown := [name for name in by if name.lower() not in names]:
        raise LexaccessError(f"no column {unknown[0]!r}; choose from {', '.join(headings)}")
    places = [place for place in dict.fromkeys(names.index(name.lower()) for name in by) if names[place] != "process"]
    counts = Counter(map(itemgetter(*places, names.index("process"), names.index("applied")), rows))
    groups = sorted({key[:-1] for key in counts}, key=lambda group: (group[:-1], PROCESSES.index(group[-1])))
    totals = [(group, counts[*group, 1], counts[*group, 0] + counts[*group, 1]) for group in groups]
    table = ([*group, count, sites, f"{count / sites:.4f}"] for group, count, sites in totals)
    write_table(out, [*(headings[place] for place in places), "process", "count", "sites", "rate"], table)


def write_checks(out: TextIO, checks: Sequence[LabelCheck]) -> None:
    traces = Traces(["word", "phones", "misfit", "best"], (check.token.columns for check in checks))
    rows = (
        [
            token.word,
            one_line(token.written),
            "" if misfit is None else f"{misfit:.2f}",
            best,
            *traces.cells(token.columns),
        ]
        for token, misfit, best in checks
    )
    write_table(out, traces.headings, rows)


def _site_table(
    findings: Sequence[Finding], wanted: Callable[[Site], bool]
) -> tuple[list[str], Iterator[list[object]]]:
    traces = Traces(_SITE_HEADINGS, (finding.token.columns for finding in findings))

    def rows() -> Iterator[list[object]]:
        for token, sites, onsets in findings:
            phones, source = one_line(token.written), traces.cells(token.columns)
            # What is missing from the end of a word has the time of that end.
            times = [*(f"{onset:.4f}" for onset in onsets), dict(token.columns).get("end", "")]
            for process, applied, *place, position in filter(wanted, sites):
                yield [process, int(applied), token.word, phones, *place, times[position] if onsets else "", *source]

    return traces.headings, rows()
