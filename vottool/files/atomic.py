"""Write a file so that it is either as it was or complete, whatever stops the program."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from vottool.errors import VotError, WriteError

_drafts: set[Path] = set()  # those being written by this process


def digest(contents: bytes) -> bytes:
    return hashlib.sha256(contents).digest()


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device or an open file such as /dev/stdout, which is written to and not replaced."""
    named = path.as_posix().startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return named or (path.exists() and not path.is_file() and not path.is_dir())


@contextlib.contextmanager
def replacing(
    path: Path, *, encoding: str | None = None, expected: bytes | None = None, like: Path | None = None
) -> Iterator[IO[Any]]:
    """Yield a stream, binary unless `encoding` is given, that becomes `path` when the block ends well.

    Links and permissions survive. A new file that is a copy of `like` is as private as that is.
    With `expected`, the file must still have that digest (empty, if it is absent).
    """
    binary, text = ("", {"encoding": encoding, "newline": ""}) if encoding else ("b", dict[str, Any]())
    with _explained(path):
        if is_stream(path):
            with path.open("a" + binary, **text) as stream:
                yield stream
            return
        target = _writable_target(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        models = [model.stat().st_mode for model in (target, like) if model and model.exists()]
        opener = functools.partial(os.open, mode=(models[0] | 0o600) & 0o666 if models else 0o666)
        with _draft_in(target.parent) as draft:
            with open(draft, "w" + binary, opener=opener, **text) as stream:
                yield stream
                stream.flush()
                if target.exists():
                    os.fsync(stream.fileno())  # a power cut must not trade the user's file for an empty one
                    shutil.copymode(target, draft)
            if expected is not None and expected != (digest(target.read_bytes()) if target.exists() else b""):
                raise VotError(f"{path} was changed while it was being measured, so it is left as it is. Run again.")
            draft.replace(target)


def check_writable(path: Path) -> None:
    """Fail now if `replacing` would fail later for want of a folder or a permission, or for a lock."""
    if not is_stream(path):
        with _explained(path):
            target = _writable_target(path)
            with contextlib.suppress(FileNotFoundError):
                target.open("r+b").close()  # fails for a bad name, and on Windows for a table that is open in Excel
            folder = next(folder for folder in target.parents if folder.exists())
            with _draft_in(folder) as draft:
                draft.touch()


def discard_drafts() -> None:
    """For a process that is about to end at once."""
    for draft in list(_drafts):
        with contextlib.suppress(OSError):
            draft.unlink()


def _writable_target(path: Path) -> Path:
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(13, "it is read-only")
    return target


@contextlib.contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    draft = folder / f".vottool-{os.urandom(6).hex()}.tmp"
    _drafts.add(draft)
    try:
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has seen enough, as `head` does
    except OSError as error:
        raise WriteError(
            f"cannot write {path}: {error.strerror or error}. "
            "Free some space, allow writing, close it in other programs, or write elsewhere."
        ) from error
