"""Lexicons as they are published."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexaccess
from lexaccess import LexaccessError, Lexicon
from lexaccess.files.lexicons import parse_entries
from lexaccess.files.numbers import read_frequencies
from lexaccess.phonetics.notation import parse

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def ranked(english, path, phones):
    return [guess.word for guess in english.with_lexicon(lexaccess.read_lexicon(path)).predict([phones], top=10)[0]]


def entries(path):
    lexicon = lexaccess.read_lexicon(path)
    return {word: list(lexicon.baseforms_of(word)) for word in lexicon.words}


@pytest.mark.parametrize(
    "saved",
    [
        "café 1.0\tK AE0 F EY1\ntomato 1.0\tT AH0 M EY1 T OW2\ntomato 0.25\tT AH0 M AA1 T OW2\n",
        "!SIL 1.0 SIL_S\n<UNK> 1.0 SPN_S\n[noise] 1.0 NSN\n++um++ 1.0 +UM+\ncafé 1.0 K_B AE0_I F_I EY1_E\n"
        "tomato 1 T_B AH0_I M_I EY1_I T_I OW2_E\ntomato 2.5e-01 T_B AH0_I M_I AA1_I T_I OW2_E #1\n",
        ";;; 0.7b\nCAFÉ  K AE0 F EY1\nTOMATO  T AH0 M EY1 T OW2\nTOMATO(1)  T AH0 M AA1 T OW2\n".encode("latin-1"),
        ";;; 0.7b\nCAFÉ  K AE0 F EY1\nTOMATO  T AH0 M EY1 T OW2\nTOMATO(1)  T AH0 M AA1 T OW2\n",
        "café\t/kæˈfe\u200dɪ/\ntomato\t/təˈmeɪˌtoʊ/, /təˈmɑˌtoʊ/\n",
        "word,baseform\ncafé,k ae f ey\nTOMATO,t ax m ey t ow\nTOMATO(2),t ax m aa t ow\n",
    ],
    ids=["lexiconp", "kaldi positions", "cmudict latin-1", "cmudict utf-8", "ipa-dict", "numbered table"],
)
def test_formats(write, saved):
    expected = {"café": [parse("k ae f ey")], "tomato": [parse("t ax m ey t ow"), parse("t ax m aa t ow")]}
    assert entries(write(saved)) == expected


def test_odd_words_are_kept(write):
    assert list(entries(write("route 66\tr uw t\npie\tp ay\n"))) == ["pie", "route 66"]
    odd = ';;;\n"QUOTE  K W OW1 T\n#HASH  HH AE1 SH\n,COMMA  K AA1 M AH0\n1,000  W AH1 N\n;SEMI  S EH1 M IY0\n'
    assert list(entries(write(odd))) == ['"quote', "#hash", ",comma", "1,000", ";semi"]


def test_only_cmudict_may_be_latin_1(write):
    with pytest.raises(LexaccessError, match="line 1: not UTF-8"):
        lexaccess.read_lexicon(write("你好\tn i x au\n".encode("gbk")))


def test_plain_letters_between_slashes_are_ipa(write):
    assert entries(write("papa\t/papa/\nen\t/en/\nchat\t/ʃa/\nun\t/œ̃/\n"))["papa"] == [tuple("papa")]


@pytest.mark.parametrize(
    ("dictionary", "phones", "word"),
    [
        ("zeit\tts aj t\nseit\tz aj t\nmüde\tm yː d ə\n", "t͡s aɪ t", "zeit"),
        ("dzwon\tdz v ɔ n\ndom\td ɔ m\nsen\ts ɛ n\n", "d͡z v ɔ n", "dzwon"),
        ("pfanne\tpf a n ə\nkanne\tkʰ a n ə\n", "p͡f a n ə", "pfanne"),
        ("apá\ta kp a\nata\ta t a\nọmọ\tɔ m ɔ\n", "a k͡p a", "apá"),
        ("meu\tm ew\nmau\tm aw\npé\tp ɛ\n", "m e w", "meu"),
        ("딸\tt͈ ɐ ɭ\n물\tm u ɭ\n산\tsʰ ɐ n\n", "t ɐ ɭ", "딸"),
    ],
    ids=["ts", "dz", "pf", "kp", "ew", "tense"],
)
def test_mfa_dictionaries_of_other_languages(english, write, dictionary, phones, word):
    assert ranked(english, write(dictionary), phones)[0] == word


@pytest.mark.parametrize(
    "phone",
    [
        "ts",
        "tsʲ",
        "dzː",
        "t̪s̪",
        "ʈʂʰ",
        "tɕ͈",
        "ɟʝ",
        "ɡb",
        "ŋm",
        "ᵐb",
        "ⁿdʒ",
        "ᶮɟ",
        "r̝̊",
        "j̰",
        "kʼ",
        "aː˨˩ˀ",
        "ʐ̩˥˩",
        "ɰ̃",
        "k̚",
        "a⁵⁵",
    ],
)
def test_a_phone_of_another_language_is_one_phone(phone):
    assert len(parse(f"{phone} ə")) == 2


def test_an_affricate_that_a_model_lacks_is_its_two_halves(english):
    assert english.inventory.segment(parse("kæt͡s")) == parse("k ae t s")


@pytest.mark.parametrize(
    ("words", "language", "common"),
    [(["mr.", "myster"], "en", "mr."), (["weiß", "waiss"], "de", "weiß"), (["l'", "ll'x"], "fr", "l'")],
)
def test_frequencies_are_found_however_a_word_is_spelt(words, language, common):
    lexicon = Lexicon.of((word, "ax") for word in words).with_frequencies(language)
    assert lexicon.frequencies[lexicon.numbers[common]] > 1e-4


def test_an_abbreviation_does_not_take_the_frequency_of_another_word():
    assert Lexicon.of([("a", "ax"), ("a.", "ey")]).with_frequencies("en").frequencies[1] == 0


@pytest.mark.parametrize(
    ("delimiter", "cells", "expected"),
    [
        (";", ["12.345", "0,5"], [12345, 0.5]),
        (";", ["12.345", "1.234.567"], [12345, 1234567]),
        (";", ["12.345", "0.5"], [12.345, 0.5]),
        (";", ["12,345", "1.234,5"], [12.345, 1234.5]),
        ("\t", ["12.345", "7.125"], [12.345, 7.125]),
        ("\t", ["12,345", "1,234,567"], [12345, 1234567]),
        ("\t", ["12\u00a0345", "1'234"], [12345, 1234]),
    ],
)
def test_a_column_shows_its_decimal_mark(write, delimiter, cells, expected):
    table = "word|baseform|frequency\na|ax|{}\nbe|b iy|{}\n".format(*cells).replace("|", delimiter)
    assert lexaccess.read_lexicon(write(table)).frequencies.tolist() == expected


@pytest.mark.parametrize("delimiter", ";\t")
def test_a_point_among_counts_is_not_guessed(write, delimiter):
    with pytest.raises(LexaccessError, match=r"line 2: 12\.345 could be thousands or a decimal"):
        lexaccess.read_lexicon(write("word;baseform;frequency\na;ax;12.345\nbe;b iy;7\n".replace(";", delimiter)))


def test_one_odd_line_does_not_make_probabilities_part_of_the_words(write):
    lexicon = lexaccess.read_lexicon(write("a 1.0\tAH0\nbe\u00a00.5\tB IY1\nnew york\tN UW1 Y AO1 R K\n"))
    assert lexicon.words == ["a", "be", "new york"]


def test_an_unused_column_is_named(write, caplog):
    lexaccess.read_lexicon(write("word,baseform,SUBTLWF\na,ax,12\n"))
    assert "columns not used: SUBTLWF; if one holds frequencies" in caplog.text


@seeded
@given(st.lists(st.integers(0, 10**9), min_size=1, max_size=4), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers_read_back(hundredths, marks):
    cells = [f"{number / 100:,.2f}".translate(str.maketrans(",.", marks)) for number in hundredths]
    assert list(read_frequencies(dict(enumerate(cells)), "file").values()) == [number / 100 for number in hundredths]


@seeded
@given(
    st.lists(st.tuples(st.text("abé'.-", min_size=1), st.sampled_from(["ax", "T UW1", "ɹ i d"])), min_size=1),
    st.sampled_from(["{} {}", "{}\t{}", "{}(2)  {}", "{} 0.5\t{}", "{}\t1\t0.1\t1.2\t0.9\t{}", "{} 1.0 {} # note"]),
)
def test_dictionary_lines_read_back(pairs, line):
    text = "\n".join(line.format(*pair) for pair in pairs)
    assert [entry[:2] for entry in parse_entries(text, "file")] == pairs
