import csv
import io
import logging
import random

import pytest
from click.testing import CliRunner

import lexaccess
from lexaccess.cli import main

BASEFORMS = {
    "probably": ["p r aa b ax b l iy"],
    "problem": ["p r aa b l ax m"],
    "water": ["w ao t er"],
    "waiter": ["w ey t er"],
    "walker": ["w ao k er"],
    "better": ["b eh t er"],
    "butter": ["b ah t er"],
    "bucker": ["b ah k er"],
    "sense": ["s eh n s"],
    "and": ["ae n d", "ax n d"],
    "an": ["ae n"],
    "hand": ["hh ae n d"],
    "two": ["t uw"],
    "too": ["t uw"],
    "null": ["n ah l"],
    "na": ["n aa"],
    "café": ["k ae f ey"],
}
SAID = {
    "probably": ["p r aa l iy", "p r aa b l iy"],
    "problem": ["p r aa b l em"],
    "water": ["w aa dx er", "w ao dx er"],
    "waiter": ["w ey dx er"],
    "walker": ["w ao k er"],
    "better": ["b eh dx er"],
    "sense": ["s eh_n n t s", "s eh n s"],
    "and": ["ae n", "en", "ax n"],
    "hand": ["hh ae n"],
    "null": ["n ah lg"],
}


@pytest.fixture(scope="session")
def lexicon():
    return lexaccess.Lexicon.of((word, form) for word, forms in BASEFORMS.items() for form in forms)


@pytest.fixture(scope="session")
def tokens():
    """Six made-up speakers in three folds. They flap every t, and none of them says "butter"."""
    choose = random.Random(0).choice
    return [
        lexaccess.Token.of(word, choose(forms), speaker=f"s{speaker}", fold=str(speaker % 3))
        for speaker in range(6)
        for word, forms in [*SAID.items(), ("and", ["ae n"])]
    ]


@pytest.fixture(scope="session")
def model(tokens, lexicon):
    return lexaccess.train(tokens, lexicon)


@pytest.fixture(scope="session")
def folder(tmp_path_factory, tokens, model):
    """tokens.tsv, lexicon.tsv and model.npz"""
    folder = tmp_path_factory.mktemp("lexaccess")
    rows = [f"{token.speaker}\t{token.word}\t{token.written}\t{token.fold}\n" for token in tokens]
    (folder / "tokens.tsv").write_text("speaker\tword\tphones\tfold\n" + "".join(rows), encoding="utf-8")
    entries = [f"{word}\t{form}\n" for word, forms in BASEFORMS.items() for form in forms]
    (folder / "lexicon.tsv").write_text("word\tbaseform\n" + "".join(entries), encoding="utf-8")
    lexaccess.save_model(model, folder / "model.npz")
    return folder


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.tsv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def run(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(logging.root, "handlers", [])  # the command installs its own
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def rows(run):
    """The table that a command prints, as a dictionary for each row."""

    def rows(*arguments):
        result = run(*arguments)
        assert result.exit_code == 0, result.stderr
        return list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t"))

    return rows


@pytest.fixture(scope="session")
def english():
    return lexaccess.load_model()
