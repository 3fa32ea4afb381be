"""Which recording belongs to which TextGrid, going by their names and folders."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vottool.files import copies

LOSSLESS = {".wav", ".wave", ".flac", ".aiff", ".aif", ".aifc", ".sph", ".nist", ".w64", ".rf64", ".au", ".caf"}

_Address = tuple[str, tuple[str, ...]]  # a file's key, and the last folders of its path


def key(name: str) -> str:
    """What partners' names share."""
    return unicodedata.normalize("NFC", name.rpartition(".")[0]).casefold()


class Partners:
    """A TextGrid's recording lies beside it or, if its folder has none, in a folder apart from the TextGrids.

    With `elsewhere`, the recordings of `--audio-dir`, only those are taken. A lossless copy of ours is not a
    recording of its own: it stands in where its original is missing.
    """

    def __init__(self, grids: list[Path], sounds: list[Path], elsewhere: list[Path] | None = None) -> None:
        self.twins: set[Path] = set()  # recordings that lost to a namesake in the same folder
        self._claimed: set[Path] = set()
        self._chosen: dict[tuple[_Address, str], list[Path]] = {}
        self._copies = _copies_among([*sounds, *(elsewhere or [])])
        self._given, self._own_tree = sounds, elsewhere is None
        self._sounds = self._originals(sounds)
        grid_folders = {grid.parent for grid in grids}
        if elsewhere is None:
            beside, apart = self._sounds, [sound for sound in self._sounds if sound.parent not in grid_folders]
        else:
            beside, apart = [], self._originals(elsewhere) + self._lone_copies(elsewhere)
        self._folders = {sound.parent for sound in beside}
        self._grid_folder_names = {folder.name for folder in grid_folders}
        self._sound_folder_names = {sound.parent.name for sound in apart}
        self._at: dict[_Address, list[Path]] = defaultdict(list)
        self._apart_at: dict[_Address, list[Path]] = defaultdict(list)
        for sound in beside:
            self._at[_address(sound)].append(sound)
        for sound in apart:
            for address in _tails(sound):
                self._apart_at[address].append(sound)

    def of(self, grid: Path) -> list[Path]:
        """The TextGrid's recording; or none, or several that are equally likely."""
        whole = _address(grid)
        copy, beside = self._copies.get(whole), grid.parent in self._folders
        index, addresses = (self._at, [whole]) if beside else (self._apart_at, _tails(grid))
        address = next((address for address in addresses if address in index), None)
        found = [] if address is None else self._best(address, index[address], grid.stem)
        if found and self._belongs_to_another(grid, found[0]):
            found = []
        if copy and self._own_tree and not beside:  # the copy tells its original from a stranger's namesake
            found = found[:1] if found and copies.is_copy_of(copy, found[0]) else []
        if found and found[0] not in self._claimed:
            self._claimed.update(found)
        if copy:
            self._claimed.add(copy)
        return found or ([copy] if copy else [])

    def unclaimed(self) -> Iterator[list[Path]]:
        """Each recording that no TextGrid has taken, or several of one name that are equally likely."""
        namesakes = defaultdict(list)
        for sound in self._sounds + self._lone_copies(self._given):
            if sound not in self._claimed and sound not in self.twins:
                namesakes[sound.with_suffix("")].append(sound)
        for name, sounds in namesakes.items():
            yield self._best((name.name, name.parts), sounds, name.name)

    def _best(self, address: _Address, sounds: list[Path], stem: str) -> list[Path]:
        """Those named exactly so, and of them the lossless. Many TextGrids may ask, so the answer is kept."""
        if len(sounds) == 1:
            return sounds
        if (address, stem) not in self._chosen:
            ranks = [(sound.stem == stem, sound.suffix.lower() in LOSSLESS) for sound in sounds]
            top = max(ranks)
            best = self._chosen[address, stem] = [s for s, rank in zip(sounds, ranks, strict=True) if rank == top]
            names = {sound.with_suffix("") for sound in best}
            self.twins |= {sound for sound in sounds if sound.with_suffix("") in names} - set(best)
        return self._chosen[address, stem]

    def _belongs_to_another(self, grid: Path, sound: Path) -> bool:
        """Whether the sound's folder is named as another folder of TextGrids, or the grid's as another of sounds."""
        own, other = grid.parent.name, sound.parent.name
        return own != other and (other in self._grid_folder_names or own in self._sound_folder_names)

    def _originals(self, sounds: list[Path]) -> list[Path]:
        ours = set(self._copies.values())
        return [sound for sound in sounds if sound not in ours]

    def _lone_copies(self, sounds: list[Path]) -> list[Path]:
        """The copies among the sounds that have no original beside them."""
        ours = set(self._copies.values())
        originals = {_address(sound) for sound in sounds if sound not in ours} if ours else set()
        return [sound for sound in sounds if sound in ours and _address(sound) not in originals]


def _copies_among(sounds: Sequence[Path]) -> dict[_Address, Path]:
    """Our copies that could be taken for rivals of their originals. No other file needs to be opened."""
    suffixes = defaultdict(set)
    for sound in sounds:
        suffixes[key(sound.name)].add(sound.suffix)
    return {_address(sound): sound for sound in sounds if len(suffixes[key(sound.name)]) > 1 and copies.origin(sound)}


def _address(path: Path) -> _Address:
    return key(path.name), path.parts[:-1]


def _tails(path: Path) -> Iterable[_Address]:
    """The file's address with all its folders, then with fewer and fewer."""
    name, folders = _address(path)
    return ((name, folders[first:]) for first in range(len(folders) + 1))
