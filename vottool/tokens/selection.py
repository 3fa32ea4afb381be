"""The options that choose tokens."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from vottool.errors import UsageError, VotError
from vottool.files import textgrid
from vottool.files.corpus import Corpus
from vottool.tokens import phones, tiers

_OPTIONS = ("window_tier", "phone_tier", "word_tier", "stops", "position", "speaker_pattern")
_MOST_FILES, _MOST_BYTES, _ENOUGH_LABELS = 200, 2_000_000, 12  # in deciding a corpus's alphabet


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which tokens to take. By default, each word-initial stop before a vowel or approximant.

    Each field is the option of the same name.

    >>> velars = Predictor(selection=Selection(stops=["K", "G"]), out_dir="measured")
    >>> [row.word for row in predict("examples", velars).values]
    ['cap', 'gap']
    """

    window_tier: str | None = None  # each labelled interval is a token, and holds its burst
    phone_tier: str | None = None
    word_tier: str | None = None
    stops: Collection[str] | None = None
    position: Literal["initial", "any"] | None = None
    speaker_pattern: str | None = None  # a regular expression whose first group finds the speaker in a file's name
    corpus_labels: frozenset[str] = field(default=frozenset(), compare=False, repr=False)  # see `over`

    def __post_init__(self) -> None:
        if isinstance(self.stops, str):
            object.__setattr__(self, "stops", tuple(self.stops.replace(",", " ").split()))
        if self.position not in (None, "initial", "any"):
            raise UsageError(f'--position is "initial" or "any", not "{self.position}".')
        try:
            re.compile(self.speaker_pattern or "")
        except re.error as error:
            raise UsageError(f"--speaker-pattern is not a regular expression: {error}.") from error

    @property
    def settings(self) -> dict[str, str]:
        """The options that were given, as a record stores them."""
        given = {name: value for name in _OPTIONS if (value := getattr(self, name)) is not None}
        return given | ({} if self.stops is None else {"stops": ",".join(sorted(self.stops))})

    def completed(self, settings: Mapping[str, str]) -> Selection:
        """This selection, with a record's settings for the options that were not given."""
        stored: dict[str, Any] = {
            name: settings[name] for name in _OPTIONS if name in settings and getattr(self, name) is None
        }
        if "stops" in stored:
            stored["stops"] = tuple(stored["stops"].split(","))
        return replace(self, **stored)

    def over(self, corpus: Corpus, encoding: str | None = None) -> Selection:
        """This selection, with enough of the corpus's phone labels to decide the alphabet of a file that has few."""
        recordings, labels, left = corpus.recordings, frozenset[str](), _MOST_BYTES
        if len(recordings) < 2:
            return self
        for recording in recordings[:: -(-len(recordings) // _MOST_FILES)]:
            with contextlib.suppress(VotError, OSError):  # the file is named when its turn comes
                if (size := recording.textgrid.stat().st_size) > left:
                    continue
                left -= size
                grid = textgrid.read(recording.textgrid, encoding)
                found = tiers.usual(grid, [self.phone_tier] if self.phone_tier else tiers.PHONE_TIERS)
                labels |= {textgrid.comparable(phone.label) for tier in found for phone in tier.labelled()}
            *_, second, best = sorted(phones.fits(labels).values())
            if best > second + 1 and best >= _ENOUGH_LABELS:
                break
        return replace(self, corpus_labels=labels)
