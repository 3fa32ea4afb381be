"""A token's waveform, spectrogram, marks and sound, as HTML that needs no other file."""

from __future__ import annotations

import base64
import io
import struct
import zlib

import numpy as np
import soundfile

from vottool.audio.clip import HOP, RATE, Array, fourier_basis, power, windows
from vottool.models.search import Limits
from vottool.review.entries import Entry
from vottool.tokens.status import Status
from vottool.tokens.timeline import Timeline
from vottool.tokens.token import Token

_BEFORE, _AFTER, _LONGEST = 0.08, 0.16, 1.0  # seconds shown
_WIDTH, _WAVE, _SPECTROGRAM, _AXIS = 540, 80, 120, 18  # pixels
_RANGE_DB, _GREYS = 55, 16
_BASIS = fourier_basis(np.hanning(6 * HOP), np.linspace(RATE / 2, 0, 80), RATE)


def picture(entry: Entry, timeline: Timeline) -> str | Status:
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
    drawing = _drawing(entry, samples, clip.time(clip.window.start))
    return f'{drawing}<audio controls preload="none" src="{_data("audio/wav", _wav(samples))}"></audio>'


def _drawing(entry: Entry, samples: Array, start: float) -> str:
    seconds, bottom = len(samples) / RATE, _WAVE + _SPECTROGRAM

    def x(time: float) -> float:
        return round((time - start) / seconds * _WIDTH, 1)

    half_frame = x(start + 0.0005)  # a column of the spectrogram is centred on its time
    left, right = max(0, x(entry.start)), min(_WIDTH, x(entry.end))
    parts = [
        f'<rect class="token" x="{left}" width="{max(0, right - left):.1f}" height="{_WAVE}"/>',
        f'<path class="wave" d="{_waveform(samples)}"/>',
        f'<image x="{-half_frame}" y="{_WAVE}" width="{_WIDTH}" height="{_SPECTROGRAM}" preserveAspectRatio="none" '
        f'href="{_data("image/png", _png(_spectrogram(samples)))}"/>',
        *(f'<path class="{name}" d="M{x(time)} 0V{bottom}"/>' for name, time in entry.landmarks.items()),
    ]
    step = 0.05 if seconds < 0.5 else 0.1
    for tick in np.arange(np.ceil((start + step / 2) / step), (start + seconds - step / 2) / step) * step:
        parts.append(f'<path class="tick" d="M{x(tick)} {bottom}v4"/>')
        parts.append(f'<text x="{x(tick)}" y="{bottom + _AXIS - 3}">{tick:.2f}</text>')
    label = "Waveform and spectrogram, with the marks"
    return f'<svg viewBox="0 0 {_WIDTH} {bottom + _AXIS}" role="img" aria-label="{label}">{"".join(parts)}</svg>'


def _waveform(samples: Array) -> str:
    """A line through the highest and lowest sample of each column of pixels."""
    edges = np.arange(_WIDTH) * len(samples) // _WIDTH
    extremes = np.column_stack([np.maximum.reduceat(samples, edges), np.minimum.reduceat(samples, edges)])
    heights = np.rint((1 - extremes) * _WAVE / 2).astype(int)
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
