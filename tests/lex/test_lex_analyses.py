import pytest

import lexaccess
from lexaccess import Token
from lexaccess.phonetics.citation import citation_forms
from lexaccess.phonetics.notation import parse
from lexaccess.settings import PROCESSES

CASES = [
    ("twenty", "t w eh n iy", [("deletion", "t", "")]),
    ("twenty", "t w eh nx iy", [("nasal-flapping", "n", "nx"), ("deletion", "t", "")]),
    ("water", "w ao dx axr", [("flapping", "t", "dx")]),
    ("sense", "s eh_n n t s", [("nasalisation", "eh", "eh_n"), ("insertion", "", "t")]),
    ("button", "b ah q en", [("glottalling", "t", "q"), ("syllabic", "n", "en")]),
    ("and", "ax n", [("reduction", "ae", "ax"), ("deletion", "d", "")]),
    ("to", "tcl t ix", [("reduction", "uw", "ix")]),
    ("cat", "kcl k ae tcl", [("unreleased", "t", "tcl")]),
    ("cat", "kʰæt̚", [("unreleased", "t", "t̚")]),
    ("dogs", "d aa g s", [("devoicing", "z", "s")]),
    ("pot", "b aa t", [("voicing", "p", "b")]),
    ("going", "g ow ih n", [("substitution", "ng", "n")]),
    ("either", "a ɪ ð ɚ", []),
    ("when", "w eh n", []),
    ("new", "n uw", []),
]


@pytest.mark.parametrize(("word", "phones", "expected"), CASES)
def test_processes(english, word, phones, expected):
    (finding,) = lexaccess.find_processes(english, [Token.of(word, phones)])
    assert [(site.process, site.phone, site.said) for site in finding.sites if site.applied] == expected


def test_every_process_can_be_chosen_and_has_a_case():
    assert {process for _, _, expected in CASES for process, _, _ in expected} == set(PROCESSES)


def test_citation_forms_do_not_depend_on_the_dictionarys_order():
    forms = [parse(form) for form in ("w ɑ ɾ ɚ", "w ɑ t ɚ", "w ɑ ʔ ɚ", "w ɔ t ɚ")]
    assert citation_forms(forms) == [forms[1], forms[3]]


def test_an_explanation_starts_from_the_citation_form(english):
    assert ("t", "∅") in lexaccess.explain(english, "t w eh n iy", ["twenty"])[0].alignment


def test_rates_by_any_column(rows, run, write):
    path = write("word,phones,Age\nwater,w ao dx er,old\nwater,w ao t er,old\ntotal,t ow dx el,young\nzzzx,z,old\n")
    flaps = ("processes", path, "--process", "flapping")
    assert [list(row.values()) for row in rows(*flaps, "--by", "age")] == [
        ["old", "flapping", "1", "2", "0.5000"],
        ["young", "flapping", "1", "2", "0.5000"],
    ]
    assert [(row["context"], row["rate"]) for row in rows(*flaps, "--by", "context")] == [
        ("#_V", "0.0000"),
        ("V_V", "0.6667"),
    ]
    assert [(row["line"], row["applied"]) for row in rows(*flaps, "--all-sites")] == [
        ("2", "1"),
        ("3", "0"),
        ("4", "0"),
        ("4", "1"),
    ]
    assert "left out 1 of 4 tokens, whose words are not in the lexicon: zzzx" in run(*flaps).stderr
    assert "no column 'sex'" in run(*flaps, "--by", "sex").stderr


def test_check_puts_wrong_labels_first_and_loses_no_token(rows, write):
    said = "zzzx,z\nprobably,p r aa l iy\nhand,w aa dx er\ntoo,t uw\nand,\nwalker,w ao dx er\nand,en\n"
    found = rows("check", write(f"word,phones\n{said}"))
    assert [(row["word"], row["best"], row["line"]) for row in found[:2]] == [
        ("hand", "water", "4"),
        ("walker", "water", "7"),
    ]
    assert all(float(row["misfit"]) < 0 for row in found[2:5])
    assert [(row["word"], row["misfit"]) for row in found[5:]] == [("zzzx", ""), ("and", "")]


def test_variants_make_a_dictionary(run, write, tmp_path):
    said = "and,AE1_B N_E\nand,AE1 N sp\nAnd,AH0 N\nand,+SPN+\nnew york,N UW1\n" + "a,AH0\n" * 200 + "a,EY1\n"
    tokens, output = write(f"word,phones\n{said}"), tmp_path / "heard.dict"
    assert "words with spaces, which aligners cannot read: new york" in run("variants", tokens, "-o", output).stderr
    assert output.read_bytes() == b"a\t1.0000\tAH0\na\t0.0100\tEY1\nand\t1.0000\tAE1 N\nand\t0.5000\tAH0 N\n"
    assert lexaccess.read_lexicon(output).sizes.tolist() == [2, 2]
    lexicon = write("AND  AE1 N D\nBE  B IY1\n", "cmu.dict")
    run("variants", tokens, "-o", output, "--min-count", 2, "--lexicon", lexicon)
    assert output.read_bytes() == b"a\t1.0000\tAH0\nand\t1.0000\tAE1 N\nand\t0.5000\tAE1 N D\nbe\t1.0000\tB IY1\n"


def test_variants_keep_an_aligners_phones_and_space_joined_ipa():
    assert lexaccess.heard_variants([Token.of("tie", "tʰ aj")])[0].phones == "tʰ aj"
    assert lexaccess.heard_variants([Token.of("water", "[ˈwɑɾɚ]")])[0].phones == "w ɑ ɾ ɚ"


@pytest.mark.parametrize("name", ["tokens.tsv", "lexicon.tsv", "model.npz", "new.TextGrid"])
def test_variants_take_the_place_of_no_other_file(run, folder, name):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert "choose another name" in run("variants", "tokens.tsv", "-o", name).stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
