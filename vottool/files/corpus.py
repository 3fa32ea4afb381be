"""Find recordings and TextGrids, and pair them by name."""

from __future__ import annotations

import functools
import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal

from vottool.errors import UsageError, VotError

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Need = Literal["both", "textgrid", "audio"]

_LOSSLESS = {".wav", ".wave", ".flac", ".aiff", ".aif", ".aifc", ".sph", ".nist", ".w64", ".rf64"}
_AUDIO = _LOSSLESS | {".mp3", ".m4a", ".ogg", ".opus"}  # found so that they can be refused by name


@dataclass(frozen=True)
class Recording:
    """`textgrid` need not exist if only audio was needed, nor `audio` if only TextGrids were."""

    audio: Path
    textgrid: Path
    place: PurePosixPath  # of the TextGrid, below the folder that all the paths share

    @property
    def name(self) -> str:
        """The table's `file`."""
        return str(self.place.with_name(self.audio.name))

    def textgrid_under(self, folder: Path | None) -> Path:
        return self.textgrid if folder is None else folder / self.place


@dataclass
class Corpus:
    recordings: list[Recording] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # one for each file that could not be paired


def find(
    paths: Paths,
    *,
    audio_dir: Path | None = None,
    need: Need = "both",
    skip: Path | None = None,
    recorded_at: Callable[[Path], Path | None] = lambda grid: None,
) -> Corpus:
    """Each path is a folder, searched recursively but for the folder `skip`, a recording or a TextGrid.

    `recorded_at` is asked for the recording of a TextGrid that has none by its name.
    """
    given = as_list(paths)
    if missing := [path for path in (*given, *filter(None, [audio_dir])) if not Path(path).exists()]:
        raise UsageError(f"{missing[0]} does not exist. Check the spelling.")
    corpus = Corpus()
    root = _shared_folder([path if path.is_dir() else path.parent for path in given])
    files = list(dict.fromkeys(_files(given, skip, corpus.failures)))
    grids = [file for file in files if _is_textgrid(file)]
    sounds = [file for file in files if not _is_textgrid(file)]
    if audio_dir is None:
        grid_folders = {grid.parent for grid in grids}
        apart = [sound for sound in sounds if sound.parent not in grid_folders]
        pairing = _Pairing(grids, beside=sounds, apart=apart)
    else:
        apart = [file for file in _walk(_absolute(audio_dir), skip, corpus.failures) if not _is_textgrid(file)]
        pairing, sounds = _Pairing(grids, beside=[], apart=apart), sounds if need == "audio" else []

    def add(audio: Path, grid: Path) -> None:
        corpus.recordings.append(Recording(audio, grid, PurePosixPath(*grid.parts[len(root.parts) :])))

    for grid in grids:
        candidates = pairing.candidates(grid) or [sound for sound in [recorded_at(grid)] if sound]
        if len(candidates) == 1 or need == "textgrid":
            add(candidates[0] if candidates else grid.with_suffix(".wav"), grid)
        elif candidates:
            names = " and ".join(map(str, candidates[:3]))
            corpus.failures.append(f"{grid} could belong to {names}. Name the right one, or move the others away.")
        elif need == "both":
            corpus.failures.append(f"{grid} has no recording of the same name. Add it, or give --audio-dir.")
    for sound in sounds:
        if sound in pairing.claimed or need == "textgrid":
            continue
        if need == "audio":
            add(sound, sound.with_suffix(".TextGrid"))
        else:
            corpus.failures.append(f"{sound} has no TextGrid of the same name. Add it, or use predict --detect.")
    if not corpus.recordings and not corpus.failures:
        wanted = {"both": "recordings or TextGrids", "textgrid": "TextGrids", "audio": "recordings"}[need]
        raise VotError(f"found no {wanted} in {', '.join(map(str, given))}. Check the path.")
    corpus.recordings.sort(key=lambda recording: recording.place.parts)
    return corpus


def as_list(paths: Paths) -> list[Path]:
    """Absolute paths, which mean the same in every worker."""
    return [_absolute(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def is_data(path: Path) -> bool:
    """Whether the name is a recording's or a TextGrid's."""
    return _is_textgrid(path) or path.suffix.lower() in _AUDIO


def refuse_as_output(path: Path, *inputs: Path) -> None:
    """A slip on the command line must not put a table or a model in the place of the user's data."""
    if is_data(path) or _absolute(path) in as_list(inputs):
        raise UsageError(
            f"{path} is the name of a recording, a TextGrid or an input. Choose another name for the output."
        )


class _Pairing:
    """A TextGrid's recording lies beside it or, if its folder has none, in a folder `apart` from the TextGrids."""

    def __init__(self, grids: list[Path], beside: list[Path], apart: list[Path]) -> None:
        self.claimed: set[Path] = set()
        self._folders = {sound.parent for sound in beside}
        self._grid_folders = {grid.parent.name for grid in grids}
        self._sound_folders = {sound.parent.name for sound in apart}
        self._by_name: dict[tuple[Path | None, str], list[Path]] = defaultdict(list)
        for sound in beside:
            self._by_name[sound.parent, _key(sound.name)].append(sound)
        for sound in apart:
            self._by_name[None, _key(sound.name)].append(sound)

    def candidates(self, grid: Path) -> list[Path]:
        found = self._by_name.get((grid.parent if grid.parent in self._folders else None, _key(grid.name)), [])
        if len(found) > 1:
            self.claimed.update(sound for sound in found if sound.parent == grid.parent)
            fits = [_fit(grid, sound) for sound in found]
            best = max(fits)
            found = [sound for sound, fit in zip(found, fits, strict=True) if fit == best]
        if found and self._belongs_to_another(grid, found[0]):
            return []
        self.claimed.update(found)
        return found

    def _belongs_to_another(self, grid: Path, sound: Path) -> bool:
        """Whether the sound's folder is named as another folder of TextGrids, or the grid's as another of sounds."""
        own, other = grid.parent.name, sound.parent.name
        return own != other and (other in self._grid_folders or own in self._sound_folders)


def _fit(grid: Path, sound: Path) -> tuple[int, bool, bool]:
    same_folders = [a == b for a, b in zip(grid.parent.parts[::-1], sound.parent.parts[::-1], strict=False)]
    return [*same_folders, False].index(False), sound.stem == grid.stem, sound.suffix.lower() in _LOSSLESS


def _files(given: list[Path], skip: Path | None, failures: list[str]) -> Iterator[Path]:
    """All that the folders hold, and each named file with its partner."""
    listing = functools.cache(_listing)
    for path in given:
        if path.is_dir():
            yield from _walk(path, skip, failures)
        elif is_data(path):
            namesakes = [path.parent / name for name in listing(path.parent).get(_key(path.name), [])]
            partners = [file for file in namesakes if _is_textgrid(file) != _is_textgrid(path)]
            yield path
            yield from [file for file in partners if file.stem == path.stem] or partners
        else:
            failures.append(f"{path} is not named as a recording or a TextGrid. Use WAV, FLAC, AIFF or SPHERE.")


def _listing(folder: Path) -> dict[str, list[str]]:
    names = defaultdict(list)
    for name in sorted(filter(_wanted, os.listdir(folder))):  # noqa: PTH208
        names[_key(name)].append(name)
    return names


def _walk(folder: Path, skip: Path | None, failures: list[str]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        failures.append(f"cannot list {error.filename}: {error.strerror}. Allow reading.")

    seen = {os.path.realpath(folder), *([os.path.realpath(skip)] if skip else [])}
    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        real = {os.path.realpath(Path(parent, name)): name for name in sorted(folders, reverse=True)}
        folders[:] = sorted(n for r, n in real.items() if r not in seen and not n.startswith((".", "__MACOSX")))
        seen.update(real)
        yield from (Path(parent, name) for name in sorted(names) if _wanted(name))


def _wanted(name: str) -> bool:
    suffix = name[name.rfind(".") :].lower()
    return not name.startswith("._") and (suffix == ".textgrid" or suffix in _AUDIO)


def _is_textgrid(path: Path) -> bool:
    return path.suffix.lower() == ".textgrid"


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name.rpartition(".")[0]).casefold()


def _absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  (a link keeps its own name and place)


def _shared_folder(folders: list[Path]) -> Path:
    if len({folder.anchor for folder in folders}) != 1:
        raise UsageError("give one or more paths, all on the same drive.")
    return Path(os.path.commonpath(folders))
