"""Check an output before the work. A slip on the command line must not put it in the place of the user's data."""

from __future__ import annotations

import contextlib
import json
import os
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from vottool.errors import UsageError
from vottool.files import atomic
from vottool.files.corpus import is_data

Kind = Literal["table", "page", "plot", "model", "feature"]

_SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "table": (".csv", ".tsv"),
    "page": (".html", ".htm"),
    "plot": (".png", ".pdf", ".svg", ".jpg", ".jpeg", ".eps", ".ps", ".tif", ".tiff", ".webp"),
    "model": (".npz",),
    "feature": (".features", ".npz"),
}
_BEGINNINGS = {
    b"file,": "table",
    b"<!doctype html": "page",
    b"file type =": "TextGrid",
    b"oobinaryfile": "TextGrid",
    b"riff": "recording",
    b"flac": "recording",
}


def check(path: str | os.PathLike[str], kind: Kind, inputs: Iterable[str | os.PathLike[str] | None] = ()) -> None:
    """Refuse an output that cannot be written, or that by any path or link is an input or a file of another kind."""
    path = Path(path)
    real = Path(os.path.realpath(path))
    if is_data(path) or is_data(real):
        raise UsageError(f"{path} is the name of a recording or a TextGrid. Choose another name for the output.")
    if path.is_file() and not atomic.is_stream(path):
        if any(other and Path(other).exists() and path.samefile(other) for other in inputs):
            raise UsageError(f"{path} is an input of this command. Choose another name for the output.")
        if not _holds(real, kind):
            raise UsageError(f"{path} exists and is not a {kind} file, so it is left as it is. Choose another name.")
    atomic.check_writable(path)


def _holds(path: Path, kind: Kind) -> bool:
    """By its contents where they tell, else by its name."""
    with path.open("rb") as stream:
        beginning = stream.read(32).removeprefix(b"\xef\xbb\xbf").lower()
    if zipfile.is_zipfile(path):
        return _kind_of_archive(path) == f"vottool {kind}"
    known = [found for start, found in _BEGINNINGS.items() if beginning.startswith(start)]
    return known == [kind] if known else not beginning or path.suffix.lower() in _SUFFIXES[kind]


def _kind_of_archive(path: Path) -> str | None:
    import numpy as np

    with contextlib.suppress(ValueError, KeyError, TypeError, zipfile.BadZipFile), np.load(path) as contents:
        return str(json.loads(str(contents["header"]))["kind"])
    return None
