"""What a tier of marks now holds for each token, and what a person has done to it since it was measured."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from vottool import defaults
from vottool.files.grid import Interval, Tier
from vottool.tokens import marks as marking
from vottool.tokens import tiers
from vottool.tokens.labels import Labels, Reading, verdict
from vottool.tokens.marks import Marked, Marks
from vottool.tokens.measurement import Measurement
from vottool.tokens.pairing import aligned_stop, overlapping, pair, partners
from vottool.tokens.record import CLOSURE_SUFFIX, Entry, Record
from vottool.tokens.sources import TokenSource
from vottool.tokens.status import Review, Status
from vottool.tokens.token import Token

_OURS = {label: Labels().read(label) for label in ("pos", "neg", "lag")}
_REVIEWED = (Review.CHECKED, Review.MOVED, Review.ADDED)
_UNMOVED = 0.00005  # seconds
_LONGEST_CLOSURE = 1.0  # seconds
_TIMES_NAMED = 5


class Held(NamedTuple):
    token: Token
    now: Measurement
    entry: Entry | None = None  # what the record says of it
    marked: Marked | None = None
    listed: bool = True  # whether the source gave the token, and not only the record or a stray mark
    chosen: bool = True  # whether --stops and --position take it

    @property
    def touched(self) -> bool:
        """Whether it may hold a person's work."""
        if self.entry is None:
            return self.marked is not None
        relabelled = self.marked is not None and any(i.label not in _OURS for i in self.marked.intervals)
        return self.now.review != Review.AUTO or bool(self.entry.note) or relabelled


class MarkTier:
    """One speaker's tier of marks, with its record and closures. Doubts go to the source's notes and counts."""

    def __init__(self, source: TokenSource, prefix: str, tier: Tier, labels: Labels, whose: str = "") -> None:
        """`whose` begins the headings under which other labels than ours are counted."""
        self.source, self.prefix, self.tier, self._labels, self._whose = source, prefix, tier, labels, whose
        self.record = Record.of(source.grid, tier.name)
        self._unknown: dict[str, float] = {}
        self.marked = marking.read_tier(tier, self._read)
        if self._unknown:
            named = ", ".join(f'"{label}" (at {time:.3f} s)' for label, time in list(self._unknown.items())[:20])
            self._note(
                f"no value is taken from the unknown label{'s' * (len(self._unknown) > 1)} {named}. If one marks "
                'a VOT, give it with --positive or --negative. To leave a token out, label it "x".'
            )
        closures = [tier for tier in source.grid.named(tier.name.rstrip() + CLOSURE_SUFFIX) if tier.points]
        self._closures = [point.start for point in closures[0].intervals] if closures else None
        firsts = (entry.first.marks for entry in self.record.entries if entry.first)
        self._bursts = sorted({each.marks.burst for each in self.marked} | {marks.burst for marks in firsts if marks})

    def held(self, tokens: Sequence[Token] = ()) -> list[Held]:
        """Each of `tokens`, then one for each entry of the record, and each mark, that belongs to none of them."""
        entries, unmarked = self.record.entries, Measurement(Status.UNMARKED)
        entry_of = overlapping(tokens, entries)
        slots = [
            Held(token, unmarked, entries[entry_of[i]] if i in entry_of else None) for i, token in enumerate(tokens)
        ]
        for index in sorted(set(range(len(entries))) - set(entry_of.values())):
            entry = entries[index]
            slots.append(self._unlisted(Interval(entry.start, entry.end, entry.phone))._replace(entry=entry))
        owned, stray = self._paired(slots, warn=bool(tokens))
        slots = [slot._replace(marked=owned.get(index)) for index, slot in enumerate(slots)]
        for each in stray:
            span = aligned_stop(each.marks, self.source.alignment(self.prefix))
            slots.append(self._unlisted(span or Interval(each.marks.start, each.marks.end, ""))._replace(marked=each))
        return [slot._replace(now=self._judged(slot.entry, slot.marked)) for slot in slots]

    def by_a_person(self) -> list[Marks]:
        """The marks to learn from or to compare with: of a tier that `predict` wrote, only the reviewed ones."""
        if not self.record.exists and tiers.split(self.tier.name)[1] == defaults.AUTOMATIC_TIER:
            self._note("it has no record of which marks were reviewed, so all are taken as a person's.")
        found = []
        for _, now, _, marked, *_ in self.held():
            if marked and now.marks and (now.review in _REVIEWED or not self.record.exists):
                found.append(now.marks)
            elif marked:
                self.source.counts["marks skipped", "not reviewed" if now.marks else str(now.status)] += 1
        return sorted(found, key=lambda marks: marks.start)

    def by_the_model(self) -> list[Marks]:
        """The marks as they were first written, or as they stand if the tier has no record."""
        if not self.record.exists:
            return [each.marks for each in self.marked if not each.fault]
        return [marks for entry in self.record.entries if (marks := _first_marks(entry))]

    def note_unlisted(self, held: Sequence[Held]) -> None:
        """Name the marks of tokens that the source did not give."""
        for chosen, fate in (
            (True, "is in no token, or is a token's second, so it has a row of its own. Check the token options."),
            (False, "is in no token that --stops and --position choose, so it is left out."),
        ):
            self._note_bursts([h.now.marks for h in held if h.now.marks and not h.listed and h.chosen == chosen], fate)

    def _read(self, interval: Interval) -> Reading:
        label = interval.label.strip()
        if (reading := _OURS.get(label)) is None or self._labels != Labels():
            reading = self._labels.read(label)
        if reading.kind == "unknown":
            reading = self._labels.read(label, self.source.names_at(interval, self.prefix))
        if reading.kind == "unknown":
            self._unknown.setdefault(label, interval.start)
        if label not in _OURS or self._whose == "manual":
            self.source.counts[f"{self._whose} labels read as {reading.kind}".lstrip(), f'"{label}"'] += 1
        return reading

    def _unlisted(self, span: Interval) -> Held:
        (token,) = self.source.tokens_at([span], self.prefix)
        left_out = Token(*span, self.source.speaker(self.prefix), self.prefix)
        return Held(token or left_out, Measurement(Status.UNMARKED), listed=False, chosen=token is not None)

    def _paired(self, slots: Sequence[Held], *, warn: bool) -> tuple[dict[int, Marked], list[Marked]]:
        """The marks of each slot, and the measurements of no slot. Marks stay with the token that first had them."""
        firsts = {index: marks for index, slot in enumerate(slots) if (marks := _first_marks(slot.entry))}
        indices, kept = list(firsts), partners(list(firsts.values()), [each.marks for each in self.marked], gap=0)
        owned = {indices[position]: self.marked[index] for position, index in kept.items()}
        taken, stray = set(kept.values()), []
        for faulty in (False, True):
            left = {m.marks: m for index, m in enumerate(self.marked) if index not in taken and bool(m.fault) == faulty}
            if not left:
                continue
            free = sorted(
                (index for index in range(len(slots)) if index not in owned), key=lambda i: slots[i].token.start
            )
            pairing = pair([slots[index].token for index in free], list(left), self.source.alignment(self.prefix))
            owned |= {index: left[marks] for index, marks in zip(free, pairing.marks, strict=True) if marks}
            stray += [] if faulty else [left[marks] for marks in pairing.stray]
            if warn and not faulty:
                self._note_bursts(pairing.moved, "lies outside its token's interval, and is taken as that token's.")
                self._note_bursts(
                    pairing.contested,
                    "lies between two tokens, and is given to the nearer. Check that it is that one's.",
                )
        return owned, stray

    def _judged(self, entry: Entry | None, marked: Marked | None) -> Measurement:
        first, said = (entry.first, verdict(entry.note)) if entry else (None, None)
        before, base = _first_marks(entry), first or Measurement(Status.UNMARKED, review=Review.UNKNOWN)
        if said == "excluded" or (marked and marked.fault):
            unknown = said != "excluded" and marked is not None and marked.fault == "unknown"
            return _without_marks(base, Status.UNKNOWN_LABEL if unknown else Status.EXCLUDED)
        if marked is None and before:
            return _without_marks(base, Status.UNMARKED)
        unchanged = Review.CHECKED if said == "checked" or (marked and marked.checked) else base.review
        if marked is None:  # a burst with no voicing after it has only its closure in a tier
            marks = base.marks and base.marks._replace(closure=self._closure(base.marks, base.marks))
            moved = not same_marks(marks, base.marks)
            return base._replace(marks=marks, review=Review.MOVED) if moved else base._replace(review=unchanged)
        marks = marked.marks._replace(closure=self._closure(marked.marks, before))
        if before and same_marks(marks, before):
            return base._replace(review=unchanged)
        now = base._replace(status=Status.OK if marks.signed else Status.LAG_ONLY, marks=marks)
        if first is None:
            return now._replace(review=Review.ADDED if entry is None and self.record.exists else unchanged)
        same_sign = before is not None and (before.prevoicing is None) == (marks.prevoicing is None)
        return now._replace(
            review=Review.MOVED if before else Review.ADDED,
            closure_voicing=first.closure_voicing if same_sign else None,
            release=first.release and "burst",
        )

    def _closure(self, marks: Marks, before: Marks | None) -> float | None:
        """The last point of the closure tier between the burst before and this one."""
        first = before.closure if before and before.closure is not None and before.closure < marks.burst else None
        if self._closures is None:
            return first
        near = bisect_left(self._closures, (first or 0) - _UNMOVED)
        if first is not None and near < len(self._closures) and self._closures[near] < first + _UNMOVED:
            return first
        reach = marks.burst - _LONGEST_CLOSURE
        bursts = self._bursts[bisect_left(self._bursts, reach) : bisect_left(self._bursts, marks.burst - _UNMOVED)]
        earliest = max((burst for burst in bursts if not before or burst != before.burst), default=reach)
        inside = self._closures[bisect_right(self._closures, earliest) : bisect_left(self._closures, marks.burst)]
        return inside[-1] if inside else None

    def _note_bursts(self, group: Sequence[Marks], fate: str) -> None:
        if group:
            times = ", ".join(f"{marks.burst:.3f}" for marks in group[:_TIMES_NAMED])
            more = f" and {len(group) - _TIMES_NAMED} more" if len(group) > _TIMES_NAMED else ""
            self._note(f"{'the burst' if len(group) == 1 else 'each burst'} at {times} s{more} {fate}")

    def _note(self, text: str) -> None:
        self.source.notes.append(f'{self.source.recording.textgrid}, tier "{self.tier.name}": {text}')


def same_marks(a: Marks | None, b: Marks | None, tolerance: float = _UNMOVED) -> bool:
    if a is None or b is None:
        return a is b
    times = zip(a.landmarks.values(), b.landmarks.values(), strict=True)
    return a.signed == b.signed and all(x is y if x is None or y is None else abs(x - y) < tolerance for x, y in times)


def _first_marks(entry: Entry | None) -> Marks | None:
    """The marks that we wrote in the tier. A burst alone has no interval there."""
    marks = entry.first.marks if entry and entry.first else None
    return marks if marks and marks.end > marks.start else None


def _without_marks(first: Measurement, status: Status) -> Measurement:
    return Measurement(
        status,
        confidence=first.confidence,
        p_prevoiced=first.p_prevoiced,
        channel=first.channel,
        review=Review.EXCLUDED,
    )
