import unicodedata

import pytest

from lexaccess import LexaccessError
from lexaccess.phonetics import articulators, ipa
from lexaccess.phonetics.inventory import Inventory
from lexaccess.phonetics.notation import MAX_PHONES, parse, parse_all, spell


@pytest.mark.parametrize(
    "written",
    [
        "P R AA1 B AH0 B L IY0",
        "p r aa1 b ah0 b l iy2",
        "  p  r\u00a0aa b ax b l iy ",
        "/pcl p r aa bcl b ax bcl b l iy/",
        "sil p r aa bcl ax b l iy sp",
        "p ɹ ɑ b ə b l i",
        "[ˈpɹɑ.bə.bli]",
    ],
)
def test_ways_to_write_probably(written):
    assert parse(written) == tuple("pɹɑbəbli")


@pytest.mark.parametrize(
    ("written", "same"),
    [
        ("AH1", "ah"),
        ("AH", "ah"),
        ("pcl p r ay1 ay2 v ax tcl t", "p r ay v ax t"),
        ("oy_n1 oy_n2", "oy_n"),
        ("AY1 AY2", "ay ay"),
        ("tcl ch ih dcl jh", "ch ih jh"),
        ("t͡ʃ aj l d", "ch ay l d"),
        ("ˈtʃaɪld", "ch ay l d"),
        ("g ɝ ɫ", "g er lg"),
        ("s ɛ̃ n s", "s eh_n n s"),
        ("j u", "y uw"),
        ("k ã ç", unicodedata.normalize("NFD", "k ã ç")),
    ],
)
def test_equivalent_spellings(written, same):
    assert parse(written) == parse(same)


def test_a_letter_of_both_alphabets_follows_its_file():
    assert parse_all(["y", "y uw"])[0] == ("j",)
    assert parse_all(["y", "l ø"])[0] == ("y",)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("p r zz l iy", "unknown phone 'zz'"),
        ("probably", "unknown phone 'probably'"),
        ("p r aa l i", "'i': it is IPA and the rest is ARPAbet"),
        ("p ɹ aa l i", "'aa': it is ARPAbet and the rest is IPA"),
        ("p ɹ ɑ 7 i", "unknown phone '7'"),
        ("T1 UW", "unknown phone 'T1'"),
        ("", "no phones"),
        ("sil", "no phones"),
        ("p " * (MAX_PHONES + 1), f"limit is {MAX_PHONES}"),
    ],
)
def test_refusals(written, message):
    with pytest.raises(LexaccessError, match=message):
        parse(written)


def test_phones_are_spelt_in_the_readers_alphabet():
    phones = parse("w aa_n dx er")
    assert [spell(phone, "ARPAbet") for phone in phones] == ["w", "aa_n", "dx", "er"]
    assert [spell(phone, "IPA") for phone in phones] == ["w", "ɑ̃", "ɾ", "ɝ"]


@pytest.mark.parametrize(
    ("known", "written", "read_as"),
    [
        ("p b r aa ao ay oy ih iy l er ax n ng", "pʰ r ɑː l i", "p r aa l iy"),
        ("p b r aa ao ay oy ih iy l er ax n ng", "b a ɪ ɚ", "b ay er"),
        ("p b r aa ao ay oy ih iy l er ax n ng", "b ɔ ɪ", "b oy"),
        ("p b r aa ao ay oy ih iy l er ax n ng", "ɲ i", "n iy"),
        ("b a ɪ ə", "b ay", "b a ɪ"),
    ],
)
def test_a_model_reads_unmet_phones_as_the_nearest(known, written, read_as):
    inventory = Inventory(parse(known))
    assert tuple(inventory.phones[k - 1] for k in inventory.encode([parse(written)]).phones[0]) == parse(read_as)


def test_every_letter_of_the_chart_has_a_posture():
    for letter in ipa.LETTERS:
        posture = articulators.posture(letter)
        assert list(posture) == list(articulators.VARIABLES)
        assert all(value in articulators.VARIABLES[name][1] for name, value in posture.items())
