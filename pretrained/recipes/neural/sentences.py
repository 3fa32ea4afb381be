"""American English from Piper voices, for its flaps and unreleased stops, of which the recordings have few."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np
import soundfile

VOICES = ("en/en_US/john/medium/en_US-john-medium", "en/en_US/ljspeech/medium/en_US-ljspeech-medium")
_SENTENCES = 220  # from each voice
_MAY_FLAP = re.compile(r"[aeiour](tt?|dd?)[aeiouy].|[aeiou][tdpk]$|ty$")


def synthesised(folder: Path) -> Path:
    """Fill `folder` with sounds and their `.lab` files. The voices draw their own noise, so it is filled only once."""
    for seed, voice in enumerate(VOICES):
        if not (own := folder / Path(voice).name).exists():
            unfinished = folder.with_name("unfinished")
            unfinished.mkdir(parents=True, exist_ok=True)
            _speak(voice, unfinished, np.random.default_rng(seed))
            folder.mkdir(exist_ok=True)
            unfinished.rename(own)
    return folder


def _speak(name: str, folder: Path, rng: np.random.Generator) -> None:
    import onnxruntime
    import wordfreq
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice, SynthesisConfig

    onnxruntime.set_seed(0)
    model, settings = (hf_hub_download("rhasspy/piper-voices", name + suffix) for suffix in (".onnx", ".onnx.json"))
    voice, one_thread = PiperVoice.load(model, settings), onnxruntime.SessionOptions()
    one_thread.intra_op_num_threads = 1
    voice.session = onnxruntime.InferenceSession(model, one_thread)
    words = [word for word in wordfreq.top_n_list("en", 6000) if word.isalpha() and word.isascii()]
    weights = np.array([wordfreq.word_frequency(w, "en") ** 0.5 * (4 if _MAY_FLAP.search(w) else 1) for w in words])
    for number in range(_SENTENCES):
        text = " ".join(rng.choice(words, rng.integers(5, 12), p=weights / weights.sum())) + "."
        style = SynthesisConfig(length_scale=rng.uniform(0.85, 1.2), noise_scale=rng.uniform(0.4, 0.8))
        chunk = next(iter(voice.synthesize(text, style)))
        soundfile.write(folder / f"{number:03}.flac", chunk.audio_float_array, chunk.sample_rate)
        (folder / f"{number:03}.lab").write_text(text, encoding="utf-8")
