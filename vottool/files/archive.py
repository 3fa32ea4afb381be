"""Model and feature files: `.npz` archives of plain arrays with a JSON header. Loading one runs no code."""

from __future__ import annotations

import contextlib
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from vottool import __version__
from vottool.errors import VotError
from vottool.files import atomic, outputs

_ROWS = "<f4"
_DAMAGE = (ValueError, KeyError, TypeError, IndexError, EOFError, AttributeError, zipfile.BadZipFile, zlib.error)


def save(
    path: Path, kind: outputs.Kind, version: int, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    with writing(path, kind, version, header) as members:
        for name, array in arrays.items():
            with _new_array(members, name) as stream:
                np.save(stream, array, allow_pickle=False)


@contextlib.contextmanager
def opened(
    path: Path, kind: str, version: int, most_bytes: int | None = None
) -> Iterator[tuple[dict[str, Any], dict[str, NDArray[Any]]]]:
    """As `reading`, but yield the header and all the arrays."""
    with reading(path, kind, version, most_bytes) as (header, members):
        names = [name.removesuffix(".npy") for name in members.namelist()]
        yield header, {name: _array(members, name) for name in names if name != "header"}


@contextlib.contextmanager
def writing(path: Path, kind: outputs.Kind, version: int, header: Mapping[str, Any]) -> Iterator[zipfile.ZipFile]:
    """Yield the archive with its header written. It becomes `path` when the block ends well."""
    outputs.check(path, kind)
    text = json.dumps({"kind": f"vottool {kind}", "format_version": version, "written_by": __version__, **header})
    with atomic.replacing(path) as file, zipfile.ZipFile(file, "w") as members:
        with _new_array(members, "header", zipfile.ZIP_DEFLATED) as stream:
            np.save(stream, np.array(text))
        yield members


@contextlib.contextmanager
def reading(
    path: Path, kind: str, version: int, most_bytes: int | None = None
) -> Iterator[tuple[dict[str, Any], zipfile.ZipFile]]:
    """Yield the header and the archive. Whatever the block finds missing or misshapen is reported as damage.

    A file that would unpack to more than `most_bytes` is refused before any of it is read.
    """
    try:
        with zipfile.ZipFile(path) as members:
            if most_bytes and sum(member.file_size for member in members.infolist()) > most_bytes:
                raise VotError(
                    f"{path} holds over {most_bytes // 10**6} MB, the limit for a {kind} file. Check the name."
                )
            header = json.loads(_array(members, "header").item())
            if header["kind"] != f"vottool {kind}":
                raise VotError(f"{path} is a {header['kind']} file, not a {kind} file. Check the name.")
            if header["format_version"] > version:
                raise VotError(f"{path} was written by a newer vottool ({header['written_by']}). Upgrade vottool.")
            yield header, members
    except OSError as error:
        raise VotError(f"cannot read {path}: {error.strerror or error}. Check the name.") from error
    except (*_DAMAGE, NotImplementedError, MemoryError) as error:
        raise VotError(f"{path} is damaged or is not a vottool {kind} file. Copy it or make it again.") from error


def write_rows(members: zipfile.ZipFile, name: str, shape: tuple[int, ...], pieces: Iterable[NDArray[Any]]) -> None:
    """Write an array of single precision that is too large for memory, a few rows at a time."""
    with _new_array(members, name) as stream:
        np.lib.format.write_array_header_1_0(stream, {"descr": _ROWS, "fortran_order": False, "shape": shape})
        for piece in pieces:
            stream.write(piece.astype(_ROWS).tobytes())


def read_rows(members: zipfile.ZipFile, name: str, lengths: Iterable[int]) -> Iterator[NDArray[Any]]:
    """A long one-dimensional array, in pieces of these lengths."""
    with members.open(f"{name}.npy") as stream:
        np.lib.format.read_magic(stream)
        *_, dtype = np.lib.format.read_array_header_1_0(stream)
        for length in lengths:
            yield np.frombuffer(stream.read(length * dtype.itemsize), dtype, length)


def _new_array(members: zipfile.ZipFile, name: str, compression: int = zipfile.ZIP_STORED) -> IO[bytes]:
    member = zipfile.ZipInfo(f"{name}.npy")
    member.compress_type = compression
    return members.open(member, "w", force_zip64=True)


def _array(members: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with members.open(f"{name}.npy") as stream:
        array: NDArray[Any] = np.lib.format.read_array(stream, allow_pickle=False)
    return array
