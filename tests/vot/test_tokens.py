import numpy as np
import pytest
import synthetic

from vottool.files import textgrid
from vottool.files.textgrid import Interval, Tier
from vottool.tokens import marks
from vottool.tokens.phones import Manner, classify


def stops_among(labels, others):
    return [label for label in labels.split() if classify([label, *others.split()])[label] is Manner.STOP]


@pytest.mark.parametrize(
    ("stops", "not_stops", "rest_of_tier"),
    [
        ("P T K B D G", "TH DH CH JH DX Q", "AA1 IY0 S"),
        ("p t k b d g", "th dh ch dx q tcl", "aa iy ax"),
        ("p ɡ g cʰ ɟ t̪ tʰ kʷ pʲ ʈ q ɓ kʼ tː bʱ k͡p", "tʃ dʒ t͡s t͡ʃ ç ʔ θ ɾ β", "a ə ɪ"),
        ("p p_h t_d k_> b_< t` J\\ t:", "T D G B tS dZ ts t_S p\\ ? 4", "a @ E"),
        ("ph th kh", "sh ch", "a e o"),
    ],
)
def test_which_labels_are_stops(stops, not_stops, rest_of_tier):
    assert stops_among(stops, rest_of_tier + " " + stops) == stops.split()
    assert stops_among(not_stops, rest_of_tier) == []


def aligned(words, prefix="", names=("words", "phones")):
    """Tiers for words given as strings of phones, each phone 0.1 s long."""
    word_tier, phone_tier, count = [], [], 1
    for word in words:
        phones = word.split()
        word_tier.append((count / 10, (count + len(phones)) / 10, "".join(phones)))
        phone_tier += [((count + i) / 10, (count + i + 1) / 10, phone) for i, phone in enumerate(phones)]
        count += len(phones)
    return {prefix + names[0]: word_tier, prefix + names[1]: phone_tier}


@pytest.fixture
def measure(tmp_path, run):
    def measure(tiers, *options, name="a", code=0):
        synthetic.write_audio(tmp_path / f"{name}.wav", np.zeros(48_000))
        synthetic.write_grid(tmp_path / f"{name}.TextGrid", 3, tiers)
        return run("predict", tmp_path, *options, code=code)

    return measure


WORDS = ["T AA1 P IY0", "S T AA1 K", "B L UW1", "P S AY1", "TH IH1 N"]


@pytest.mark.parametrize(
    ("options", "phones"),
    [((), "T B"), (("--position", "any"), "T P T B"), (("--stops", "B,TH"), "B TH")],
)
def test_stops_before_a_vowel_or_approximant(measure, options, phones):
    assert [row["phone"] for row in measure(aligned(WORDS), *options).rows] == phones.split()


def test_without_words_every_position_is_taken(measure):
    assert len(measure({"phones": aligned(WORDS)["phones"]}).rows) == 4


@pytest.mark.parametrize("names", [("word", "phone"), ("ORT-MAU", "MAU"), ("Words", "Phones ")])
def test_aligners_tier_names(measure, names):
    result = measure(aligned(["t a k a", "T a"], names=names))
    assert [(row["word"], row["phone"], row["start"], row["end"]) for row in result.rows] == [
        ("taka", "t", "0.1", "0.2")
    ]
    assert "t (1)" in result.stderr and "1 token from 1 speaker" in result.stderr


def test_context_columns(measure):
    row = measure(aligned(["AH0", "B L UW1"])).rows[0]
    columns = ("position", "previous_phone", "next_phone", "vowel_ms", "word_ms", "speech_rate")
    assert [row[column] for column in columns] == ["initial", "AH0", "L", "100.0", "300.0", "5.0"]


def test_each_speaker_has_a_tier(measure, tmp_path):
    rows = measure(aligned(["P AA1"], "Ana - ") | aligned(["S AA1", "K AA1"], "Speaker 2 - ")).rows
    assert [(row["speaker"], row["phone"]) for row in rows] == [("Ana", "P"), ("a:Speaker 2", "K")]
    names = [tier.name for tier in textgrid.read(tmp_path / "a.TextGrid").tiers]
    assert names[-2:] == ["Ana - auto_vot", "Speaker 2 - auto_vot"]


@pytest.mark.parametrize(
    ("name", "options", "speaker"),
    [("s1_pa", (), "s1_pa"), ("ana/x", (), "ana"), ("ana/s1_pa", ("--speaker-pattern", "^([^_]+)"), "s1")],
)
def test_speaker(measure, name, options, speaker):
    assert measure(aligned(["P AA1"]), *options, name=name).rows[0]["speaker"] == speaker


def test_a_misspelt_tier_lists_the_tiers(measure):
    assert '"words", "phones"' in measure(aligned(WORDS), "--window-tier", "widow", code=1).stderr


def test_no_stops_at_all_is_said(measure):
    assert "no stops were found" in measure(aligned(["S AA1"]), "--quiet").stderr


def test_a_label_stays_text_in_a_spreadsheet(measure):
    assert measure({"w": [(0.1, 0.2, "=ka")]}, "--window-tier", "w").rows[0]["phone"] == "'=ka"


@pytest.mark.parametrize(
    "label", ["neg", "Neg ", "prevoiced", "mVOT", "-85", "−85", "-85.5 ms", "-VOT", "vot = -35 ms"]
)
def test_usual_negative_labels(label):
    assert marks.reading(label) == "neg"


def test_other_labels_are_positive_unless_named():
    assert {marks.reading(label) for label in ("pos", "VOT", "85", "+85", "p", "not prevoiced", "v-")} == {"pos"}
    assert marks.reading("pv", ["PV"]) == "neg"


def test_a_tier_holds_all_three_landmarks():
    spans = [(0.1, 0.2, "neg"), (0.2, 0.21, "lag"), (1, 1.05, "pos"), (2, 2.01, "lag"), (2.5, 2.6, "neg")]
    found = marks.from_tier(Tier("vot", 0, 3, tuple(Interval(*span) for span in spans)))
    assert [(each.vot_ms, each.lag_ms) for each in found] == [(-100, 10), (50, 50), (None, 10), (-100, None)]
    assert [tuple(interval) for each in found for interval in each.intervals()] == spans
