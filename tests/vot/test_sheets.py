"""Tables as people save them, and labels as spreadsheets read them."""

import csv
import datetime
import io
import random
import re

import openpyxl
import pytest

from vottool import VotError
from vottool.files import csvfile
from vottool.files.sheets import Sheet
from vottool.review.entries import read_entries

TABLE = "file,start,end,word,status,vot_ms\na.wav,0.5,0.625,pa,ok,20.5\nb.wav,1.5,1.625,total,no_stop,\n"
EUROPEAN = TABLE.replace(",", ";").replace("0.", "0,").replace("1.", "1,")


def read(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    return read_entries(tmp_path / "t.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Stops, second session\n\n" + TABLE,
        "file,,,,,\nSaved on,3 May\n" + TABLE,
        "sep=,\r\n" + TABLE.replace("\n", "\r\n"),
        "\ufeffsep=;\n" + EUROPEAN,
        "Start, end, and more\n" + EUROPEAN,
        "sep=|\n" + TABLE.replace(",", "|"),
        TABLE.replace("\n", "\r"),
        TABLE.upper().replace("A.WAV", "a.wav").replace("B.WAV", "b.wav").replace("PA", "pa").replace("TOTAL", "total"),
        TABLE.replace(",ok,", ", Ok ,").replace("no_stop", "no stop"),
        re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', TABLE),
    ],
)
def test_a_table_as_it_is_saved_reads_as_a_clean_one(tmp_path, text):
    first, second = read(tmp_path, text)
    assert [first, second] == read(tmp_path, TABLE)
    assert (first.file, first.end, first.status, first.vot_ms) == ("a.wav", 0.625, "ok", 20.5)
    assert (second.word, second.status, second.vot_ms) == ("total", "no_stop", None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE + "Total,2,2.25,,,20.5\n", "line 4, is a row of totals"),
        ("file,start,end\na.wav,1,2\nMean:,1,2\n", "line 3, is a row of totals"),
        (TABLE + "Gesamt,2,2.25,,,20.5\n", 'line 4: "" in the column "status"'),
        (TABLE.replace(",ok,", ",good,"), 'line 2: "good" in the column "status" is none of ok, '),
        (TABLE.replace("20.5", '"1,205"'), '"1,205" in the column "vot_ms" is not a number'),
        (TABLE.replace("b.wav", ""), "line 3, lacks its file"),
        (TABLE.replace("pa", '"pa'), "Check its quotes"),
        (TABLE + TABLE, 'line 4: "start"'),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, text, message):
    with pytest.raises(VotError, match=re.escape(message)):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("delimiter", "cells", "numbers"),
    [
        (",", ["1,234.5", "1.234", "1,234", "1.2E+03", "−２"], [1234.5, 1.234, None, 1200, -2]),
        (";", ["1.234,5", "1\xa0234,5", "1,234", "1.234"], [1234.5, 1234.5, 1.234, None]),
        (";", ["1,234", "2"], [1.234, 2]),
        ("\t", ["1,234", "2.5"], [None, 2.5]),
        (",", ["1.2.3", "1,2,3", "1.234.5", "inf", "1e999", "1 2"], [None] * 6),
    ],
)
def test_a_number_is_read_only_if_it_has_one_meaning(tmp_path, delimiter, cells, numbers):
    (tmp_path / "t.csv").write_text(f"word{delimiter}n\n" + "".join(f'a{delimiter}"{c}"\n' for c in cells), "utf-8")
    assert Sheet.read(tmp_path / "t.csv", known=["word"]).parsed("n") == dict(zip(cells, numbers, strict=True))


def test_any_label_stays_one_cell_of_text_and_is_read_back(tmp_path):
    rng = random.Random(0)
    labels = ["x;=1+1", "x\r=1+1", "x\n@A1", 'x;"=1', "x\t+1", "=1;-1"]
    labels += ["".join(rng.choices('ab=+-@;,"\t\r\n ', k=rng.randint(1, 6))) + "z" for _ in range(500)]
    csvfile.write(["file", "word", "vot_ms"], [(f"a{label}", label, -1.5) for label in labels], tmp_path / "t.csv")
    text = (tmp_path / "t.csv").read_bytes().decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text, newline="")))[1:]
    assert [[*map(csvfile.unguarded, row[:2]), row[2]] for row in rows] == [[f"a{x}", x, "-1.5"] for x in labels]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row[:2])
    assert not any(piece.lstrip('" ').startswith(tuple("=+-@")) for piece in re.split("[;\t\r\n]", text))
    assert Sheet.read(tmp_path / "t.csv", known=["file"]).columns["file"] == [f"a{label}" for label in labels]


def test_a_workbook(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "people.xlsx"
    book.active.append(["These are the speakers."])
    sheet = book.create_sheet("people")
    for row in (["Study 2"], [], ["Speaker", "age", "seen", "group"], [7, 0.1 + 0.2, datetime.date(2024, 2, 1), "A"]):
        sheet.append(row)
    sheet.append(["s8", None, True])
    sheet.merge_cells("D4:D5")
    book.save(path)
    found = Sheet.read(path, known=["speaker"])
    wanted = {"speaker": ["7", "s8"], "age": ["0.3", ""], "seen": ["2024-02-01", "TRUE"], "group": ["A", "A"]}
    assert (found.columns, found.lines) == (wanted, [4, 5])
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(VotError, match='sheets "people" and "people Copy"'):
        Sheet.read(path, known=["speaker"])
    path.write_text("speaker,age\n1,2\n")
    with pytest.raises(VotError, match="as a workbook"):
        Sheet.read(path, known=["speaker"])
