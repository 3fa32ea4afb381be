"""Connected speech from Piper voices. Its stops have no marks until the half-trained network gives them some."""

from __future__ import annotations

import pickle
from itertools import pairwise
from pathlib import Path

import numpy as np
import soxr

from vottool.audio.clip import RATE

from .speech import Span, Utterance, burstless_outside

VOICES = {  # and the number of utterances from each
    "en/en_US/john/medium/en_US-john-medium": 560,
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium": 400,
    "en/en_GB/cori/high/en_GB-cori-high": 90,
}
_VOWELS = set("aeiouæɐɑɒɔəɚɛɜɪʊʌᵻ")
_BURST_LIKE = set("pbtdkɡʔð")  # English ð is often said as a stop
# A voice starts to count a phone's time late: a stop's burst comes some 15 ms before that.
_BURST_MS, _DOUBTFUL_MS = (-45, -5), (-95, 10)


def synthesised(cache: Path) -> list[Utterance]:
    """The voices draw their own noise, so the cache is what makes a rerun repeat."""
    if not cache.exists():
        rng = np.random.default_rng(0)
        cache.write_bytes(pickle.dumps([u for voice, count in VOICES.items() for u in _speak(voice, count, rng)]))
    return [_utterance(*spoken) for spoken in pickle.loads(cache.read_bytes())]


def _speak(name: str, count: int, rng: np.random.Generator) -> list[tuple]:
    import onnxruntime
    import wordfreq
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice, SynthesisConfig

    onnxruntime.set_seed(0)
    model, settings = (hf_hub_download("rhasspy/piper-voices", name + suffix) for suffix in (".onnx", ".onnx.json"))
    voice = PiperVoice.load(model, settings, include_alignments=True)
    words = [word for word in wordfreq.top_n_list("en", 6000) if word.isalpha() and word.isascii()]
    weights = np.array([wordfreq.word_frequency(w, "en") ** 0.5 * (2 if w[0] in "pbtdkcg" else 1) for w in words])
    spoken = []
    for _ in range(count):
        text = " ".join(rng.choice(words, rng.choice([1, 3, 7, 9, 11]), p=weights / weights.sum())) + "."
        style = SynthesisConfig(length_scale=rng.uniform(0.85, 1.3), noise_scale=rng.uniform(0.4, 0.8))
        chunk = next(iter(voice.synthesize(text, style, include_alignments=True)))
        phones = [(a.phoneme, 1000 * a.num_samples / chunk.sample_rate) for a in chunk.phoneme_alignments or []]
        spoken.append((soxr.resample(chunk.audio_float_array, chunk.sample_rate, RATE), Path(name).name, phones))
    return spoken


def _utterance(samples: np.ndarray, speaker: str, durations: list[tuple[str, float]]) -> Utterance:
    phones: list[tuple[str, Span]] = []
    time = 0.0
    for symbol, duration in durations:
        if phones and symbol in " ˈˌː":  # marks take time too
            phones[-1] = phones[-1][0], (phones[-1][1][0], time + duration)
        else:
            phones.append((symbol, (time, time + duration)))
        time += duration
    doubtful = [(a + _DOUBTFUL_MS[0], b + _DOUBTFUL_MS[1]) for p, (a, b) in phones if p in _BURST_LIKE]
    utterance = Utterance(samples, "sentences", speaker, burstless_outside(len(samples), doubtful))
    for (phone, (start, _)), (following, _) in pairwise(phones):
        if phone in "pbtdkɡ" and (following in _VOWELS or following in "lɹwj"):
            utterance.aligned.append(((start + _BURST_MS[0], start + _BURST_MS[1]), phone in "ptk"))
    return utterance
