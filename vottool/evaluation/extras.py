"""The packages of the `stats` extra, which a plain install lacks."""

from __future__ import annotations

import importlib

from vottool.errors import VotError


def require(purpose: str, *packages: str) -> None:
    for package in packages:
        try:
            importlib.import_module(package)
        except ImportError as error:
            raise VotError(f'{purpose} needs {package}. Install it with: pip install "vottool[stats]"') from error
