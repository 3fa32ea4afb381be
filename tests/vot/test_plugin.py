import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import parselmouth
import pytest
from synthetic import recording, tiers_for, write_grid

import vottool
from vottool.files import textgrid
from vottool.review import bridge
from vottool.review.plugin import preferences_folders

needs_praat = pytest.mark.skipif(not shutil.which("praat"), reason="Praat is not installed")
AWKWARD = "pa\" 'table$' tʰ\nexitScript: 1"


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """The plugin's folder. Its Python, too, has spaces and other letters in its path."""
    monkeypatch.setenv("HOME", str(tmp_path))  # away from any Praat that the user has open
    (folder,) = vottool.install_plugin(tmp_path / "Прат prefs")
    if os.name == "posix":
        (tmp_path / "my пайтон").symlink_to(sys.prefix)
        python = tmp_path / "my пайтон" / Path(sys.executable).relative_to(sys.prefix)
        (folder / "python.txt").write_text(str(python), "utf-16")
    return folder


def praat_command(plugin, switch, lines):
    script = plugin.parent / "test.praat"
    script.write_text("\n".join(lines), "utf-8")
    return [shutil.which("praat"), switch, "--utf8", f"--pref-dir={plugin.parent}", script]


def test_install_and_remove(run, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    run("plugin")
    run("plugin")
    assert [path.read_text("utf-16") for path in tmp_path.rglob("python.txt")] == [sys.executable] * 2
    (own := preferences_folders()[0] / "plugin_vottool/mine.praat").touch()
    run("plugin", "--remove")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [own]
    assert "not installed" in run("plugin", "--remove").stderr


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("win32", ["Praat", "AppData/Roaming/Praat"]),
        ("darwin", ["Library/Preferences/Praat Prefs", "Library/Application Support/Praat"]),
        ("linux", [".praat-dir", ".config/praat"]),
    ],
)
def test_preferences_folders(monkeypatch, platform, expected):
    monkeypatch.delenv("APPDATA", raising=False)
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    assert [folder.relative_to(Path.home()).as_posix() for folder in preferences_folders(platform)] == expected


@pytest.fixture
def measure(plugin, tmp_path):
    """Choose the plugin's command in Praat, with no PATH, and save the new TextGrid."""

    def choose(*prepare, tier="auto_vot"):
        lines = [
            f'sound = Read from file: "{tmp_path / "a.wav"}"',
            f'grid = Read from file: "{tmp_path / "a.TextGrid"}"',
            *prepare,
            "selectObject: sound, grid",
            f'runScript: "{plugin / "measure.praat"}", "", "", "", "initial", "default", "{tier}"',
            "minusObject: sound",
            f'Save as text file: "{tmp_path / "new.TextGrid"}"',
        ]
        command = praat_command(plugin, "--run", lines)
        done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | {"PATH": ""}, timeout=60)
        assert not list(plugin.glob("job*"))
        return done

    return choose


@needs_praat
def test_measuring_in_praat_gives_what_predict_gives(measure, tmp_path):
    recording(tmp_path / "a.wav", (60, 30))
    done = measure(tier="ВОТ 'x' \"\"y")
    assert "Measured 2 of 2 tokens" in done.stdout, done.stderr
    *kept, new = textgrid.read(tmp_path / "new.TextGrid").tiers[:5]
    assert tuple(kept) == textgrid.read(tmp_path / "a.TextGrid").tiers
    assert new.name == "ВОТ 'x' \"y"
    expected = [time for row in vottool.predict(tmp_path / "a.wav").values for time in (row.burst, row.voicing)]
    assert [time for mark in new.labelled() for time in mark[:2]] == pytest.approx(expected, abs=0.0002)


@needs_praat
def test_a_part_of_a_sound_keeps_its_times(measure, tmp_path):
    stops = recording(tmp_path / "a.wav", (60, 60, 60))
    done = measure("selectObject: sound", 'sound = Extract part: 1.7, 2.4, "rectangular", 1, "yes"')
    assert done.returncode == 0, done.stderr
    marks = textgrid.read(tmp_path / "new.TextGrid").named("auto_vot")[0].labelled()
    assert [mark.start for mark in marks] == pytest.approx([stops[2].burst], abs=0.01)


@needs_praat
def test_praat_says_what_went_wrong(measure, plugin, tmp_path):
    recording(tmp_path / "a.wav")
    assert "may hold hand corrections" in measure(tier="vot").stderr
    assert "The TextGrid has no phone tier" in measure("Remove tier: 2").stderr
    (plugin / "python.txt").write_text(str(tmp_path / "gone"), "utf-16")
    assert 'Run "vottool plugin" again' in measure().stderr


@pytest.fixture
def table(tmp_path):
    """Two tokens of 100 ms, the second less sure."""
    path = tmp_path / "корпус 1/it's.wav"
    tiers = tiers_for(recording(path, (100, 100)))
    tiers["words"] = [(start, end, AWKWARD) for start, end, _ in tiers["words"]]
    write_grid(path.with_suffix(".TextGrid"), 1.6, {"auto_vot" if n == "vot" else n: t for n, t in tiers.items()})
    first, second = vottool.export(path.parent).values
    vottool.write_table([first._replace(confidence=0.9), second._replace(confidence=0.1)], tmp_path / "vot.csv")
    return tmp_path / "vot.csv"


def test_a_textgrid_that_praat_would_damage_is_not_opened(table, tmp_path, formats):
    shutil.copy(formats / "textgrid/zero_length.TextGrid", tmp_path / "корпус 1/it's.TextGrid")
    with pytest.raises(vottool.VotError, match="labels that Praat drops"):
        bridge.queue(
            tmp_path, table=str(table), folder="", audio_dir="", order="most doubtful first", first="1", count="9"
        )


@pytest.mark.parametrize(("folder", "audio_dir"), [("", ""), ("out", "corpus")])
def test_the_copies_of_out_dir_are_reviewed_with_the_recordings_apart(run, tmp_path, folder, audio_dir):
    recording(tmp_path / "corpus/a.wav")
    run("predict", tmp_path / "corpus", "--out-dir", tmp_path / "out", "--csv", tmp_path / "t.csv")
    request = {"table": str(tmp_path / "t.csv"), "order": "all, in the order of the table", "first": "2", "count": "9"}
    bridge.queue(tmp_path, folder=folder, audio_dir=audio_dir, **request)
    queue = parselmouth.read(str(tmp_path / "result.Table"))
    row = [parselmouth.praat.call(queue, "Get value", 1, name) for name in ("number", "textgrid", "tier")]
    assert row == ["2", str(tmp_path / "out/a.TextGrid"), "5"]


def press(job, path, button, row, edit=lambda grid: None):
    """Do what review.praat does with a token, with Praat's own reading and saving of the TextGrid."""
    grid = parselmouth.read(str(path))
    grid.save_as_short_text_file(str(job / "before.TextGrid"))
    edit(grid)
    grid.save_as_short_text_file(str(job / "after.TextGrid"))
    bridge.save(job, path=str(path), button=button, tier="5", start=str(row.start), end=str(row.end))


@pytest.mark.parametrize("recorded", [True, False])
def test_the_buttons_give_verdicts(tmp_path, recorded):
    recording(tmp_path / "corpus/a.wav", (60, -80, -90, 30))
    rows, path = vottool.predict(tmp_path / "corpus").values, tmp_path / "corpus/a.TextGrid"
    if not recorded:  # as version 0.1.0 left it
        textgrid.write(replace(grid := textgrid.read(path), tiers=grid.tiers[:5]), path)
    for button, row in zip(("correct", "not prevoiced", "exclude"), rows, strict=False):
        press(tmp_path, path, button, row)
    after = vottool.export(path).values
    assert [row.vot_ms for row in after] == [rows[0].vot_ms, rows[1].lag_ms, None, rows[3].vot_ms]
    reviews = ["checked", "moved", "excluded", "auto"] if recorded else ["checked", "unknown", "excluded", "unknown"]
    assert [row.review for row in after] == reviews


def test_saving_from_praat_keeps_the_bytes_of_a_legacy_file(tmp_path):
    recording(tmp_path / "corpus/a.wav")
    path = tmp_path / "corpus/a.TextGrid"
    path.write_bytes(path.read_bytes().replace(b'"pa"', '"あ表"'.encode("shift_jis")))
    row = vottool.predict(path).values[0]
    press(tmp_path, path, "correct", row, lambda grid: parselmouth.praat.call(grid, "Set interval text", 2, 3, "AO1"))
    after = vottool.export(path, vottool.Exporter(encoding="shift_jis")).values[0]
    assert (after.word, after.next_phone, after.review) == ("あ表", "AO1", "checked")
    with pytest.raises(vottool.VotError, match="not in Unicode"):
        press(tmp_path, path, "", row, lambda grid: parselmouth.praat.call(grid, "Set interval text", 2, 3, "ɔ"))


class Screen:
    """Praat's windows, worked with a mouse and a keyboard."""

    def __init__(self, display):
        self.environment = os.environ | {"DISPLAY": display, "NO_AT_BRIDGE": "1"}

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=30).stdout

    def window(self, name, other_than=None):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            if found := [id for id in self.do("search", "--onlyvisible", "--name", name).split() if id != other_than]:
                return found[0]
            time.sleep(0.1)
        raise AssertionError(f"no window {name} appeared")

    def relabel(self, editor, label):
        self.window("Pause")
        self.do("windowraise", editor, "mousemove", "--window", editor, 300, 50, "sleep", 0.3, "click", 1)
        self.do("windowfocus", "--sync", editor, "key", "End", "BackSpace", "BackSpace", "BackSpace", "type", label)

    def press(self, button):
        verdicts, moves = ["More...", "Exclude", "Correct", "Not prevoiced"], ["Finish", "Discard", "Back", "Next"]
        if button in moves:
            self.press("More...")
        pause = self.window("VOT: more" if button in moves else "Review VOT$")
        size = dict(line.split("=") for line in self.do("getwindowgeometry", "--shell", pause).split())
        x = 178 + 94 * (moves if button in moves else verdicts).index(button)
        self.do("windowraise", pause, "mousemove", "--window", pause, x, int(size["HEIGHT"]) - 35)
        self.do("sleep", 0.3, "click", 1)


@pytest.fixture
def review(plugin, table):
    """Start the review of `table` in Praat, on a screen of its own."""
    if not all(map(shutil.which, ("praat", "Xvfb", "xdotool"))):
        pytest.skip("Praat, Xvfb and xdotool are not all installed")
    line = f'runScript: "{plugin / "review.praat"}", "{table}", "", "", "most doubtful first", 1, 200'
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"], stdout=subprocess.PIPE) as server:
        try:
            screen = Screen(f":{int(server.stdout.readline())}")
            with subprocess.Popen(praat_command(plugin, "--new-send", [line]), env=screen.environment) as praat:
                yield screen
                praat.kill()
        finally:
            server.terminate()


def test_the_editor_saves_a_correction_and_discards_a_slip(review, tmp_path):
    path = tmp_path / "корпус 1/it's.TextGrid"
    before = textgrid.read(path)
    review.relabel(first := review.window("TextGrid it"), "neg")
    review.press("Next")
    review.relabel(second := review.window("TextGrid it", other_than=first), "slip")
    review.press("Discard")
    review.window("TextGrid it", other_than=second)
    review.press("Finish")
    review.window("Praat Info")
    assert [row.vot_ms for row in vottool.export(path).values] == [100, -100]
    after = textgrid.read(path)
    assert after.tiers[:-1] == before.tiers[:-1]
    assert [mark.label for mark in after.tiers[-1].labelled()] == ["pos", "neg"]


def test_the_editor_keeps_both_when_the_file_changes_meanwhile(review, tmp_path):
    path = tmp_path / "корпус 1/it's.TextGrid"
    review.relabel(editor := review.window("TextGrid it"), "neg")
    path.write_bytes(theirs := path.read_bytes().replace(b'"AA1"', b'"AO1"'))
    review.press("Next")
    review.window("Praat Info")
    assert path.read_bytes() == theirs
    assert review.window("TextGrid it") == editor


def test_the_editor_records_a_check_and_an_exclusion(review, tmp_path):
    first = review.window("TextGrid it")
    review.press("Exclude")
    review.window("TextGrid it", other_than=first)
    review.press("Correct")
    review.window("Praat Info")
    rows = vottool.export(tmp_path / "корпус 1").values
    assert [(row.vot_ms, row.review) for row in rows] == [(100, "checked"), (None, "excluded")]
