"""What an alignment was made from, so that a change to its words or sound is noticed, and so are corrections.

Each speaker's stamp is the first point of the `unsaid` tier, and travels with the TextGrid.
"""

from __future__ import annotations

import itertools
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from vottool.aligning import espeak, typed
from vottool.aligning.lexicon import Lexicon
from vottool.aligning.transcripts import Transcript
from vottool.errors import VotError
from vottool.files import copies
from vottool.files.textgrid import Tier, comparable

FORMAT_VERSION = 1
LABEL = re.compile(r"vottool \[alignment=(\d+)((?: \w+=[\w%.~-]*)*)\]")


class Stamp(NamedTuple):
    language: str = ""
    source: str = ""  # the transcript's kind
    tier: str = ""  # that held the text, in the TextGrid or in an ELAN file
    text: str = ""  # a checksum of the words, their speakers and their times
    dictionary: str = ""  # of the user's pronunciations of those words, if there are any
    sound: str = ""  # the recording's fingerprint
    channel: str = ""  # if the user chose one
    written: str = ""  # of the tiers as we wrote them

    @classmethod
    def of(cls, transcript: Transcript, speaker: str, lexicon: Lexicon) -> Stamp | None:
        """None where each speaker has a tier, and this one's is not among them."""
        for track, tier in itertools.zip_longest(transcript.tracks, transcript.tiers):
            if tier is None or any(passage.speaker == speaker for passage in track):
                words = [(p.speaker, f"{p.start:.4f} {p.end:.4f}", word) for p in track for word in typed.words(p.text)]
                own = [(word, lexicon.own[word]) for *_, word in words if word in lexicon.own]
                name, language = tier.name if tier else "", espeak.voice(lexicon.language)
                return cls(language, transcript.kind, name, _checksum(words), _checksum(own) if own else "")
        return None

    @classmethod
    def read(cls, unsaid: Tier) -> Stamp | None:
        if not (found := next(filter(None, (LABEL.fullmatch(point.label) for point in unsaid.intervals)), None)):
            return None
        if int(found[1]) > FORMAT_VERSION:
            raise VotError("a TextGrid's alignment was written by a newer vottool. Upgrade vottool.")
        fields = dict(field.split("=") for field in found[2].split())
        return cls(*(unquote(fields.get(name, ""), errors="surrogateescape") for name in cls._fields))

    @property
    def label(self) -> str:
        escaped = (quote(value, "", errors="surrogateescape") for value in self)
        fields = " ".join(f"{name}={value}" for name, value in zip(self._fields, escaped, strict=True) if value)
        return f"vottool [alignment={FORMAT_VERSION} {fields}]"


def of_sound(audio: Path) -> str:
    """A recording and our lossless copy of it have the same fingerprint."""
    return (copies.origin(audio) or copies.Origin.of(audio)).fingerprint


def of_tiers(tiers: Iterable[Tier]) -> str:
    """A checksum of the labels and their times, without the stamp."""
    labelled = (interval for tier in tiers for interval in tier.labelled() if not LABEL.fullmatch(interval.label))
    return _checksum([(f"{start:.6f} {end:.6f}", comparable(label)) for start, end, label in labelled])


def _checksum(value: object) -> str:
    return f"{zlib.crc32(ascii(value).encode()):08x}"
