"""The words in a text as people type it, without punctuation, notes such as [laughs], or numbering."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Iterator

_NOTE = re.compile(
    r"\[[^\[\]\n]*\] | <[^<>\n]*> | \{[^{}\n]*\} | \(\([^()\n]*\)\) | (?<!\w)\([^\s()]*\)(?!\w) | (?<!\*)\*[^\s*]+\*"
    r"| \b\d+:\d\d:\d\d(?:[.,]\d+)? | \b\d+:\d\d\.\d{3}\b",
    re.VERBOSE,
)
_APOSTROPHES = str.maketrans("’‘ʼ`´‐‑", "'''''--", "\u00ad\u200b\ufeff()")
_SPOKEN_SIGNS = "%&$€£°"
_WORD = re.compile(r"[wd][wdm]*(?:(?:['·-]|(?<=d)[.,:](?=d))[wd][wdm]*)*")  # in the letters of `_kind`
_NUMBERING = re.compile(r"\s*(\d+)(?:[.):]\s*|[\t,;]\s*|\s+)(?=[^\d\s])")
_SUBTITLE_NUMBER = re.compile(r"^(?:WEBVTT|\d+(?=\s*\n.*-->))", re.MULTILINE)
_SPEAKER = re.compile(r"\s*([^\W\d][\w.'-]*(?: [\w.'-]+){0,2}) ?:\s")


def words(text: str) -> list[str]:
    """The words, in lower case: "Don't [laughs] pay $3.50!" gives don't, pay, $3.50."""
    text = normal(_NOTE.sub(" ", text))
    kinds = "".join(map(_kind, text))
    return [text[word.start() : word.end()] for word in _WORD.finditer(kinds)]


def notes(text: str) -> list[str]:
    """What `words` leaves out as not spoken: anything in brackets, or one word in parentheses or between stars."""
    return _NOTE.findall(text)


def normal(text: str) -> str:
    """Text as words are compared: in lower case, with one spelling of each accent and apostrophe."""
    return unicodedata.normalize("NFKC", text.translate(_APOSTROPHES)).replace("İ", "i").lower()


def turns(text: str) -> Iterator[tuple[str, str]]:
    """Each line's speaker and its text. The speaker is empty unless lines begin as in "Ana: ..."."""
    lines = _unnumbered([line for line in _SUBTITLE_NUMBER.sub("", text).splitlines() if words(line) or notes(line)])
    labels = [_SPEAKER.match(_NOTE.sub(lambda note: " " * len(note[0]), line)) for line in lines]
    names = [label[1] for label in labels if label]
    is_dialogue = len(names) > 1 and (len(names) == len(lines) or len(set(names)) < len(names))
    speaker = ""
    for line, label in zip(lines, labels, strict=True):
        if label and is_dialogue:
            speaker, line = label[1], line[label.end() :]
        yield speaker, line


def _unnumbered(lines: list[str]) -> list[str]:
    """The lines without their numbers, if nearly all have one and the numbers mostly rise."""
    found = [_NUMBERING.match(line) for line in lines]
    numbers = [int(number[1]) for number in found if number]
    rising = sum(a < b for a, b in itertools.pairwise(numbers))
    if len(numbers) < max(2, len(lines) - 1) or 2 * rising < len(numbers):
        return lines
    return [line[number.end() :] if number else line for line, number in zip(lines, found, strict=True)]


def _kind(character: str) -> str:
    """`d` for a digit, `w` for a letter and `m` for a mark on one. Patterns know nothing of vowel signs and accents."""
    category = unicodedata.category(character)[0]
    if character.isdecimal():
        return "d"
    if category == "L" or character in _SPOKEN_SIGNS:
        return "w"
    return "m" if category == "M" or character in "\u200c\u200d" else character
