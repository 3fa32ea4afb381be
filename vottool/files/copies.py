"""The tag by which we know a lossless copy that we made, wherever it has been moved.

The tag is the comment in the copy's header: `vottool copy 1: of .webm FINGERPRINT, 000000032256 bytes`. It gives the
original's suffix and fingerprint, and the copy's own size. A copy that another program has saved again has another
size, and from then on it is the user's file.
"""

from __future__ import annotations

import hashlib
import re
from pathlib import Path
from typing import IO, NamedTuple

SUFFIXES = (".wav", ".flac")  # of copies, in order of preference

_TAG = re.compile(rb"vottool copy 1: of (\.\w+) ([0-9a-f]{16}), (\d{12}) bytes")
_HEADER_BYTES, _FINGERPRINT_BYTES = 512, 2**16


class Origin(NamedTuple):
    """What a copy says of its original."""

    suffix: str
    fingerprint: str

    @classmethod
    def of(cls, original: Path) -> Origin:
        """The fingerprint covers the file's size and both its ends, so it is as quick for an hour as for a word."""
        size = original.stat().st_size
        with original.open("rb") as stream:
            head = stream.read(_FINGERPRINT_BYTES)
            stream.seek(max(len(head), size - _FINGERPRINT_BYTES))
            return cls(original.suffix, hashlib.sha256(b"%d" % size + head + stream.read()).hexdigest()[:16])

    @property
    def tag(self) -> str:
        """The comment for a new copy. `seal` fills in the size."""
        return f"vottool copy 1: of {self.suffix} {self.fingerprint}, {0:012} bytes"


def seal(stream: IO[bytes]) -> None:
    """Write the size of a finished copy, which is open for writing, into its tag."""
    size = stream.seek(0, 2)
    stream.flush()
    tag = _tag(Path(stream.name))
    assert tag is not None
    stream.seek(tag.start(3))
    stream.write(b"%012d" % size)


def origin(path: Path) -> Origin | None:
    """None unless the file is a copy of ours, as we left it."""
    try:
        tag = _tag(path) if path.suffix.lower() in SUFFIXES and path.is_file() else None
        return Origin(tag[1].decode(), tag[2].decode()) if tag and int(tag[3]) == path.stat().st_size else None
    except OSError:  # whoever reads its sound will report this
        return None


def is_copy_of(path: Path, original: Path) -> bool:
    """Whether the file is our copy of the original as that is now."""
    stated = origin(path)
    try:
        return stated is not None and stated == Origin.of(original)
    except OSError:
        return False


def _tag(path: Path) -> re.Match[bytes] | None:
    with path.open("rb") as stream:
        return _TAG.search(stream.read(_HEADER_BYTES))
