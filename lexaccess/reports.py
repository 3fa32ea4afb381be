"""Predictions and evaluations as the text that the commands print."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice, repeat
from typing import Any, TextIO

from lexaccess.corpus import Token
from lexaccess.evaluation import Evaluation, Rates
from lexaccess.explanation import Explanation, explain_all
from lexaccess.model import Guess, Model

REASONS = 4
TOKENS_AT_ONCE = 50_000


def write_predictions(out: TextIO, model: Model, tokens: Sequence[Token], *, top: int, explained: bool) -> None:
    """A tab-separated table. A runner-up is always ranked, for the first word to be explained against."""
    table = csv.writer(out, delimiter="\t", lineterminator="\n")
    table.writerow(["phones", "rank", "word", "score"] + ["alignment", "features"] * explained)
    for start in range(0, len(tokens), TOKENS_AT_ONCE):
        batch = tokens[start : start + TOKENS_AT_ONCE]
        ranked = model.predict(batch, top=max(top, 2))
        reasons = _reasons(model, batch, ranked) if explained else repeat([])
        for token, guesses in zip(batch, ranked, strict=True):
            phones = _as_text(" ".join(token.written.split()))
            rows = [
                [phones, rank, _as_text(word), f"{score:.3f}", *next(reasons)]
                for rank, (word, score) in enumerate(guesses, 1)
            ]
            table.writerows(rows[:top])


def evaluation_table(evaluation: Evaluation) -> str:
    rows = {"model": evaluation.overall, "  seen words": evaluation.seen, "  unseen words": evaluation.unseen}
    rows |= {f"  fold {fold}": rates for fold, rates in evaluation.folds.items()} | evaluation.baselines
    lines = [f"{'':16}{'tokens':>7}{'error %':>9}{'95 % interval':>15}{'top-5 error %':>15}"]
    lines += [_rates_line(name, rates) for name, rates in rows.items() if rates]
    lines.append(
        f"Among the errors: {evaluation.not_in_lexicon} tokens of words not in the lexicon, "
        f"{evaluation.not_shortlisted} not shortlisted."
    )
    return "\n".join(lines)


def evaluation_record(evaluation: Evaluation) -> dict[str, Any]:
    """For JSON: the overall rates at the top level, then the rest."""
    record = asdict(evaluation)
    return {"unit": "percent", **record.pop("overall"), **record}


def _rates_line(name: str, rates: Rates) -> str:
    interval = "{:.1f} - {:.1f}".format(*rates.interval)
    return f"{name:16}{rates.tokens:7}{rates.error:9.1f}{interval:>15}{rates.top5_error:15.1f}"


def _reasons(model: Model, tokens: Sequence[Token], ranked: list[list[Guess]]) -> Iterator[list[str]]:
    """The two cells that explain each guess. The first word is set against the second, and any other against it."""
    explanations = explain_all(model, tokens, [[guess.word for guess in guesses] for guesses in ranked])
    for guesses in ranked:
        first, *others = islice(explanations, len(guesses))
        yield [_alignment(first), _leads(first, others[0]) if others else ""]
        yield from ([_alignment(other), _leads(other, first)] for other in others)


def _alignment(explanation: Explanation) -> str:
    return " ".join(source if source == target else f"{source}→{target}" for source, target in explanation.alignment)


def _leads(explanation: Explanation, rival: Explanation) -> str:
    leads = "; ".join(f"{name} {lead:+.2f}" for name, lead in explanation.against(rival)[:REASONS])
    return f"against {rival.word}: {leads or 'a tie'}"


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
