"""The table of `predict`."""

from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from typing import TextIO

from lexaccess.corpus import Token
from lexaccess.explanation import Explanation, explain_all
from lexaccess.model import Guess, Model
from lexaccess.reports.table import Traces, one_line, write_table

REASONS = 4
TOKENS_AT_ONCE = 50_000


def write_predictions(
    out: TextIO, model: Model, tokens: Sequence[Token], ranked: Sequence[list[Guess]], *, top: int, explained: bool
) -> None:
    """`top` rows for each token, or one without a word if it has no guesses."""
    labelled = any(token.word for token in tokens)
    headings = ["phones", "rank", "word", "score"] + ["alignment", "features"] * explained + ["label"] * labelled
    traces = Traces(headings, (token.columns for token in tokens))
    reasons = _reasons(model, tokens, ranked) if explained else repeat([])

    def rows() -> Iterator[list[object]]:
        for token, guesses in zip(tokens, ranked, strict=True):
            answers = [[rank, word, f"{score:.3f}", *next(reasons)] for rank, (word, score) in enumerate(guesses, 1)]
            phones, source = one_line(token.written), [token.word] * labelled + traces.cells(token.columns)
            yield from ([phones, *answer, *source] for answer in answers[:top] or [[1, "", ""] + ["", ""] * explained])

    write_table(out, traces.headings, rows())


def _reasons(model: Model, tokens: Sequence[Token], ranked: Sequence[list[Guess]]) -> Iterator[list[str]]:
    """The two cells that explain each guess. The first word is set against the second, and any other against it."""
    answered = [
        (token, [guess.word for guess in guesses]) for token, guesses in zip(tokens, ranked, strict=True) if guesses
    ]
    for start in range(0, len(answered), TOKENS_AT_ONCE):
        batch, words = zip(*answered[start : start + TOKENS_AT_ONCE], strict=True)
        explanations = explain_all(model, batch, words)
        for row in words:
            first, *others = islice(explanations, len(row))
            yield [_alignment(first), _leads(first, others[0]) if others else ""]
            yield from ([_alignment(other), _leads(other, first)] for other in others)


def _alignment(explanation: Explanation) -> str:
    return " ".join(source if source == target else f"{source}→{target}" for source, target in explanation.alignment)


def _leads(explanation: Explanation, rival: Explanation) -> str:
    leads = "; ".join(f"{name} {lead:+.2f}" for name, lead in explanation.against(rival)[:REASONS])
    return f"against {rival.word}: {leads or 'a tie'}"
