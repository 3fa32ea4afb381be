"""Model and feature files: `.npz` archives of plain arrays with a JSON header. Loading one runs no code."""

from __future__ import annotations

import contextlib
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vottool import __version__
from vottool.errors import VotError
from vottool.files import atomic, outputs

_DAMAGE = (ValueError, KeyError, TypeError, IndexError, EOFError, AttributeError, zipfile.BadZipFile, zlib.error)


def save(
    path: Path, kind: outputs.Kind, version: int, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    outputs.check(path, kind)
    text = json.dumps({"kind": f"vottool {kind}", "format_version": version, "written_by": __version__, **header})
    contents: dict[str, Any] = {"header": np.array(text), **arrays}
    with atomic.replacing(path) as stream:
        np.savez(stream, **contents)


@contextlib.contextmanager
def opened(
    path: Path, kind: str, version: int, most_bytes: int | None = None
) -> Iterator[tuple[dict[str, Any], dict[str, NDArray[Any]]]]:
    """Yield the header and the arrays. Whatever the block finds missing or misshapen is reported as damage.

    A file that would unpack to more than `most_bytes` is refused before any of it is read.
    """
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as contents:
            if most_bytes and sum(member.file_size for member in contents.zip.infolist()) > most_bytes:
                raise VotError(
                    f"{path} holds over {most_bytes // 10**6} MB, the limit for a {kind} file. Check the name."
                )
            arrays = dict(contents)
        header = json.loads(str(arrays.pop("header")))
        if header["kind"] != f"vottool {kind}":
            raise VotError(f"{path} is a {header['kind']} file, not a {kind} file. Check the name.")
        if header["format_version"] > version:
            raise VotError(f"{path} was written by a newer vottool ({header['written_by']}). Upgrade vottool.")
        yield header, arrays
    except OSError as error:
        raise VotError(f"cannot read {path}: {error.strerror or error}. Check the name.") from error
    except (*_DAMAGE, NotImplementedError, MemoryError) as error:
        raise VotError(f"{path} is damaged or is not a vottool {kind} file. Copy it or make it again.") from error
