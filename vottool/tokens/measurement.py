"""What is known of one token after a model has heard it, and perhaps a person has checked it."""

from __future__ import annotations

from typing import NamedTuple

from vottool.tokens.marks import Marks
from vottool.tokens.status import Review, Status


class Measurement(NamedTuple):
    """Times are seconds. A field is None where the model cannot say."""

    status: Status
    marks: Marks | None = None
    confidence: float | None = None
    closure_voicing: str | None = None
    channel: int | None = None
    p_prevoiced: float | None = None  # from the sound alone, whatever the label
    release: str | None = None  # "burst" or "none"
    voiced: tuple[tuple[float, float], ...] | None = None  # the spans of voicing in the closure
    review: Review = Review.AUTO

    @property
    def closure_ms(self) -> float | None:
        if self.marks is None or self.marks.closure is None:
            return None
        return round(1000 * (self.marks.burst - self.marks.closure), 3)

    @property
    def voiced_share(self) -> float | None:
        """The share of the time from the closure's onset to the burst that is voiced."""
        if self.marks is None or self.marks.closure is None or self.voiced is None or not self.closure_ms:
            return None
        start, end = self.marks.closure, self.marks.burst
        return round(sum(max(0, min(end, b) - max(start, a)) for a, b in self.voiced) / (end - start), 3)
