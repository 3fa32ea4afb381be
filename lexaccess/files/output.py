"""Writing files, by vottool's rules: whole or not at all, and keeping links and permissions."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from lexaccess.errors import LexaccessError


@contextmanager
def vottool_errors() -> Iterator[None]:
    """Raise vottool's errors as this package's."""
    from vottool.errors import VotError

    try:
        yield
    except VotError as error:
        raise LexaccessError(str(error)) from None


@contextmanager
def replacing(path: Path, encoding: str | None = None) -> Iterator[IO[Any]]:
    """Yield a stream, binary unless `encoding` is given, that becomes `path` when the block ends well."""
    from vottool.files import atomic

    with vottool_errors(), atomic.replacing(path, encoding=encoding) as stream:
        yield stream


def check_output(path: Path, inputs: Iterable[Path | None], kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    """Refuse, before any long work, an output that cannot be written or would take the place of the user's data."""
    from vottool.files import atomic, corpus

    try:
        with vottool_errors():
            atomic.check_writable(path)
    except OSError as error:  # such as a name that is too long
        raise LexaccessError(f"cannot write {path}: {error.strerror}; choose another name for the output") from None
    if not path.parent.is_dir():
        raise LexaccessError(f"{path.parent}: no such folder; make it, or write elsewhere")
    if corpus.is_data(path):
        raise LexaccessError(f"{path} is the name of a recording or a TextGrid; choose another name for the output")
    if path.is_file() and path.stat().st_size and not atomic.is_stream(path):
        if not is_of_kind(path):
            raise LexaccessError(f"{path} exists and is not {kind}; choose another name for the output")
        if any(other and other.exists() and path.samefile(other) for other in inputs):
            raise LexaccessError(f"{path} is an input of this command; choose another name for the output")
