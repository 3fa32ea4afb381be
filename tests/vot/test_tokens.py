import numpy as np
import pytest
import synthetic

from vottool.files.textgrid import Interval, Tier
from vottool.tokens import marks
from vottool.tokens.labels import Labels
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
        ("p t k b d g", "c q J _ T D", "$ # { 5"),
        ("p t k b d g", "c q j z zh ch x", "ao3 ian4 ong1"),
        ("p t k b d g gw kw", "c z ng", "aa1 oeng2 aak3"),
        ("p\\^h \\gs t\\Nv", "t\\sh \\?g", "\\as \\ct"),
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


@pytest.mark.parametrize(
    "names", [("word", "phone"), ("ORT-MAU", "MAU"), ("Words", "Phones "), ("ORT", "MAU"), ("word - A", "phone - A")]
)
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
    names = synthetic.tier_names(tmp_path / "a.TextGrid")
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
    "label", ["neg", "Neg ", "prevoiced", "mVOT", "-85", "−85", "-85.5 ms", "-VOT", "vot = -35 ms", "b neg", "neg_b"]
)
def test_usual_negative_labels(label):
    assert Labels().read(label).kind == "neg"


@pytest.mark.parametrize(
    ("kind", "labels"),
    [
        (
            "pos",
            [
                "pos",
                "Positive",
                "VOT",
                "+VOT",
                "vot1",
                "85",
                "+85",
                "85,5 ms",
                "p",
                "T",
                "k_h",
                "tʰ",
                "pos ok",
                "p VOT",
            ],
        ),
        ("excluded", ["x", "X", "exclude", "pos x", "x cough"]),
        ("unknown", ["?", "pos?", "neg?", "not prevoiced", "v-", "no burst", "VDCLO", "ok", "c", "pos neg", "p - 2"]),
    ],
)
def test_other_labels(kind, labels):
    assert {label: Labels().read(label).kind for label in labels} == dict.fromkeys(labels, kind)


def test_a_user_can_name_more_labels():
    assert Labels(negative=["PV"]).read("pv").kind == "neg"
    assert [Labels(positive=["*"]).read(label).kind for label in ("asp", "neg", "x")] == ["pos", "neg", "excluded"]


@pytest.mark.parametrize(
    "words",
    [
        ["p ʁ i", "b ɾ a"],
        ["p R i", "b 4 a~"],
        ["p ahn t", "b ihn"],
        ["p $", "b # k"],
        ["p\\^h \\as", "b \\ct"],
        ["p ao3", "b ian4"],
    ],
)
def test_a_stop_is_found_before_any_vowel_or_r(measure, words):
    result = measure(aligned(words))
    assert [(row["phone"][0], bool(row["vowel_ms"])) for row in result.rows] == [("p", True), ("b", True)]
    assert "not known" not in result.stderr


@pytest.mark.parametrize(("gap", "tiers", "found"), [(0.02, 2, 1), (0.06, 2, 1), (0.02, 1, 1), (0.06, 1, 0)])
def test_a_small_gap_after_a_stop_is_no_pause(measure, gap, tiers, found):
    given = {"phones": [(1, 1.1, "P"), (1.1 + gap, 1.4, "AA1")], "words": [(1, 1.4, "pa")]}
    assert len(measure(dict(list(given.items())[:tiers])).rows) == found


def test_the_corpus_decides_the_alphabet_of_a_short_file(measure):
    assert [row["phone"] for row in measure(aligned(["T V M"]), name="a").rows] == ["T"]
    rows = measure(aligned(["p { t", "T aI"]), "--overwrite", name="b").rows
    assert [(row["file"], row["phone"]) for row in rows] == [("b.wav", "p")]


def test_what_is_left_out_is_counted_by_label_and_reason(measure):
    tiers = aligned([*WORDS, "spn", "K ?? AA1"])
    tiers["words"][-2] = (*tiers["words"][-2][:2], "tyvek")
    summary = measure(tiers).stderr.splitlines()
    assert "Stops left out, not first in their word (see --position): K (1), P (1), T (1)" in summary
    assert "Stops left out, not before a vowel or approximant: K before ?? (1), P before S (1)" in summary
    assert "Phone labels not known, so not taken as stops (see --stops): ?? (1)" in summary
    assert 'Words left out, aligned as "spn": tyvek (1)' in summary


def test_a_second_version_of_the_phones_is_no_speaker(measure):
    tiers = aligned(["P AA1"])
    assert len(measure(tiers | {"phone - old": tiers["phones"], "phones - old": tiers["phones"]}).rows) == 1


def test_left_out_windows_and_speakers_are_counted(measure):
    tiers = aligned(["P AA1"], "Ana - ") | {"Ben - words": [(1, 2, "tea")], "w": [(0.1, 0.2, "p"), (1, 2, "t")]}
    assert "Words left out, with no phones: tea (1)" in measure(tiers).stderr
    assert (
        "Windows left out by --stops or --position: t (1)"
        in measure(tiers, "--window-tier", "w", "--stops", "p").stderr
    )


def test_a_whole_word_as_a_window_has_its_first_stops_context(measure):
    tiers = {"words": [(1, 1.6, "pat")], "phones": [(1, 1.05, "P"), (1.05, 1.3, "AE1"), (1.3, 1.6, "T")]}
    (row,) = measure(tiers, "--window-tier", "words").rows
    assert (row["position"], row["next_phone"]) == ("initial", "AE1")


def test_a_lone_tier_of_one_speaker_is_not_anothers(measure, run, tmp_path):
    tiers = aligned(["P AA1"], "Ana - ") | {f"{name} - w": [(0.1, 0.2, "p")] for name in ("Ana", "Ben")}
    rows = measure(tiers | {"Ana - vot": [(0.15, 0.2, "pos")]}, "--window-tier", "w").rows
    assert [(row["speaker"], row["word"]) for row in rows] == [("Ana", "PAA1"), ("Ben", "")]
    measure(tiers | {"vot": [(0.15, 0.2, "pos")]}, "--window-tier", "w")
    assert "names none of them" in run("extract", tmp_path, "--window-tier", "w", "-o", tmp_path / "f", code=1).stderr


def test_a_tier_holds_all_three_landmarks():
    spans = [(0.1, 0.2, "neg"), (0.2, 0.21, "lag"), (1, 1.05, "pos"), (2, 2.01, "lag"), (2.5, 2.6, "neg")]
    found = marks.from_tier(Tier("vot", 0, 3, tuple(Interval(*span) for span in spans)))
    assert [(each.vot_ms, each.lag_ms) for each in found] == [(-100, 10), (50, 50), (None, 10), (-100, None)]
    assert [tuple(interval) for each in found for interval in each.intervals()] == spans
