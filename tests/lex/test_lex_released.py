"""What a released version stored gives the same answers in every later one.

released/lexaccess.npz was trained by version 0.1.0 on 200 transcriptions by Wiktionary's editors (through
CUNY-CL/wikipron, CC BY-SA), and released/lexaccess.tsv is what `predict --top 1` printed with it.
"""

from pathlib import Path

RELEASED = Path(__file__).parent / "released"


def test_a_model_of_format_1_gives_its_table(run):
    table = (RELEASED / "lexaccess.tsv").read_text(encoding="utf-8").splitlines()
    pronunciations = [row.split("\t")[0] for row in table[1:]]
    result = run("predict", *pronunciations, "--model", RELEASED / "lexaccess.npz", "--top", 1)
    assert result.stdout.splitlines() == table
