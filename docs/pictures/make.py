"""Make the manual's pictures from the synthetic speech in demo/ (Linux).

    python docs/pictures/make.py

It needs Praat, Xvfb, xdotool, ImageMagick, Chromium and its driver.
"""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By

import vottool

HERE = Path(__file__).absolute().parent
DEMO = HERE.parents[1] / "demo"
PICTURED = [("s01", "katie"), ("s01", "big")]


def measure() -> None:
    """Write auto.csv and auto.html, and the same for the pictured tokens alone as tokens.csv and tokens.html."""
    predictor = vottool.Predictor(aligner=vottool.Aligner("en"), columns=vottool.Columns(metadata="speakers.csv"))
    rows = vottool.predict("recordings", predictor).values
    vottool.write_table(rows, "auto.csv")
    vottool.write_table([row for row in rows if (row.speaker, row.word) in PICTURED], "tokens.csv")
    vottool.report("auto.csv", "auto.html", by=["accent", "category"])
    vottool.report("tokens.csv", "tokens.html")


def photograph_report() -> None:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync hide-scrollbars window-size=1180,990" + " no-sandbox" * (os.geteuid() == 0)
    for flag in (*flags.split(), f"user-data-dir={Path('.browser').absolute()}"):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.get(Path("auto.html").absolute().as_uri())
        browser.save_screenshot(HERE / "report.png")
        browser.get(Path("tokens.html").absolute().as_uri())
        browser.execute_script("document.querySelectorAll('audio').forEach(player => player.remove())")
        cards = browser.find_element(By.CSS_SELECTOR, "#doubtful .cards")
        browser.execute_script("arguments[0].scrollIntoView()", cards)
        cards.screenshot(str(HERE / "tokens.png"))


def photograph_praat() -> None:
    (plugin,) = vottool.install_plugin(Path("praat").absolute())
    script, table = Path("review.praat").absolute(), Path("tokens.csv").absolute()
    order = "all, in the order of the table"
    script.write_text(f'runScript: "{plugin / "review.praat"}", "{table}", "", "", "{order}", 1, 200')
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1400x760x24"], stdout=subprocess.PIPE) as server:
        screen = os.environ | {"DISPLAY": f":{int(server.stdout.readline())}", "NO_AT_BRIDGE": "1"}
        with subprocess.Popen(["praat", "--new-send", f"--pref-dir={plugin.parent}", script], env=screen) as praat:
            try:
                shots = [_window("Review VOT$", screen), _window("TextGrid story", screen, editor=True)]
                both = ["convert", *reversed(shots), "-background", "white", "-gravity", "center", "-append"]
                subprocess.run([*both, f"PNG8:{HERE / 'praat.png'}"], check=True)
            finally:
                praat.kill()
                server.terminate()


def _window(name: str, screen: dict[str, str], *, editor: bool = False) -> str:
    """Photograph the window whose title matches, and return the file."""

    def run(*command: str) -> str:
        return subprocess.run(command, env=screen, check=True, timeout=60, capture_output=True, text=True).stdout

    window = run("xdotool", "search", "--sync", "--onlyvisible", "--name", name).split()[0]
    run("xdotool", "windowmove", window, "0", "0", "windowraise", window)
    if editor:  # enlarge it, and close its chart of IPA letters
        run("xdotool", "windowsize", window, "1000", "720", "sleep", "3", "mousemove", "988", "93", "click", "1")
    time.sleep(3)  # for Praat to draw
    run("import", "-window", window, f"{window}.png")
    return f"{window}.png"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(shutil.copytree(DEMO, Path(folder, "study")))
        measure()
        photograph_report()
        photograph_praat()
