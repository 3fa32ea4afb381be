"""Reading n-gram language models: ARPA text, and pocketsphinx's binary files."""

import gzip
import math
import re
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from lexaccess.corpus import normal_word
from lexaccess.decoding.language import Ngrams
from lexaccess.errors import LexaccessError
from lexaccess.files.text import as_text, read_bytes

_SPHINX_START = b"Trie Language Model"
_SPHINX_LOG_BASE = 1.0001
_DECLARED_COUNT = re.compile(r"^\s*ngram +(\d+) *= *(\d+)", re.MULTILINE)
_SECTION = re.compile(r"\\(\d+)-grams:")


def read_ngrams(path: Path | None) -> Ngrams:
    """Read an ARPA file, gzipped if its name ends in `.gz`, or a `.lm.bin`. None is pocketsphinx's English trigram."""
    if path is None:
        return SphinxNgrams(None)
    contents = read_bytes(path)
    if contents.startswith(_SPHINX_START):
        return SphinxNgrams(path)
    try:
        contents = gzip.decompress(contents) if path.suffix.lower() == ".gz" else contents
    except (OSError, EOFError, zlib.error) as error:
        raise LexaccessError(f"{path}: cannot unpack it ({error}); fetch or pack it again") from None
    if b"\\data\\" not in contents:
        raise LexaccessError(f"{path}: not a language model; give one in ARPA format, or a .lm.bin of pocketsphinx")
    return ArpaNgrams(as_text(contents, path), path)


class ArpaNgrams:
    """A back-off model. Words are taken in lower case."""

    def __init__(self, text: str, path: Path) -> None:
        self._entries: dict[tuple[str, ...], tuple[float, float]] = {}  # the latest word first: log10 P, back-off
        declared = {int(order): int(count) for order, count in _DECLARED_COUNT.findall(text.partition("-grams:")[0])}
        found, order = dict.fromkeys(declared, 0), 0
        for number, line in enumerate(map(normal_word, text.split("\n")), 1):
            fields = line.split()
            if line.startswith("\\"):
                order = int(section[1]) if (section := _SECTION.match(line)) else 0
            elif fields and order:
                try:
                    log10, back_off = float(fields[0]), float(fields[order + 1]) if fields[order + 1 :] else 0.0
                except ValueError:
                    log10 = back_off = math.nan
                if not (log10 <= 0 and back_off < 100 and order < len(fields) <= order + 2):
                    raise LexaccessError(
                        f"{path}, line {number}: not a log probability and {order} words; mend the line"
                    )
                words = tuple(fields[order:0:-1])
                self._entries[words] = max((log10, back_off), self._entries.get(words, (-math.inf, 0)))
                found[order] = found.get(order, 0) + 1
        if not self._entries or found != declared:
            raise LexaccessError(f"{path}: it does not hold the n-grams that its header counts; it may be cut short")
        self.order = max(declared)

    def probability(self, words: Sequence[str]) -> float:
        key, backed_off = tuple(words), 0.0
        while key:
            if entry := self._entries.get(key):
                return float(10 ** min(backed_off + entry[0], 0))
            backed_off += self._entries.get(key[1:], (0, 0))[1]
            key = key[:-1]
        return 0.0

    def spelling(self, word: str) -> str:
        return word


class SphinxNgrams:
    def __init__(self, path: Path | None) -> None:
        try:
            import pocketsphinx
        except ImportError:
            raise LexaccessError(
                f"{path or 'the English language model'} needs the pocketsphinx package, which comes with this one on "
                "Python 3.11 to 3.13; use one of those, or give --lm an ARPA file or 'none'"
            ) from None
        pocketsphinx.set_loglevel("FATAL")
        file = path or Path(pocketsphinx.get_model_path("en-us/en-us.lm.bin"))
        try:
            with _plainly_named(file) as name:
                model = pocketsphinx.NGramModel.readfile(name)
        except (ValueError, RuntimeError):
            raise LexaccessError(f"{file}: pocketsphinx cannot read this language model; it may be damaged") from None
        self._log_probability = model.prob
        self.order = int(model.size())
        self._is_users = path is not None

    def probability(self, words: Sequence[str]) -> float:
        return math.pow(_SPHINX_LOG_BASE, self._log_probability(words))

    def spelling(self, word: str) -> str:
        """A user's model may be in capitals."""
        in_capitals = self._is_users and not self.probability([word]) and self.probability([word.upper()])
        return word.upper() if in_capitals else word


@contextmanager
def _plainly_named(path: Path) -> Iterator[str]:
    """A name by which pocketsphinx can open the file. On Windows it opens no path with a letter such as é."""
    if str(path).isascii():
        yield str(path)
        return
    source = path.absolute()
    with TemporaryDirectory() as folder, chdir(folder):  # the folder's own path may hold the user's name
        yield shutil.copyfile(source, "copy.lm.bin")
