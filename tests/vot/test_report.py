import base64
import csv
import io
import os
import re
import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile
from synthetic import RATE, recording, speech, tiers_for, write_audio

import vottool
from vottool.files import textgrid
from vottool.files.textgrid import Interval, TextGrid
from vottool.review.entries import read_entries

MARKUP = "</bdi><img src=x onerror=\"document.title='run'\"><script>document.title='run'</script> $title &amp; tʰ"


@pytest.fixture
def rows(tmp_path):
    """The rows of four hand-marked tokens, with made-up confidences, and of one without marks."""
    recording(tmp_path / "corpus/ana/a.flac", (60, 20, -80, 40))
    found = vottool.export(tmp_path / "corpus", vottool.Exporter(tier="vot")).values
    blank = dict.fromkeys(("prevoicing", "burst", "voicing", "vot_ms", "lag_ms"))
    sure = [row._replace(confidence=value) for row, value in zip(found, (0.9, 0.2, 0.5, 0.7), strict=True)]
    return [*sure, found[0]._replace(**blank, status="no_stop")]


@pytest.fixture
def table(rows, tmp_path):
    vottool.write_table(rows, tmp_path / "vot.csv")
    return tmp_path / "vot.csv"


def section(page, name):
    return re.search(rf'<section id="{name}">(.*?)</section>', page.read_text("utf-8"), re.DOTALL)[1]


def cells(html):
    rows = re.findall(r"<tr><td.*?</tr>", html.replace("\n", ""))
    return [[re.sub("<.*?>", "", cell) for cell in re.findall(r"<td.*?</td>", row)] for row in rows]


def test_counts_distributions_and_order(run, table):
    run("report", table)
    page = table.with_suffix(".html")
    assert [row[:3] for row in cells(section(page, "status"))] == [["ok", "4", "80.0%"], ["no_stop", "1", "20.0%"]]
    by_phone = [
        ["B", "1", "1", "-80.0", "-80 to -80", "100%", "—", ""],
        ["P", "4", "3", "40.0", "30 to 50", "0%", "—", ""],
    ]
    assert cells(section(page, "phones")) == by_phone
    assert cells(section(page, "speakers")) == [["ana", *row] for row in by_phone]
    assert re.findall(r"confidence (\S+?)<", section(page, "doubtful")) == ["0.20", "0.50", "0.70", "0.90"]
    assert section(page, "unmeasured").count("<audio") == 1
    run("report", table, "--column", "lag_ms", "--tokens", 2)
    assert [row[:4] for row in cells(section(page, "phones"))] == [["B", "1", "0", "—"], ["P", "4", "3", "40.0"]]
    assert section(page, "doubtful").count("<audio") == 2


def test_without_confidence_outliers_come_first(rows, table, tmp_path):
    vots = (60, 50, -80, 140)
    vottool.write_table([row._replace(confidence=None, vot_ms=v) for row, v in zip(rows, vots, strict=False)], table)
    assert [entry.vot_ms for entry in vottool.report(table, tmp_path / "r.html", tokens=2).values] == [140, 50]


def study(table, rows, **columns):
    """Write the first row once for each cell of the columns."""
    pd.DataFrame([rows[0]] * len(next(iter(columns.values())))).assign(**columns).to_csv(table, index=False)
    return table.with_suffix(".html")


def test_any_grouping_is_tabulated(run, rows, table):
    page = study(
        table,
        rows,
        Language=["es"] * 5 + ["en"] * 3,
        day=[2, 2, 2, 10, 10, 2, 2, 2],
        vot_ms=[-90, -70, 10, 20, None, 60, 80, 999],
        f0_hz=[100, 110, 120, None, None, 200, 210, 999],
        status=["ok"] * 4 + ["no_release", "ok", "OK", "ok"],
        release=["burst"] * 4 + ["none"] + ["burst"] * 3,
        review=["auto"] * 7 + ["Excluded"],
    )
    run("report", table, "--by", "language", "--by", "day")
    found = cells(section(page, "groups"))
    assert found[:2] == [
        ["en", "2", "2", "70.0", "65 to 75", "0%", "0%", ""],
        ["es", "5", "4", "-30.0", "-75 to 12", "50%", "20%", ""],
    ]
    assert [row[:3] for row in found[2:4]] == [["2", "5", "5"], ["10", "2", "1"]]
    assert [row[:5] for row in found[4:]] == [
        ["en", "2", "2", "2", "70.0"],
        ["es", "2", "3", "3", "-70.0"],
        ["es", "10", "2", "1", "20.0"],
    ]
    ticks = {int(text): int(x) for x, text in re.findall(r'<text x="(\d+)" y="12">(.*?)<', section(page, "groups"))}
    dot = int(re.search(r'<circle cx="(\d+)', section(page, "groups"))[1])
    assert np.interp(dot, list(ticks.values()), list(ticks)) == pytest.approx(70, abs=0.5)
    run("report", table, "--by", "Language", "--column", "f0_hz")
    assert [row[:4] for row in cells(section(page, "groups"))] == [["en", "2", "2", "205.0"], ["es", "5", "3", "110.0"]]
    assert 'no column "task". Its header is: file, ' in run("report", table, "--by", "task", code=1).stderr


def test_the_review_is_counted_and_not_listed_again(run, rows, table):
    reviews = ["auto"] * 3 + ["checked"] * 2 + ["moved", "added", "excluded", "excluded", "unknown"]
    vots = [21, 22, None, 24, 25, 26, 27, None, 29, 30]
    bursts, confidences = ([vot and value for vot in vots] for value in (0.45, 0.5))
    statuses = ["ok" if vot else "no_stop" for vot in vots]
    made = {"model": "neural-1a2b", "version": "0.2.0", "confidence": confidences}
    page = study(table, rows, review=reviews, vot_ms=vots, burst=bursts, status=statuses, **made)
    run("report", table)
    counts = {row[0]: int(row[1]) for row in cells(section(page, "review"))}
    assert counts == {"auto": 3, "checked": 2, "moved": 1, "added": 1, "excluded": 2, "unknown": 1}
    assert re.findall(r"VOT (\d+)", section(page, "doubtful")) == ["21", "22", "30"]
    assert section(page, "unmeasured").count("<figure>") == 1
    assert re.search("<blockquote>(.*)</blockquote>", section(page, "methods"))[1] == (
        "Voice onset time was measured automatically with vottool 0.2.0 (model neural-1a2b) in 10 stops from 1 "
        "speaker. We reviewed 6 (60.0%) by hand, of which 2 were accepted unchanged, 1 was corrected, 1 was marked "
        "by hand where there were no automatic marks and 2 were excluded. For 1 stop there is no record of a review. "
        "Of the stops that were not excluded, 1 could not be measured. This left 7 stops with a VOT."
    )


def test_the_methods_say_how_often_a_label_outweighed_the_sound(run, rows, table):
    heard = {"p_prevoiced": [0.9, 0.9, 0.2, 0.999, 0.9], "review": ["auto", "checked", "auto", "auto", "moved"]}
    page = study(table, rows, vot_ms=[20, 25, 30, -60, 15], phone="t", **heard)
    run("report", table)
    assert "2 stops transcribed as voiceless were given a positive VOT" in section(page, "methods")


def test_a_confident_token_that_is_unusual_for_its_speaker_is_listed(run, rows, table):
    usual = [16, 18, 19, 20, 21, 22, 23, 25]
    vots = [*usual, 70, *(vot + 50 for vot in usual), -60, *usual, -70, -85, -110, -130]
    speakers = ["short"] * 9 + ["long"] * 9 + ["mixed"] * 12
    page = study(table, rows, vot_ms=vots, speaker=speakers, confidence=[0.3, 0.4, 0.5] + [0.99] * 27)
    run("report", table)
    captions = re.findall(r"VOT (-?\d+)(.*?)<small>", section(page, "doubtful"))
    assert [int(vot) for vot, _ in captions[:5]] == [16, -60, 18, 70, 19]
    assert [vot for vot, rest in captions if "unusual" in rest] == ["-60", "70"]
    assert "median is 21 ms" in captions[3][1]


def test_each_speakers_recording_quality(run, rows, table):
    quality = {"snr_db": [40, 10, 38, 50], "clipped_share": [0, 0, 0.03, 0], "decay_db": [25, 25, 9, None]}
    page = study(table, rows, speaker=list("aaab"), file=list("wxyz"), **quality)
    run("report", table, "--tokens", 0)
    assert cells(section(page, "quality")) == [
        ["a", "3", "38", "1.0%", "25", "1 noisy, 1 clipped, 1 reverberant"],
        ["b", "1", "50", "0.0%", "—", ""],
    ]


@pytest.mark.parametrize("offset", [0, 100])
def test_the_burst_is_drawn_where_it_sounds(run, tmp_path, offset):
    samples, stops = speech([60])
    write_audio(tmp_path / "a.wav", np.column_stack([np.zeros_like(samples), samples]), 44_100)
    grid = TextGrid(offset, offset + len(samples) / RATE)
    for name, intervals in tiers_for(stops).items():
        grid = grid.with_tier(grid.new_tier(name, [Interval(a + offset, b + offset, c) for a, b, c in intervals]))
    textgrid.write(grid, tmp_path / "a.TextGrid")
    run("export", tmp_path, "--tier", "vot", "--csv", tmp_path / "t.csv")
    run("report", tmp_path / "t.csv")
    html = section(tmp_path / "t.html", "doubtful")
    sound, rate = soundfile.read(io.BytesIO(base64.b64decode(re.search('audio/wav;base64,(.*?)"', html)[1])))
    share = float(re.search(r'<path class="burst" d="M(\S+)', html)[1]) / int(re.search(r'viewBox="0 0 (\d+)', html)[1])
    assert share * len(sound) / rate == pytest.approx(np.argmax(np.abs(sound) > 0.05) / rate, abs=0.001)


def test_the_page_does_not_grow_with_the_table(rows, table, tmp_path):
    many = (rows[n % 5]._replace(speaker=f"s{n % 4000}") for n in range(20_000))
    vottool.write_table(many, table)
    vottool.report(table, tmp_path / "r.html")
    assert (tmp_path / "r.html").stat().st_size < 4_000_000
    assert "largest of 4,000 groups" in section(tmp_path / "r.html", "speakers")


def saved_again(table, *, delimiter=",", missing="", decimal=".", quoting=csv.QUOTE_MINIMAL, first="file"):
    header, *body = csv.reader(io.StringIO(table.read_text("utf-8-sig")))
    numeric = [name.endswith("_ms") or name in ("start", "end", "prevoicing", "burst", "voicing") for name in header]
    body = [[(c.replace(".", decimal) or missing) if n else c for c, n in zip(r, numeric, strict=True)] for r in body]
    with table.open("w", encoding="utf-8", newline="") as stream:
        lines = [["", *header[:0:-1], first], *([n, *row[::-1]] for n, row in enumerate(body)), [""] * len(header)]
        csv.writer(stream, delimiter=delimiter, quoting=quoting).writerows(lines)


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"missing": "NA", "quoting": csv.QUOTE_ALL, "first": "X.U.FEFF.file"},
        {"delimiter": ";", "decimal": ","},
        {"delimiter": "\t"},
    ],
)
def test_a_table_saved_again_reads_the_same(rows, table, how):
    vottool.write_table([row._replace(word="=ka, tʰa", phone="'p") for row in rows], table)
    before = read_entries(table)
    saved_again(table, **how)
    assert read_entries(table) == before
    assert (before[0].word, before[0].phone, before[0].vot_ms) == ("=ka, tʰa", "'p", 60)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace("start", "from").encode(), 'no column "start"'),
        (lambda text: text.replace("lag_ms", "vot_ms").encode(), 'two columns named "vot_ms"'),
        (lambda text: text.replace("60.0", "sixty").encode(), '"sixty" in the column "vot_ms" is not a number'),
        (lambda text: text.replace("60.0", "60,0").encode(), "line 2"),
        (lambda text: text.replace("pa", "pá").encode("cp1252"), "CSV UTF-8"),
        (lambda text: text.splitlines()[0].encode(), "no rows"),
        (lambda text: b"", 'no column "file"'),
    ],
)
def test_a_bad_table_gets_a_message(run, table, spoil, message):
    table.write_bytes(spoil(table.read_text("utf-8-sig")))
    assert message in run("report", table, code=1).stderr
    assert not table.with_suffix(".html").exists()


def test_recordings_are_found_or_asked_for(run, table, tmp_path):
    corpus = tmp_path / "corpus"
    run("sample", corpus, "--out-dir", tmp_path / "sample")
    assert "5 tokens" in run("report", table).stderr
    shutil.copytree(corpus, tmp_path / "backup")
    assert "Give the right folder" in run("report", table, code=1).stderr
    assert "5 tokens" in run("report", table, corpus).stderr
    assert "5 tokens" in run("report", table, corpus / "ana").stderr
    (tmp_path / "backup/ana/a.flac").unlink()
    assert "found none" in run("report", table, tmp_path / "backup", code=1).stderr
    table.write_text(table.read_text("utf-8").replace(".flac", ".wav"), "utf-8")
    assert "5 tokens" in run("report", table, tmp_path / "backup", "--audio-dir", corpus).stderr


def test_a_namesake_elsewhere_is_not_taken_for_a_missing_recording(run, rows, table, tmp_path):
    recording(tmp_path / "corpus/ana/c.wav")
    recording(tmp_path / "other/ana/b.wav")
    vottool.write_table([rows[0], rows[0]._replace(file="ana/b.wav"), rows[0]._replace(file="ana/c.wav")], table)
    assert "ana/b.wav is in the table, but was not found" in run("report", table, code=1).stderr
    html = section(table.with_suffix(".html"), "doubtful")
    assert (html.count("<figure>"), html.count("<audio")) == (3, 2)


def test_the_page_never_replaces_an_input(run, table, tmp_path):
    for path in (table, tmp_path / "corpus/ana/a.TextGrid"):
        before = path.read_bytes()
        run("report", table, "-o", path, code=2)
        assert path.read_bytes() == before


@pytest.fixture
def browser(tmp_path):
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("Chromium and its driver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync autoplay-policy=no-user-gesture-required mute-audio"
    as_root = ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in (*flags.split(), *as_root, f"user-data-dir={tmp_path / '.browser'}"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


def test_in_a_browser_text_is_text_and_the_sound_plays(run, rows, table, tmp_path, browser):
    (tmp_path / "corpus/ana").rename(tmp_path / "corpus/a&amp;'ü")
    marked_up = dict.fromkeys(("word", "phone", "speaker", "model", "version"), MARKUP)
    vottool.write_table([row._replace(file="a&amp;'ü/a.flac", **marked_up) for row in rows], table)
    pd.read_csv(table).assign(**{"<img>": MARKUP}).to_csv(table, index=False)
    run("report", table, "--by", "<img>", "--by", "phone")
    browser.get(table.with_suffix(".html").as_uri())
    assert browser.title == "VOT report: vot.csv"
    assert browser.find_elements("css selector", "script, img") == []
    texts = [element.text for element in browser.find_elements("css selector", "figure:first-child bdi")]
    assert texts[:4] == [MARKUP, MARKUP, "a&amp;'ü/a.flac", MARKUP]
    texts = [element.text for element in browser.find_elements("css selector", "#groups bdi")]
    assert texts[:3] == ["<img>", "<img>", MARKUP]
    seconds, columns = browser.execute_async_script("""
        const audio = document.querySelector("audio"), image = new Image(), done = arguments[0];
        image.src = document.querySelector("image").href.baseVal;
        audio.onended = () => image.decode().then(() => done([audio.currentTime, image.naturalWidth]));
        audio.play();
    """)
    assert 0.2 < seconds == pytest.approx(columns / 1000, abs=0.002)
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []
