"""The first labels, from pocketsphinx's English model, so that the recipe needs no earlier aligner of ours."""

from __future__ import annotations

from functools import cache

import numpy as np
from pocketsphinx import Decoder

from vottool.aligning import lexicon, typed
from vottool.aligning.placing import Phone, Word
from vottool.aligning.sounds import PARTS, parts
from vottool.audio.clip import RATE, Array

_SOUNDS = {
    "P": "p", "T": "t", "K": "k", "B": "b", "D": "d r", "G": "g", "CH": "tʃ", "JH": "dʒ",
    "F": "f", "V": "v", "TH": "θ", "DH": "ð", "S": "s", "Z": "z", "SH": "ʃ", "ZH": "ʒ", "HH": "h x ʁ",
    "M": "m", "N": "n", "NG": "ŋ", "L": "l", "R": "ɹ", "W": "w", "Y": "j",
    "AA": "a ɑ", "AE": "æ", "AH": "ʌ ə", "AO": "ɔ", "EH": "ɛ", "ER": "ɚ ø", "EY": "e", "IH": "ɪ", "IY": "i y",
    "OW": "o", "UH": "ʊ", "UW": "u", "AY": "aɪ", "AW": "aʊ",
}  # fmt: skip
_NEAREST = {parts(sound)[0]: english for english, sounds in _SOUNDS.items() for sound in sounds.split()}
_HOP = RATE // 100
_DELAY = 0.0078  # seconds: a frame's window is 25.6 ms long, and the frame stands for its middle 10 ms


def align(samples: Array, text: str, language: str) -> list[Word] | None:
    """Every word of the text in its usual pronunciation, or None."""
    known = lexicon.load(language)
    words = [(word, next(iter(known.pronunciations(word)), ())) for word in typed.words(text)]
    if not words or not all(phones for _, phones in words):
        return None
    span = _loud_stretch(samples) if len(words) <= 2 else slice(0, None)  # or silence would swallow a lone word
    names = ["_".join(_NEAREST[part] for phone in phones for part in parts(phone)[::PARTS]) for _, phones in words]
    found = _frames(samples[span], names)
    if len(found) != len(words):
        return None
    aligned = []
    for (word, phones), frames in zip(words, found, strict=True):
        firsts = np.cumsum([0, *(len(parts(phone)) // PARTS for phone in phones)])
        edges = [span.start / RATE + _DELAY + frames[first] / 100 for first in firsts]
        aligned.append(Word(word, edges[0], edges[-1], tuple(map(Phone, phones, edges, edges[1:]))))
    return aligned


def _frames(samples: Array, names: list[str]) -> list[list[int]]:
    """For each word, named by its English phones, the frames at which they begin and the last one ends."""
    decoder, sound = _decoder(pauses=len(names) > 1), (samples * 20000).astype(np.int16).tobytes()
    for name in names:
        if decoder.lookup_word(name) is None:
            decoder.add_word(name, name.replace("_", " "), False)
    try:
        for prepare in (lambda: decoder.set_align_text(" ".join(names)), decoder.set_alignment):
            prepare()
            decoder.start_utt()
            decoder.process_raw(sound, full_utt=True)
            decoder.end_utt()
    except RuntimeError:
        _decoder.cache_clear()
        return []
    words = decoder.get_alignment()
    return [[*(phone.start for phone in word), word.start + word.duration] for word in words if word.name in names]


def _loud_stretch(samples: Array) -> slice:
    """Within 18 dB of the peak at 300 to 3500 Hz, and 120 ms to each side."""
    frames = np.resize(samples, (len(samples) // _HOP + 1, _HOP))
    level = np.convolve((np.abs(np.fft.rfft(frames)[:, 3:36]) ** 2).sum(axis=1), np.ones(3), "same")
    loud = np.flatnonzero(level >= level.max() * 10**-1.8)
    return slice(max(0, int(loud[0]) - 12) * _HOP, (int(loud[-1]) + 12) * _HOP)


@cache
def _decoder(pauses: bool) -> Decoder:
    beams = {"beam": 1e-120, "wbeam": 1e-120, "pbeam": 1e-120}
    return Decoder(lm=None, dict=None, bestpath=False, loglevel="FATAL", silprob=0.1 if pauses else 1e-30, **beams)
