"""--metadata and --name-pattern."""

import pytest
from synthetic import speech, tiers_for, write_grid


@pytest.fixture
def export(run, tmp_path):
    """Export a "pa" and a "ba" from each of the files, with a spreadsheet for each text."""

    def invoke(*texts, files=("007/list", "Ana/list"), options=(), prefixes=("",), code=0):
        stops = speech([60, -80])[1]
        for file in files:
            (tmp_path / "corpus" / file).parent.mkdir(parents=True, exist_ok=True)
            tiers = {name: tier for prefix in prefixes for name, tier in tiers_for(stops, prefix).items()}
            write_grid(tmp_path / f"corpus/{file}.TextGrid", 2, tiers)
        for number, text in enumerate(texts):
            (tmp_path / f"{number}.csv").write_bytes(text.encode())
        sheets = [f"--metadata={tmp_path / f'{number}.csv'}" for number in range(len(texts))]
        return run("export", tmp_path / "corpus", "--tier", "vot", *sheets, *options, code=code)

    return invoke


def column(result, name):
    return [row[name] for row in result.rows]


def test_sheets_are_joined_by_speaker_word_and_both(export):
    both = "speaker,word,known\n007,pa,1\n007,ba,2\nAna,pa,3\nAna,ba,4\n"
    result = export("speaker,L1\nAna,es\n007,en\n", "word,Item type\nba,filler\npa,target\n", both)
    assert [list(row.values())[-3:] for row in result.rows] == [
        ["en", "target", "1"],
        ["en", "filler", "2"],
        ["es", "target", "3"],
        ["es", "filler", "4"],
    ]
    assert list(result.rows[0])[-3:] == ["L1", "Item type", "known"] and "Warning" not in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffSpeaker ; score\r\n7;-1,5\r\n ana ;2\r\n;\r\n",
        "People\n\nscore\tspeaker\n-1.5\t7.0\n2\tANA\n",
        '"","speaker","score"\n"1","007",-1.5\n"2","Ana",2\n',
        "file,score\n007/list,−1.5\nAna\\list.WAV,2\n",
        "file,score\nC:\\study\\007\\list.TextGrid,-1.5\n./Ana/list.flac,2\n",
    ],
)
def test_keys_and_numbers_as_people_save_them(export, text):
    result = export(text)
    assert column(result, "score") == ["-1.5", "-1.5", "2.0", "2.0"] and "Warning" not in result.stderr


def test_words_match_in_any_case_and_a_bare_name_in_any_folder(export):
    result = export("word,item\nPA,1\nBa.,2\n", "file,task\nlist.wav,read\n")
    assert (column(result, "item"), column(result, "task")) == (["1", "2"] * 2, ["read"] * 4)


def test_codes_and_formulas_stay_text(export):
    result = export("speaker,id,list,region,note,age\n007,01,1.1,NA,=1+1,NA\nAna,2,1.10,EU,,31\n")
    assert [list(row.values())[-5:] for row in result.rows[1:3]] == [
        ["01", "1.1", "NA", "'=1+1", ""],
        ["2", "1.10", "EU", "", "31"],
    ]


def test_a_slip_in_a_column_of_numbers_is_named(export):
    result = export("speaker,age\n007,31\nAna,3l\nBo,40\n")
    assert column(result, "age")[::2] == ["31", "3l"]
    assert 'column "age" is copied as text, since it has more than numbers: "3l" on line 3.' in result.stderr


def test_keys_with_no_match_are_named_and_no_row_is_lost(export):
    result = export("speaker,age\nAna,31\nBo,40\n,50\nTotal,121\n")
    assert column(result, "age") == ["", "", "31", "31"]
    assert 'no row for the speaker "007".' in result.stderr
    assert 'no token has: "Bo", "Total", line 4.' in result.stderr


@pytest.mark.parametrize(
    ("text", "ages"),
    [
        ("speaker,age\n1,20\n", ["", "", "20"]),
        ("speaker,age\n001,20\n", ["", "", ""]),
        ("file,age\n1/a.wav,20\n", ["", "", "20"]),
    ],
)
def test_nobody_gets_another_speakers_row(export, text, ages):
    assert column(export(text, files=("01/a", "02/a", "1/a")), "age")[::2] == ages


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["speaker,age\nAna,31\n Ana,32\n"], 'line 3, repeats the speaker "Ana"'),
        (["file,task\na.wav,x\na.TextGrid,y\n"], 'line 3, repeats the file "a"'),
        (["speaker,Status\nAna,student\n"], 'a column "Status", and so has the table'),
        (["speaker,age\nAna,31\n", "word,Age\npa,3\n"], "0.csv. Rename it"),
        (["speaker,age,age\nAna,31,32\n"], 'two columns named "age"'),
        (["participant,age\nAna,31\n"], "Its header is: participant, age"),
        (["speaker\nAna\n"], "a column to add"),
    ],
)
def test_a_bad_sheet_is_refused(export, texts, message):
    result = export(*texts, code=1)
    assert message in result.stderr and not result.stdout


@pytest.mark.parametrize("pattern", [r"(?P<speaker>\d+)_(?P<task>\w+)", r"^(?<speaker>\d+)_(?<task>.*)\.wav$"])
def test_names_give_speakers_and_columns(export, pattern):
    files = ("01_read", "01_talk", "pilot")
    result = export("speaker,age\n1,20\n", files=files, options=("--name-pattern", pattern))
    found = [(row["speaker"], row["task"], row["age"]) for row in result.rows[::2]]
    assert found == [("01", "read", "20"), ("01", "talk", "20"), ("pilot", "", "")]
    assert "finds nothing in these names, so their cells are empty: pilot.wav." in result.stderr


def test_a_pattern_may_read_folders_and_keeps_two_speakers_apart(export):
    options = ("--name-pattern", r"(?P<site>\w+)/(?P<speaker>\d+)_(?P<word>\w+)")
    result = export(files=("rome/1_x", "oslo/2_y"), prefixes=("A - ", "B - "), options=options)
    found = {(row["site"], row["speaker"]) for row in result.rows}
    assert found == {("rome", "1:A"), ("rome", "1:B"), ("oslo", "2:A"), ("oslo", "2:B")}
    assert set(column(result, "word")) == {"pa", "ba"}


def test_a_name_gives_the_word_where_no_tier_does(run, tmp_path):
    write_grid(tmp_path / "3_tema.TextGrid", 1, {"window": [(0.1, 0.3, "t")], "vot": [(0.2, 0.22, "pos")]})
    (tmp_path / "words.csv").write_text("word,language\ntema,es\n")
    options = ("--name-pattern", r"_(?P<word>\w+)", "--metadata", tmp_path / "words.csv")
    (row,) = run("export", tmp_path, "--tier", "vot", "--window-tier", "window", *options).rows
    assert (row["word"], row["language"]) == ("tema", "es")


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("(", "not a regular expression"), (r"(\d+)", "no named group"), ("(?P<phone>.)", "so has the table")],
)
def test_a_bad_pattern_is_refused(export, pattern, message):
    assert message in export(options=("--name-pattern", pattern), code=2).stderr
