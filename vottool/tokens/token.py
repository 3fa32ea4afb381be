"""A token: one stop of one speaker. Times are seconds on the TextGrid's time line."""

from __future__ import annotations

from typing import NamedTuple

from vottool.tokens.alignment import Context
from vottool.tokens.phones import is_stop, is_voiceless_stop

_PAD_BEFORE, _PAD_AFTER = 0.03, 0.03  # seconds by which an aligner may miss the burst


class Token(NamedTuple):
    """`start` and `end` are those of the interval in the user's tier, in seconds."""

    start: float
    end: float
    phone: str
    speaker: str
    prefix: str = ""  # of the tier it comes from, and so of the tier it goes to
    context: Context = Context()
    aligned: bool = False  # an aligner's interval may miss the burst; a window holds it
    onset: tuple[float, float] | None = None  # of a stretch of speech, the part that may hold the burst
    ipa: str = ""  # the phone in IPA's letters, where its label is in others

    @property
    def window(self) -> tuple[float, float]:
        """Where the burst may be."""
        if self.aligned:
            return self.start - _PAD_BEFORE, self.end + _PAD_AFTER
        return self.onset or (self.start, self.end)

    @property
    def voiceless(self) -> bool:
        """Whether its label is that of a voiceless stop."""
        return is_voiceless_stop(self.phone)

    @property
    def voiced(self) -> bool:
        """Whether its label is that of a voiced stop."""
        return is_stop(self.phone) and not self.voiceless
