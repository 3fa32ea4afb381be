"""What a phone label means: in ARPAbet, IPA, X-SAMPA, DISC, Pinyin or Jyutping, or typed with Praat's trigraphs."""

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
    APPROXIMANT = auto()  # a glide or a liquid, which takes in every kind of r
    OTHER = auto()
    PAUSE = auto()
    UNKNOWN = auto()


class Alphabet(Enum):
    """In the order in which they are preferred where the labels fit several."""

    ARPABET = auto()  # with TIMIT's and Buckeye's additions
    IPA = auto()  # and X-SAMPA: the two agree wherever both use a letter
    DISC = auto()
    PINYIN = auto()  # and Jyutping, as initials and finals


_PAUSE = re.compile(
    r"|sil\w*|sp|spn|pau|epi|h#|ns|br|lg|cg|ls|(voc)?noise|iver|laugh|unknown|[#_.]+|<.*>|\{\w+\}|\[.*\]", re.IGNORECASE
)
_TRIGRAPH = re.compile(r"\\..")
_NEARLY_ALL = 0.9  # DISC and Pinyin reuse IPA's letters, so they must account for this share of the labels


def _table(**names: str) -> dict[str, Manner]:
    return {label: Manner[manner] for manner, labels in names.items() for label in labels.split()}


_ARPABET = _table(
    STOP="P T K B D G",
    CLOSURE="PCL TCL KCL BCL DCL GCL",
    VOWEL="AA AE AH AO AW AX AX-H AXR AY EH ER EY IH IX IY OW OY UH UW UX "
    "AAN AEN AHN AON AWN AYN EHN ERN EYN IHN IYN OWN OYN UHN UWN",
    APPROXIMANT="L R W Y EL WH",
    OTHER="CH DH DX EM EN ENG F HH HV JH M N NG NX Q S SH TH TQ V Z ZH",
)
_STRESS_OR_POSITION = re.compile(r"[012]?(_[BIES])?$")

_DISC = _table(
    STOP="p t k b d g",
    VOWEL="I E { V Q U @ i # $ u 3 1 2 4 5 6 7 8 9 c q 0 ~",
    APPROXIMANT="l r j w P R",
    OTHER="N m n f v T D s z S Z x h J _ C F H",
)

_PINYIN_STOPS = {"p": "pʰ", "t": "tʰ", "k": "kʰ", "kw": "kʷʰ", "b": "p", "d": "t", "g": "k", "gw": "kʷ"}
_INITIALS = _table(STOP=" ".join(_PINYIN_STOPS), APPROXIMANT="l r w y", OTHER="m n ng f h j q x zh ch sh z c s")
_FINAL = re.compile(r"[aeiouvüy]{1,3}(ng|[nmptkr])?r?[0-6]?|(m|ng?)[1-6]")

# These see a label without its diacritics.
_DIACRITIC = re.compile(r"_(\?\\|[^SZszfKCx])|[_:\"%'`=~+^-]|(?<=\D)\d+$")
_STOP = re.compile(r"([ptkbdgɡcɟqɢʈɖɓɗɠʄʛ]|[JG]\\)\1?|[pkbgɡ]h|kp|[gɡ]b|[kgɡ]w")
_VOWEL = re.compile(r"[aeiouyɑɐɒæɛɜɞɘəɚɝɪɨɔɵøœɶʊʉʌɯɤʏᵻıɿʅAEIOUYVQ@{}&1236-9]|M(?!\\)")
_APPROXIMANT = re.compile(r"([lrwjɹɻɭʎʟɫɥɰʋʍɾɽɺʁʀLHPRW45]|[rMLRv]\\)\1?")
_CONSONANT = re.compile(
    r"([ptkbdgɡcɟʈɖ]|J\\)?([fvszhxmnθðʃʒʂʐɕʑçʝɣχħʕɦɸβɬɮŋɲɳɴɱʔʙⱱTDSZCXNJFBGK?]\\?)\2?|[sz]h|jh|ng|n[yj]|[ʦʣʧʤʨʥ]"
)
_WHOLE_VOWEL = re.compile(rf"({_VOWEL.pattern}|[jwɹr\\]){{1,3}}")


def classify(labels: Collection[str], corpus_labels: frozenset[str] = frozenset()) -> dict[str, Manner]:
    """The manner of each of one tier's labels, in the tier's alphabet: `T` is a stop only in ARPAbet."""
    alphabet = alphabet_of(frozenset(labels), corpus_labels)
    spells_aspiration = any(label in labels or label in corpus_labels for label in ("ph", "kh", "bh", "gh"))
    return {label: _manner(label, alphabet, spells_aspiration) for label in labels}


def alphabet_of(labels: frozenset[str], corpus_labels: frozenset[str] = frozenset()) -> Alphabet:
    """The alphabet that fits a tier's labels best. Where several do, the labels of the whole corpus decide."""
    own, others = fits(labels), fits(corpus_labels)
    return max(Alphabet, key=lambda alphabet: (own[alphabet], others[alphabet]))


def in_ipa_letters(stop: str, alphabet: Alphabet) -> str:
    """A stop's label, rewritten where its letters would mislead a reader of IPA: Pinyin's `b` is /p/."""
    return _PINYIN_STOPS.get(stop, stop) if alphabet is Alphabet.PINYIN else without_trigraphs(stop)


@functools.lru_cache(maxsize=256)
def fits(labels: frozenset[str]) -> dict[Alphabet, int]:
    """How many of the labels are well formed in each alphabet."""
    spoken = [label for label in labels if not _PAUSE.fullmatch(label)]
    arpabet = [label.isupper() for label in spoken if _in_arpabet(label)]
    disc, pinyin = sum(label in _DISC for label in spoken), sum(bool(_in_pinyin(label)) for label in spoken)
    return {
        Alphabet.ARPABET: max(arpabet.count(True), arpabet.count(False)),  # a tier keeps to one case
        Alphabet.IPA: sum(map(_well_formed_ipa, spoken)),
        Alphabet.DISC: disc if disc >= _NEARLY_ALL * len(spoken) else 0,
        Alphabet.PINYIN: pinyin if pinyin >= _NEARLY_ALL * len(spoken) else 0,
    }


@functools.lru_cache(maxsize=1024)
def is_stop(label: str) -> bool:
    """Whether the label alone, with no tier to give its alphabet, can name a stop."""
    return Manner.STOP in (_in_arpabet(label), _in_ipa(label, spells_aspiration=False))


@functools.lru_cache(maxsize=1024)
def is_voiceless_stop(label: str) -> bool:
    label = without_trigraphs(label)
    return is_stop(label) and label[0] in "ptkcqʈPTK" and not re.search("\u032c|_v", label)


@functools.lru_cache(maxsize=1024)
def without_trigraphs(label: str) -> str:
    r"""The label as Praat shows it: `p\^h` is pʰ."""
    if not (label.isascii() and _TRIGRAPH.search(label)):
        return label
    from parselmouth import praat

    grid = praat.call("Create TextGrid", 0, 1, "phones", "")
    praat.call(grid, "Set interval text", 1, 1, label)
    praat.call(grid, "Convert to Unicode")
    return str(praat.call(grid, "Get label of interval", 1, 1))


@functools.lru_cache(maxsize=4096)
def _manner(label: str, alphabet: Alphabet, spells_aspiration: bool) -> Manner:
    if alphabet is Alphabet.DISC and label in _DISC:
        return _DISC[label]
    if _PAUSE.fullmatch(label):
        return Manner.PAUSE
    if alphabet is Alphabet.ARPABET and without_trigraphs(label).isascii():
        return _in_arpabet(label) or Manner.UNKNOWN
    return (_in_pinyin(label) if alphabet is Alphabet.PINYIN else None) or _in_ipa(label, spells_aspiration)


def _in_arpabet(label: str) -> Manner | None:
    name = _STRESS_OR_POSITION.sub("", label)
    return _ARPABET.get(name.upper()) if name.isupper() or name.islower() else None


def _in_pinyin(label: str) -> Manner | None:
    untoned = re.sub("[\u0300\u0301\u0304\u030c]", "", unicodedata.normalize("NFD", label))
    return _INITIALS.get(label) or (Manner.VOWEL if _FINAL.fullmatch(unicodedata.normalize("NFC", untoned)) else None)


def _in_ipa(label: str, spells_aspiration: bool) -> Manner:
    base = _base(label)
    if "ç" in without_trigraphs(label):  # a fricative, though Unicode takes it for c with a diacritic
        return Manner.OTHER
    if _STOP.fullmatch(base) or (spells_aspiration and base in ("th", "dh")):
        return Manner.STOP
    if _VOWEL.match(base) or (_APPROXIMANT.match(base) and _VOWEL.match(base, 1)):
        return Manner.VOWEL
    if _APPROXIMANT.fullmatch(base):
        return Manner.APPROXIMANT
    return Manner.OTHER if _CONSONANT.fullmatch(base) else Manner.UNKNOWN


@functools.lru_cache(maxsize=4096)
def _well_formed_ipa(label: str) -> bool:
    manner = _in_ipa(label, spells_aspiration=False)
    if manner is Manner.VOWEL:  # not `AA1`, `ah` or `ang`
        return bool(_WHOLE_VOWEL.fullmatch(_base(label))) and not re.fullmatch(r"[a-zA-Z]+[0-5](_[BIES])?", label)
    return manner is not Manner.UNKNOWN


def _base(label: str) -> str:
    """The label without diacritics, stress or tone."""
    letters = unicodedata.normalize("NFD", without_trigraphs(label)).replace("’", "")
    return _DIACRITIC.sub("", "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Lm", "Sk")))
