"""Rebuild the pretrained English model of lexaccess, or cross-validate this recipe.

    python pretrained/recipes/lexaccess_english.py ws96.tsv ws97.tsv [--cross-validate]

The tables are tokens of the ICSI Switchboard Transcription Project, with `word`, `phones`, `speaker` and `fold`.
"""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np

import lexaccess
from lexaccess import Lexicon, Settings, Token
from lexaccess.evaluation import Rates

OUTPUT = Path(__file__).parents[1] / "lexaccess" / "english.npz"
CREDIT = "ICSI Switchboard Transcription Project (Greenberg, Hollenback & Ellis 1996); CMUdict; wordfreq (Speer 2022)"
EXPECTED_TOKENS = 5


def training_lexicon(english: Lexicon, tokens: list[Token]) -> Lexicon:
    """CMUdict without the common words that the tables leave out, such as "the" and "you".

    Left in, they would be wrong every time, and the model would learn to distrust short and frequent words.
    """
    heard = np.isin(np.arange(len(english.words)), english.find(token.word for token in tokens))
    kept = heard | (len(tokens) * np.exp(english.log_probabilities) < EXPECTED_TOKENS)
    words = [word for word, keep in zip(english.words, kept, strict=True) if keep]
    baseforms = [form for form, keep in zip(english.baseforms, kept.repeat(english.sizes), strict=True) if keep]
    return Lexicon(words, baseforms, english.sizes[kept]).with_frequencies("en")


def build(english: Lexicon, tokens: list[Token]) -> lexaccess.Model:
    model = lexaccess.train(tokens, training_lexicon(english, tokens), Settings(features="portable"))
    return replace(model.without_words(), provenance=model.provenance | {"credit": CREDIT})


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, required=True)
@click.option("--cross-validate", is_flag=True, help="Write nothing; test on each fold of the first table.")
@click.option("--lexicon", help="With --cross-validate: test on this lexicon as well as on CMUdict.")
def main(tables: tuple[str, ...], cross_validate: bool, lexicon: str | None) -> None:
    english = lexaccess.english_lexicon().with_frequencies("en")
    tokens = lexaccess.read_tokens(*tables)
    if not cross_validate:
        lexaccess.save_model(build(english, tokens), OUTPUT)
        return
    lexicons = {"CMUdict": english} | ({lexicon: lexaccess.read_lexicon(lexicon)} if lexicon else {})
    test = lexaccess.read_tokens(tables[0])
    results: dict[str, list[Rates]] = {name: [] for name in lexicons}
    for fold in sorted({token.fold for token in test}):
        model = build(english, [token for token in tokens if token.fold != fold])
        held_out = [token for token in test if token.fold == fold]
        for name, words in lexicons.items():
            results[name].append(lexaccess.evaluate(model.with_lexicon(words), held_out, baselines=False).overall)
    for name, folds in results.items():
        error, top5 = np.average([(f.error, f.top5_error) for f in folds], axis=0, weights=[f.tokens for f in folds])
        click.echo(f"{name}: error {error:.1f} %, top-5 error {top5:.1f} %")


if __name__ == "__main__":
    main()
