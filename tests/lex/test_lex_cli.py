import json
import os
import subprocess
import sys

import pytest

from lexaccess.cli import main


def table(result):
    assert result.exit_code == 0, result.stderr
    return [line.split("\t") for line in result.stdout.splitlines()]


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=True, **options).stdout.decode()


def test_train_then_predict(run, tmp_path):
    output = tmp_path / "new.npz"
    trained = run(
        "train", "tokens.tsv", "--lexicon", "lexicon.tsv", "-o", output, "--features", "dp+", "--learner", "pa"
    )
    assert (trained.exit_code, trained.stdout) == (0, "")
    assert "66 tokens" in trained.stderr
    header, *rows = table(run("predict", "W AA1 DX ER0", "p r aa l iy", "--model", output, "--top", 2))
    assert header == ["phones", "rank", "word", "score"]
    assert [row[:2] for row in rows] == [[form, rank] for form in ("W AA1 DX ER0", "p r aa l iy") for rank in "12"]
    assert [rows[0][2], rows[2][2]] == ["water", "probably"]
    assert float(rows[0][3]) > float(rows[1][3])


def test_predict_keeps_the_order_and_repeats_of_its_input(run, write):
    rows = table(
        run("predict", "--input", write("phones\nw ey dx er\nen\nw ey dx er\n"), "--model", "model.npz", "--top", 1)
    )
    assert [row[2] for row in rows[1:]] == ["waiter", "and", "waiter"]


def test_explain(run):
    header, row, in_ipa = table(run("predict", "b ah dx er", "weɪɾɝ", "--model", "model.npz", "--top", 1, "--explain"))
    assert header[4:] == ["alignment", "features"]
    assert (row[4], in_ipa[4]) == ("b ah t→dx er", "w eɪ t→ɾ ɝ")
    assert row[5].startswith("against ")
    assert "context: log probability +" in row[5]


def test_words_stay_text_in_a_spreadsheet(run, write):
    rows = table(run("predict", "ih ng", "--model", "model.npz", "--lexicon", write("-ing ih ng\n=1+1 t uw\n")))
    assert [row[2] for row in rows[1:]] == ["'-ing", "'=1+1"]


def test_evaluate(run):
    record = json.loads(run("evaluate", "tokens.tsv", "--model", "model.npz", "--json").stdout)
    assert (record["tokens"], record["error"], record["unseen"]) == (66, 0, None)
    assert record["baselines"]["lookup"]["error"] > record["baselines"]["levenshtein"]["error"] > 0
    lines = run("evaluate", "tokens.tsv", "--model", "model.npz").stdout.splitlines()
    assert lines[1].split() == ["model", "66", "0.0", "0.0", "-", "5.5", "0.0"]


def test_cross_validation_by_any_column(run, write, folder):
    renamed = write((folder / "tokens.tsv").read_text(encoding="utf-8").replace("fold", "Session"))
    arguments = ("evaluate", renamed, "--lexicon", "lexicon.tsv", "--features", "edit", "--json", "--quiet", "--cv")
    result = run(*arguments, "session")
    assert (list(json.loads(result.stdout)["folds"]), result.stderr) == (["0", "1", "2"], "")
    missing = run(*arguments, "split")
    assert missing.exit_code == 1
    assert "'split'" in missing.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("predict", 2, "give either"),
        ("predict en --input tokens.tsv", 2, "give either"),
        ("predict en --top 0", 2, "--top"),
        ("predict zz", 1, "unknown phone 'zz'"),
        ("predict en --model absent.npz", 1, "absent.npz: No such file"),
        ("predict en --model tokens.tsv", 1, "not a lexaccess model"),
        ("predict --input absent.tsv", 1, "absent.tsv: No such file"),
        ("predict --input .", 1, "no TextGrids"),
        ("evaluate tokens.tsv --features dp+", 2, "add --cv"),
        ("evaluate tokens.tsv --cv fold --model model.npz", 2, "takes no --model"),
        ("train tokens.tsv --lexicon lexicon.tsv -o x.npz --features dp", 2, "unknown features 'dp'"),
        ("train tokens.tsv --lexicon lexicon.tsv -o x.npz --regularisation nan", 2, "above 0"),
        ("train tokens.tsv --lexicon lexicon.tsv -o x.npz --language xx", 1, "language 'xx'"),
        ("train tokens.tsv --lexicon lexicon.tsv -o absent/x.npz", 1, "no such folder"),
        ("train tokens.tsv --lexicon lexicon.tsv -o tokens.tsv", 1, "exists and is not an .npz"),
    ],
)
def test_mistakes_get_a_message_and_change_nothing(run, folder, arguments, status, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_ipa_passes_through_pipes_whatever_the_locale(folder):
    arguments = ("-m", "lexaccess", "predict", "--input", "-", "--model", folder / "model.npz", "--top", "1")
    printed = python(*arguments, input="phones\nw ɑ ɾ ɚ\n".encode(), env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert printed.splitlines()[1].split("\t")[:3] == ["w ɑ ɾ ɚ", "1", "water"]


def test_heavy_libraries_load_only_when_needed(folder):
    loaded = "print(*sorted({'numpy', 'scipy', 'parselmouth', 'wordfreq', 'soundfile'} & set(sys.modules)))"
    script = f"import sys, lexaccess.cli; {loaded}; lexaccess.load_model(sys.argv[1]).predict(['en']); {loaded}"
    assert python("-c", script, folder / "model.npz").splitlines() == ["", "numpy"]


def test_predict_keeps_the_columns_of_its_input(rows, write):
    path = write("speaker;word;phones;start;Score;note\nana;Water;w aa dx er;-0.5;3;=1+1\n")
    (row,) = rows("predict", "--input", path, "--model", "model.npz", "--top", 1)
    assert list(row.items())[4:] == [
        *{"label": "water", "speaker": "ana", "start": "-0.5", "input_Score": "3", "note": "'=1+1"}.items(),
        ("table", str(path)),
        ("line", "2"),
    ]


def test_a_token_without_phones_stops_nothing(run, rows, write, folder, tmp_path):
    path = write("word\tphones\nhand\tHH_B AE1_I N_E\nand\t\nwater\t+SPN+\nwater\tSIL W_B AA1_I DX_I ER0_E\n")
    guesses = rows("predict", "--input", path, "--model", "model.npz", "--top", 1, "--explain")
    assert [row["word"] for row in guesses] == ["hand", "", "", "water"]
    record = json.loads(run("evaluate", path, "--model", "model.npz", "--json").stdout)
    assert (record["error"], record["without_phones"], record["not_shortlisted"]) == (50, 2, 0)
    assert record["baselines"]["levenshtein"]["tokens"] == 4
    trained = run("train", path, "--features", "edit", "-o", tmp_path / "new.npz")
    assert "left out 2 of 4 tokens, which have no phones: and, water" in trained.stderr
    assert rows("predict", "z iy b r ax", "--model", tmp_path / "new.npz")[0]["word"] == "zebra"  # from CMUdict


@pytest.mark.parametrize(
    "sentence",
    ["sh iy hv ae dcl y ix dcl d aa kcl s ux tcl", "ay d ow n ow", "hh aw aa r y uw", "dh ax | k ae t", "ðə | kæt"],
)
def test_predict_refuses_a_sentence(run, sentence):
    result = run("predict", sentence)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "lexaccess decode" in result.stderr


def test_predict_takes_a_much_changed_word_for_one_word(rows):
    assert rows("predict", "p r aa b eh lg l iy ix", "--top", 1)[0]["word"] == "probably"


def test_on_windows_a_transcription_in_brackets_is_no_wildcard(monkeypatch):
    expanded = []
    monkeypatch.setattr("click.Group.main", lambda self, windows_expand_args: expanded.append(windows_expand_args))
    for arguments in (["predict", "[kæt]"], ["decode", "[kæt]"], ["check", "*.TextGrid"]):
        monkeypatch.setattr("sys.argv", ["lexaccess", *arguments])
        main()
    assert expanded == [False, False, True]


def test_a_full_disk_under_the_table_is_named(run, monkeypatch):
    def fail(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("lexaccess.reports.predictions.write_table", fail)
    result = run("predict", "w aa dx er", "--model", "model.npz")
    assert (result.exit_code, result.stderr) == (1, "Error: cannot write the output: No space left on device.\n")


def test_an_output_that_cannot_be_written_is_refused_before_training(run, monkeypatch):
    monkeypatch.setattr("lexaccess.train", None)
    for output in ("tokens.tsv/x.npz", "x" * 300 + ".npz"):
        result = run("train", "tokens.tsv", "-o", output)
        assert (result.exit_code, result.stderr[:7]) == (1, "Error: ")
