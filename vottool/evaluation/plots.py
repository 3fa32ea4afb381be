"""Plots of agreement. Each is saved in the format that its file's ending names."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vottool.errors import UsageError
from vottool.evaluation import extras, raters
from vottool.evaluation.agreement import Agreement, Values
from vottool.evaluation.pairs import Pair
from vottool.evaluation.studies import CURVE_TOLERANCES_MS, Curve
from vottool.files import atomic

_FORMATS = (".png", ".pdf", ".svg")
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "axes.spines.top": False, "axes.spines.right": False}
_LINES = ("-", "--", "-.", ":")
_LARGEST_ERROR_MS, _MOST_VECTOR_POINTS, _PANELS_A_ROW = 50, 5000, 3


def check(path: Path) -> None:
    """Fail now, before the work, if a plot cannot be saved under this name."""
    if path.suffix.lower() not in _FORMATS:
        raise UsageError(f"cannot save a plot as {path}. End its name in one of: {', '.join(_FORMATS)}.")
    extras.require("a plot", "matplotlib")


def plot_agreement(pairs: Sequence[Pair], path: str | os.PathLike[str]) -> None:
    """Save a figure of the errors, in milliseconds, as .png, .pdf or .svg. This needs the `stats` extra.

    On the left is the share of tokens within each tolerance, with lines for the raters if the pairs have any. On the
    right is a Bland-Altman plot.

    >>> plot_agreement(pair_marks("marked").values, "agreement.svg")
    """
    values = Values.of_pairs(pairs)
    curves = raters.comparisons(pairs) if any(pair.raters for pair in pairs) else {"automatic vs manual": values}
    with _panels(Path(path), 2) as (left, right):
        _distributions(left, curves, "Distribution of differences")
        _bland_altman(right, values)


def plot_curve(curve: Curve, path: str | os.PathLike[str]) -> None:
    """Fig. 3: means and two standard deviations. The pretrained model's shares are dotted lines."""
    trained = [point for point in curve.points if point.size]
    sizes = [point.size for point in trained]
    with _panels(Path(path), 1) as (axes,):
        for ms in reversed(CURVE_TOLERANCES_MS):
            means, bars = [point.mean[ms] for point in trained], [2 * (point.sd[ms] or 0) for point in trained]
            line = axes.errorbar(sizes, means, bars, marker="o", markersize=4, capsize=3, label=f"≤ {ms} ms")[0]
            if curve.points[0].size == 0:
                label = "pretrained" if ms == CURVE_TOLERANCES_MS[-1] else None
                axes.axhline(curve.points[0].mean[ms], color=line.get_color(), linestyle=":", label=label)
        axes.set(xscale="log", xlabel="Training tokens", ylabel=f"% of {curve.test_tokens} test tokens", ylim=(0, 102))
        axes.set_xticks(sizes, map(str, sizes))
        axes.minorticks_off()
        axes.legend(loc="lower right", ncols=3, frameon=False, fontsize="small")


def plot_matrix(matrix: Mapping[str, Mapping[str, Sequence[Pair]]], path: str | os.PathLike[str]) -> None:
    """Fig. 4: a panel for each test corpus, with a line for each training corpus."""
    with _panels(Path(path), len(matrix)) as panels:
        for axes, tested in zip(panels, matrix, strict=True):
            curves = {f"trained on {name}": Values.of_pairs(row[tested]) for name, row in matrix.items()}
            _distributions(axes, curves, f"Tested on {tested}")


@contextlib.contextmanager
def _panels(path: Path, count: int) -> Iterator[list[Any]]:
    check(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    rows = -(-count // _PANELS_A_ROW)
    columns = -(-count // rows)
    with rc_context(_STYLE):
        figure = Figure((5.2 * columns, 4.2 * rows), layout="constrained")
        yield [figure.add_subplot(rows, columns, number + 1) for number in range(count)]
        with atomic.replacing(path) as stream:
            figure.savefig(stream, format=path.suffix[1:].lower(), dpi=150)


def _distributions(axes: Any, curves: Mapping[str, Values], title: str) -> None:
    tolerances = np.linspace(0, _LARGEST_ERROR_MS, 501)
    for index, (name, values) in enumerate(curves.items()):
        errors = np.sort(np.abs(values.errors))  # the unmeasured come last, and are within no tolerance
        shares = 100 * np.searchsorted(errors, tolerances, side="right") / max(len(errors), 1)
        axes.plot(tolerances, shares, _LINES[index % len(_LINES)], label=f"{name} (n = {len(errors)})")
    axes.set(title=title, xlabel="Tolerance (ms)", ylabel="% within the tolerance")
    axes.set(xlim=(0, _LARGEST_ERROR_MS), ylim=(0, 101))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", fontsize="small")


def _bland_altman(axes: Any, values: Values) -> None:
    agreement, means = Agreement.of(values), (values.reference + values.estimate) / 2
    many = agreement.measured > _MOST_VECTOR_POINTS
    axes.scatter(means, values.errors, s=4 if many else 12, alpha=0.15 if many else 0.5, linewidths=0, rasterized=many)
    if limits := agreement.limits_of_agreement_ms:
        axes.axhline(agreement.bias_ms.value, color="black", linewidth=1, label=f"bias {agreement.bias_ms.value:.1f}")
        for limit, label in zip(limits, ("95 % limits {:.1f} to {:.1f}".format(*limits), None), strict=True):
            axes.axhline(limit, color="black", linewidth=1, linestyle="--", label=label)
        axes.legend(fontsize="small")
    title = f"Bland-Altman: {agreement.measured} measured of {agreement.tokens}"
    axes.set(title=title, xlabel="Mean of manual and automatic (ms)", ylabel="Automatic − manual (ms)")
