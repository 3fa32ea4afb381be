"""What the plugin's buttons do to a token. Each is an edit that a person could also make in plain Praat."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from typing import Literal

from vottool.defaults import WINDOW_TIER
from vottool.errors import VotError
from vottool.files.corpus import Recording
from vottool.files.grid import Interval, TextGrid, Tier
from vottool.tokens import sources, tiers
from vottool.tokens.held import Held, MarkTier
from vottool.tokens.labels import Labels, verdict
from vottool.tokens.pairing import overlapping
from vottool.tokens.record import Entry, Record
from vottool.tokens.recorded import as_recorded
from vottool.tokens.selection import Selection
from vottool.tokens.token import Token

Button = Literal["correct", "not prevoiced", "exclude"]


def pressed(button: Button, grid: TextGrid, recording: Recording, tier_name: str, start: float, end: float) -> TextGrid:
    """The grid after a verdict on the token from `start` to `end`, in seconds."""
    if not (found := grid.named(tier_name)):
        raise VotError(f'The TextGrid no longer has a tier "{tier_name}".')
    tier, token = found[0], _held(grid, recording, found[0], start, end)
    marked = token.marked
    if button == "exclude" and marked:
        return grid.with_tier(tier.edited(marked.intervals, [i._replace(label="x") for i in marked.intervals]))
    if button != "exclude" and marked and marked.fault:
        raise VotError(f'This token is labelled "{marked.intervals[0].label}". Label it pos, or neg and lag, first.')
    if button == "not prevoiced" and marked and (marked.marks.prevoicing is not None or not marked.marks.signed):
        if marked.marks.voicing is None:
            raise VotError("This token has no mark for its voicing. Add that, and label the interval pos.")
        return grid.with_tier(
            tier.edited(marked.intervals, [Interval(marked.marks.burst, marked.marks.voicing, "pos")])
        )
    if end <= start:  # a word that was not said has no interval to hold a note, and no value to check
        return grid
    record, entry = Record.of(grid, tier.name), token.entry or Entry(start, end)
    remark = entry.note.partition(" ")[2] if verdict(entry.note) else entry.note
    noted = entry._replace(note=f"{'x' if button == 'exclude' else 'ok'} {remark}".strip())
    entries = [noted, *(other for other in record.entries if other != token.entry)]
    return grid.with_tier(replace(record, entries=entries).tier(grid, tier.name))


def _held(grid: TextGrid, recording: Recording, tier: Tier, start: float, end: float) -> Held:
    """The token is sought among its neighbours, so that their marks are not taken for its own."""
    prefix, tokens = tiers.split(tier.name)[0], []
    with contextlib.suppress(VotError):  # a sample, or a tier with no record, may have tokens of any kind
        windows = Selection(window_tier=WINDOW_TIER) if tiers.matching(grid, WINDOW_TIER) else Selection(position="any")
        settings = Record.settings_for(grid, tier.name)
        tokens = as_recorded(grid, recording, Selection() if settings else windows, settings).tokens.get(prefix, [])
    wanted = Token(start, end, "", "", prefix, aligned=True)
    if 0 not in (match := overlapping([wanted], tokens)):
        tokens, match = sorted([*tokens, wanted], key=lambda token: token.start), {}
    source = sources.WindowTier(grid, recording, Selection(), tier.name, "--tier")
    return MarkTier(source, prefix, tier, Labels()).held(tokens)[match[0] if match else tokens.index(wanted)]
