"""Keep bulky values in temporary files, so that memory does not grow with the number of tokens."""

from __future__ import annotations

import os
import pickle
import sys
import tempfile
import threading
import weakref
from typing import Generic, TypeVar

from vottool.errors import UsageError

Value = TypeVar("Value")

_FILE_BYTES = 2**28  # a file is deleted once none of its values is needed, so there are several
_lock = threading.Lock()  # the results of other processes arrive in a thread of their own


class _File:
    def __init__(self) -> None:
        self.stream = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.size, self.process = 0, os.getpid()
        weakref.finalize(self, self.stream.close)

    def append(self, contents: bytes) -> int:
        """Return where the contents begin."""
        offset = self.stream.seek(self.size)
        while (written := self.size - offset) < len(contents):
            self.size += self.stream.write(contents[written:])
        return offset

    def read(self, offset: int, length: int) -> bytes:
        if sys.platform == "win32":
            with _lock:
                self.stream.seek(offset)
                return self.stream.read(length)
        return os.pread(self.stream.fileno(), length, offset)  # forked processes share a file's position


class Spooled(Generic[Value]):
    """A value that is read back on demand. When it is sent to another process, it goes into a file of that one's."""

    __slots__ = ("__weakref__", "_file", "_length", "_offset")
    _newest: weakref.ref[_File] | None = None

    def __init__(self, value: Value) -> None:
        self.__setstate__(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))

    def read(self) -> Value:
        value: Value = pickle.loads(self.__getstate__())  # never a user's file: only what `__init__` was given
        return value

    def __getstate__(self) -> bytes:
        return self._file.read(self._offset, self._length)

    def __setstate__(self, pickled: bytes) -> None:
        try:
            with _lock:
                file = Spooled._newest and Spooled._newest()
                if not file or file.size > _FILE_BYTES or file.process != os.getpid():
                    file = _File()
                    Spooled._newest = weakref.ref(file)
                self._file, self._offset, self._length = file, file.append(pickled), len(pickled)
        except OSError as error:  # no fault of the recording at hand, so it ends the run
            raise UsageError(
                f"cannot keep the tokens' sound in a temporary file: {error.strerror}. "
                "Free some space, or name another folder in the environment variable TMPDIR."
            ) from error
