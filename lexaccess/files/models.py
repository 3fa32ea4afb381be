"""Model files: an `.npz` of plain arrays, with the format version, settings and provenance as JSON in one of them."""

import json
import os
import zipfile
import zlib
from dataclasses import asdict, fields
from importlib.resources import as_file, files
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from lexaccess.corpus import Lexicon
from lexaccess.errors import LexaccessError
from lexaccess.files.lexicons import english_lexicon
from lexaccess.knowledge.articulation import ArticulatoryModel
from lexaccess.knowledge.edits import EditTable
from lexaccess.knowledge.network import Network
from lexaccess.knowledge.summary import Knowledge
from lexaccess.knowledge.usage import NgramSpread, Variants
from lexaccess.model import Model, with_needed_frequencies
from lexaccess.phonetics.inventory import Inventory
from lexaccess.settings import Settings

FORMAT = "lexaccess model"
FORMAT_VERSION = 1
_PARTS = {
    "edits": EditTable,
    "articulation": ArticulatoryModel,
    "transducer": Network,
    "variants": Variants,
    "ngram_spread": NgramSpread,
}


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Write the model with the lexicon it was trained on. An existing file is replaced whole or not at all."""
    path, lexicon = Path(path), model.training_lexicon
    parts = {name: asdict(part) for name in _PARTS if (part := getattr(model.knowledge, name))}
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "settings": asdict(model.settings),
        "provenance": model.provenance,
        "phones": model.inventory.phones,
        "parts": list(parts),
    }
    arrays: dict[str, Any] = {"keys": model.keys, "weights": model.weights, "word_counts": model.knowledge.word_counts}
    arrays |= {f"{name}.{field}": array for name, part in parts.items() for field, array in part.items()}
    if lexicon:
        header |= {"words": lexicon.words, "baseforms": [" ".join(baseform) for baseform in lexicon.baseforms]}
        arrays["sizes"] = lexicon.sizes
        if lexicon.frequencies is not None:
            arrays["frequencies"] = lexicon.frequencies
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with unfinished.open("wb") as file:
            np.savez_compressed(file, header=np.array(json.dumps(header, ensure_ascii=False).encode()), **arrays)
        unfinished.replace(path)
    except OSError as error:
        raise LexaccessError(f"{path}: {error.strerror}; choose a place that can be written to") from None
    finally:
        unfinished.unlink(missing_ok=True)


def load_model(path: str | PathLike[str] | None = None, lexicon: Lexicon | None = None) -> Model:
    """Load a model file, or the pretrained English model.

    It chooses among the words of `lexicon`, else of the lexicon it was trained on, else of CMUdict.
    """
    if path is None:
        with as_file(files("lexaccess.pretrained") / "english.npz") as pretrained:
            return load_model(pretrained, lexicon)
    header, arrays = _read(Path(path))
    try:
        settings = Settings(**header["settings"])
        parts: dict[str, Any] = {}
        for name in header["parts"]:
            parts[name] = _PARTS[name](*(arrays[f"{name}.{field.name}"] for field in fields(_PARTS[name])))
        knowledge = Knowledge(word_counts=arrays["word_counts"], **parts)
        trained_on = None
        if "words" in header:
            baseforms = [tuple(baseform.split()) for baseform in header["baseforms"]]
            trained_on = Lexicon(header["words"], baseforms, arrays["sizes"], arrays.get("frequencies"))
        inventory, provenance = Inventory(tuple(header["phones"])), header["provenance"]
        keys, weights = arrays["keys"], arrays["weights"]
    except (KeyError, TypeError, LexaccessError):
        raise LexaccessError(f"{path}: parts of this model are missing or damaged; train it again") from None
    lexicon = with_needed_frequencies(lexicon or trained_on or english_lexicon(), settings)
    return Model(settings, inventory, knowledge, keys, weights, lexicon, trained_on, provenance)


def _read(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays["header"].item())
        version = int(header["format_version"]) if header["format"] == FORMAT else None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise LexaccessError(f"{path}: {error.strerror}; check the path") from None
    except (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error):
        version = None
    if version is None:
        raise LexaccessError(f"{path}: not a lexaccess model, or cut short; give a file written by 'lexaccess train'")
    if version > FORMAT_VERSION:
        raise LexaccessError(f"{path}: model format {version} is newer than this program reads; upgrade lexaccess")
    return header, arrays
