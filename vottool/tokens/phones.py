"""What a phone label means, in ARPAbet, IPA or X-SAMPA."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Collection
from enum import Enum, auto


class Manner(Enum):
    STOP = auto()
    CLOSURE = auto()  # TIMIT labels it apart from the release
    VOWEL = auto()
    APPROXIMANT = auto()
    OTHER = auto()
    PAUSE = auto()


_PAUSE = re.compile(r"|sil\w*|sp|spn|pau|epi|h#|ns|br|lg|cg|ls|noise|[#_.]+|<.*>|\{\w+\}|\[.*\]", re.IGNORECASE)

_ARPABET_NAMES = {
    Manner.STOP: "P T K B D G",
    Manner.CLOSURE: "PCL TCL KCL BCL DCL GCL",
    Manner.VOWEL: "AA AE AH AO AW AX AX-H AXR AY EH ER EY IH IX IY OW OY UH UW UX",
    Manner.APPROXIMANT: "L R W Y EL WH",
    Manner.OTHER: "CH DH DX EM EN ENG F HH HV JH M N NG NX Q S SH TH V Z ZH",
}
_ARPABET = {name: sound for sound, names in _ARPABET_NAMES.items() for name in names.split()}
_STRESS_OR_POSITION = re.compile(r"[012]?(_[BIES])?$")

# IPA and X-SAMPA agree wherever both use a letter, so one set of patterns reads both. They see no diacritics.
_DIACRITIC = re.compile(r"_(\?\\|[^SZszfKCx])|[_:\"%'`=~+^-]|(?<=\D)\d+$")
_STOP = re.compile(r"([ptkbdgɡcɟqɢʈɖɓɗɠʄʛ]|[JG]\\)\1?|[pkbgɡ]h|kp|[gɡ]b")
_VOWEL = re.compile(r"[aeiouyɑɐɒæɛɜɞɘəɚɝɪɨɔɵøœɶʊʉʌɯɤʏᵻıAEIOUYVQ@{}&1236-9]|M(?!\\)")
_APPROXIMANT = re.compile(r"([lrwjɹɻɭʎʟɫɥɰʋʍLHPW5]|[rMLv]\\)\1?")


def classify(labels: Collection[str]) -> dict[str, Manner]:
    """The sound of each of one tier's labels. The tier decides the alphabet: `T` is a stop only in ARPAbet."""
    spoken = {label for label in labels if not _PAUSE.fullmatch(label)}
    arpabet = {label: _in_arpabet(label) for label in spoken}
    only_arpabet = sum(sound is not None and len(label) > 1 for label, sound in arpabet.items())
    not_arpabet = sum(sound is None for sound in arpabet.values())
    if only_arpabet > not_arpabet or not not_arpabet:
        sounds = {label: sound or Manner.OTHER for label, sound in arpabet.items()}
    else:
        spells_aspiration = not spoken.isdisjoint(("ph", "kh", "bh", "gh"))
        sounds = {label: _in_ipa_or_sampa(label, spells_aspiration) for label in spoken}
    return {label: sounds.get(label, Manner.PAUSE) for label in labels}


def _in_arpabet(label: str) -> Manner | None:
    name = _STRESS_OR_POSITION.sub("", label)
    return _ARPABET.get(name.upper()) if name.isupper() or name.islower() else None


def _in_ipa_or_sampa(label: str, spells_aspiration: bool) -> Manner:
    letters = (c for c in unicodedata.normalize("NFD", label) if unicodedata.category(c) not in ("Mn", "Lm", "Sk"))
    base = _DIACRITIC.sub("", "".join(letters).replace("’", ""))
    if "ç" in label:  # a fricative, though Unicode takes it for c with a diacritic
        return Manner.OTHER
    if _STOP.fullmatch(base) or (spells_aspiration and base in ("th", "dh")):
        return Manner.STOP
    if _VOWEL.match(base) or (_APPROXIMANT.match(base) and _VOWEL.match(base, 1)):
        return Manner.VOWEL
    return Manner.APPROXIMANT if _APPROXIMANT.fullmatch(base) else Manner.OTHER


@functools.lru_cache(maxsize=1024)
def is_voiceless_stop(label: str) -> bool:
    """Whether the label alone, in any alphabet that has it, names a voiceless stop."""
    is_stop = Manner.STOP in (_in_arpabet(label), _in_ipa_or_sampa(label, spells_aspiration=False))
    return is_stop and label[0] in "ptkcqʈPTK" and not re.search("\u032c|_v", label)
