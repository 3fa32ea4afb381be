"""The phones of several words, and what is known of the boundaries between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from lexaccess.phonetics.notation import Alphabet, NotationError, Pronunciation, alphabet_of, is_pause, parse_all

_BAR = re.compile("[|‖]")
_KALDI_WORD_END = re.compile(r"(?<=\S_[ES])\s", re.IGNORECASE)


@dataclass(frozen=True)
class Utterance:
    """A word boundary lies between each two `stretches`, and may lie inside one."""

    stretches: tuple[Pronunciation, ...]
    marked: bool  # the writer marked boundaries, and so has most likely marked them all
    written: str = ""
    alphabet: Alphabet = "ARPAbet"
    words: str = ""  # as the input labels it, if it does
    columns: tuple[tuple[str, str], ...] = ()  # as in a Token

    @classmethod
    def of(cls, transcription: str) -> "Utterance":
        """From text such as "th ae ng kcl k | y uw"."""
        return parse_utterances([transcription])[0]


def parse_utterances(transcriptions: Sequence[str]) -> list[Utterance]:
    """Read transcriptions that share an alphabet.

    `|` marks a boundary, as do Kaldi's word-final `_E` and `_S`. Where none is marked, a pause is a boundary.
    """
    divided = [_divide(transcription) for transcription in transcriptions]
    texts = list(chain.from_iterable(stretches for stretches, _ in divided))
    alphabet = alphabet_of(*texts)
    try:
        parsed = iter(parse_all(texts, alphabet=alphabet, of_utterances=True))
    except NotationError as error:
        owners = [index for index, (stretches, _) in enumerate(divided) for _ in stretches]
        raise NotationError(str(error), owners[error.index]) from None
    return [
        Utterance(tuple(filter(None, islice(parsed, len(stretches)))), marked, transcription, alphabet)
        for transcription, (stretches, marked) in zip(transcriptions, divided, strict=True)
    ]


def _divide(transcription: str) -> tuple[list[str], bool]:
    """The text of each stretch, and whether marks divide them."""
    text = transcription.strip()
    # A bracket stays with each stretch, for it tells IPA from spelling.
    bracket = text[0] if text.startswith(("[", "/")) else ""
    stretches = _BAR.split(_KALDI_WORD_END.sub(" | ", text))
    if marked := len(stretches) > 1:
        return [bracket + stretch for stretch in stretches], marked
    # TIMIT's `epi` is a short silence that also occurs inside words.
    symbols = ["|" if is_pause(symbol) and symbol.lower() != "epi" else symbol for symbol in text.strip("[]/").split()]
    return [bracket + stretch for stretch in " ".join(symbols).split("|")], marked
