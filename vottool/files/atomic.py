"""Write a file so that it is either as it was or complete, whatever stops the program."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from vottool.errors import VotError


def digest(contents: bytes) -> bytes:
    return hashlib.sha256(contents).digest()


@contextlib.contextmanager
def replacing(path: Path, *, encoding: str | None = None, expected: bytes | None = None) -> Iterator[IO[Any]]:
    """Yield a stream, binary unless `encoding` is given, that becomes `path` when the block ends well.

    Links and permissions survive. With `expected`, the file must still have that digest (empty, if it is absent).
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".vottool-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not target.is_file() and not target.is_dir():  # a pipe or a device
            draft = target
        elif target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(13, "it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w" if encoding else "wb", encoding=encoding, newline="" if encoding else None) as stream:
            yield stream
            if draft == target:
                return
            stream.flush()
            if target.exists():
                os.fsync(stream.fileno())  # a power cut must not trade the user's file for an empty one
                shutil.copymode(target, draft)
        if expected is not None and expected != (digest(target.read_bytes()) if target.exists() else b""):
            raise VotError(f"{path} was changed while it was being measured, so it is left as it is. Run again.")
        draft.replace(target)
    except OSError as error:
        raise VotError(
            f"cannot write {path}: {error.strerror or error}. "
            "Free some space, allow writing, close it in other programs, or write elsewhere."
        ) from error
    finally:
        if draft != target:
            with contextlib.suppress(OSError):
                draft.unlink()
