"""Load and save models."""

from __future__ import annotations

import hashlib
import os
from dataclasses import asdict, replace
from importlib import resources
from pathlib import Path

import numpy as np

from vottool import defaults
from vottool.audio.clip import HOP, Clip
from vottool.errors import VotError
from vottool.files import archive
from vottool.models.base import Model
from vottool.models.neural import network
from vottool.models.neural.model import NeuralModel
from vottool.models.paper.model import PaperModel
from vottool.models.search import Limits

FORMAT_VERSION = 2  # version 1 names no architecture
MOST_BYTES = 8_000_000  # unpacked; the default model has under 2 MB
PRETRAINED = {"default": "neural.npz", "neural": "neural.npz", "paper": "paper.npz"}
_CLASSES: dict[str, type[Model]] = {NeuralModel.features: NeuralModel, PaperModel.features: PaperModel}


def load_model(name: str | os.PathLike[str] = defaults.MODEL) -> Model:
    """A pretrained model by its name, or a file that `train` wrote."""
    if isinstance(name, str) and name in PRETRAINED:
        path = Path(str(resources.files("vottool.pretrained") / PRETRAINED[name]))
    elif not (path := Path(name)).exists():
        raise VotError(f'there is no model "{name}". Give a file, or one of: {", ".join(PRETRAINED)}.')
    with archive.opened(path, "model", FORMAT_VERSION, MOST_BYTES) as (header, arrays):
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError
        fingerprint = hashlib.sha256(repr(header["limits"]).encode())
        for key in sorted(arrays):
            fingerprint.update(arrays[key].tobytes())
        calibration = arrays.pop("calibration")
        weights = {key: array.astype(np.float32) for key, array in arrays.items()}
        label = f"{path.stem}-{fingerprint.hexdigest()[:8]}"
        model = _CLASSES[header["features"]](
            weights, calibration, Limits(**header["limits"]), dict(header["provenance"]), label
        )
        if isinstance(model, NeuralModel):
            model = replace(model, architecture=_architecture(header.get("architecture", network.FIRST.name), path))
        model.measure(Clip(np.sin(np.arange(64 * HOP, dtype=np.float32) ** 2), range(64), range(32)))  # checks shapes
    return model


def _architecture(name: str, path: Path) -> network.Architecture:
    if name not in network.ARCHITECTURES:
        raise VotError(f'{path} holds the network "{name}", which is newer than this vottool. Upgrade vottool.')
    return network.ARCHITECTURES[name]


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    header = {"features": model.features, "limits": asdict(model.limits), "provenance": model.provenance}
    if isinstance(model, NeuralModel):
        header["architecture"] = model.architecture.name
    archive.save(Path(path), "model", FORMAT_VERSION, header, {"calibration": model.calibration, **model.weights})
