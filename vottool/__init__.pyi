from .aligning.aligner import Aligner
from .aligning.job import align
from .errors import VotError
from .evaluation.agreement import score, score_by
from .evaluation.pair_table import write_pairs
from .evaluation.pairs import as_lags
from .evaluation.plots import plot_agreement
from .evaluation.predictors import pair_frame
from .evaluation.raters import add_raters, score_raters
from .evaluation.regression import compare_regressions
from .evaluation.studies import Experiment, cross_corpus, cross_validate, learning_curve
from .evaluation.tier_pairs import pair_marks
from .learning.extraction import extract
from .learning.feature_file import save_examples
from .learning.paper_training import Settings
from .learning.training import train
from .measuring.columns import Columns
from .measuring.exporting import Exporter, export
from .measuring.prediction import Predictor, predict
from .measuring.table import write_table
from .models.search import Limits
from .models.store import load_model, save_model
from .review.plugin import install_plugin
from .review.reporting import report
from .review.sampling import sample
from .running.parallel import Workers
from .tokens.selection import Selection

__version__: str

__all__ = [
    "Aligner",
    "Columns",
    "Experiment",
    "Exporter",
    "Limits",
    "Predictor",
    "Selection",
    "Settings",
    "VotError",
    "Workers",
    "add_raters",
    "align",
    "as_lags",
    "compare_regressions",
    "cross_corpus",
    "cross_validate",
    "export",
    "extract",
    "install_plugin",
    "learning_curve",
    "load_model",
    "pair_frame",
    "pair_marks",
    "plot_agreement",
    "predict",
    "report",
    "sample",
    "save_examples",
    "save_model",
    "score",
    "score_by",
    "score_raters",
    "train",
    "write_pairs",
    "write_table",
]
