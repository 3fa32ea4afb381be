"""From a transcription as people write it, in ARPAbet or IPA, to phones, and back."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Literal

from lexaccess.errors import LexaccessError
from lexaccess.phonetics.ipa import (
    DIACRITICS,
    LETTERS,
    NASAL,
    NONSYLLABIC,
    RHOTIC,
    SYLLABIC,
    TIE,
    UNRELEASED,
    VOICELESS,
)

Alphabet = Literal["ARPAbet", "IPA"]
Pronunciation = tuple[str, ...]

MAX_PHONES = 100
MAX_UTTERANCE_PHONES = 10_000  # between boundaries
NO_PHONES = "no phones; write them with spaces between, as in 'p r aa l iy'"
_PAUSE = re.compile(r"(?:sil|sp|spn|nsn|lau|oov|pau|epi|h#|<sil>|<p:>|<eps>|\+\S+\+)(?:_[bies])?", re.IGNORECASE)
# Kaldi marks the phone that begins a word, is inside it, ends it, or is its single phone.
_KALDI_POSITION = re.compile(r"(?<=\S)_[BIES](?!\S)", re.IGNORECASE)


def _pairs(table: str) -> dict[str, str]:
    return dict(entry.split("=") for entry in table.split())


_VOWELS = _pairs(
    "aa=ɑ ae=æ ah=ʌ ao=ɔ aw=aʊ ax=ə axr=ə˞ ay=aɪ eh=ɛ er=ɜ˞ ey=eɪ ih=ɪ ix=ɨ iy=i ow=oʊ oy=ɔɪ uh=ʊ uw=u ux=ʉ ax-h=ə̥"
)
_CONSONANTS = _pairs(
    "b=b ch=tʃ d=d dh=ð dx=ɾ el=l̩ em=m̩ en=n̩ eng=ŋ̩ f=f g=ɡ hh=h hv=ɦ jh=dʒ k=k l=l lg=lˠ m=m n=n ng=ŋ nx=ɾ̃ "
    "p=p q=ʔ r=ɹ s=s sh=ʃ t=t th=θ v=v w=w wh=ʍ y=j z=z zh=ʒ"
)
_PLAIN_ARPABET = _CONSONANTS | _VOWELS | {f"{name}_n": phone + NASAL for name, phone in _VOWELS.items()}
_ARPABET_NAMES = {phone: name for name, phone in _PLAIN_ARPABET.items()}
_ARPABET_NAMES |= {_CONSONANTS[stop] + UNRELEASED: f"{stop}cl" for stop in "ptkbdg"}
_ARPABET = (
    _PLAIN_ARPABET
    | {f"{stop}cl": _CONSONANTS[stop] for stop in "ptkbdg"}
    | {
        written: _VOWELS["ax" if (name, stress) == ("ah", "0") else name] + mark
        for name in _VOWELS
        for stress in "012"
        for written, mark in ((f"{name}{stress}", ""), (f"{name}{stress}_n", NASAL), (f"{name}_n{stress}", NASAL))
    }
)
# TIMIT writes a stop's closure before its release, and the slides also write a diphthong in halves: `pcl p`, `ay1 ay2`.
_FIRST_HALF = re.compile(
    r"\b(?:(?i:([ptkbdg])cl (?=\1\b)|tcl (?=ch\b)|dcl (?=jh\b))|((?:a[wy]|ey|o[wy])(?:_n)?)1 (?=\2[2]\b))"
)
_MAY_HAVE_HALVES = re.compile("cl|CL|[wyn]2")  # a much quicker test

# Stress, tone and boundaries are not phones.
_PROSODY = "ˈˌ'.‿|‖~˥˦˧˨˩⁰¹²³⁴⁵⁶⁻↓↑ꜜꜛ↗↘\u0300\u0301\u0302\u0304\u030b\u030c\u030f\u200d"
_RESPELLINGS = str.maketrans(
    _pairs("g=ɡ :=ː ɚ=ə˞ ɝ=ɜ˞ ɫ=lˠ ʧ=tʃ ʤ=dʒ \u0334=ˠ ǝ=ə ε=ɛ ɩ=ɪ ɷ=ʊ ȵ=ɲ ɿ=z̩ ʅ=ʐ̩")
    | _pairs(f"ʦ=t{TIE}s ʣ=d{TIE}z ʨ=t{TIE}ɕ ʥ=d{TIE}ʑ")
    | {"\u035c": TIE, "\u030a": VOICELESS, "\u030d": SYLLABIC, "\u0311": NONSYLLABIC}
    | dict.fromkeys(_PROSODY, "")
)
_MFA_DIPHTHONGS = _pairs("aj=aɪ aw=aʊ ej=eɪ ow=oʊ ɔj=ɔɪ əw=oʊ")
_MARKS = f"[{DIACRITICS}]*"
_LETTER = f"[{''.join(LETTERS)}]{_MARKS}"
_IPA_PHONE = re.compile(f"{_MARKS}(?:(?:tʃ|dʒ|[aeɔ]ɪ|[ao]ʊ){_MARKS}|{_LETTER}(?:{TIE}{_LETTER})*)")
# Set off by spaces, these pairs of letters are one phone even without a tie bar: affricates and double articulations.
_UNTIED_PHONE = re.compile("p[fɸ]|b[vβ]|[tʈ][sʃɕʂθɬ]|[dɖ][zʒʑʐðɮ]|cç|ɟʝ|kx|qχ|kp|ɡb|ŋm")
# Other runs of ASCII letters are far likelier a spelling or mistyped ARPAbet than IPA.
_ASCII_CLUSTER = re.compile("[aeiouy][aeiouy]?[aeiouyjw]|[jw][aeiou]|m[bpv]|n[dtz]")
_NO_MARKS = str.maketrans(dict.fromkeys(DIACRITICS))


class NotationError(LexaccessError):
    """A transcription that cannot be read. `index` says which one, so that a file's reader can name the line."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


def parse(transcription: str) -> Pronunciation:
    """Read one transcription, such as "p r aa l iy", "P R AA1 L IY0" or "[ˈpɹɑli]"."""
    if phones := parse_all([transcription])[0]:
        return phones
    raise NotationError(NO_PHONES, 0)


def parse_all(
    transcriptions: Sequence[str], *, alphabet: Alphabet | None = None, of_utterances: bool = False
) -> list[Pronunciation]:
    """Read transcriptions that share an alphabet, as those of one file do. One of only pauses has no phones."""
    limit = MAX_UTTERANCE_PHONES if of_utterances else MAX_PHONES
    written = [_symbols(transcription) for transcription in transcriptions]
    symbols = set().union(*written)
    alphabet = alphabet or _alphabet(symbols, written)
    readings = {symbol: _read(symbol, alphabet) for symbol in symbols}
    single = {symbol: phones[0] for symbol, phones in readings.items() if phones and len(phones) == 1}
    pronunciations = []
    for index, row in enumerate(written):
        try:
            phones = tuple([single[symbol] for symbol in row])
        except KeyError:
            # Plain letters such as `bi` are IPA between brackets, or beside other IPA unless ARPAbet has them.
            bracketed, among_others = (
                transcriptions[index].lstrip().startswith(("[", "/")),
                len(row) > 1 or of_utterances,
            )
            parts = [_read(symbol, alphabet, bracketed or (among_others and symbol not in _ARPABET)) for symbol in row]
            if None in parts:
                raise NotationError(_unknown_phone(row[parts.index(None)], alphabet), index) from None
            phones = tuple(phone for part in parts for phone in part or ())
        if len(phones) > limit:
            advice = "divide them" if of_utterances else "give one word at a time, or use 'lexaccess decode'"
            raise NotationError(f"{len(phones)} phones, and the limit is {limit}; {advice}", index)
        pronunciations.append(phones)
    return pronunciations


def alphabet_of(*transcriptions: str) -> Alphabet:
    written = [_symbols(transcription) for transcription in transcriptions]
    return _alphabet(set().union(*written), written)


def is_pause(label: str) -> bool:
    """Whether the label stands for silence or noise, such as `sil`, `spn` or `+SPN+`."""
    return _PAUSE.fullmatch(label) is not None


def spaced_phones(transcriptions: Sequence[str]) -> list[str]:
    """Each transcription with a space between its phones, and without brackets, pauses and Kaldi's position marks.

    The symbols stay as their author wrote them, unless the transcriptions are IPA that runs phones together.
    """
    written = [[symbol for symbol in _split(text) if not is_pause(symbol)] for text in transcriptions]
    symbols = set().union(*written)
    spaced = sum(len(row) > 1 for row in written)
    joined = sum(len(row) == 1 and len(_read(row[0], "IPA", any_letters=True) or ()) > 1 for row in written)
    if joined > spaced and _alphabet(symbols, written) == "IPA":
        written = [[spell(phone, "IPA") for phone in row] for row in parse_all(transcriptions)]
    return [" ".join(row) for row in written]


def with_unreleased_stops(transcription: str, phones: Pronunciation) -> Pronunciation:
    """The transcription's phones, with IPA's mark on each stop that is written as a closure alone, such as `tcl`."""
    if not _MAY_HAVE_HALVES.search(transcription):
        return phones
    symbols = [symbol.lower() for symbol in _symbols(transcription) if not is_pause(symbol)]
    if len(symbols) != len(phones):  # IPA
        return phones
    return tuple(phone + UNRELEASED * symbol.endswith("cl") for symbol, phone in zip(symbols, phones, strict=True))


def spell(phone: str, alphabet: Alphabet) -> str:
    """Write a phone for a reader. One that ARPAbet has no name for stays in IPA."""
    if alphabet == "ARPAbet" and phone in _ARPABET_NAMES:
        return _ARPABET_NAMES[phone]
    return unicodedata.normalize("NFC", phone.replace("ə˞", "ɚ").replace("ɜ˞", "ɝ").replace("lˠ", "ɫ"))


def _split(transcription: str) -> list[str]:
    text = transcription.strip().strip("[]/")
    return (_KALDI_POSITION.sub("", text) if "_" in text else text).split()


def _symbols(transcription: str) -> list[str]:
    symbols = _split(transcription)
    if "ɔ" in symbols:  # unlike `a ɪ`, this diphthong is two English vowels until its glide is marked
        return ["ɪ" + NONSYLLABIC if pair == ("ɔ", "ɪ") else pair[1] for pair in pairwise(["", *symbols])]
    if _MAY_HAVE_HALVES.search(transcription):
        return _FIRST_HALF.sub("", " ".join(symbols)).split()
    return symbols


def _alphabet(symbols: set[str], written: Iterable[list[str]]) -> Alphabet:
    """The alphabet that reads more of the text. `p`, `r` and `y` are in both; ARPAbet has them on a tie."""
    votes = {symbol: (_read(symbol, "IPA") is not None) - (_read(symbol, "ARPAbet") is not None) for symbol in symbols}
    if max(votes.values(), default=0) <= 0:
        return "ARPAbet"
    return "IPA" if sum(votes[symbol] for row in written for symbol in row) > 0 else "ARPAbet"


@cache
def _read(symbol: str, alphabet: Alphabet, any_letters: bool = False) -> Pronunciation | None:
    """The phones in a stretch of text without spaces, or None if the alphabet does not have it."""
    if is_pause(symbol):
        return ()
    if alphabet == "ARPAbet":
        return (_ARPABET[symbol.lower()],) if symbol.lower() in _ARPABET else None
    text = unicodedata.normalize("NFD", symbol).replace("c\u0327", "ç").translate(_RESPELLINGS)
    if text == RHOTIC:
        return ("ə˞" + NONSYLLABIC,)
    letters = text.translate(_NO_MARKS)
    if not letters:  # set off by spaces, a diacritic belongs to no phone
        return ()
    if _UNTIED_PHONE.fullmatch(letters):
        return (text,)
    phones = _IPA_PHONE.findall(_MFA_DIPHTHONGS.get(text, text))
    if "".join(phones) != _MFA_DIPHTHONGS.get(text, text):
        return None
    is_cluster = _ASCII_CLUSTER.fullmatch(symbol) and symbol not in _ARPABET
    if len(phones) > 1 and symbol.isascii() and not (is_cluster or any_letters):
        return None
    return tuple(phone.replace(TIE, "") for phone in phones)


def _unknown_phone(symbol: str, alphabet: Alphabet) -> str:
    if "|" in symbol:
        return "'|' divides words, and one word is wanted here; use 'lexaccess decode' for several"
    other: Alphabet = "IPA" if alphabet == "ARPAbet" else "ARPAbet"
    if _read(symbol, other) is not None:
        return f"unknown phone {symbol!r}: it is {other} and the rest is {alphabet}; keep to one alphabet"
    return f"unknown phone {symbol[:40]!r}; write ARPAbet or IPA, with spaces between the phones"
