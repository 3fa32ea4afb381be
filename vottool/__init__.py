"""Measure voice onset time. The names below are the public API; each is imported when first used."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from vottool.errors import VotError as VotError
    from vottool.evaluation.agreement import score as score
    from vottool.evaluation.agreement import score_by as score_by
    from vottool.evaluation.pair_table import write_pairs as write_pairs
    from vottool.evaluation.pairing import pair_marks as pair_marks
    from vottool.evaluation.pairs import as_lags as as_lags
    from vottool.evaluation.plots import plot_agreement as plot_agreement
    from vottool.evaluation.predictors import pair_frame as pair_frame
    from vottool.evaluation.raters import add_raters as add_raters
    from vottool.evaluation.raters import score_raters as score_raters
    from vottool.evaluation.regression import compare_regressions as compare_regressions
    from vottool.evaluation.studies import Experiment as Experiment
    from vottool.evaluation.studies import cross_corpus as cross_corpus
    from vottool.evaluation.studies import cross_validate as cross_validate
    from vottool.evaluation.studies import learning_curve as learning_curve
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
    "Experiment": "evaluation.studies",
    "Exporter": "review.exporting",
    "Limits": "search",
    "Predictor": "prediction",
    "Selection": "tokens",
    "Settings": "paper.training",
    "VotError": "errors",
    "Workers": "parallel",
    "add_raters": "evaluation.raters",
    "as_lags": "evaluation.pairs",
    "compare_regressions": "evaluation.regression",
    "cross_corpus": "evaluation.studies",
    "cross_validate": "evaluation.studies",
    "export": "review.exporting",
    "extract": "extraction",
    "install_plugin": "review.plugin",
    "learning_curve": "evaluation.studies",
    "load_model": "models",
    "pair_frame": "evaluation.predictors",
    "pair_marks": "evaluation.pairing",
    "plot_agreement": "evaluation.plots",
    "predict": "prediction",
    "report": "review.reporting",
    "sample": "review.sampling",
    "save_examples": "extraction",
    "save_model": "models",
    "score": "evaluation.agreement",
    "score_by": "evaluation.agreement",
    "score_raters": "evaluation.raters",
    "train": "training",
    "write_pairs": "evaluation.pair_table",
    "write_table": "table",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'vottool' has no attribute '{name}'")
    return getattr(importlib.import_module(f"vottool.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*_MODULES, "__version__"]
