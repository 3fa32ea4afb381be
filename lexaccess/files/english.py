"""The files that come with the package."""

from importlib import import_module
from pathlib import Path

from lexaccess.corpus import Lexicon
from lexaccess.errors import LexaccessError
from lexaccess.files.archives import read_archive, unpack_lexicon

FOLDER = Path(import_module("lexaccess.pretrained").__path__[0])
MODEL = FOLDER / "english.npz"
LEXICON = FOLDER / "english-lexicon.npz"


def english_lexicon() -> Lexicon:
    """All of the CMU Pronouncing Dictionary. It is stored with wordfreq's figures, so that it loads at once."""
    header, arrays = read_archive(LEXICON)
    if not header:
        raise LexaccessError(f"{LEXICON} is damaged; install the package again")
    return unpack_lexicon(header, arrays)
