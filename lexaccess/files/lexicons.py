"""Reading lexicons: tables, and the dictionaries of CMUdict, Kaldi, the Montreal Forced Aligner and ipa-dict."""

import logging
import re
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from lexaccess.corpus import Lexicon, normal_word
from lexaccess.errors import LexaccessError
from lexaccess.files.numbers import read_frequencies
from lexaccess.files.text import Row, as_text, naming_places, read_bytes, read_table
from lexaccess.phonetics.notation import is_pause

log = logging.getLogger(__name__)

COLUMNS = {
    "word": ("word", "words"),
    "phones": ("baseform", "pronunciation", "phones"),
    "frequency": ("frequency", "freq", "count"),
}
_VARIANT_NUMBER = re.compile(r"(?<=.)\(\d+\)$")
_BETWEEN_VARIANTS = re.compile(r"(?<=[/\]])\s*,\s*(?=[/\[])")  # ipa-dict's /ˈiðɚ/, /ˈaɪðɚ/
_COMMA_SEPARATED = re.compile(r"\S[^\s,;]*[,;](?!.*  )[^\t]*$")  # CMUdict has two spaces after a word like A,B
_NUMBER = r"\d[\d.,eE+-]*"
_WORD_AND_PROBABILITY = re.compile(rf"\S+(?:[^\S\t]+{_NUMBER})+ *\t")  # Kaldi's lexiconp.txt
# MFA's and Kaldi's probabilities, phones, a frequency after a tab
_NUMBERED_LINE = re.compile(rf"(?:({_NUMBER})\s+(?:{_NUMBER}\s+){{0,3}})?(.*?)(?:\t *({_NUMBER}))?")


class Entry(NamedTuple):
    """One baseform as the file writes it."""

    word: str
    phones: str
    line: int
    frequency: float | None


def read_lexicon(path: str | PathLike[str]) -> Lexicon:
    """Read a table with `word`, `baseform` and optional `frequency` columns, or lines of a word and its phones."""
    return lexicon_of(read_entries(Path(path)), Path(path))


def read_entries(path: Path) -> list[Entry]:
    contents = read_bytes(path)
    # CMUdict 0.7 is published in Latin-1, and begins with a comment.
    is_old_cmudict = contents.startswith(b";;;") and "\ufffd" in contents.decode(errors="replace")
    return parse_entries(as_text(contents, path, "latin-1" if is_old_cmudict else "utf-8-sig"), path)


def parse_entries(text: str, path: Path) -> list[Entry]:
    """Entries for silence and noise, such as `<unk> spn`, are passed over."""
    table = read_table(path, text, COLUMNS, ["word", "phones"])
    rows = table.rows if table else _dictionary_rows(text, path)
    if table and table.rows and (unused := table.columns_but(next(iter(rows)), *COLUMNS)):
        advice = "" if "frequency" in table.places else "; if one holds frequencies, head it 'frequency'"
        log.warning("%s: columns not used: %s%s", path, ", ".join(heading for heading, _ in unused), advice)
    # Spreadsheets that put semicolons between cells put points between thousands.
    usual_mark = "" if table and table.delimiter == ";" else "."
    cells = {line: row["frequency"] for line, row in rows.items() if row.get("frequency")}
    frequencies = read_frequencies(cells, path, usual_mark)
    entries = []
    for line, row in rows.items():
        word = _VARIANT_NUMBER.sub("", row["word"]) if ")" in row["word"] else row["word"]
        for phones in _BETWEEN_VARIANTS.split(row["phones"]) if "," in row["phones"] else [row["phones"]]:
            if not is_pause(phones):
                entries.append(Entry(word, phones, line, frequencies.get(line)))
    if not entries:
        raise LexaccessError(f"{path}: no words; a lexicon has a word and its phones on each line")
    return entries


def lexicon_of(entries: list[Entry], path: Path) -> Lexicon:
    frequencies: dict[str, float] = {}
    for entry in entries:
        if entry.frequency is not None:
            word = normal_word(entry.word)
            frequencies[word] = max(entry.frequency, frequencies.get(word, 0))
    with naming_places([entry.line for entry in entries], path):
        return Lexicon.of([entry[:2] for entry in entries], frequencies or None)


def _dictionary_rows(text: str, path: Path) -> dict[int, Row]:
    lines = {number: line.partition(" #")[0].strip() for number, line in enumerate(text.split("\n"), 1)}
    lines = {number: line for number, line in lines.items() if line and not line.startswith((";;;", "# "))}
    # A word ends at a tab and so may hold spaces, like "route 66", unless most words are followed by a number.
    tabbed = {number for number, line in lines.items() if "\t" in line}
    with_probability = {number for number in tabbed if _WORD_AND_PROBABILITY.match(lines[number])}
    if 2 * len(with_probability) > len(tabbed):
        tabbed -= with_probability
    rows = {}
    for number, line in lines.items():
        word, *rest = line.split("\t" if number in tabbed else None, 1)
        if not rest or _COMMA_SEPARATED.match(line):
            raise LexaccessError(
                f"{path}, line {number}: cannot tell the word from its phones in {line[:40]!r}; "
                "put a tab between them, or start a table with the header word,baseform"
            )
        rows[number] = row = {"word": word.strip(), "phones": rest[0].strip()}
        if ("\t" in rest[0] or row["phones"][0].isdigit()) and (match := _NUMBERED_LINE.fullmatch(row["phones"])):
            probability, row["phones"], row["frequency"] = match.groups("")
            if probability and not _is_probability(probability):
                raise LexaccessError(
                    f"{path}, line {number}: {probability} is not a probability; "
                    "if it is a frequency, start the file with the header word, frequency, baseform"
                )
    return rows


def _is_probability(cell: str) -> bool:
    try:
        return float(cell.replace(",", ".")) <= 1
    except ValueError:
        return False
