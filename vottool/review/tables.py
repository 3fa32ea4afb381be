"""The report's tables, as HTML. Every text of the user's is escaped."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape

from vottool.measuring.quality import Quality, faults
from vottool.review.entries import Entry

NOTHING = "—"
FEW_ROWS, MOST_ROWS = 12, 1500


def counts(words: Sequence[str], meanings: Mapping[str, str]) -> str:
    """How often each of our words occurs, and what it means."""
    rows = "\n".join(
        f"<tr>{_names([word])}{numbers((f'{count:,}', f'{count / len(words):.1%}'))}"
        f"<td>{meanings.get(word, '')}</td></tr>"
        for word, count in Counter(words).most_common()
    )
    return f"<table><tbody>{rows}</tbody></table>"


def quality(entries: Sequence[Entry]) -> str:
    """Each speaker's recordings, and how many of them the run warned of."""
    speakers: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        speakers[(entry.speaker,)].append(entry)
    if Quality.of(entries) == (None, None, None):
        return "<p>The table does not say: it was made without the recordings, or by version 0.1.0.</p>"
    head = numbers(("Recordings", "Signal to noise, dB", "Clipped samples", "Decay, dB"), "th") + "<th>Warnings</th>"
    return grouped(["Speaker"], head, speakers, _quality_cells)


def grouped(
    headings: Sequence[str],
    head: str,
    groups: Mapping[tuple[str, ...], list[Entry]],
    cells: Callable[[list[Entry]], str],
) -> str:
    """A row for each of the largest groups: its names under `headings`, then its `cells` under the HTML `head`."""
    shown = sorted(sorted(groups, key=lambda names: -len(groups[names]))[:MOST_ROWS], key=_natural_order)
    head = _names(headings, "th") + head
    rows = "\n".join(f"<tr>{_names(names)}{cells(groups[names])}</tr>" for names in shown)
    cut = f"<p>These are the {len(shown):,} largest of {len(groups):,} groups.</p>" if len(shown) < len(groups) else ""
    kind = "scroll long" if len(shown) > FEW_ROWS else "scroll"
    return f'{cut}<div class="{kind}"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>'


def numbers(cells: Iterable[str], tag: str = "td") -> str:
    return "".join(f'<{tag} class="n">{cell}</{tag}>' for cell in cells)


def _names(names: Iterable[str], tag: str = "td") -> str:
    return "".join(f"<{tag}><bdi>{escape(name) or NOTHING}</bdi></{tag}>" for name in names)


def _quality_cells(entries: list[Entry]) -> str:
    recordings = defaultdict(list)
    for entry in entries:
        recordings[entry.file].append(entry)
    found = faults({file: Quality.of(own) for file, own in recordings.items()})
    warnings = ", ".join(f"{len(files):,} {fault}" for fault, files in found.items())
    formats = zip(Quality.of(entries), ("z.0f", ".1%", "z.0f"), strict=True)
    cells = (f"{len(recordings):,}", *(NOTHING if value is None else format(value, how) for value, how in formats))
    return f'{numbers(cells)}<td class="warning">{warnings}</td>'


def _natural_order(names: tuple[str, ...]) -> list[list[str]]:
    """`s2` comes before `s10`."""
    return [[part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)] for name in names]
