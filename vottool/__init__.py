"""Measure voice onset time. The names below are the public API; each is imported when first used."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from vottool.errors import VotError as VotError
    from vottool.extraction import extract as extract
    from vottool.extraction import save_examples as save_examples
    from vottool.models import load_model as load_model
    from vottool.models import save_model as save_model
    from vottool.paper.training import Settings as Settings
    from vottool.parallel import Workers as Workers
    from vottool.prediction import Predictor as Predictor
    from vottool.prediction import predict as predict
    from vottool.review.exporting import Exporter as Exporter
    from vottool.review.exporting import export as export
    from vottool.review.plugin import install_plugin as install_plugin
    from vottool.review.reporting import report as report
    from vottool.review.sampling import sample as sample
    from vottool.search import Limits as Limits
    from vottool.table import write_table as write_table
    from vottool.tokens import Selection as Selection
    from vottool.training import train as train

_MODULES = {
    "Exporter": "review.exporting",
    "Limits": "search",
    "Predictor": "prediction",
    "Selection": "tokens",
    "Settings": "paper.training",
    "VotError": "errors",
    "Workers": "parallel",
    "export": "review.exporting",
    "extract": "extraction",
    "install_plugin": "review.plugin",
    "load_model": "models",
    "predict": "prediction",
    "report": "review.reporting",
    "sample": "review.sampling",
    "save_examples": "extraction",
    "save_model": "models",
    "train": "training",
    "write_table": "table",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'vottool' has no attribute '{name}'")
    return getattr(importlib.import_module(f"vottool.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*_MODULES, "__version__"]
