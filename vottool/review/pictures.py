"""A token's waveform, spectrogram, marks and sound, ready to be put in a page that needs no other file."""

from __future__ import annotations

import base64
import io
import struct
import zlib
from typing import NamedTuple

import numpy as np
import soundfile

from vottool.audio.clip import HOP, RATE, Array, fourier_basis, power, windows
from vottool.models.search import Limits
from vottool.review.entries import Entry
from vottool.tokens.status import Status
from vottool.tokens.timeline import Timeline
from vottool.tokens.token import Token

_BEFORE, _AFTER, _LONGEST = 0.08, 0.16, 1.0  # seconds shown
WIDTH, WAVE, SPECTROGRAM = 540, 80, 120  # pixels
_RANGE_DB, _GREYS = 55, 16
_BASIS = fourier_basis(np.hanning(6 * HOP), np.linspace(RATE / 2, 0, 80), RATE)


class Picture(NamedTuple):
    """Places are pixels from the left."""

    token: tuple[float, float]
    waveform: str  # an SVG path
    spectrogram: str  # a data URL, as `sound` is
    spectrogram_left: float
    landmarks: dict[str, float]
    ticks: list[tuple[float, str]]
    sound: str


def picture(entry: Entry, timeline: Timeline) -> Picture | Status:
    """The picture and player of one token, or why there is no sound for it."""
    start, end = entry.span
    if end - start > _LONGEST:  # a long window: show where its marks are
        start = max(start, min(entry.landmarks.values(), default=start) - _BEFORE)
        end = min(end, start + _LONGEST)
    (cut,) = timeline.clips([Token(start - _BEFORE, end + _AFTER, "", "")], Limits().margins)
    if isinstance(cut, Status):
        return cut
    clip = cut[0]
    samples = np.nan_to_num(clip.samples[clip.window.start * HOP : clip.window.stop * HOP], posinf=0, neginf=0)
    samples = samples - samples.mean()
    samples *= 0.9 / max(float(np.abs(samples).max()), 1e-9)
    return _drawn(entry, samples, clip.time(clip.window.start))


def _drawn(entry: Entry, samples: Array, start: float) -> Picture:
    seconds = len(samples) / RATE

    def x(time: float) -> float:
        return round(float(time - start) / seconds * WIDTH, 1)

    step = 0.05 if seconds < 0.5 else 0.1
    ticks = np.arange(np.ceil((start + step / 2) / step), (start + seconds - step / 2) / step) * step
    left = max(0, x(entry.start))
    return Picture(
        token=(left, max(left, min(WIDTH, x(entry.end)))),
        waveform=_waveform(samples),
        spectrogram=_data("image/png", _png(_spectrogram(samples))),
        spectrogram_left=x(start - 0.0005),  # a column is centred on its time
        landmarks={name: x(time) for name, time in entry.landmarks.items()},
        ticks=[(x(tick), f"{tick:.2f}") for tick in ticks],
        sound=_data("audio/wav", _wav(samples)),
    )


def _waveform(samples: Array) -> str:
    """A line through the highest and lowest sample of each column of pixels."""
    edges = np.arange(WIDTH) * len(samples) // WIDTH
    extremes = np.column_stack([np.maximum.reduceat(samples, edges), np.minimum.reduceat(samples, edges)])
    heights = np.rint((1 - extremes) * WAVE / 2).astype(int)
    return "M" + " ".join(f"{x} {top} {x} {bottom}" for x, (top, bottom) in enumerate(heights.tolist()))


def _spectrogram(samples: Array) -> Array:
    """(frequencies, frames) greys: wide-band, 8 kHz at the top, with a pre-emphasis that spares the voice bar."""
    emphasised = samples - 0.9 * np.concatenate([samples[:1], samples[:-1]])
    decibels = 10 * np.log10(power(windows(emphasised, len(_BASIS)), _BASIS) + 1e-12)
    quietness = np.clip((max(decibels.max(), -120 + _RANGE_DB) - decibels) / _RANGE_DB, 0, 1)
    greys: Array = (np.rint(quietness * (_GREYS - 1)) * (255 // (_GREYS - 1))).astype(np.uint8)
    return greys


def _png(greys: Array) -> bytes:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    header = struct.pack(">IIBBBBB", greys.shape[1], greys.shape[0], 8, 0, 0, 0, 0)
    rows = np.pad(greys, ((0, 0), (1, 0))).tobytes()  # each row starts with its filter: none
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND")


def _wav(samples: Array) -> bytes:
    stream = io.BytesIO()
    soundfile.write(stream, samples, RATE, format="WAV", subtype="PCM_16")
    return stream.getvalue()


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
