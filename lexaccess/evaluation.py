"""Error rates of a model on tokens, and by cross-validation."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lexaccess.arrays import Bools, Floats
from lexaccess.baselines import BASELINES, baseline_standings
from lexaccess.corpus import Lexicon, Token
from lexaccess.errors import LexaccessError
from lexaccess.files.english import english_lexicon
from lexaccess.folds import deal
from lexaccess.model import Model, with_needed_frequencies
from lexaccess.scoring import NOT_FOUND, credit, places, standing
from lexaccess.settings import Settings

log = logging.getLogger(__name__)

TOP = 5
Z_95 = 1.96


@dataclass(frozen=True)
class Rates:
    """Percentages of tokens. `interval` is Wilson's 95 % interval of `error`."""

    tokens: int
    error: float
    interval: tuple[float, float]
    top5_error: float

    @classmethod
    def of(cls, standings: Floats) -> "Rates":
        count, error = len(standings), 1 - float(credit(standings).mean())
        centre = count * error + Z_95**2 / 2
        half_width = Z_95 * (count * error * (1 - error) + Z_95**2 / 4) ** 0.5
        low, high = (100 * (centre + side * half_width) / (count + Z_95**2) for side in (-1, 1))
        return cls(count, 100 * error, (max(low, 0), min(high, 100)), 100 - 100 * float(credit(standings, TOP).mean()))


@dataclass(frozen=True)
class Evaluation:
    overall: Rates
    seen: Rates | None  # words among the training tokens; None if there are none, or the model keeps no words
    unseen: Rates | None
    baselines: dict[str, Rates]
    folds: dict[str, Rates]  # empty without cross-validation
    not_in_lexicon: int  # these tokens count as errors
    not_shortlisted: int  # and so do these
    without_phones: int = 0  # and these


@dataclass(frozen=True)
class _Outcomes:
    """Of each token."""

    standings: Floats
    baselines: dict[str, Floats]
    in_lexicon: Bools
    seen: Bools
    spoken: Bools


def evaluate(model: Model, tokens: Sequence[Token], *, baselines: bool = True) -> Evaluation:
    """Mark the model's rankings against the tokens' words."""
    _require_tokens(tokens)
    return _summarise([_outcomes(model, tokens, baselines)], {}, knows_words=model.training_lexicon is not None)


def cross_validate(
    tokens: Sequence[Token],
    lexicon: Lexicon | None = None,
    settings: Settings | None = None,
    *,
    by: Literal["fold", "speaker"] = "fold",
    extra_training: Sequence[Token] = (),
    baselines: bool = True,
) -> Evaluation:
    """Test on each fold a model trained on the others. Speakers are dealt into five folds.

    `extra_training` is never tested on, and its tokens of the test fold, or its speakers, are not trained on.
    """
    from lexaccess.training import train  # scipy is slow to load

    _require_tokens(tokens)
    settings = settings or Settings()
    lexicon = with_needed_frequencies(lexicon or english_lexicon(), settings)
    labels = [getattr(token, by) for token in tokens]
    if not all(labels):
        raise LexaccessError(f"{labels.count('')} of {len(labels)} tokens have no {by}; fill in that column")
    if len(set(labels)) < 2:
        raise LexaccessError(f"all tokens have the {by} {labels[0]!r}; cross-validation needs at least two")
    fold_of = {label: str(fold) for label, fold in deal(labels).items()} if by == "speaker" else {x: x for x in labels}
    outcomes = {}
    for fold in sorted(set(fold_of.values())):
        test = [token for token in tokens if fold_of[getattr(token, by)] == fold]
        test_speakers = {token.speaker for token in test} - {""}
        extra = [token for token in extra_training if token.speaker not in test_speakers]
        training = [token for token in (*tokens, *extra) if fold_of.get(getattr(token, by)) != fold]
        log.info("fold %s: training on %d tokens, testing on %d", fold, len(training), len(test))
        outcomes[fold] = _outcomes(train(training, lexicon, settings), test, baselines)
    folds = {fold: Rates.of(part.standings) for fold, part in outcomes.items()}
    return _summarise(list(outcomes.values()), folds, knows_words=True)


def _require_tokens(tokens: Sequence[Token]) -> None:
    if not tokens:
        raise LexaccessError("no tokens to evaluate; give at least one word with its phones")


def _outcomes(model: Model, tokens: Sequence[Token], baselines: bool) -> _Outcomes:
    spoken = np.array([bool(token.phones) for token in tokens])
    pronunciations = [token.phones for token in tokens if token.phones]
    answers = model.lexicon.find(token.word for token in tokens)
    standings = {name: np.tile(NOT_FOUND, (len(tokens), 1)) for name in ("model", *BASELINES * baselines)}
    if pronunciations:
        shortlists, scores = model.score(pronunciations, at_least=TOP)
        standings["model"][spoken] = standing(scores, places(shortlists, answers[spoken]))
        if baselines:
            for name, found in baseline_standings(model, pronunciations, answers[spoken]).items():
                standings[name][spoken] = found
    return _Outcomes(
        standings.pop("model"),
        standings,
        in_lexicon=answers >= 0,
        seen=(answers >= 0) & (model.knowledge.times_heard(model.wordlist.trained_as[answers]) > 0),
        spoken=spoken,
    )


def _summarise(parts: list[_Outcomes], folds: dict[str, Rates], *, knows_words: bool) -> Evaluation:
    standings = np.concatenate([part.standings for part in parts])
    seen = np.concatenate([part.seen for part in parts])
    not_in_lexicon = sum(int((part.spoken & ~part.in_lexicon).sum()) for part in parts)
    without_phones = sum(int((~part.spoken).sum()) for part in parts)
    return Evaluation(
        overall=Rates.of(standings),
        seen=Rates.of(standings[seen]) if seen.any() else None,
        unseen=Rates.of(standings[~seen]) if knows_words and not seen.all() else None,
        baselines={name: Rates.of(np.concatenate([p.baselines[name] for p in parts])) for name in parts[0].baselines},
        folds=folds,
        not_in_lexicon=not_in_lexicon,
        not_shortlisted=int(np.isinf(standings[:, 0]).sum()) - not_in_lexicon - without_phones,
        without_phones=without_phones,
    )
