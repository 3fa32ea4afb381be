"""Agreement between people, on the same tokens as the automatic agreement: the paper's section IV B 2."""

from __future__ import annotations

import itertools
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from vottool.errors import VotError
from vottool.evaluation.agreement import Agreement, Values
from vottool.evaluation.pairs import Pair
from vottool.evaluation.tier_pairs import UNPAIRED_RATER
from vottool.files.sheets import Sheet, file_key
from vottool.running.jobs import Outcome
from vottool.tokens.marks import Marks
from vottool.tokens.pairing import partners

_TIMES = ("prevoicing", "burst", "voicing")


def add_raters(pairs: Sequence[Pair], path: str | os.PathLike[str]) -> Outcome[Pair]:
    """Add other people's marks to the pairs, from a CSV file.

    Its columns are `file`, `rater`, `burst`, `voicing` and, for negative VOTs, `prevoicing`. Times are seconds. A
    mark that lies near no manual token is left out, and counted in the outcome's `counts`.

    >>> pairs = pair_marks("marked").values
    >>> file, marks = pairs[0].file, pairs[0].manual
    >>> with open("raters.csv", "w") as table:
    ...     print("file,rater,burst,voicing", file=table)
    ...     print(file, "second", marks.burst, marks.voicing + 0.003, sep=",", file=table)
    >>> rated = add_raters(pairs, "raters.csv").values
    >>> score_raters(rated)["each rater vs manual"].bias_ms.value
    3.0
    """
    by_file = defaultdict(list)
    for position, pair in enumerate(pairs):
        by_file[file_key(pair.file)].append(position)
    marked = _read(Path(path))
    if pairs and not any(file in by_file for file, _ in marked):
        raise VotError(
            f'{path} names none of these files. It has "{next(iter(marked))[0]}", and a name here is '
            f'"{next(iter(by_file))}". Write each as the path below the folder that you evaluate.'
        )
    raters, unpaired = [dict(pair.raters) for pair in pairs], 0
    for (file, rater), theirs in marked.items():
        paired = partners([pairs[position].manual for position in by_file[file]], theirs)
        unpaired += len(theirs) - len(paired)
        for own, index in paired.items():
            raters[by_file[file][own]][rater] = theirs[index]
    rated = [pair._replace(raters=found) for pair, found in zip(pairs, raters, strict=True)]
    return Outcome(rated, counts=+Counter({UNPAIRED_RATER: unpaired}))


def score_raters(pairs: Sequence[Pair]) -> dict[str, Agreement]:
    """As `score`, for people against each other and against the model, on the tokens that a rater marked.

    The keys name the comparisons, and more raters allow more of them. A token counts once for each rater, so the
    statistics have no intervals. Raters come from `add_raters`, or from the `rater_tiers` of `pair_marks`. Here the
    manual tier stands in for a rater's:

    >>> list(score_raters(pair_marks("marked", rater_tiers=["vot"]).values))
    ['automatic vs manual', 'each rater vs manual', 'automatic vs each rater']
    """
    return {name: Agreement.of(values).without_intervals() for name, values in comparisons(pairs).items()}


def comparisons(pairs: Sequence[Pair]) -> dict[str, Values]:
    """The values to compare, of the tokens that a rater marked."""
    rows = defaultdict(list)
    for pair in pairs:
        rated = [(v, marks.burst) for _, marks in sorted(pair.raters.items()) if (v := pair.value(marks)) is not None]
        if not rated:
            continue
        manual = pair.manual_ms, pair.manual.burst
        automatic = pair.automatic_ms, pair.automatic.burst if pair.automatic else None
        rows["automatic vs manual"].append(_row(manual, automatic))
        rows["each rater vs manual"] += [_row(manual, one) for one in rated]
        rows["automatic vs each rater"] += [_row(one, automatic) for one in rated]
        rows["rater vs rater"] += itertools.starmap(_row, itertools.combinations(rated, 2))
        for index, one in enumerate(rated if len(rated) > 2 else ()):
            values, bursts = zip(*rated[:index], *rated[index + 1 :], strict=True)
            rows["rater vs median of the others"].append(_row((median(values), median(bursts)), one))
    if not rows:
        raise VotError("no rater's mark lies near a manual one. Check that the times are seconds.")
    return {name: Values.of(found) for name, found in rows.items() if found}


def _row(
    reference: tuple[float | None, float], estimate: tuple[float | None, float | None]
) -> tuple[float | None, float | None, float | None]:
    """Each side is a value and its burst's time."""
    return reference[0], estimate[0], None if estimate[1] is None else 1000 * (estimate[1] - reference[1])


def _read(path: Path) -> dict[tuple[str, str], list[Marks]]:
    """The marks of each file and rater. A row with no times is a token that the rater passed over."""
    sheet = Sheet.read(path, required=("file", "rater", "burst", "voicing"), known=_TIMES)
    times = [sheet.numbers(name) if name in sheet.columns else [None] * len(sheet.lines) for name in _TIMES]
    marked = defaultdict(list)
    for line, file, rater, prevoicing, burst, voicing in zip(
        sheet.lines, sheet.columns["file"], sheet.columns["rater"], *times, strict=True
    ):
        given = [time for time in (prevoicing, burst, voicing) if time is not None]
        if not given:
            continue
        if not (file and rater) or burst is None or len(given) < 2 or given != sorted(given):
            raise VotError(
                f"{path}, line {line}, needs a file, a rater, and a burst with its voicing after it or its "
                "prevoicing before it. Mend the row."
            )
        marked[file_key(file), rater].append(Marks(prevoicing, burst, voicing))
    if not marked:
        raise VotError(f"{path} holds no times. Check the file.")
    return marked
