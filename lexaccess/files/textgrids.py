"""Words and phones from TextGrids. vottool finds and reads the files, and says who each speaker is."""

import logging
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lexaccess.errors import LexaccessError
from lexaccess.files.output import vottool_errors
from lexaccess.phonetics.notation import is_pause
from vottool.files import corpus, textgrid
from vottool.files.textgrid import Interval, TextGrid
from vottool.tokens import speakers

log = logging.getLogger(__name__)

WORD_TIER = "words?"
PHONE_TIER = "phones?"
_NOISE = re.compile(r"\{.*\}")  # FAVE's {LG} and {NS}


class Speech(NamedTuple):
    """The labelled intervals of one speaker in one file."""

    path: Path
    file: str  # the path below the folder that all the TextGrids share
    speaker: str
    words: list[Interval]
    phones: list[Interval]

    def columns(self, start: float, end: float) -> tuple[tuple[str, str], ...]:
        """What it takes to find a stretch again. Times are seconds."""
        return ("speaker", self.speaker), ("file", self.file), ("start", f"{start:.4f}"), ("end", f"{end:.4f}")

    def spoken_words(self) -> list[tuple[Interval, list[Interval]]]:
        """Each word with its phones. A phone belongs to the word that holds its midpoint."""
        phones = [phone for phone in self.phones if not is_pause(phone.label)]
        midpoints = [(phone.start + phone.end) / 2 for phone in phones]
        spoken, silent = [], []
        for word in self.words:
            if _NOISE.fullmatch(word.label):
                continue
            if inside := phones[bisect_left(midpoints, word.start) : bisect_left(midpoints, word.end)]:
                spoken.append((word, inside))
            elif not is_pause(word.label):
                silent.append(word)
        if silent:
            message = "%s: left out %d words without phones, such as %r at %.3f s"
            log.warning(message, self.path, len(silent), silent[0].label, silent[0].start)
        return spoken


def read_speech(
    paths: Sequence[Path], word_tier: str | None, phone_tier: str | None, *, with_words: bool = True
) -> Iterator[Speech]:
    """Read TextGrids and folders of them. Tiers pair by their prefix, as in `Ana - words`."""
    with vottool_errors():
        for folder in filter(Path.is_dir, paths):
            if not any(file.suffix.lower() == ".textgrid" for file in folder.rglob("*")):
                raise LexaccessError(f"{folder}: no TextGrids in this folder; name a table or a folder that has them")
        found = corpus.find(paths, need="textgrid")
        if found.failures:
            raise LexaccessError(found.failures[0])
        for recording in found.recordings:
            path, grid = recording.textgrid, textgrid.read(recording.textgrid)
            phones = _by_prefix(path, grid, phone_tier, PHONE_TIER)
            words = speakers.assign(_by_prefix(path, grid, word_tier, WORD_TIER), phones) if with_words else {}
            if not phones or (with_words and words.keys() != phones.keys()):
                wanted = "word tier with a phone tier to match" if with_words else "phone tier"
                raise LexaccessError(
                    f"{path}: no {wanted} among {', '.join(repr(tier.name) for tier in grid.tiers)}; "
                    f"name {'them with --word-tier and' if with_words else 'it with'} --phone-tier"
                )
            for prefix, intervals in phones.items():
                speaker = speakers.speaker(recording, prefix)
                yield Speech(path, str(recording.place), speaker, words.get(prefix, []), intervals)


def _by_prefix(path: Path, grid: TextGrid, name: str | None, usual: str) -> dict[str, list[Interval]]:
    """The labelled intervals of each tier of this kind, by the prefix of its name."""
    kind = re.escape(textgrid.comparable(name)) if name else usual
    pattern = re.compile(rf"(?:(.*?)[\s_–-]+)?{kind}", re.IGNORECASE)
    found: dict[str, list[Interval]] = {}
    for tier in grid.tiers:
        if not tier.points and (match := pattern.fullmatch(textgrid.comparable(tier.name))):
            if (match[1] or "") in found:
                raise LexaccessError(f"{path}: two tiers are named {tier.name!r}; rename one in Praat")
            found[match[1] or ""] = [item._replace(label=" ".join(item.label.split())) for item in tier.labelled()]
    return found
