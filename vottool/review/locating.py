"""Find the recordings that a table speaks of. It names each by its path below a folder that it does not name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from vottool.errors import UsageError, VotError
from vottool.files import corpus
from vottool.files.corpus import Recording
from vottool.files.csvfile import as_text
from vottool.files.textgrid import comparable
from vottool.review import sampling
from vottool.tokens import discovery

_CURE = "Give the folder of the TextGrids, and that of the recordings if they lie apart."


def locate(files: Collection[str], table: Path, paths: corpus.Paths, audio_dir: Path | None) -> dict[str, Recording]:
    """The recordings of those `files` that lie under `paths`, or else under the table's own folder.

    All come from the one folder that has the most of them, so a namesake elsewhere is never taken for a missing file.
    """
    given = corpus.as_list(paths) or corpus.as_list(table.parent)
    wanted = defaultdict(list)
    for file in files:
        wanted[_key(PurePosixPath(file.replace("\\", "/")).parts)].append(file)
    depths = {len(key) for key in wanted}
    by_root: dict[Path, dict[str, Recording]] = defaultdict(dict)
    for recording in _recordings(given, audio_dir):
        parts = recording.textgrid.with_name(recording.audio.name).parts
        for depth in depths:
            for file in wanted.get(_key(parts[-depth:]), ()):
                by_root[Path(*parts[:-depth])][file] = recording
    if not by_root:
        raise VotError(f"found none of the recordings of {table}, such as {min(files)}, in {given[0]}. {_CURE}")
    most = max(map(len, by_root.values()))
    roots = sorted(root for root, found in by_root.items() if len(found) == most)
    originals = [root for root in roots if not (root / sampling.TABLE).exists()]
    roots = [root for root in roots if root in given] or originals or roots
    if len(roots) > 1:  # copies from --out-dir have the marks, and know where their recordings are
        roots = [
            root for root in roots if any(discovery.recorded_at(r.textgrid) for r in by_root[root].values())
        ] or roots
    if len(roots) > 1:
        raise VotError(f"both {roots[0]} and {roots[1]} hold the files of {table}. Give the right folder.")
    return by_root[roots[0]]


def not_found(file: str) -> str:
    return f"{file} is in the table, but was not found. {_CURE}"


def _recordings(given: list[Path], audio_dir: Path | None) -> list[Recording]:
    try:
        return corpus.find(
            given, audio_dir=audio_dir, need="audio", recorded_at=discovery.existing_recording
        ).recordings
    except UsageError:
        raise
    except VotError:  # there are none, and our caller knows the likelier cure
        return []


def _key(parts: tuple[str, ...]) -> tuple[str, ...]:
    """Without the suffix: a table exported without audio says `.wav` for every recording."""
    *folders, name = parts or ("",)
    return tuple(as_text(comparable(part)) for part in (*folders, name.rpartition(".")[0] or name))
