"""Compressed recordings, and streams with no length in their header, read through FFmpeg's libraries (PyAV).

Such files cannot be read at an exact sample, so each is decoded once, from start to end, into a private temporary
file. Time 0 is the first sample after the encoder's delay, as in a WAV converted by `ffmpeg` or Audacity.
"""

from __future__ import annotations

import functools
import itertools
import os
import tempfile
import threading
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vottool.audio.clip import Array
from vottool.errors import VotError

if TYPE_CHECKING:
    from av import AudioFrame, AudioStream
    from av.container import InputContainer

LONGEST_HOURS = 12
_IN_MEMORY_BYTES = 2**24
_BLOCK_SAMPLES = 2**16
# A playlist under a recording's name would make FFmpeg open other files, or the network.
_CONTAINERS = "aac,aiff,amr,asf,au,caf,flac,matroska,mov,mp3,nistsphere,ogg,w64,wav"


class Decoded:
    """All the samples of one recording. Threads may share it."""

    suits_praat = False

    def __init__(self, path: Path) -> None:
        import av

        self.length = 0  # in samples
        self.lost: list[range] = []  # samples that could not be decoded, and are kept as silence
        self._lock = threading.Lock()
        self._store = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._store.close)
        try:
            with av.open(f"file:{path}", "r", container_options={"format_whitelist": _CONTAINERS}) as container:
                tracks = container.streams.audio
                if not tracks:
                    raise VotError(f"{path} has no sound track. Restore it, or move it away.")
                self.format: str = container.format.name
                self._decode(tracks[0], _frames(container, tracks[0]), path)
                self.warnings = self._warnings(tracks)
        except av.FFmpegError as error:
            raise VotError(
                f"cannot read {path}: it is damaged, or not a recording. Restore it, or save it again as WAV."
            ) from error
        except OSError as error:
            raise VotError(
                f"cannot decode {path} into {tempfile.gettempdir()}: {error.strerror}. Free some space there."
            ) from error

    def read(self, start: int, count: int) -> Array:
        """(samples, channels) between -1 and 1, with NaN for samples that were lost."""
        row = self.channels * self._type.itemsize
        with self._lock:
            self._store.seek(start * row)
            stored = np.frombuffer(self._store.read(count * row), self._type).reshape(-1, self.channels)
        samples: Array = stored.astype(np.float32) / 2 ** (8 * self._type.itemsize - 1)
        for lost in self.lost:
            samples[max(0, lost.start - start) : max(0, lost.stop - start)] = np.nan
        return samples

    def close(self) -> None:
        """The samples stay for the next reader."""

    def _decode(self, stream: AudioStream, frames: Iterator[AudioFrame | None], path: Path) -> None:
        import av

        first = next(filter(None, frames), None)
        if first is None:
            raise VotError(f"{path} holds no sound that can be decoded. Restore it, or export it again.")
        self.rate: int = first.sample_rate
        self.channels: int = first.layout.nb_channels
        self.bits = 24 if first.format.bits > 16 and not stream.codec_context.codec.lossy else 16
        self._type = np.dtype(np.int16 if self.bits == 16 else np.int32)
        longest_frame, failed = first.samples, 0
        # A stream may change its rate or channels on the way, and a resampler takes only one kind.
        for kind, alike in itertools.groupby(itertools.chain([first], frames), _kind):
            if kind is None:
                failed = sum(1 for _ in alike)
                continue
            if failed:  # silence takes the place of damaged packets, so that what follows keeps its time
                self.lost.append(range(self.length, self.length + failed * longest_frame))
                for _ in range(failed):
                    self._append(np.zeros(longest_frame * self.channels, self._type), path)
                failed = 0
            resampler = av.AudioResampler(f"s{8 * self._type.itemsize}", first.layout, self.rate, _BLOCK_SAMPLES)
            for frame in itertools.chain(alike, [None]):
                longest_frame = max(longest_frame, frame.samples if frame else 0)
                for block in resampler.resample(frame):
                    self._append(block.to_ndarray(), path)

    def _warnings(self, tracks: Sequence[AudioStream]) -> list[str]:
        warnings = [f"has {len(tracks)} sound tracks, and only the first is read."] if len(tracks) > 1 else []
        if self.lost:
            warnings.append(f"is damaged, first at {self.lost[0].start / self.rate:.2f} s. Restore it if you can.")
        return warnings

    def _append(self, interleaved: Array, path: Path) -> None:
        self._store.write(interleaved.tobytes())
        self.length += interleaved.size // self.channels
        if self.length > LONGEST_HOURS * 3600 * self.rate:
            raise VotError(f"{path} is over {LONGEST_HOURS} hours long. Split it, or save it as WAV or FLAC.")


def _frames(container: InputContainer, stream: AudioStream) -> Iterator[AudioFrame | None]:
    """The stream's frames, with None for each packet that cannot be decoded."""
    import av

    for packet in container.demux(stream):
        try:
            yield from packet.decode()
        except av.FFmpegError:
            yield None


def _kind(frame: AudioFrame | None) -> tuple[str, str, int] | None:
    return None if frame is None else (frame.format.name, frame.layout.name, frame.sample_rate)


def decoded(path: Path) -> Decoded:
    """The recording's samples. The last two are kept, because one job opens a recording many times."""
    stat = path.stat()
    return _decoded(path, (stat.st_ino, stat.st_size, stat.st_mtime_ns, os.getpid()))


@functools.lru_cache(maxsize=2)
def _decoded(path: Path, state: tuple[int, ...]) -> Decoded:
    return Decoded(path)
