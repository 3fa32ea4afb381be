import gzip
import itertools
import math
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexaccess import Decoder, LexaccessError, Lexicon, Utterance
from lexaccess.align.pairwise import best_scores
from lexaccess.align.sequences import Pairs
from lexaccess.decoding import search, spotting
from lexaccess.decoding.language import END, LanguageModel
from lexaccess.decoding.lattice import Lattice
from lexaccess.files.ngrams import read_ngrams
from lexaccess.knowledge.edits import POINTS_PER_NAT
from lexaccess.phonetics.notation import parse

seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)
ARPA = """\\data\\
ngram 1=6
ngram 2=2

\\1-grams:
-99\t<s>\t-0.2
-1\t</s>
-1\tWATER\t-0.5
-1\tWAITER\t-0.25
-1\tTWO
-1\tTOO

\\2-grams:
-0.1\tWATER TOO
-0.1\tWAITER TWO

\\end\\
"""


@pytest.fixture(scope="module")
def trigram(english):
    pytest.importorskip("pocketsphinx")
    return Decoder(english)


def heard(decoder, text):
    return " ".join(decoder.decode([text])[0][0].words)


@pytest.mark.parametrize(
    ("phones", "words"),
    [
        ("th ae ng kcl k | y uw", "thank you"),
        ("ay hv ae v tcl t ux kcl k ih dcl z", "i have two kids"),
        ("ih tcl s | tcl t ux | l ey q", "it's too late"),
        ("dh ax k ae t | s ae t", "the cat sat"),
        ("[aɪ doʊn noʊ wʌɾ ɪɾ ɪz]", "i don't know what it is"),
        ("ʃi wɑnts tu | bi | hæpi", "she wants to be happy"),
        ("SIL TH_B AE1_I NG_I K_E +SPN+ Y_B UW1_E", "thank you"),
        ("dh ih s tcl t ah dx iy sh ow z", "this study shows"),
    ],
)
def test_english(trigram, phones, words):
    assert heard(trigram, phones) == words


def test_a_marked_boundary_is_kept(trigram):
    assert [len(heard(trigram, text).split()) for text in ("ax w ey", "ax | w ey", "ax sil w ey")] == [1, 2, 2]


def test_phones_that_fit_no_word_still_get_a_reading(model):
    for text in ("zh " * 150, "zh " * 150 + "| q"):
        ((reading,),) = Decoder(model, "none").decode([text])
        assert sum(reading.phones, ()) == sum(Utterance.of(text).stretches, ())


def test_the_table(rows):
    options = ("--model", "model.npz", "--lm", "none")
    first, empty, second = rows("decode", "b eh dx er w aa dx er", "sil", "en | hh ae n", *options)
    assert list(first)[:2] == ["phones", "words"]
    assert (first["words"], first["divided"]) == ("better water", "b eh dx er | w aa dx er")
    assert (empty["words"], second["words"]) == ("", "and hand")
    best = rows("decode", "b eh dx er w aa dx er", "--top", 4, *options)
    assert (best[0], len({row["words"] for row in best})) == (first, 4)
    assert [float(row["score"]) for row in best] == sorted((float(row["score"]) for row in best), reverse=True)


def test_input_as_lines_or_as_a_table(rows, run, write):
    options = ("--model", "model.npz", "--lm", "none")
    lines = rows("decode", "--input", write("\ufeffen hh ae n\r\n\r\nw aa dx er\r\n\r\n"), *options)
    assert [row["words"] for row in lines] == ["and hand", "", "water"]
    (row,) = rows("decode", "--input", write("id,words,phones\nu1,And hand,en | hh ae n\n"), *options)
    assert (row["words"], row["label"], row["id"], row["line"]) == ("and hand", "And hand", "u1", "2")
    assert "line 2: unknown phone 'zz'" in run("decode", "--input", write("en | en\nen | zz\n"), *options).stderr


def test_a_users_ngrams_decide_between_homophones(model, write):
    for path in (write(ARPA, "a.arpa"), write(gzip.compress(ARPA.encode()), "a.arpa.gz")):
        decoder = Decoder(model, path)
        assert [heard(decoder, f"w {vowel} dx er t uw") for vowel in ("aa", "ey")] == ["water too", "waiter two"]
        assert heard(decoder, "p r aa b l em") == "problem"  # which the n-grams lack


def test_arpa_backs_off_as_pocketsphinx_does(write, tmp_path):
    pocketsphinx = pytest.importorskip("pocketsphinx")
    path = write(ARPA, "a.arpa")
    pocketsphinx.NGramModel.readfile(str(path)).write(
        str(tmp_path / "a.lm.bin"), pocketsphinx.NGramModel.str_to_type("bin")
    )
    text, binary = read_ngrams(path), read_ngrams(tmp_path / "a.lm.bin")
    assert text.probability(["two", "water"]) == pytest.approx(10**-1.5)
    for words in itertools.product(["water", "waiter", "two", "too", "zebra"], repeat=2):
        assert text.probability(words) == pytest.approx(binary.probability([*map(binary.spelling, words)]), rel=0.01)


def test_pocketsphinx_is_given_only_names_that_it_can_open_on_windows(write, tmp_path, monkeypatch):
    pocketsphinx = pytest.importorskip("pocketsphinx")
    ngrams, names = pocketsphinx.NGramModel, []
    monkeypatch.chdir(tmp_path)
    ngrams.readfile(write(ARPA, "a.arpa").name).write("a.lm.bin", ngrams.str_to_type("bin"))
    path = write((tmp_path / "a.lm.bin").read_bytes(), "José/é.lm.bin").relative_to(tmp_path)
    spy = SimpleNamespace(readfile=lambda name: names.append(name) or ngrams.readfile(name))
    monkeypatch.setattr(pocketsphinx, "NGramModel", spy)
    assert read_ngrams(path).probability(["TWO", "WATER"]) == pytest.approx(10**-1.5, rel=0.01)
    assert [name.isascii() for name in names] == [True]
    assert path.exists()  # the working folder is as it was


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word\tphones\n", "not a language model"),
        (ARPA[: ARPA.index("-0.1\tWAITER")], "may be cut short"),
        (ARPA.replace("-1\tTWO", "x\tTWO"), "line 10: not a log probability"),
        (ARPA.replace("WATER TOO", "WATER"), "line 14: not a log probability and 2 words"),
    ],
)
def test_bad_ngrams(write, content, message):
    with pytest.raises(LexaccessError, match=message):
        read_ngrams(write(content))


def test_without_pocketsphinx(run, rows, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pocketsphinx", None)
    result = run("decode", "en", "--model", "model.npz")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "needs the pocketsphinx package" in result.stderr
    assert rows("decode", "w aa dx er t uw", "--model", "model.npz", "--lm", write(ARPA))[0]["words"] == "water too"


@seeded
@given(st.lists(st.lists(st.sampled_from(["t", "uw", "tcl", "hv"]), max_size=3), min_size=2, max_size=4))
def test_bars_divide_an_utterance(words):
    utterance = Utterance.of("|".join(" ".join(word) for word in words))
    assert (utterance.stretches, utterance.marked) == (tuple(parse(" ".join(word)) for word in words if word), True)


def test_spotted_words_have_the_aligners_scores(model, monkeypatch):
    monkeypatch.setattr(spotting, "WORST_SCORE", -100)
    monkeypatch.setattr(spotting, "MOST_INSERTIONS", 5)
    said = parse("hh ae n w aa")
    phones, edits = model.inventory.encode([said]).phones[0], model.knowledge.edits
    lattice = spotting.Spotter(model.wordlist, edits, np.zeros(len(model.wordlist)))(
        phones, 5 - np.arange(5)
    ).distinct()
    assert len(lattice) == 15 * len(model.wordlist)
    owners, baseforms = model.wordlist.baseforms_of(lattice.words)
    surfaces = model.inventory.encode([said[start:end] for start, end, _, _ in lattice.edges()])
    expected = np.full(len(lattice), -np.inf)
    np.maximum.at(expected, owners, best_scores(Pairs(baseforms, surfaces[owners]), edits.points) / POINTS_PER_NAT)
    assert lattice.scores == pytest.approx(expected)


@pytest.mark.parametrize("marks", [None, {2, 4}])
def test_the_search_finds_the_best_sequences(write, marks):
    lexicon = Lexicon.of((word, "ax") for word in ("too", "two", "water"))
    language = LanguageModel(lexicon, read_ngrams(write(ARPA)))
    edges = [(start, end, word) for start, end in itertools.combinations(range(5), 2) for word in range(3)]
    lattice = Lattice(*np.transpose(edges), np.random.default_rng(0).uniform(-6, 0, len(edges)))
    best = {}

    def extend(at, words, history, score, unmarked):
        if at == 4:
            score += search.LANGUAGE_WEIGHT * language.log_probabilities([END], history)[0]
            best[words] = max(best.get(words, -math.inf), score - search.UNMARKED_COST * unmarked)
        for start, end, word, fit in lattice.edges():
            if start == at:
                gain = fit + search.LANGUAGE_WEIGHT * language.log_probabilities([word], history)[0]
                more = unmarked or (marks is not None and end not in marks)
                extend(end, (*words, word), language.after(history, word), score + gain, more)

    extend(0, (), language.first_history, 0, False)
    found = {
        tuple(step.word for step in path.steps()): path.score for path in search.best_paths(lattice, language, marks, 8)
    }
    assert found == pytest.approx(dict(sorted(best.items(), key=lambda item: -item[1])[:8]))
