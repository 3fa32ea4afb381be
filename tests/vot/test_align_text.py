"""Reading words: typed text, transcripts' formats, dictionaries and spelling rules."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vottool.aligning import dictionary, lexicon, transcripts, typed
from vottool.errors import UsageError, VotError

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("¿Qué TAL, Don Pedro?", "qué tal don pedro"),
        ("Don’t [laughs a lot] pay <noise> {LG} (coughs) *sighs* ((who knows)) $3.50!", "don't pay $3.50"),
        ("pie,buy;tie\tdie—cap--gap…top", "pie buy tie die cap gap top"),
        ("'tea' for the dogs' well-being (as it were)", "tea for the dogs well-being as it were"),
        ("00:01:15 te\u0301 ta\u00adco 1,500 cat(s)", "té taco 1,500 cats"),
        ("**pie** 👩‍💻 ❤️ buy", "pie buy"),
        ("किताब İki", "किताब iki"),
    ],
)
def test_words_as_people_type_them(text, words):
    assert typed.words(text) == words.split()


@quick
@given(st.text())
def test_a_word_is_read_back_as_itself(text):
    for word in typed.words(text):
        assert word and "/" not in word and not any(map(str.isspace, word))


@quick
@given(st.lists(st.text("abcdéñ", min_size=1)), st.sampled_from([" ", ", ", ".\r\n", "\t", " [uh] ", "! ", " — "]))
def test_no_word_is_lost_between_separators(words, separator):
    assert typed.words(separator.join(words).upper()) == words


def passages(tmp_path, text, name="a.txt", names=()):
    (tmp_path / name).write_text(text, encoding="utf-8")
    found = transcripts.from_file(tmp_path / name, 10.0, names, None).passages
    return [(p.speaker, " ".join(typed.words(p.text)), *filter(math.isfinite, (p.start, p.end))) for p in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeff1. pie\r\n2. buy\r\n\r\n3) tie\r\n", [("", "pie"), ("", "buy"), ("", "tie")]),
        ("2 pies\n2 ties\n", [("", "2 pies"), ("", "2 ties")]),
        ("Ana: pie\nbuy\nBen Li: tie\nAna: die", [("Ana", "pie"), ("Ana", "buy"), ("Ben Li", "tie"), ("Ana", "die")]),
        ("Take this: a pie", [("", "take this a pie")]),
        ("0.5\t1.25\tpie\n\\\t100\t4000\n2,0\t3,0\tbuy it\n", [("", "pie", 0.5, 1.25), ("", "buy it", 2, 3)]),
        ("1.0\t1.0\tpie\n4.0\t4.0\tbuy\n", [("", "pie", 1, 4), ("", "buy", 4)]),
        ("0 160000 She had a pie.\n", [("", "she had a pie")]),
        ("start;end;word\r\n0,50;1,25;pie\r\n2,00;3,00;buy\r\n;;", [("", "pie", 0.5, 1.25), ("", "buy", 2, 3)]),
        ('0.50,1.25,pie\n"2.00e+00","3.00","buy, it"\n', [("", "pie", 0.5, 1.25), ("", "buy it", 2, 3)]),
        ("0.500000\t1.250000\t\n", [("", "", 0.5, 1.25)]),
        ("1\n00:00:01,000 --> 00:00:02,500\nPie\n", [("", ""), ("", "pie")]),
        ("10 20 30 go\n", [("", "10 20 30 go")]),
    ],
)
def test_plain_texts_and_labels(tmp_path, text, expected):
    assert passages(tmp_path, text) == expected


@pytest.mark.parametrize("bad", ["#N/A\t1.25\tpie", "\t1.25\tpie"])
def test_a_label_without_its_time_is_named(tmp_path, bad):
    with pytest.raises(VotError, match="line 1 is not a start"):
        passages(tmp_path, f"{bad}\n2.00\t3.00\tbuy\n4.00\t5.00\ttie\n")


EAF = """<?xml version="1.0" encoding="UTF-8"?><ANNOTATION_DOCUMENT>
<HEADER><MEDIA_DESCRIPTOR MIME_TYPE="audio/x-wav" TIME_ORIGIN="500"/></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="1000"/>
<TIME_SLOT TIME_SLOT_ID="t3"/><TIME_SLOT TIME_SLOT_ID="t4" TIME_VALUE="3000"/></TIME_ORDER>
<TIER TIER_ID="ref@A" PARTICIPANT="Ana"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="t1"
 TIME_SLOT_REF2="t2"><ANNOTATION_VALUE>s1</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="tx@A" PARTICIPANT="Ana" PARENT_REF="ref@A"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a2"
 ANNOTATION_REF="a1"><ANNOTATION_VALUE>Pie &amp; tea</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="tx@B" PARTICIPANT="Ben"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a3" TIME_SLOT_REF1="t2"
 TIME_SLOT_REF2="t3"><ANNOTATION_VALUE>tie</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a4" TIME_SLOT_REF1="t3" TIME_SLOT_REF2="t4">
<ANNOTATION_VALUE>die</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER></ANNOTATION_DOCUMENT>"""


def test_elan_tiers_have_their_speakers_and_the_recordings_times(tmp_path):
    expected = [("Ana", "pie & tea", 0.5, 1.5), ("Ben", "tie", 1.5, 3.5), ("Ben", "die", 1.5, 3.5)]
    assert passages(tmp_path, EAF, "a.eaf") == expected
    assert passages(tmp_path, EAF, "a.eaf", ["tx@B"]) == expected[1:]


def test_a_damaged_elan_file_is_named(tmp_path):
    with pytest.raises(VotError, match=r"a\.eaf is damaged"):
        passages(tmp_path, EAF[:400], "a.eaf")


def read_dictionary(tmp_path, text):
    (tmp_path / "own.dict").write_text(text, encoding="utf-8")
    found = dictionary.read(tmp_path / "own.dict")
    return {word: [" ".join(phones) for phones in ways] for word, ways in found.items()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<unk>\tspn\nPie\t0.99\t0.1\t1.0\t1.0\tpʰ aj\npie\tp aj\n", {"pie": ["pʰ aj", "p aj"]}),
        (";;; note\r\nTHE  DH AH0\r\nTHE(2)  DH IY1 # strong\r\n", {"the": ["ð ə", "ð ˈi"]}),
        ("thatch th ae ch\n", {"thatch": ["θ æ tʃ"]}),
        ("pan p a n\n", {"pan": ["p a n"]}),
    ],
)
def test_dictionaries(tmp_path, text, expected):
    assert read_dictionary(tmp_path, text) == expected


@pytest.mark.parametrize(("text", "cause"), [("a\ta\npie\n", "line 2.*no phones"), ("cat\tk { t\n", 'line 1: "{"')])
def test_a_bad_dictionary_line_is_named(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        read_dictionary(tmp_path, text)


@pytest.mark.parametrize(
    ("language", "word", "following", "ways"),
    [
        ("es", "dedo", "", ["d ˈe d o"]),
        ("es", "vago", "", ["b ˈa ɡ o"]),
        ("fr", "puits", "", ["p ɥ ˈi"]),
        ("fr", "petit", "ami", ["p ə t ˈi", "p ə t ˈi t"]),
        ("en", "butter", "", ["b ˈʌ t ɚ"]),
        ("en", "keeter", "", ["k ˈi t ɚ"]),
        ("pt_BR", "bola", "", ["b ˈɔ l æ"]),
        ("ru", "ты", "", ["t ˈɨ"]),
        ("ru", "к", "окну", ["k ˈa", "k"]),
        ("hi", "चल", "", ["tʃ ˈʌ l"]),
        ("zh", "怕", "", ["pʰ ˈɑ"]),
        ("ja", "猫", "", []),
    ],
)
def test_words_get_the_phonemes_that_a_phonetician_expects(language, word, following, ways):
    assert [" ".join(phones) for phones in lexicon.load(language).pronunciations(word, following)] == ways


def test_a_year_may_be_said_in_pairs():
    assert "".join(lexicon.load("en").pronunciations("1920")[0]) == "nˈaɪntintwˈɛnti"
