"""Words and their phones from a TextGrid, read by Praat."""

import logging
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import parselmouth
from parselmouth.praat import call, run

from lexaccess.errors import LexaccessError
from lexaccess.phonetics.notation import PAUSES

log = logging.getLogger(__name__)

WORD_TIER = "words?"
PHONE_TIER = "phones?"
_GENERIC_SPEAKER = re.compile(r"utt|(speaker|spk|s|channel|ch)?[ _]?\d?|[ab]|speaker [ab]", re.IGNORECASE)
_NOISE = re.compile(r"\{.*\}")  # FAVE's {LG} and {NS}
_TABLE_ROW = re.compile(r"(\S+)\t(.*?)\t(\S+)\t\x1e", re.DOTALL)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_KEYWORDS = (
    "ooTextFile",
    "ooTextFile short",
    "Praat chronological TextGrid text file",
    "TextGrid",
    "IntervalTier",
    "TextTier",
)


class SpokenWord(NamedTuple):
    label: str
    phones: str
    start: float
    speaker: str  # empty unless the tier's name has one


class _Interval(NamedTuple):
    start: float
    end: float
    label: str


def read_spoken_words(path: Path, word_tier: str | None, phone_tier: str | None) -> list[SpokenWord]:
    """A phone belongs to the word that holds its midpoint. Tiers pair by their prefix, as in `Ana - words`."""
    tiers = _read_tiers(path)
    word_tiers = _by_speaker(path, tiers, word_tier, WORD_TIER)
    phone_tiers = _by_speaker(path, tiers, phone_tier, PHONE_TIER)
    if not word_tiers or word_tiers.keys() != phone_tiers.keys():
        raise LexaccessError(
            f"{path}: no word tier with a phone tier to match among {', '.join(repr(name) for name, _ in tiers)}; "
            "name them with --word-tier and --phone-tier"
        )
    spoken, without_phones = [], []
    for prefix, words in word_tiers.items():
        speaker = "" if _GENERIC_SPEAKER.fullmatch(prefix) else prefix
        phones = [phone for phone in phone_tiers[prefix] if phone.label.lower() not in PAUSES]
        midpoints = [(phone.start + phone.end) / 2 for phone in phones]
        for word in words:
            if _NOISE.fullmatch(word.label):
                continue
            inside = phones[bisect_left(midpoints, word.start) : bisect_left(midpoints, word.end)]
            if inside:
                spoken.append(SpokenWord(word.label, " ".join(phone.label for phone in inside), word.start, speaker))
            elif word.label.lower() not in PAUSES:
                without_phones.append(word)
    if without_phones:
        label, start = without_phones[0].label, without_phones[0].start
        log.warning(
            "%s: left out %d words without phones, such as %r at %.3f s", path, len(without_phones), label, start
        )
    return spoken


def _by_speaker(
    path: Path, tiers: list[tuple[str, list[_Interval]]], name: str | None, usual: str
) -> dict[str, list[_Interval]]:
    """The intervals of each tier of this kind, by the prefix of its name."""
    pattern = re.compile(rf"(?:(.*?)[\s_-]+)?{re.escape(name.strip()) if name else usual}", re.IGNORECASE)
    found: dict[str, list[_Interval]] = {}
    for tier, intervals in tiers:
        if match := pattern.fullmatch(tier.strip()):
            if (match[1] or "") in found:
                raise LexaccessError(f"{path}: two tiers are named {tier!r}; rename one in Praat")
            found[match[1] or ""] = [interval for interval in intervals if interval.label]
    return found


def _read_tiers(path: Path) -> list[tuple[str, list[_Interval]]]:
    """The name and the labelled intervals of each interval tier."""
    try:
        grid = parselmouth.read(str(path.resolve()))
        names = [call(grid, "Get tier name", number) for number in range(1, call(grid, "Get number of tiers") + 1)]
        tiers = [_labelled(grid, number) for number in range(1, len(names) + 1)]
    except parselmouth.PraatError as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise LexaccessError(f"{path}: not a readable TextGrid ({cause}); check that Praat opens it") from None
    _refuse_dropped_labels(path, names + [interval.label for tier in tiers for interval in tier])
    return [
        (name, [interval._replace(label=" ".join(interval.label.split())) for interval in tier])
        for number, (name, tier) in enumerate(zip(names, tiers, strict=True), 1)
        if call(grid, "Is interval tier", number)
    ]


def _labelled(grid: parselmouth.Data, number: int) -> list[_Interval]:
    tier = call(grid, "Extract one tier", number)
    table = call(tier, "Down to Table", False, 9, False, False)
    # Labels may hold tabs and line breaks, so each row gets an end mark that no text has.
    call(table, "Append column", "end")
    call(table, "Formula", "end", '"\x1e"')
    rows = _TABLE_ROW.findall(call(table, "List", False).partition("\n")[2])
    return [_Interval(float(start), float(end), label) for start, label, end in rows]


def _refuse_dropped_labels(path: Path, kept: list[str]) -> None:
    """Praat silently loses labels after an interval of no length, or beyond a tier's declared size."""
    with path.open("rb") as file:
        if file.read(12) == b"ooBinaryFile":
            return
    script = "form file\nsentence path\nendform\ntext$ = readFile$(path$)"
    text = run(script, str(path.resolve()), return_variables=True)[1]["text$"]
    written = _tally(label.replace('""', '"') for label in _QUOTED.findall(text) if label not in _KEYWORDS)
    if lost := list(written - _tally(kept)):
        raise LexaccessError(
            f"{path}: Praat drops the label {lost[0]!r} from this file; in a text editor, "
            "mend the interval of zero length or the tier's wrong count of intervals"
        )


def _tally(labels: Iterable[str]) -> Counter[str]:
    return Counter(" ".join(label.split()) for label in labels if label.strip())
