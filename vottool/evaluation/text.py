"""Results as text for a person, or as JSON for a script."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tabulate import tabulate

from vottool.evaluation.agreement import TOLERANCES_MS, Agreement
from vottool.evaluation.estimates import Estimate

if TYPE_CHECKING:
    from vottool.evaluation.regression import Coefficient, Comparison
    from vottool.evaluation.studies import Curve

_MAIN_TOLERANCE_MS = 10


def as_json(results: Mapping[str, Any]) -> str:
    return json.dumps(results, default=dataclasses.asdict, allow_nan=False, indent=2)


def summary(found: Agreement) -> str:
    """One agreement, a statistic a line."""
    partial = found.measured < found.tokens
    shares = [
        [f"Within {ms} ms (%)", *_with_interval(found.within_ms[ms]), _number(found.within_ms_of_measured[ms].value)]
        for ms in TOLERANCES_MS
    ]
    rows = [
        ["", "value", "95% interval", "of the measured"],
        *shares,
        ["Within 10% of manual (%)", *_with_interval(found.within_10_percent), ""],
        ["Mean absolute error (ms)", *_with_interval(found.mean_absolute_error_ms), ""],
        ["Bias, auto - manual (ms)", *_with_interval(found.bias_ms), ""],
        ["Correlation", *_with_interval(found.correlation, 3), ""],
        ["RMS burst error (ms)", *_with_interval(found.rms_burst_error_ms), ""],
        ["Wrong sign (tokens)", str(found.wrong_sign), "", ""],
    ]
    lines = [table(row if partial else row[:-1] for row in rows)]
    if limits := found.limits_of_agreement_ms:
        lines.append("Limits of agreement: {:.1f} to {:.1f} ms.".format(*limits))
    if partial:
        lines.append(
            f"Unmeasured tokens ({found.tokens - found.measured}) are misses in the shares, "
            "but cannot count in the mean error, bias or correlation."
        )
    return "\n".join(lines)


def groups(heading: str, found: Mapping[str, Agreement]) -> str:
    """Many agreements, one a line."""
    header = [heading, "n", "unmeasured"]
    for ms in TOLERANCES_MS:
        header += [f"<={ms}", "95%"] if ms == _MAIN_TOLERANCE_MS else [f"<={ms}"]
    rows = [[*header, "mean error", "95%", "bias", "95%"]]
    for name, agreement in found.items():
        row = [name or "(unknown)", str(agreement.tokens), str(agreement.tokens - agreement.measured)]
        for ms, share in agreement.within_ms.items():
            row += _with_interval(share) if ms == _MAIN_TOLERANCE_MS else [_number(share.value)]
        rows.append([*row, *_with_interval(agreement.mean_absolute_error_ms), *_with_interval(agreement.bias_ms)])
    filled = [column for column in zip(*rows, strict=True) if column[0] != "95%" or set(column[1:]) != {"-"}]
    return table(zip(*filled, strict=True))


def curve(found: Curve) -> str:
    rows = [["Training tokens", "runs", *(f"<={ms} ms (SD)" for ms in found.points[0].mean)]]
    for point in found.points:
        shares = [f"{mean:.1f} ({_number(point.sd[ms])})" for ms, mean in point.mean.items()]
        rows.append([str(point.size or "0 (pretrained)"), str(point.runs), *shares])
    lines = [f"Per cent of {found.test_tokens} test tokens within each tolerance.", "", table(rows)]
    if found.enough is not None:
        lines.append(f"Fewest tokens that come within 2 SD of the largest size at 10 ms: {found.enough}.")
    return "\n".join(lines)


def matrix(found: Mapping[str, Mapping[str, Agreement]]) -> str:
    rows = [["Trained on", *(f"{name} (n = {found[name][name].tokens})" for name in found)]]
    for name, tested in found.items():
        shares = (_with_interval(agreement.within_ms[_MAIN_TOLERANCE_MS]) for agreement in tested.values())
        rows.append([name, *(f"{value} ({interval})" for value, interval in shares)])
    return f"Per cent of each test corpus within {_MAIN_TOLERANCE_MS} ms, with 95% intervals.\n\n{table(rows)}"


def regressions(found: Comparison) -> str:
    models = [["Model", "tokens", "unmeasured", "outliers", "residual SD"]]
    for name, fitted in (("manual", found.manual), ("automatic", found.automatic)):
        models.append(
            [name, *map(str, (fitted.tokens, fitted.unmeasured, fitted.outliers)), _number(fitted.residual_sd)]
        )
    fixed = [["Fixed effect (ms)", "manual", "SE", "t", "p", "automatic", "SE", "t", "p", "difference / SE"]]
    for name, effect in found.fixed_effects.items():
        both = _coefficient(effect.manual) + _coefficient(effect.automatic)
        fixed.append([name, *both, _number(effect.difference_in_se, 2)])
    random = [["Random intercept", "manual SD", "automatic SD", "correlation", "95% intervals overlap"]]
    for name, factor in found.random_effects.items():
        numbers = _number(factor.manual_sd), _number(factor.automatic_sd), _number(factor.correlation, 3)
        random.append([name, *numbers, f"{factor.overlapping} of {factor.levels}"])
    held = found.held_out
    predictions = (
        f"The models' predictions for {held.tokens} held-out tokens: {_number(held.within_ms[5].value)}% within 5 ms, "
        f"correlation {_number(held.correlation.value, 3)}, "
        f"mean absolute difference {_number(held.mean_absolute_error_ms.value, 2)} ms."
    )
    return "\n\n".join([table(models), table(fixed), table(random), predictions])


def table(rows: Iterable[Sequence[str]]) -> str:
    """Columns padded with spaces: the first to the left, the others to the right."""
    cells = [[" ".join(cell.encode(errors="backslashreplace").decode().split()) for cell in row] for row in rows]
    sides = ("left", *["right"] * (len(cells[0]) - 1))
    return str(tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True))


def _number(value: float | None, decimals: int = 1) -> str:
    return "-" if value is None else f"{value:z.{decimals}f}"


def _with_interval(estimate: Estimate, decimals: int = 1) -> list[str]:
    interval = f"{_number(estimate.low, decimals)} to {_number(estimate.high, decimals)}"
    return [_number(estimate.value, decimals), "-" if estimate.low is None else interval]


def _coefficient(found: Coefficient) -> list[str]:
    decimals = 2 if found.se >= 0.1 else 4  # a slope for each millisecond is small
    p = "<0.0001" if found.p < 0.0001 else f"{found.p:.4f}"
    return [_number(found.estimate, decimals), _number(found.se, decimals), _number(found.t), p]
