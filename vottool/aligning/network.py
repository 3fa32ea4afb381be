"""A small convolutional network that says which part of which sound each frame is."""

from __future__ import annotations

from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np

from vottool.aligning.spectra import features, mel_filters, power_spectra
from vottool.audio.clip import Array

WEIGHTS = Path(str(resources.files("vottool.pretrained") / "aligner.npz"))  # its card is aligner.md
STEPS_APART = (1, 1, 2, 3, 5)  # of the three frames that each layer looks at


def log_probabilities(samples: Array) -> Array:
    """(frames, outputs) for mono samples at 16 kHz. The outputs are those of sounds.py."""
    arrays, values = weights(), features(power_spectra(samples) @ mel_filters())
    for index, apart in enumerate(STEPS_APART):
        padded = np.zeros((len(values) + 2 * apart, values.shape[1]), np.float32)
        padded[apart:-apart] = values
        mixed = np.hstack([padded[: -2 * apart], values, padded[2 * apart :]]) @ arrays[f"weights{index}"]
        found = np.maximum(mixed + arrays[f"bias{index}"], 0)
        values = values + found if index else found
    scores: Array = values @ arrays["output_weights"] + arrays["output_bias"]
    scores -= scores.max(axis=1, keepdims=True)
    scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
    return scores


@cache
def weights() -> dict[str, Array]:
    with np.load(WEIGHTS) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}
