"""Model files. The header holds the format version, the settings, the provenance and the words."""

from dataclasses import asdict, fields
from os import PathLike
from pathlib import Path
from typing import Any

from lexaccess.corpus import Lexicon
from lexaccess.errors import LexaccessError
from lexaccess.files import english
from lexaccess.files.archives import Arrays, Header, pack_lexicon, read_archive, unpack_lexicon, write_archive
from lexaccess.files.damage import is_sound
from lexaccess.knowledge.articulation import ArticulatoryModel
from lexaccess.knowledge.edits import EditTable
from lexaccess.knowledge.network import Network
from lexaccess.knowledge.summary import Knowledge
from lexaccess.knowledge.usage import NgramSpread, Variants
from lexaccess.model import Model, with_needed_frequencies
from lexaccess.phonetics.inventory import Inventory
from lexaccess.phonetics.packed import Packed
from lexaccess.settings import Settings

FORMAT = "lexaccess model"
FORMAT_VERSION = 2
_PARTS = {
    "edits": EditTable,
    "articulation": ArticulatoryModel,
    "transducer": Network,
    "variants": Variants,
    "ngram_spread": NgramSpread,
}


def save_model(model: Model, path: str | PathLike[str]) -> None:
    """Write the model with the lexicon it was trained on. An existing file is replaced whole or not at all."""
    parts = {name: asdict(part) for name in _PARTS if (part := getattr(model.knowledge, name))}
    header, arrays = pack_lexicon(model.training_lexicon) if model.training_lexicon else ({}, {})
    header |= {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "settings": asdict(model.settings),
        "provenance": model.provenance,
        "phones": model.inventory.phones,
        "parts": list(parts),
        "carries_over": model.knowledge.carries_over,
    }
    arrays |= {"keys": model.keys, "weights": model.weights, "word_counts": model.knowledge.word_counts}
    arrays |= {f"{name}.{field}": array for name, part in parts.items() for field, array in part.items()}
    write_archive(Path(path), header, arrays)


def load_model(path: str | PathLike[str] | None = None, lexicon: Lexicon | None = None) -> Model:
    """Load a model file, or the pretrained English model.

    It chooses among the words of `lexicon`, else of the lexicon it was trained on, else of CMUdict.
    """
    path = english.MODEL if path is None else Path(path)
    header, arrays = read_archive(path)
    version = header.get("format_version")
    if header.get("format") != FORMAT or not isinstance(version, int):
        raise LexaccessError(f"{path}: not a lexaccess model, or cut short; give a file written by 'lexaccess train'")
    if version > FORMAT_VERSION:
        raise LexaccessError(f"{path}: model format {version} is newer than this program reads; upgrade lexaccess")
    try:
        if version == 1:
            _upgrade_format_1(header, arrays)
        settings = Settings(**header["settings"])
        parts: dict[str, Any] = {}
        for name in header["parts"]:
            parts[name] = _PARTS[name](*(arrays[f"{name}.{field.name}"] for field in fields(_PARTS[name])))
        knowledge = Knowledge(word_counts=arrays["word_counts"], carries_over=header["carries_over"], **parts)
        trained_on = unpack_lexicon(header, arrays) if "words" in header else None
        inventory, provenance = Inventory(tuple(header["phones"])), header["provenance"]
        keys, weights = arrays["keys"], arrays["weights"]
        sound = is_sound(settings, inventory, knowledge, keys, weights, trained_on)
    except (KeyError, TypeError, ValueError, IndexError, AttributeError):
        sound = False
    if not sound:
        raise LexaccessError(f"{path}: parts of this model are missing or damaged; train it again")
    lexicon = with_needed_frequencies(lexicon or trained_on or english.english_lexicon(), settings)
    return Model(settings, inventory, knowledge, keys, weights, lexicon, trained_on, provenance)


def may_be_replaced(path: Path) -> bool:
    """Whether the file is a model, or a damaged one, and so neither a table nor vottool's model."""
    header, _ = read_archive(path)
    return header.get("format") == FORMAT if header else path.resolve().suffix.lower() == ".npz"


def _upgrade_format_1(header: Header, arrays: Arrays) -> None:
    """Format 1 held baseforms as text, and its features used no shares of running text and only true counts."""
    header["carries_over"] = False
    if "words" in header:
        packed = Packed.of([tuple(baseform.split()) for baseform in header["baseforms"]])
        header |= {"symbols": packed.symbols, "language": header["settings"]["language"]}
        arrays |= {"baseforms.phones": packed.phones, "baseforms.lengths": packed.lengths}
