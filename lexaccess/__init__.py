"""Lexical access: from a spoken pronunciation to the word.

>>> import lexaccess
>>> lexaccess.load_model().predict(["p r aa l iy"], top=1)[0][0].word
'probably'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lexaccess.corpus import Lexicon, Token
    from lexaccess.errors import LexaccessError
    from lexaccess.evaluation import Evaluation, cross_validate, evaluate
    from lexaccess.explanation import Explanation, explain
    from lexaccess.files.lexicons import english_lexicon, read_lexicon
    from lexaccess.files.models import load_model, save_model
    from lexaccess.files.tokens import read_tokens
    from lexaccess.model import Guess, Model
    from lexaccess.settings import Settings
    from lexaccess.training import train

__all__ = [
    "Evaluation",
    "Explanation",
    "Guess",
    "LexaccessError",
    "Lexicon",
    "Model",
    "Settings",
    "Token",
    "cross_validate",
    "english_lexicon",
    "evaluate",
    "explain",
    "load_model",
    "read_lexicon",
    "read_tokens",
    "save_model",
    "train",
]

# Searched in this order, the quickest to import first.
_MODULES = (
    *("errors", "settings", "corpus", "files.tokens", "files.lexicons", "model", "files.models"),
    *("explanation", "evaluation", "training"),
)


def __getattr__(name: str) -> object:
    """Import a name on first use, so that `--help` loads no numpy and `predict` no scipy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
