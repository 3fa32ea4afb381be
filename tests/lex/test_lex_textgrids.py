import csv
from pathlib import Path

import pytest

import lexaccess
from lexaccess import LexaccessError
from vottool.files import corpus
from vottool.tokens import speakers, tiers

FORMATS = Path(__file__).parents[1] / "formats" / "textgrid"
PLAIN = (
    "long short binary chronological crlf short_old_header minus_zero elan_style points empty_tiers blank_boundaries "
    "xmin_positive xmin_negative gap overlap_tiny overlap_1ms tier_past_grid exponent"
)


def grid(**tiers):
    """A short-format TextGrid. Each tier's labels share 12 seconds equally."""
    text = f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n12\n<exists>\n{len(tiers)}\n'
    for name, labels in tiers.items():
        step = 12 / len(labels)
        text += f'"IntervalTier"\n"{name}"\n0\n12\n{len(labels)}\n'
        text += "".join(f'{k * step}\n{(k + 1) * step}\n"{label}"\n' for k, label in enumerate(labels))
    return text


def read(path, **options):
    return [(token.speaker, token.word, token.written) for token in lexaccess.read_tokens(path, **options)]


@pytest.mark.parametrize("name", PLAIN.split())
def test_praats_formats(name):
    assert read(FORMATS / f"{name}.TextGrid") == [(name, "pa", "P AA1")]


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-be", "\ufeff")])
def test_encodings_and_awkward_labels(write, encoding, mark):
    text = grid(words=["Cafe\u0301", 'say ""a""\n\ttwice', "?"], phones=["kʰ", "æ", " ə ", "", "sp", "m"])
    path = write((mark + text).encode(encoding), "é, a.TextGrid")
    assert read(path) == [("é, a", "café", "kʰ æ"), ("é, a", 'say "a" twice', "ə"), ("é, a", "?", "m")]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("zero_length", "labels that Praat drops"),
        ("count_too_small", "labels that Praat drops"),
        ("truncated", "is damaged"),
        ("absent", "does not exist"),
        ("duplicate_names", "two tiers are named 'phones'"),
        ("utf16le", "'café' at 0.500 s: unknown phone 'tʰ'"),
    ],
)
def test_refusals(name, message):
    with pytest.raises(LexaccessError, match=message):
        read(FORMATS / f"{name}.TextGrid")


def test_speakers_come_from_tier_names_then_folders_then_files(write, tmp_path):
    two = {"Ana - words": ["be"], "Ana - phones": ["B", "IY1"], "Bo - word": ["a"], "Bo - phone": ["AH0"]}
    write(grid(**two), "both.TextGrid")
    write(grid(words=["a"], phones=["EY1"]), "cy/1.textgrid")
    write(grid(Words=["a"], Phones=["ax"]), "di.TextGrid")
    assert read(tmp_path) == [("Ana", "be", "B IY1"), ("Bo", "a", "AH0"), ("cy", "a", "EY1"), ("di", "a", "ax")]


@pytest.mark.parametrize("prefix", ["", "Ana - ", "utt - ", "Speaker 1 - ", "Interviewer - ", "B – "])
@pytest.mark.parametrize("name", ["a.TextGrid", "cy/a.TextGrid"])
def test_the_speaker_is_the_one_that_vottool_names(write, tmp_path, prefix, name):
    write(grid(**{f"{prefix}words": ["be"], f"{prefix}phones": ["B", "IY1"]}), name)
    (recording,) = corpus.find(tmp_path, need="textgrid").recordings
    assert read(tmp_path) == [(speakers.speaker(recording, tiers.split(f"{prefix}phones")[0]), "be", "B IY1")]


def test_a_lone_word_tier_serves_the_one_speaker(write):
    path = write(grid(**{"words": ["be"], "Ana - phones": ["B", "IY1"]}), "a.TextGrid")
    assert read(path) == [("Ana", "be", "B IY1")]


def test_other_tier_names(write):
    path = write(grid(ORT=["be"], MAU=["b", "i"]), "a.TextGrid")
    assert read(path, word_tier="ORT", phone_tier="MAU") == [("a", "be", "b i")]
    with pytest.raises(LexaccessError, match="'ORT', 'MAU'; name them with --word-tier"):
        read(path)


def test_words_without_phones_are_reported(write, caplog):
    path = write(
        grid(words=["sil", "<unk>", "Pau", "{NS}"], phones=["sil", "spn", "P", "ns"], notes=[""]), "a.TextGrid"
    )
    assert read(path) == [("a", "pau", "P")]
    assert "1 words without phones, such as '<unk>' at 3.000 s" in caplog.text


def test_rows_can_be_traced_to_the_audio(write, run):
    path = write(
        grid(words=["", "and", "water"], phones=["", "", "", "", "ae", "n", "", "", "w", "aa", "dx", "er"]),
        "ana.TextGrid",
    )
    header, *rows = run("predict", "--input", path, "--model", "model.npz", "--top", 1).stdout.splitlines()
    assert header.split("\t")[4:] == ["label", "speaker", "file", "start", "end"]
    assert rows[1].split("\t")[4:] == ["water", "ana", "ana.TextGrid", "8.0000", "12.0000"]


def test_a_process_has_the_time_of_its_phone(write, run):
    phones = ["tcl", "t", "w", "eh", "nx", "iy", "k", "aa", "n", "t", "ae", "kcl"]
    path = write(grid(words=["twenty", "contact"], phones=phones), "a.TextGrid")
    rows = csv.DictReader(run("processes", path).stdout.splitlines(), delimiter="\t")
    assert [(row["process"], row["word"], float(row["time"]), row["file"]) for row in rows] == [
        ("nasal-flapping", "twenty", 4, "a.TextGrid"),
        ("deletion", "twenty", 5, "a.TextGrid"),
        ("unreleased", "contact", 11, "a.TextGrid"),
        ("deletion", "contact", 12, "a.TextGrid"),
    ]


def test_utterances_end_at_long_pauses_and_use_words_only_when_asked(write):
    phones = ["ae", "n", "t", "uw", "sil", "", "hh", "ae", "n", "d", "", ""]
    path = write(grid(words=["and", "two", "", "hand", "", ""], phones=phones), "a.TextGrid")
    first, second = lexaccess.read_utterances(path)
    assert (first.written, first.marked, second.written) == ("ae n t uw", False, "hh ae n d")
    assert dict(second.columns) == {"speaker": "a", "file": "a.TextGrid", "start": "6.0000", "end": "10.0000"}
    first, _ = lexaccess.read_utterances(path, word_tier="words")
    assert (first.written, first.marked, first.words) == ("ae n | t uw", True, "and two")
