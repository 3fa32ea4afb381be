from pathlib import Path

import pytest

import lexaccess
from lexaccess import LexaccessError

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
        ("zero_length", "Praat drops the label 'AA1'"),
        ("count_too_small", "Praat drops the label 'AA1'"),
        ("truncated", "not a readable TextGrid"),
        ("absent", "not a readable TextGrid"),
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
    write(grid(**{"utt - words": ["a"], "utt - phones": ["EY1"]}), "cy/1.textgrid")
    write(grid(Words=["a"], Phones=["ax"]), "di.TextGrid")
    assert read(tmp_path) == [("Ana", "be", "B IY1"), ("Bo", "a", "AH0"), ("cy", "a", "EY1"), ("di", "a", "ax")]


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
