"""Find recordings and TextGrids, and pair them by name."""

from __future__ import annotations

import functools
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal

from vottool.errors import UsageError, VotError
from vottool.files import copies
from vottool.files.partners import LOSSLESS, Partners, key

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Need = Literal["both", "textgrid", "audio"]

PASSED_OVER = "files passed over"  # a heading of the counts

_COMPRESSED = {".webm", ".weba", ".ogg", ".oga", ".opus", ".mp3", ".m4a", ".aac", ".mka", ".3gp", ".amr", ".wma"}
_VIDEO = {".mp4", ".mov", ".mkv"}
_AUDIO = LOSSLESS | _COMPRESSED | _VIDEO
_COMPANIONS = {".txt", ".lab", ".eaf", ".csv", ".tsv", ".xlsx", ".html"}  # transcripts, tables and reports


@dataclass(frozen=True)
class Recording:
    """`textgrid` need not exist if only audio was needed, nor `audio` if only TextGrids were."""

    audio: Path
    textgrid: Path
    place: PurePosixPath  # of the TextGrid, below the folder that all the paths share

    @functools.cached_property
    def name(self) -> str:
        """The table's `file`. Our lossless copy, where it is all that is left, goes by its original's name."""
        origin = copies.origin(self.audio)
        return str(self.place.with_name(self.audio.stem + origin.suffix if origin else self.audio.name))

    def textgrid_under(self, folder: Path | None) -> Path:
        return self.textgrid if folder is None else folder / self.place


@dataclass
class Corpus:
    recordings: list[Recording] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # one for each file that could not be paired
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # of files passed over, by heading and kind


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
    files = list(dict.fromkeys(_files(given, skip, corpus)))
    grids = [file for file in files if _is_textgrid(file)]
    sounds = [file for file in files if not _is_textgrid(file)]
    elsewhere = None if audio_dir is None else [f for f in _walk(_absolute(audio_dir), skip, corpus) if _is_audio(f)]
    partners = Partners(grids, sounds, elsewhere)

    def add(candidates: Sequence[Path], grid: Path) -> None:
        if len(candidates) == 1 or need == "textgrid":
            audio = candidates[0] if candidates else grid.with_suffix(".wav")
            corpus.recordings.append(Recording(audio, grid, PurePosixPath(*grid.parts[len(root.parts) :])))
        elif candidates:
            names = " and ".join(map(str, candidates[:3]))
            corpus.failures.append(f"{grid} could belong to {names}. Name the right one, or move the others away.")
        else:
            corpus.failures.append(f"{grid} has no recording of the same name. Add it, or give --audio-dir.")

    for grid in grids:
        add(partners.of(grid) or [sound for sound in [recorded_at(grid)] if sound], grid)
    if need == "audio" or (need == "both" and audio_dir is None):
        for candidates in partners.unclaimed():
            sound = candidates[0]
            if need == "audio":
                add(candidates, sound.with_suffix(".TextGrid"))
            elif sound.suffix.lower() in _VIDEO and corpus.recordings:  # among aligned recordings, likely a stimulus
                corpus.counts[PASSED_OVER, f"{sound.suffix.lower()} with no TextGrid"] += len(candidates)
            else:
                corpus.failures.append(
                    f"{sound} has no TextGrid of the same name. Add one, or use predict --language or predict --detect."
                )
    corpus.counts.update((PASSED_OVER, f"{twin.suffix.lower()} beside a namesake") for twin in partners.twins)
    if need == "textgrid":
        corpus.counts.clear()
    if not corpus.recordings and not corpus.failures:
        wanted = {"both": "recordings or TextGrids", "textgrid": "TextGrids", "audio": "recordings"}[need]
        others = (
            f", only files of other kinds ({', '.join(kind for _, kind in corpus.counts)})" if corpus.counts else ""
        )
        raise VotError(f"found no {wanted} in {', '.join(map(str, given))}{others}. Check the path.")
    corpus.recordings.sort(key=lambda recording: recording.place.parts)
    return corpus


def as_list(paths: Paths) -> list[Path]:
    """Absolute paths, which mean the same in every worker."""
    return [_absolute(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def is_data(path: Path) -> bool:
    """Whether the name is a recording's or a TextGrid's."""
    return _is_textgrid(path) or _is_audio(path)


def _files(given: list[Path], skip: Path | None, corpus: Corpus) -> Iterator[Path]:
    """All that the folders hold, and each named file with its partner."""
    listing = functools.cache(_listing)
    for path in given:
        if path.is_dir():
            yield from _walk(path, skip, corpus)
        elif is_data(path):
            namesakes = [path.parent / name for name in listing(path.parent).get(key(path.name), [])]
            partners = [file for file in namesakes if _is_textgrid(file) != _is_textgrid(path)]
            yield path
            yield from [file for file in partners if file.stem == path.stem] or partners
        else:
            corpus.failures.append(
                f"{path} is not named as a recording or a TextGrid. Give it its suffix, such as .wav, .webm or .mp3."
            )


def _listing(folder: Path) -> dict[str, list[str]]:
    names = defaultdict(list)
    for name in sorted(filter(_wanted, os.listdir(folder))):  # noqa: PTH208
        names[key(name)].append(name)
    return names


def _walk(folder: Path, skip: Path | None, corpus: Corpus) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        corpus.failures.append(f"cannot list {error.filename}: {error.strerror}. Allow reading.")

    seen = {os.path.realpath(folder), *([os.path.realpath(skip)] if skip else [])}
    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        real = {os.path.realpath(Path(parent, name)): name for name in sorted(folders, reverse=True)}
        folders[:] = sorted(n for r, n in real.items() if r not in seen and not n.startswith((".", "__MACOSX")))
        seen.update(real)
        base = Path(parent)
        for name in sorted(names):
            if _wanted(name):
                yield base / name
            elif not name.startswith(".") and (suffix := (base / name).suffix.lower()) not in _COMPANIONS:
                corpus.counts[PASSED_OVER, suffix or "with no suffix"] += 1


def _wanted(name: str) -> bool:
    suffix = name[name.rfind(".") :].lower()
    return not name.startswith("._") and (suffix == ".textgrid" or suffix in _AUDIO)


def _is_textgrid(path: Path) -> bool:
    return path.suffix.lower() == ".textgrid"


def _is_audio(path: Path) -> bool:
    return path.suffix.lower() in _AUDIO


def _absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  (a link keeps its own name and place)


def _shared_folder(folders: list[Path]) -> Path:
    if len({folder.anchor for folder in folders}) != 1:
        raise UsageError("give one or more paths, all on the same drive.")
    return Path(os.path.commonpath(folders))
