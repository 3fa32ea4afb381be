"""Reading a transcript or a dictionary."""

from __future__ import annotations

from pathlib import Path

from vottool.errors import UsageError, VotError


def read_text(path: Path, encoding: str | None) -> str:
    try:
        return path.read_text(encoding or "utf-8").removeprefix("\ufeff")
    except OSError as error:
        raise VotError(f"cannot read {path}: {error.strerror}. Check that it exists and may be read.") from error
    except UnicodeError as error:
        raise VotError(
            f"{path} is not in {encoding or 'UTF-8'}. Save it as UTF-8, or name its encoding with --encoding, "
            "such as cp1252 or utf-16."
        ) from error
    except LookupError as error:
        raise UsageError(f"--encoding {encoding} is not known. Give one such as utf-8, cp1252 or utf-16.") from error
