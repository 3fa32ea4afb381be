"""CPU time and peak memory of lexaccess on one core, through the command and the API (Linux and macOS).

python benchmarks/lexaccess_speed.py DATA TIMIT [commands|library|learners]...    # DATA holds switchboard/
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

import lexaccess

MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def command(label: str, *arguments: str | Path) -> None:
    one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    process = subprocess.Popen([sys.executable, "-m", "lexaccess", *arguments], stdout=subprocess.DEVNULL, env=one_core)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    print(
        f"| {label} | {usage.ru_utime + usage.ru_stime:.2f} s | {usage.ru_maxrss / MAXRSS_PER_MB:.0f} MB |", flush=True
    )


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_commands(data: Path, timit: Path, scratch: Path) -> None:
    """Each command on a small input and a large one, with CMUdict unless 3,328 words are named."""
    ws96, ws97, lexicon = (data / f"{name}.tsv" for name in ("ws96", "ws97", "lexicon"))
    few, model = scratch / "few.tsv", scratch / "best.npz"
    few.write_bytes(b"".join(ws96.read_bytes().splitlines(keepends=True)[:101]))
    command("`--help`", "--help")
    command("`predict`, one word", "predict", "p r aa l iy")
    command("`predict`, ws96", "predict", "--input", ws96)
    command("`decode`, one sentence", "decode", "sh iy hv ae dcl y er dcl d aa r kcl k s ux tcl")
    command("`decode`, TIMIT's TextGrids", "decode", "--input", timit, "--phone-tier", "detail")
    for name, *options in (["processes"], ["check"], ["variants", "-o", "-"], ["evaluate", "--no-baselines"]):
        for size, tokens in {"100 tokens": few, "ws96": ws96}.items():
            command(f"`{name}`, {size}", name, tokens, *options, "--quiet")
    command("`train`, 100 tokens", "train", few, "-o", model, "--quiet")
    command("`train`, ws96 and ws97, 3,328 words", "train", ws96, ws97, "--lexicon", lexicon, "-o", model, "--quiet")
    command("`predict`, one word, 3,328 words", "predict", "p r aa l iy", "--model", model)
    command("`predict`, ws96, 3,328 words", "predict", "--input", ws96, "--model", model)


def time_predictions(data: Path) -> None:
    """Repeats cost nothing, so only distinct pronunciations are counted."""
    tokens = list({token.phones: token for token in lexaccess.read_tokens(data / "ws96.tsv")}.values())
    for name, lexicon in {"3,328 words": lexaccess.read_lexicon(data / "lexicon.tsv"), "CMUdict": None}.items():
        model = lexaccess.load_model(lexicon=lexicon)
        model.predict(tokens[:1])
        together = len(tokens) / seconds(partial(model.predict, tokens))
        singly = 200 / sum(seconds(partial(model.predict, [token])) for token in tokens[:200])
        print(f"| `Model.predict`, {name} | {together:.0f} a second in one call | {singly:.0f} one at a time |")


def time_learners(data: Path) -> None:
    """`dp+` on 3,000 tokens. Features are computed once, so the first epoch carries their cost."""
    tokens, lexicon = lexaccess.read_tokens(data / "ws96.tsv")[:3000], lexaccess.read_lexicon(data / "lexicon.tsv")
    train = partial(lexaccess.train, tokens, lexicon)
    for learner in ("crf", "pa", "pegasos"):
        start = time.process_time()
        model = train(lexaccess.Settings("dp+", learner))
        print(f"| {learner}, whole training | {time.process_time() - start:.1f} s | {len(model.weights):,} weights |")
        if learner != "crf":
            fixed = partial(lexaccess.Settings, "dp+", learner, model.settings.regularisation)
            first, many = (seconds(partial(train, fixed(epochs=epochs))) for epochs in (1, 21))
            print(f"| {learner}, features and first epoch | {first:.1f} s | each further {(many - first) / 20:.2f} s |")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    switchboard = Path(sys.argv[1]) / "switchboard"
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        parts = {
            "commands": partial(time_commands, switchboard, Path(sys.argv[2]), Path(scratch)),
            "library": partial(time_predictions, switchboard),
            "learners": partial(time_learners, switchboard),
        }
        for part in sys.argv[3:] or parts:
            parts[part]()
