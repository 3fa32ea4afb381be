import json
import sys
import unicodedata

import numpy as np
import pytest

import lexaccess
from lexaccess import LexaccessError
from lexaccess.phonetics.notation import parse

TABLE = "word\tphones\ncafé\tk ae f ey\nnull\tn ah l\nNA\tn aa\nit's\tih t s\n"
TOKENS = [("café", "k ae f ey"), ("null", "n ah l"), ("na", "n aa"), ("it's", "ih t s")]


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace("\t", ","),
        "sep=;\n" + TABLE.replace("\t", ";"),
        "My tokens\n\n" + TABLE.replace("\t", " , ").replace("\n", " ,,\n") + ",,,\n\n",
        "".join('"' + line.replace("\t", '","') + '"\n' for line in TABLE.splitlines()),
        unicodedata.normalize("NFD", TABLE.upper().replace("'", "’")),
        TABLE.replace("null", "word\tphones\nnull"),
    ],
)
def test_tables_as_people_save_them(write, saved):
    tokens = lexaccess.read_tokens(write(saved))
    assert [(token.word, token.phones) for token in tokens] == [(word, parse(phones)) for word, phones in TOKENS]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: no header"),
        ("word\tipa\na\tax\n", "line 1: no header with 'word' and 'phones'"),
        ("title\nword\tphones\n\na\tax\nb\tb zz\n", "line 5: unknown phone 'zz'"),
        ("word\tphones\n\tax\n", "line 2: no word"),
        ("word\tphones\nbe\tb\tiy\n", "line 2: more cells"),
        ("word\tphones\t\nbe\tb\tiy\t\nto\tt\tuw\tx\n", "line 2: more cells"),
        ("word\tphones\tphones\n", "line 1: two columns"),
        ('word\tphones\n"a\tax\nbe\tb iy\n', "line 2: .* quotation mark"),
        (TABLE.encode("latin-1"), "line 2: not UTF-8"),
        (TABLE.encode("utf-16"), "not UTF-8"),
        ("word\tphones\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_bad_table_is_named_with_its_line(write, content, message):
    with pytest.raises(LexaccessError, match=rf"file\.tsv.*{message}"):
        lexaccess.read_tokens(write(content))


@pytest.mark.parametrize(
    "saved",
    [
        ";;; CMUdict 0.7\n!SIL  SIL\nAND  AH0 N D\nAND(1)  AE1 N D\nTWO  T UW1\n",
        "and AH0 N D\nand(2) AE1 N D # stressed\ntwo T UW1\ntwo(2) T UW0\n",
        "<unk>\tspn\nand\t0.99\t0.1\t1.3\t0.9\tə n d\nand\t0.4\t0.1\t1.0\t1.0\tæ n d\ntwo\t1\tt u\n",
        "and 1.0 ax n d\nand 0.5 ae n d\ntwo 1.0 t uw\n",
        "two\tt uw\t\nand\tax n d\nand\tae n d",
        "two t uw\t\nand\tax\tn\td\nand\tae n d",
        "\ufeffPronunciation,Word\r\nt uw,Two\r\nax n d,and\r\nae n d,AND\r\n",
    ],
)
def test_lexicon_formats(write, saved):
    lexicon = lexaccess.read_lexicon(write(saved))
    assert (lexicon.words, lexicon.sizes.tolist(), lexicon.frequencies) == (["and", "two"], [2, 1], None)
    assert lexicon.baseforms == [parse("ax n d"), parse("ae n d"), parse("t uw")]


@pytest.mark.parametrize(
    "saved",
    [
        "word\tbaseform\tfrequency\na\tax\t1200\na\tey\t1200\nbe\tb iy\t0.5\nsee\ts iy\t\n",
        "word;count;baseform\na;1.2E3;ax\nbe;0,5;b iy\nsee;0;s iy\n",
        "a\tax\t1200\nbe\tb iy\t0.5\nsee\ts iy\n",
    ],
)
def test_lexicon_frequencies(write, saved):
    lexicon = lexaccess.read_lexicon(write(saved)).with_frequencies("en")
    assert lexicon.frequencies.tolist() == [1200, 0.5, 0]
    assert np.exp(lexicon.log_probabilities) == pytest.approx(np.array([1200, 0.5, 0.25]) / 1200.75)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word\tbaseform\n", "no words"),
        ("a ax\nbe\n", "line 2: cannot tell the word from its phones in 'be'"),
        ("be,b iy\n", "line 1: cannot tell the word from its phones"),
        ("a ax\n\nbe b iyy\n", "line 3: unknown phone 'iyy'"),
        ("a\t120\tax\n", "line 1: 120 is not a probability"),
        ("word\tbaseform\tfreq\na\tax\t-2\n", "line 2: '-2' is not a frequency"),
        ("word\tbaseform\tfreq\na\tax\tnan\n", "line 2: 'nan' is not a frequency"),
        ("word\tbaseform\tfreq\na\tax\t1,200\n", "line 2: 1,200 could be thousands or a decimal"),
    ],
)
def test_a_bad_lexicon_is_named_with_its_line(write, content, message):
    with pytest.raises(LexaccessError, match=rf"file\.tsv.*{message}"):
        lexaccess.read_lexicon(write(content))


def test_a_saved_model_predicts_the_same(tokens, lexicon, tmp_path):
    model = lexaccess.train(tokens, lexicon, lexaccess.Settings("all,best", "pa", regularisation=1, ngram=3))
    lexaccess.save_model(model, tmp_path / "model.npz")
    loaded = lexaccess.load_model(tmp_path / "model.npz")
    assert loaded.predict(tokens) == model.predict(tokens)
    assert (loaded.settings, loaded.provenance) == (model.settings, model.provenance)


def test_a_failed_save_keeps_the_old_file(model, write, monkeypatch):
    def full_disk(file, **arrays):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    path = write("old", "model.npz")
    monkeypatch.setattr(np, "savez_compressed", full_disk)
    with pytest.raises(LexaccessError, match="No space left"):
        lexaccess.save_model(model, path)
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("model.npz", "old")]


def test_files_that_are_not_whole_models(folder, write, tmp_path):
    whole = (folder / "model.npz").read_bytes()
    np.savez(tmp_path / "foreign.npz", weights=np.ones(3))
    np.savez(tmp_path / "pickled.npz", header=np.array([{}], object))
    np.save(tmp_path / "array.npy", np.ones(3))
    write(b"", "empty.npz")
    write(TABLE, "text.npz")
    write(whole[: len(whole) // 2], "cut.npz")
    write(whole[:5000] + bytes(100) + whole[5100:], "overwritten.npz")
    for path in tmp_path.iterdir():
        with pytest.raises(LexaccessError, match=f"{path.name}: not a lexaccess model"):
            lexaccess.load_model(path)


def test_newer_and_incomplete_models(folder, tmp_path):
    with np.load(folder / "model.npz") as archive:
        arrays = dict(archive)
    header = json.loads(arrays["header"].item()) | {"format_version": 3}
    np.savez(tmp_path / "newer.npz", **arrays | {"header": json.dumps(header)})
    with pytest.raises(LexaccessError, match=r"format 3 is newer.*upgrade"):
        lexaccess.load_model(tmp_path / "newer.npz")
    for lost in ("weights", "transducer.inputs", "transducer", "variants"):
        np.savez(tmp_path / "part.npz", **{name: array for name, array in arrays.items() if not name.startswith(lost)})
        with pytest.raises(LexaccessError, match="missing or damaged"):
            lexaccess.load_model(tmp_path / "part.npz")


def test_damaged_weights_are_refused(folder, tmp_path):
    with np.load(folder / "model.npz") as archive:
        arrays = dict(archive)
    for name in arrays.keys() - {"header"}:
        array = arrays[name]
        for damaged in (array * np.nan, array[..., None], array.astype(str), array[:2][:1]):
            np.savez(tmp_path / "damaged.npz", **arrays | {name: damaged})
            with pytest.raises(LexaccessError, match="missing or damaged"):
                lexaccess.load_model(tmp_path / "damaged.npz")
    np.savez(
        tmp_path / "large.npz",
        **arrays | {name: arrays[name] * 0 + 99 for name in ("transducer.inputs", "transducer.outputs")},
    )
    with pytest.raises(LexaccessError, match="weights are damaged"):
        lexaccess.load_model(tmp_path / "large.npz").predict(["en"])


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are POSIX's")
def test_saving_keeps_links_and_permissions(model, write, tmp_path):
    private, link = write("old", "private.npz"), tmp_path / "link.npz"
    private.chmod(0o600)
    link.symlink_to(private)
    lexaccess.save_model(model, link)
    assert (link.is_symlink(), private.stat().st_mode & 0o777) == (True, 0o600)
    assert lexaccess.load_model(private).provenance == model.provenance
