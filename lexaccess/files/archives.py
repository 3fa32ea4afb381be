"""What model files and the English lexicon's file share: an `.npz` of plain arrays, one of which is a JSON header."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from lexaccess.corpus import Lexicon
from lexaccess.errors import LexaccessError
from lexaccess.files.output import replacing
from lexaccess.phonetics.packed import Packed

Header = dict[str, Any]
Arrays = dict[str, Any]


def write_archive(path: Path, header: Header, arrays: Arrays) -> None:
    with replacing(path) as file:
        np.savez_compressed(file, header=np.array(json.dumps(header, ensure_ascii=False).encode()), **arrays)


def read_archive(path: Path) -> tuple[Header, Arrays]:
    """The header is empty if the file is something else, or is cut short."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        return dict(json.loads(arrays.pop("header").item())), arrays
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise LexaccessError(f"{path}: {error.strerror}; check the path") from None
    except (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return {}, {}


def pack_lexicon(lexicon: Lexicon) -> tuple[Header, Arrays]:
    packed = Packed.of(lexicon.baseforms)
    arrays = {"sizes": lexicon.sizes, "baseforms.phones": packed.phones, "baseforms.lengths": packed.lengths}
    optional = {"frequencies": lexicon.frequencies, "shares": lexicon.shares}
    header = {"words": lexicon.words, "symbols": packed.symbols, "language": lexicon.language}
    return header, arrays | {name: array for name, array in optional.items() if array is not None}


def unpack_lexicon(header: Header, arrays: Arrays) -> Lexicon:
    baseforms = Packed(tuple(header["symbols"]), arrays["baseforms.phones"], arrays["baseforms.lengths"])
    frequencies, shares = arrays.get("frequencies"), arrays.get("shares")
    return Lexicon(header["words"], baseforms, arrays["sizes"], frequencies, shares, header["language"])
