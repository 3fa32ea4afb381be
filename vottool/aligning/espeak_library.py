"""The calls that we make to espeak-ng's C library, wherever it is installed."""

from __future__ import annotations

import contextlib
import ctypes
import itertools
import threading
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import espeakng_loader

from vottool.errors import VotError

_LONGEST_PATH = 150  # of its data, which must fit a buffer of 160 bytes
_NO_SOUND, _DO_NOT_EXIT = 2, 0x8000
_UTF8, _IPA_WITH_UNDERSCORES = 1, ord("_") << 8 | 2
_ONE_AT_A_TIME = threading.Lock()


class Voice(NamedTuple):
    name: str  # as in "English (America)"
    identifier: bytes


class _Listed(ctypes.Structure):
    _fields_ = [(name, ctypes.c_char_p) for name in ("name", "languages", "identifier")]


@cache
def voices() -> dict[str, Voice]:
    """By language code."""
    found: dict[str, Voice] = {}
    with _library() as library:
        for voice in (each.contents for each in itertools.takewhile(bool, library.espeak_ListVoices(None))):
            found.setdefault(voice.languages[1:].decode(), Voice(voice.name.decode(), voice.identifier))
    return found


def spell(text: str, code: str) -> str:
    """The phones in IPA, with `_` between them and a space between words."""
    voice, encoded, clauses = voices()[code], text.encode(), []
    rest = ctypes.c_char_p(encoded)  # the library moves it along the text
    with _library() as library:
        _choose(library, voice)
        while rest.value is not None:
            clauses.append(library.espeak_TextToPhonemes(ctypes.byref(rest), _UTF8, _IPA_WITH_UNDERSCORES) or b"")
    return b" ".join(clauses).decode(errors="ignore")


@lru_cache(1)
def _choose(library: ctypes.CDLL, voice: Voice) -> None:
    if library.espeak_SetVoiceByName(voice.identifier):
        raise VotError(f"espeak-ng cannot load its rules for {voice.name}. Install espeakng-loader again.")


@contextlib.contextmanager
def _library() -> Iterator[ctypes.CDLL]:
    """It cannot open a long path, nor on Windows one with an accent, so it then works from inside its folder."""
    data = espeakng_loader.get_data_path()
    plain = data.isascii() and len(data) <= _LONGEST_PATH
    with _ONE_AT_A_TIME, contextlib.nullcontext() if plain else contextlib.chdir(Path(data).parent):
        yield _started(data if plain else ".")


@cache
def _started(data: str) -> ctypes.CDLL:
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    library.espeak_ListVoices.restype = ctypes.POINTER(ctypes.POINTER(_Listed))
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    if library.espeak_Initialize(_NO_SOUND, 0, data.encode(), _DO_NOT_EXIT) <= 0:
        raise VotError("espeak-ng cannot read its data. Install espeakng-loader again.")
    return library
