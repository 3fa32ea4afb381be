"""The options that choose tokens."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from vottool.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which tokens to take. By default, each word-initial stop before a vowel or approximant."""

    window_tier: str | None = None  # each labelled interval is a token, and holds its burst
    phone_tier: str | None = None
    word_tier: str | None = None
    stops: Collection[str] | None = None
    position: Literal["initial", "any"] | None = None
    speaker_pattern: str | None = None  # a regular expression whose first group finds the speaker in a file's name

    def __post_init__(self) -> None:
        if isinstance(self.stops, str):
            object.__setattr__(self, "stops", tuple(self.stops.replace(",", " ").split()))
        if self.position not in (None, "initial", "any"):
            raise UsageError(f'--position is "initial" or "any", not "{self.position}".')
        try:
            re.compile(self.speaker_pattern or "")
        except re.error as error:
            raise UsageError(f"--speaker-pattern is not a regular expression: {error}.") from error
