"""Reading a transcript or a dictionary."""

from __future__ import annotations

import codecs
import contextlib
from pathlib import Path

from vottool.errors import UsageError, VotError


def read_text(path: Path, encoding: str | None) -> str:
    """As with TextGrids, `encoding` is for the files that are not in Unicode, so a folder may hold both."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise VotError(f"cannot read {path}: {error.strerror}. Check that it exists and may be read.") from error
    unicode = "utf-16" if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        for name in filter(None, (unicode, encoding)):
            with contextlib.suppress(UnicodeError):
                if "\0" not in (text := source.decode(name)):
                    return text
    except LookupError as error:
        raise UsageError(f"--encoding {encoding} is not known. Give one such as cp1252 or gbk.") from error
    raise VotError(
        f"{path} is not plain text in {encoding or 'UTF-8'}. Save it as UTF-8 text, or name its encoding with "
        "--encoding, such as cp1252."
    )
