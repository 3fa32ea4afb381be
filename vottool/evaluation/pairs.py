"""A manual token with its automatic marks, and how the two find each other."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from vottool.tokens.marks import Marks
from vottool.tokens.token import Token


class Pair(NamedTuple):
    file: str
    token: Token
    manual: Marks
    automatic: Marks | None
    raters: Mapping[str, Marks] = {}  # other people's marks of the same token

    def value(self, marks: Marks | None) -> float | None:
        """Signed VOT, or the lag if the manual mark says nothing of the sign. None if `marks` do not give it."""
        if marks is None:
            return None
        return marks.vot_ms if self.manual.signed else marks.lag_ms

    @property
    def manual_ms(self) -> float | None:
        return self.value(self.manual)

    @property
    def automatic_ms(self) -> float | None:
        return self.value(self.automatic)

    @property
    def sign(self) -> str:
        """Of the manual mark."""
        if not self.manual.signed:
            return "lag"
        return "positive" if self.manual.prevoicing is None else "negative"


def as_lags(pairs: Iterable[Pair]) -> list[Pair]:
    """The same pairs, to be compared on the time from burst to voicing, whatever the sign.

    Use this with the paper's model, which gives no sign. A manual `neg` with no voicing mark has no such time, and
    is left out.

    >>> lags = as_lags(pair_marks("marked").values)
    >>> lags[0].sign, round(lags[0].manual_ms)
    ('lag', 15)
    """
    return [
        pair._replace(manual=pair.manual._replace(prevoicing=None, signed=False))
        for pair in pairs
        if pair.manual.voicing is not None
    ]
