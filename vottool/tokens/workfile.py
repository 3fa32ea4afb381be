"""The TextGrid that a run reads and writes: the user's own, or its copy under --out-dir.

A copy may hold hand work too. It follows its original in the tiers that nobody has edited in it, which it knows by
their fingerprints in its record.
"""

from __future__ import annotations

import functools
import os
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from vottool.audio import praat
from vottool.errors import VotError
from vottool.files import atomic, textgrid
from vottool.files.corpus import Recording
from vottool.files.grid import TextGrid, Tier, comparable
from vottool.files.textgrid import UNKNOWN_ENCODING
from vottool.tokens import record


@dataclass(frozen=True)
class WorkFile:
    recording: Recording
    path: Path
    grid: TextGrid
    on_disk: TextGrid | None  # None if the file is yet to be made
    original: TextGrid | None  # None unless this is a copy

    @classmethod
    def open(
        cls, recording: Recording, out_dir: Path | None, encoding: str | None = None, blank: TextGrid | None = None
    ) -> WorkFile:
        """`blank` stands in for a TextGrid that does not exist."""
        origin, path = recording.textgrid, recording.textgrid_under(out_dir)
        own = None if blank is not None and not origin.exists() else read(origin, encoding)
        if path == origin or (own and path.exists() and path.samefile(origin)):
            return cls(recording, path, own or blank or TextGrid(0, 0), own, None)
        copy = read(path, encoding) if path.exists() else None
        grid = _followed(copy, own, path, origin) if copy and own else copy or own or blank or TextGrid(0, 0)
        return cls(recording, path, grid, copy, own)

    @property
    def settings(self) -> dict[str, str]:
        """What a record should say of this file, so that later commands find its recording and its original."""
        earlier, audio = record.settings_of(self.grid), self.recording.audio
        settings: dict[str, str] = {name: earlier[name] for name in earlier if name.startswith("original")}
        relative = functools.cache(self._relative)
        if self.original is not None:
            settings["original_folder"] = relative(self.recording.textgrid.parent)
            settings["original"] = ",".join(map(_fingerprint, self.original.tiers))
            settings["original_file"] = self.original.digest[:6].hex()
        if self.grid.encoding not in ("utf-8", UNKNOWN_ENCODING):
            settings["encoding"] = self.grid.encoding
        folder = relative(audio.parent)
        return settings | ({} if folder == "." else {"audio_folder": folder}) | {"audio_suffix": audio.suffix}

    def save(self, grid: TextGrid) -> None:
        """Write the grid, unless the file holds just that already or has been changed meanwhile."""
        if grid != self.on_disk or grid.mended:
            like = next(path for path in (self.recording.textgrid, self.recording.audio, self.path) if path.exists())
            textgrid.write(grid, self.path, expected=self.on_disk.digest if self.on_disk else b"", like=like)

    def copy_audio_for_praat(self) -> Counter[tuple[str, str]]:
        """Once saved, give the TextGrid a lossless copy of a recording that Praat cannot show. Count it if so."""
        audio = self.recording.audio
        copied = praat.keep_copy(audio, self.path) != audio
        return Counter([("lossless copies for Praat, beside the TextGrids", audio.suffix.lower())] * copied)

    def _relative(self, folder: Path) -> str:
        if folder == self.path.parent:
            return "."
        try:
            return Path(os.path.relpath(os.path.realpath(folder), os.path.realpath(self.path.parent))).as_posix()
        except ValueError:  # on another drive
            return folder.as_posix()


def read(path: Path, encoding: str | None = None) -> TextGrid:
    """Read a TextGrid in the encoding that is given, or else in the one that its record names."""
    grid = textgrid.read(path, encoding)
    if grid.encoding == UNKNOWN_ENCODING and (recorded := record.settings_of(grid).get("encoding")):
        return textgrid.read(path, recorded)
    return grid


def outdated_tiers(copy: TextGrid, path: Path) -> list[str]:
    """The tiers of its original that have changed since this copy was last measured, if that is still at hand."""
    settings = record.settings_of(copy)
    if (
        "original_folder" not in settings
        or not (origin := path.parent / settings["original_folder"] / path.name).is_file()
    ):
        return []
    if atomic.digest(origin.read_bytes())[:6].hex() == settings.get("original_file"):
        return []
    known, original = settings.get("original", "").split(","), read(origin, settings.get("encoding"))
    return [tier.name for tier in original.tiers if _fingerprint(tier) not in known and tier not in copy.tiers]


def _followed(copy: TextGrid, original: TextGrid, path: Path, origin: Path) -> TextGrid:
    """The copy, with the changes that its original has had since it was made."""
    recorded = record.settings_of(copy).get("original")
    known, tiers, theirs = (recorded or "").split(","), _by_name(copy), _by_name(original)
    for key, tier in theirs.items():
        if tier == tiers.get(key) or _fingerprint(tier) in known:
            continue
        if key not in tiers or _fingerprint(tiers[key]) in known:
            tiers[key] = tier
        elif recorded is not None or origin.stat().st_mtime > path.stat().st_mtime:
            raise VotError(
                f'the tier "{tier.name}" of {origin} has changed since its copy {path} was made. The copy may hold '
                "hand work, so it is left as it is. Make the two tiers alike, or remove the copy to have it made anew."
            )
    kept = tuple(tier for key, tier in tiers.items() if key in theirs or _fingerprint(tier) not in known)
    if kept == copy.tiers:
        return copy
    encoding = original.encoding if copy.encoding == "utf-8" else copy.encoding
    return replace(copy, tiers=kept, start=original.start, end=original.end, encoding=encoding)


def _by_name(grid: TextGrid) -> dict[tuple[str, int], Tier]:
    """Tiers that share a name are told apart by their order."""
    seen: Counter[str] = Counter()
    found = {}
    for tier in grid.tiers:
        seen[name := comparable(tier.name)] += 1
        found[name, seen[name]] = tier
    return found


def _fingerprint(tier: Tier) -> str:
    return (
        f"{zlib.crc32(ascii((tier.name, [(round(a, 6), round(b, 6), c) for a, b, c in tier.labelled()])).encode()):08x}"
    )
