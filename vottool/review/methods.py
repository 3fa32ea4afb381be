"""A paragraph for a paper's methods section, from what the table records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from vottool.review.entries import REVIEWED, Entry
from vottool.tokens.phones import is_voiceless_stop
from vottool.tokens.status import Review, Status

_MOST_NAMED = 5
_VERDICTS = {
    "checked": "accepted unchanged",
    "moved": "corrected",
    "added": "marked by hand where there were no automatic marks",
    "excluded": "excluded",
}


def methods(entries: Sequence[Entry]) -> str:
    """Plain text. It claims no more than the table shows: marks with no record may be anyone's."""
    unsaid = sum(entry.status == Status.NOT_SAID for entry in entries)
    entries = [entry for entry in entries if entry.status != Status.NOT_SAID]
    reviews, total = Counter(entry.review or "unknown" for entry in entries), len(entries)
    stops = f"{_counted(total, 'stop')} from {_counted(len({entry.speaker for entry in entries}), 'speaker')}"
    tool = " ".join(filter(None, ("vottool", _named([entry.version for entry in entries]))))
    if models := _named([entry.model for entry in entries]):
        sentences = [f"Voice onset time was measured automatically with {tool} (model {models}) in {stops}."]
    else:
        sentences = [f"Voice onset time was read with {tool} from the marks of {stops}."]
    if unsaid:
        sentences.append(f"The transcripts had {_counted(unsaid, 'further stop')} in words that were not heard.")
    if reviewed := sum(reviews[review] for review in REVIEWED):
        verdicts = _joined(
            [f"{reviews[name]:,} {_were(reviews[name])} {_VERDICTS[name]}" for name in REVIEWED if reviews[name]]
        )
        sentences.append(f"We reviewed {reviewed:,} ({reviewed / total:.1%}) by hand, of which {verdicts}.")
    elif not reviews["unknown"]:
        sentences.append("None was reviewed by hand.")
    if reviews["unknown"]:
        sentences.append(f"For {_counted(reviews['unknown'], 'stop')} there is no record of a review.")
    kept = [entry for entry in entries if not entry.excluded]
    if overruled := sum(map(_kept_positive, kept)):
        sentences.append(
            f"{_counted(overruled, 'stop')} transcribed as voiceless {_were(overruled)} given a positive VOT "
            "although the sound alone suggested prevoicing."
        )
    with_vot = sum(entry.vot_ms is not None and entry.counts for entry in kept)
    burstless = sum(entry.vot_ms is None and entry.release == "none" for entry in kept)
    lost = {"had no release burst": burstless, "could not be measured": len(kept) - with_vot - burstless}
    if any(lost.values()):
        reasons = _joined([f"{count:,} {why}" for why, count in lost.items() if count])
        sentences.append(f"Of the stops{' that were not excluded' * (len(kept) < total)}, {reasons}.")
    return " ".join([*sentences, f"This left {_counted(with_vot, 'stop')} with a VOT."])


def _kept_positive(entry: Entry) -> bool:
    """Whether the sign goes against the sound, and no person has moved the marks."""
    against_sound = (entry.p_prevoiced or 0) > 0.5 and (entry.vot_ms or 0) > 0
    return against_sound and entry.review in (Review.AUTO, Review.CHECKED) and is_voiceless_stop(entry.phone)


def _named(cells: list[str]) -> str:
    names = sorted(set(cells) - {"", "NA"})
    return _joined(names[:_MOST_NAMED] + [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED))


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _were(number: int) -> str:
    return "was" if number == 1 else "were"
