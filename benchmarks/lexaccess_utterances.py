"""The TIMIT tables of docs/lexaccess-results.md: word error of `decode` and `predict`, and what `check` finds.

python benchmarks/lexaccess_utterances.py TIMIT [TOKENS...]    # TIMIT has a folder for each speaker, as dr1-fvmh0

The TextGrids have the tiers `words` and `detail`. With TOKENS, a model is trained on them with defaults, and its error
on single words is given too.
"""

import random
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import lexaccess
from lexaccess import Decoder, Model, Token

TUNING_SPEAKERS = ("dr1", "dr3")  # settings may be chosen on these, and never on the others
GROUPS = ({True}, {False}, {True, False})  # by `is_tuning`
SWAPPED_SHARE = 0.05
TRIALS = 20


def is_tuning(token: Token) -> bool:
    return token.speaker.startswith(TUNING_SPEAKERS)


def edit_distance(first: Sequence[str], second: Sequence[str]) -> int:
    row = list(range(len(second) + 1))
    for i, word in enumerate(first, 1):
        diagonal, row[0] = row[0], i
        for j, other in enumerate(second, 1):
            diagonal, row[j] = row[j], min(row[j] + 1, row[j - 1] + 1, diagonal + (word != other))
    return row[-1]


def print_errors(label: str, tokens: list[list[Token]], errors: list[int], note: str = "") -> None:
    """Errors as a percentage of the words of the tuning speakers, of the others, and of all."""
    cells = []
    for wanted in GROUPS:
        chosen = [k for k, group in enumerate(tokens) if is_tuning(group[0]) in wanted]
        cells.append(f"{100 * sum(errors[k] for k in chosen) / sum(len(tokens[k]) for k in chosen):.1f}")
    print("|", " | ".join([label, *cells, note]), "|", flush=True)


def single_words(model: Model, tokens: list[Token], label: str) -> None:
    errors = [int(guesses[0].word != token.word) for token, guesses in zip(tokens, model.predict(tokens), strict=True)]
    print_errors(f"`predict`, each word alone, {label}", [[token] for token in tokens], errors)


def sentences(model: Model, tokens: list[Token]) -> None:
    """Only the phones inside words are given, so that no pause reveals a boundary."""
    groups = [list(group) for _, group in groupby(tokens, lambda token: dict(token.columns)["file"])]
    for lm, option in ((None, ""), ("none", " --lm none")):
        decoder = Decoder(model, lm)
        for name, between in (("with", " | "), ("without", " ")):
            start = time.process_time()
            readings = decoder.decode([between.join(token.written for token in group) for group in groups])
            seconds = (time.process_time() - start) / len(groups)
            errors = [
                edit_distance([token.word for token in group], found[0].words)
                for group, found in zip(groups, readings, strict=True)
            ]
            print_errors(f"`decode{option}`, {name} boundaries", groups, errors, f"{seconds:.3f} s")


def wrong_labels(model: Model, tokens: list[Token]) -> None:
    """Give some tokens a wrong word, and count how many of them are among as many first rows of `check`."""
    words = sorted({token.word for token in tokens})
    forms = {word: model.lexicon.baseforms_of(word) for word in words}

    def distance(first: str, second: str) -> int:
        return min(edit_distance(a, b) for a in forms[first] for b in forms[second])

    one_phone_away = {word: [other for other in words if distance(word, other) == 1] for word in words}
    kinds = {
        "another token's word": lambda word: [token.word for token in tokens if token.word != word],
        "a word one phone away": one_phone_away.__getitem__,
    }
    for kind, choices in kinds.items():
        cells = []
        for wanted in GROUPS:
            group = [token for token in tokens if is_tuning(token) in wanted]
            count, found = round(SWAPPED_SHARE * len(group)), []
            eligible = [k for k, token in enumerate(group) if choices(token.word)]
            trials = []
            for generator in map(random.Random, range(TRIALS)):
                swapped = generator.sample(eligible, count)
                trials.append({k: replace(group[k], word=generator.choice(choices(group[k].word))) for k in swapped})
            # A token's misfit does not depend on the others, so one call serves all trials.
            everything = [*group, *(token for trial in trials for token in trial.values())]
            misfits = {check.token: check.misfit for check in lexaccess.check_labels(model, everything)}
            for trial in trials:
                order = sorted(range(len(group)), key=lambda k: -misfits[trial.get(k, group[k])])
                found.append(len(trial.keys() & order[:count]))
            cells.append(f"{100 * sum(found) / TRIALS / count:.0f} % ({min(found)}-{max(found)} of {count})")
        print("|", " | ".join([kind, *cells]), "|", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    timit, english = lexaccess.read_tokens(Path(sys.argv[1]), phone_tier="detail"), lexaccess.load_model()
    print("| Word error % | Tuning speakers | Others | All | CPU a sentence |")
    single_words(english, timit, "pretrained")
    if sys.argv[2:]:
        start = time.process_time()
        trained = lexaccess.train(lexaccess.read_tokens(*sys.argv[2:]))
        single_words(trained, timit, f"trained in {time.process_time() - start:.0f} s")
    sentences(english, timit)
    print("| Wrong labels found | Tuning speakers | Others | All |")
    wrong_labels(english, timit)
