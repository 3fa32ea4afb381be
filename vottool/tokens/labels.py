"""What a label in a tier of marks means. A label that we do not know is never taken for a measurement."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

from vottool.files.grid import comparable
from vottool.tokens.phones import is_stop

Kind = Literal["pos", "neg", "lag", "excluded", "unknown"]

ANY_OTHER = "*"  # among the positive labels
CHECKED = ("ok", "checked", "correct", "✓", "✔")
EXCLUDED = ("x", "xx", "xxx", "exclude", "excluded", "excl", "reject", "rejected")

_NUMBER = r"\d*[.,]?\d+\s*(ms|s)?"
_NEGATIVE = re.compile(
    rf"[-−–—]\s*({_NUMBER}|vot)?|vot\s*[=:]?\s*[-−–—]\s*(\d.*)?|[mn]_?vot"
    r"|(vot[\s_-]*)?(neg(ative)?|pre-?voic(ed|ing|e)|(voic(e|ing)[\s_-]*)?lead)\.?([\s_-]*vot)?"
)
_POSITIVE = re.compile(r"\+(vot)?|vot\+|(vot-?)?pos(itive)?\.?(-?vot)?|pvot")
_UNSIGNED = re.compile(rf"(vot)?\+?{_NUMBER}|vot|v\.o\.t\.?|ms")
_BETWEEN_WORDS = re.compile(r"[\s_:;=()/\[\]]+|,(?!\d)")


class Reading(NamedTuple):
    kind: Kind
    checked: bool = False  # the label also says `ok`


@dataclass(frozen=True)
class Labels:
    """The user's own labels for a negative and a positive VOT, beside the usual ones."""

    negative: Collection[str] = ()
    positive: Collection[str] = ()

    def read(self, label: str, names: Collection[str] = ()) -> Reading:
        """`names` are the token's own word and phone, with which people often label its VOT."""
        label = comparable(label)
        whole, own = label.casefold(), _folded(tuple(names))
        if whole in _folded(tuple(self.negative)):
            return Reading("neg")
        if whole in _folded(tuple(self.positive)):
            return Reading("pos")
        if _NEGATIVE.fullmatch(whole):
            return Reading("neg")
        words = [word for word in _BETWEEN_WORDS.split(label) if word]
        meanings = {_meaning(word, own) for word in words}
        if whole in own and whole not in ("lag", *EXCLUDED):
            return Reading("pos")
        if "excluded" in meanings:
            return Reading("excluded")
        signs: list[Kind] = [sign for sign in _SIGNS if sign in meanings]
        if is_stop(label) and label not in _UNSURE_STOPS:  # such as `p_h`
            return Reading("pos")
        if "unknown" in meanings or len(signs) > 1 or meanings <= {"checked"}:
            return Reading("pos" if ANY_OTHER in self.positive else "unknown")
        return Reading(signs[0] if signs else "pos", "checked" in meanings)


_SIGNS: tuple[Kind, ...] = ("pos", "neg", "lag")
_UNSURE_STOPS = ("c", "q")  # as likely a closure and a query


def verdict(note: str) -> Literal["checked", "excluded"] | None:
    """What the first word of a note says of its token."""
    first = re.split(r"[\s,.:;]", note.strip().casefold(), maxsplit=1)[0]
    return "checked" if first in CHECKED else "excluded" if first in EXCLUDED else None


def _meaning(word: str, names: frozenset[str]) -> str:
    folded = word.casefold()
    if said := verdict(folded):
        return said
    if _NEGATIVE.fullmatch(folded):
        return "neg" if len(folded) > 1 else "unknown"  # a dash between two words is no sign
    if _POSITIVE.fullmatch(folded):
        return "pos"
    if folded == "lag":
        return "lag"
    named = folded in names or (is_stop(word) and word not in _UNSURE_STOPS)
    return "unsigned" if named or _UNSIGNED.fullmatch(folded) else "unknown"


@functools.lru_cache(maxsize=256)
def _folded(labels: tuple[str, ...]) -> frozenset[str]:
    return frozenset(comparable(label).casefold() for label in labels)
