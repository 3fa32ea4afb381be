"""Install the Praat plugin: our scripts, and the path of the Python that runs this vottool."""

from __future__ import annotations

import os
import sys
from importlib import resources
from pathlib import Path

from vottool.errors import VotError
from vottool.files import atomic

_FOLDER, _PYTHON = "plugin_vottool", "python.txt"
_SCRIPTS = ("bridge.praat", "measure.praat", "review.praat", "setup.praat")


def install_plugin(praat_dir: str | os.PathLike[str] | None = None) -> list[Path]:
    """Install the Praat plugin in this preferences folder, or else in those of Praat 6 and 7. Return its folders.

    >>> [folder.name for folder in install_plugin("preferences")]
    ['plugin_vottool']
    """
    folders = _plugin_folders(praat_dir)
    for folder in folders:
        with atomic.replacing(folder / _PYTHON, encoding="utf-16") as stream:  # the one Praat cannot mistake
            stream.write(sys.executable)
        for name in _SCRIPTS:
            with atomic.replacing(folder / name) as stream:
                stream.write(resources.files("vottool.review").joinpath(name).read_bytes())
    return folders


def remove_plugin(praat_dir: str | os.PathLike[str] | None = None) -> list[Path]:
    """Remove the plugin's own files, and return the folders that held them."""
    folders = [folder for folder in _plugin_folders(praat_dir) if (folder / _PYTHON).exists()]
    for folder in folders:
        try:
            for name in (*_SCRIPTS, _PYTHON):
                (folder / name).unlink(missing_ok=True)
            if not any(folder.iterdir()):
                folder.rmdir()
        except OSError as error:
            raise VotError(f"cannot remove {error.filename}: {error.strerror}. Close Praat and try again.") from error
    return folders


def preferences_folders(platform: str = sys.platform) -> tuple[Path, Path]:
    """Where Praat 6 and Praat 7 look for plugins."""
    home = Path.home()
    if platform == "win32":
        return home / "Praat", Path(os.environ.get("APPDATA") or home / "AppData/Roaming", "Praat")
    if platform == "darwin":
        return home / "Library/Preferences/Praat Prefs", home / "Library/Application Support/Praat"
    return home / ".praat-dir", Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "praat")


def _plugin_folders(praat_dir: str | os.PathLike[str] | None) -> list[Path]:
    return [Path(folder, _FOLDER) for folder in (preferences_folders() if praat_dir is None else [praat_dir])]
