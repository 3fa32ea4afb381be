"""An evaluation as a table to read, or as a record for JSON."""

from dataclasses import asdict
from typing import Any

from lexaccess.evaluation import Evaluation, Rates


def evaluation_table(evaluation: Evaluation) -> str:
    rows = {"model": evaluation.overall, "  seen words": evaluation.seen, "  unseen words": evaluation.unseen}
    rows |= {f"  fold {fold}": rates for fold, rates in evaluation.folds.items()} | evaluation.baselines
    lines = [f"{'':16}{'tokens':>7}{'error %':>9}{'95 % interval':>15}{'top-5 error %':>15}"]
    lines += [_rates_line(name, rates) for name, rates in rows.items() if rates]
    lines.append(
        f"Among the errors: {evaluation.not_in_lexicon} tokens of words not in the lexicon, "
        f"{evaluation.not_shortlisted} not shortlisted"
        + (f", {evaluation.without_phones} without phones." if evaluation.without_phones else ".")
    )
    return "\n".join(lines)


def evaluation_record(evaluation: Evaluation) -> dict[str, Any]:
    """For JSON: the overall rates at the top level, then the rest."""
    record = asdict(evaluation)
    return {"unit": "percent", **record.pop("overall"), **record}


def _rates_line(name: str, rates: Rates) -> str:
    interval = "{:.1f} - {:.1f}".format(*rates.interval)
    return f"{name:16}{rates.tokens:7}{rates.error:9.1f}{interval:>15}{rates.top5_error:15.1f}"
