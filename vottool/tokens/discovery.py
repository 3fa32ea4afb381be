"""Find a corpus with the help of its records, which say where a TextGrid's recording and its original are."""

from __future__ import annotations

import contextlib
import os
from collections import Counter
from pathlib import Path

from vottool.errors import VotError
from vottool.files import corpus
from vottool.files.corpus import Corpus, Need, Paths
from vottool.tokens import record


def find(paths: Paths, *, audio_dir: Path | None = None, need: Need = "both", skip: Path | None = None) -> Corpus:
    """Like `corpus.find`, without the copies from --out-dir whose originals are given too: they hold the same stops."""
    recorded = recorded_at if need == "textgrid" else existing_recording
    found = corpus.find(paths, audio_dir=audio_dir, need=need, skip=skip, recorded_at=recorded)
    copies = _copies_of_others(found)
    found.recordings = [each for each in found.recordings if each.textgrid not in copies]
    if copies and need == "textgrid":  # it is the marks that are wanted, and they may be in either
        found.failures.append(
            f"{min(copies)} is a copy that --out-dir made, and its original is given too. Such copies are left out "
            f"({len(copies):,} in all). Give the folder of copies alone, or move it out of the corpus."
        )
    else:
        found.counts.update((corpus.PASSED_OVER, "copies from an earlier --out-dir") for _ in copies)
    return found


def recorded_at(textgrid: Path) -> Path | None:
    """Where the TextGrid's recording was when it was measured."""
    settings = _settings(textgrid)
    if "audio_suffix" not in settings:
        return None
    return _namesake(textgrid, settings.get("audio_folder", "")).with_suffix(settings["audio_suffix"])


def existing_recording(textgrid: Path) -> Path | None:
    audio = recorded_at(textgrid)
    return audio if audio and audio.is_file() else None


def _copies_of_others(found: Corpus) -> set[Path]:
    """A copy has its original's name, so no other TextGrid is opened."""
    names = Counter(each.textgrid.name for each in found.recordings)
    namesakes = [each.textgrid for each in found.recordings if names[each.textgrid.name] > 1]
    folders = {grid: folder for grid in namesakes if (folder := _settings(grid).get("original_folder"))}
    given = {grid.resolve() for grid in namesakes} if folders else set()
    originals = {grid: _namesake(grid, folder).resolve() for grid, folder in folders.items()}
    return {grid for grid, original in originals.items() if original in given and original != grid.resolve()}


def _namesake(textgrid: Path, folder: str) -> Path:
    return Path(os.path.realpath(textgrid.parent / folder), textgrid.name)


def _settings(textgrid: Path) -> dict[str, str]:
    """It is asked of many files, so it does not parse them."""
    with contextlib.suppress(OSError, VotError, ValueError):
        return record.settings_in([textgrid.read_bytes().replace(b"\0", b"").decode("ascii", "replace")])
    return {}
