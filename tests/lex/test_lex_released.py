"""What a released version stored gives the same answers in every later one.

released/lexaccess.npz was trained by version 0.1.0 on 200 transcriptions by Wiktionary's editors (through
CUNY-CL/wikipron, CC BY-SA), and released/lexaccess.tsv is what `predict --top 1` printed with it.
"""

from pathlib import Path

import lexaccess

RELEASED = Path(__file__).parent / "released"


def test_a_model_of_format_1_gives_its_table(run):
    table = (RELEASED / "lexaccess.tsv").read_text(encoding="utf-8").splitlines()
    pronunciations = [row.split("\t")[0] for row in table[1:]]
    result = run("predict", *pronunciations, "--model", RELEASED / "lexaccess.npz", "--top", 1)
    assert result.stdout.splitlines() == table


def test_a_model_of_format_1_is_the_same_when_saved_again(tmp_path):
    model = lexaccess.load_model(RELEASED / "lexaccess.npz")
    lexaccess.save_model(model, tmp_path / "again.npz")
    assert lexaccess.load_model(tmp_path / "again.npz").predict(["ə b ɛ ɚ"]) == model.predict(["ə b ɛ ɚ"])


def test_word_counts_of_format_1_keep_their_scores_under_another_lexicon():
    """counts.npz is version 0.1.0's default model of the made-up tokens of conftest.py. The scores are its own."""
    model = lexaccess.load_model(RELEASED / "counts.npz", lexaccess.english_lexicon())
    found = [
        [(word, round(score, 3)) for word, score in guesses] for guesses in model.predict(["ax n", "dh ax"], top=2)
    ]
    assert found == [[("and", 1.107), ("an", -1.091)], [("the", -1.391), ("that", -3.779)]]


def test_a_model_of_format_2_keeps_its_scores():
    """format2.npz is version 0.2.0's default model of the made-up tokens of conftest.py."""
    found = lexaccess.load_model(RELEASED / "format2.npz").predict(["ax n", "w aa dx er"], top=2)
    assert [[(word, round(score, 2)) for word, score in guesses] for guesses in found] == [
        [("and", 2.34), ("an", -0.87)],
        [("water", 0.01), ("butter", -5.38)],
    ]
