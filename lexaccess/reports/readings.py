"""The table of `decode`."""

from collections.abc import Iterator, Sequence
from typing import TextIO

from lexaccess.decoding.decoder import Decoder
from lexaccess.decoding.utterance import Utterance
from lexaccess.phonetics.notation import spell
from lexaccess.reports.table import Traces, one_line, write_table


def write_readings(out: TextIO, decoder: Decoder, utterances: Sequence[Utterance], top: int) -> None:
    labelled = any(utterance.words for utterance in utterances)
    headings = ["phones", "words", "rank", "score", "divided"] + ["label"] * labelled
    traces = Traces(headings, (utterance.columns for utterance in utterances))

    def rows() -> Iterator[list[object]]:
        for utterance in utterances:
            source = [utterance.words] * labelled + traces.cells(utterance.columns)
            for rank, (words, phones, score) in enumerate(decoder.decode([utterance], top=top)[0], 1):
                divided = " | ".join(" ".join(spell(phone, utterance.alphabet) for phone in word) for word in phones)
                yield [
                    one_line(utterance.written),
                    " ".join(words),
                    rank,
                    f"{score:.3f}" * bool(words),
                    divided,
                    *source,
                ]

    write_table(out, traces.headings, rows())
