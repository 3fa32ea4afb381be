"""Read and write TextGrid files so that no label of the user's is lost or re-encoded."""

from __future__ import annotations

import codecs
import tempfile
from dataclasses import replace
from pathlib import Path

from vottool.errors import UsageError, VotError
from vottool.files import atomic
from vottool.files.grid import Interval, TextGrid, Tier, comparable
from vottool.files.praat_text import DroppedByPraat, long_format, parse

__all__ = ["UNKNOWN_ENCODING", "Interval", "TextGrid", "Tier", "comparable", "read", "write"]

UNKNOWN_ENCODING = "unknown"  # bytes that are not Unicode: they are shown as Western text and saved as they came

_MARKED_ENCODINGS = (codecs.BOM_UTF8, codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)


def read(path: Path, encoding: str | None = None) -> TextGrid:
    """Read any of Praat's formats. `encoding` is that of a file which is not Unicode.

    A file from which Praat would silently drop a label is refused.
    """
    try:
        source = path.read_bytes()
        text, used = _decoded(_as_text(path, source) if source.startswith(b"ooBinaryFile") else source, encoding)
        grid = parse(text)
    except OSError as error:
        raise VotError(f"cannot read {path}: {error.strerror}. Check that it exists and may be read.") from error
    except LookupError as error:
        raise UsageError(f'--encoding "{encoding}" is not known. Try one such as gbk, shift_jis or cp1251.') from error
    except UnicodeError as error:
        raise VotError(f"{path} is not text in {encoding or 'Unicode'}. Restore it, or correct --encoding.") from error
    except DroppedByPraat as error:
        raise VotError(
            f"{path} holds labels that Praat drops on reading: {error}. "
            "Mend it in a text editor; saving from Praat would lose them."
        ) from error
    except ValueError as error:
        raise VotError(
            f"{path} is damaged or is no TextGrid ({error}). Restore it, or mend it in an editor."
        ) from error
    return replace(grid, digest=atomic.digest(source), encoding=used)


def write(grid: TextGrid, path: Path, *, expected: bytes | None = None, like: Path | None = None) -> None:
    """Save in Praat's long format. `expected` and `like` are those of `atomic.replacing`."""
    for tier in grid.tiers:
        if not tier.points and any(item.label and item.end <= item.start for item in tier.intervals):
            raise VotError(f'{path} is left as it is: Praat would drop a label of no length from "{tier.name}".')
    text = "".join(long_format(grid))
    unknown = grid.encoding == UNKNOWN_ENCODING
    try:
        contents = text.encode("cp1252", "surrogateescape") if unknown else text.encode(grid.encoding)
    except UnicodeEncodeError as error:
        if unknown:
            raise VotError(
                f'cannot add "{error.object[error.start]}" to {path}, '
                "which is not in Unicode. Name its encoding with --encoding."
            ) from error
        contents = text.encode(errors="backslashreplace")  # the user named the encoding, so the text is certain
    with atomic.replacing(path, expected=expected, like=like) as stream:
        stream.write(contents)


def _decoded(source: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding in which to save it again."""
    try:
        return source.decode("utf-16" if source.startswith(_MARKED_ENCODINGS[1:]) else "utf-8-sig"), "utf-8"
    except UnicodeError:
        if source.startswith(_MARKED_ENCODINGS):
            raise
    if encoding:
        return source.decode(encoding), encoding
    # A0 may be half of a character, so it must not pass for a space.
    return source.decode("cp1252", "surrogateescape").replace("\xa0", "\udca0"), UNKNOWN_ENCODING


def _as_text(path: Path, source: bytes) -> bytes:
    """A binary file as Praat saves it in text."""
    import parselmouth

    with tempfile.TemporaryDirectory(prefix="vottool-") as folder:
        text, binary = Path(folder, "text"), Path(folder, "binary")
        try:
            grid = parselmouth.read(str(path.absolute()))
            parselmouth.praat.call("Text writing preferences", "UTF-8")
            grid.save_as_short_text_file(str(text))
            grid.save_as_binary_file(str(binary))
        except parselmouth.PraatError as error:
            raise ValueError(str(error).splitlines()[0].rstrip(".")) from error
        if binary.stat().st_size < len(source):
            raise DroppedByPraat("two intervals or points start at one time")
        return text.read_bytes()
