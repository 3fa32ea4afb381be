"""Draw tokens for a person to mark without seeing the automatic marks."""

from __future__ import annotations

import functools
import itertools
import os
import random
import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from vottool import defaults
from vottool.errors import UsageError, VotError
from vottool.files import atomic, corpus, textgrid
from vottool.files.corpus import Corpus, Recording
from vottool.files.textgrid import Interval, TextGrid, Tier
from vottool.measuring.table import Row, write_table
from vottool.running.jobs import Outcome, Progress, Spread, each_recording
from vottool.running.parallel import ONE_PROCESS, Workers
from vottool.tokens import sources, tiers
from vottool.tokens.measurement import Measurement
from vottool.tokens.selection import Selection
from vottool.tokens.status import Status
from vottool.tokens.token import Token

WINDOW_TIER, VOT_TIER, TABLE = "window", defaults.MANUAL_TIER, "sample.csv"
_MARGIN = 0.05  # seconds added to each side of an aligner's stop

Drawn = tuple[Recording, Token]


def sample(
    paths: corpus.Paths,
    out_dir: str | os.PathLike[str],
    count: int,
    *,
    seed: int = 0,
    selection: Selection | None = None,
    audio_dir: Path | None = None,
    copy_audio: bool = True,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Outcome[Row]:
    """Write `count` tokens to a new folder laid out as the corpus is, and return the rows of its `sample.csv`."""
    folder, selection = corpus.as_list(out_dir)[0], selection or Selection()
    if folder.exists() and (not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder, and may hold hand marks. Choose a new --out-dir.")
    found = corpus.find(paths, audio_dir=audio_dir, need="both" if copy_audio else "textgrid")
    pool = Outcome.gather(each_recording(functools.partial(_tokens, selection), found, workers, progress))
    chosen: dict[Recording, list[Token]] = defaultdict(list)
    for recording, token in draw(pool.values, count, seed):
        chosen[recording].append(token)

    def write(recording: Recording, spread: Spread) -> Outcome[Row]:
        return _write(recording, chosen[recording], selection, folder, copy_audio)

    outcome = Outcome.gather(each_recording(write, Corpus(list(chosen), pool.failures), ONE_PROCESS))
    if outcome.values:
        write_table(outcome.values, folder / TABLE)
    if 0 < len(pool.values) < count:
        outcome.notes.append(f"the corpus has only {len(pool.values)} tokens, so all are taken.")
    if any(folder.is_relative_to(path) for path in corpus.as_list(paths)):
        outcome.notes.append(f"{folder} is inside the corpus, so later runs would read it too. Move it out.")
    return outcome


def draw(pool: Sequence[Drawn], count: int, seed: int) -> list[Drawn]:
    """Speakers take turns, each with its least drawn phone. The result is in the pool's order."""
    order = list(range(len(pool)))
    rng = random.Random(seed)
    rng.shuffle(order)
    left: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index in order:
        left[pool[index][1].speaker][pool[index][1].phone].append(index)
    speakers = rng.sample(sorted(left), len(left))
    drawn: list[int] = []
    by_speaker: dict[str, Counter[str]] = defaultdict(Counter)
    by_phone: Counter[str] = Counter()
    while speakers := [speaker for speaker in speakers if left[speaker]][: count - len(drawn)]:
        for speaker in speakers:
            phones, own = left[speaker], by_speaker[speaker]
            *_, phone = min((own[phone], by_phone[phone], rng.random(), phone) for phone in phones)
            drawn.append(phones[phone].pop())
            own[phone] += 1
            by_phone[phone] += 1
            if not phones[phone]:
                del phones[phone]
    return [pool[index] for index in sorted(drawn)]


def _tokens(selection: Selection, recording: Recording, spread: Spread) -> Outcome[Drawn]:
    chosen = sources.from_tiers(textgrid.read(recording.textgrid), recording, selection).tokens
    return Outcome([(recording, token) for group in chosen.values() for token in group])


def _write(
    recording: Recording, chosen: list[Token], selection: Selection, folder: Path, copy_audio: bool
) -> Outcome[Row]:
    source, rows = textgrid.read(recording.textgrid), []
    grid = TextGrid(source.start, source.end, _aligner_tiers(source, selection))
    for prefix, group in itertools.groupby(chosen, lambda token: token.prefix):
        windows, name = _windows(list(group), source), tiers.join(prefix, VOT_TIER)
        labelled = (Interval(token.start, token.end, token.phone) for token in windows)
        for tier in (grid.new_tier(tiers.join(prefix, WINDOW_TIER), labelled), grid.new_tier(name, ())):
            if grid.named(tier.name):
                raise VotError(f'{recording.textgrid} has its words or phones in "{tier.name}". Rename that tier.')
            grid = grid.with_tier(tier)
        rows += [Row.of(recording.name, token, Measurement(Status.UNMARKED), name) for token in windows]
    if copy_audio:
        with recording.audio.open("rb") as audio, atomic.replacing(folder / recording.name, expected=b"") as copy:
            shutil.copyfileobj(audio, copy)
    textgrid.write(grid, recording.textgrid_under(folder), expected=b"")
    return Outcome(sorted(rows, key=lambda row: row.start))


def _aligner_tiers(grid: TextGrid, selection: Selection) -> tuple[Tier, ...]:
    """Only words and phones are copied: any other tier could give a measurement away."""
    kept = []
    for given, usual in ((selection.word_tier, tiers.WORD_TIERS), (selection.phone_tier, tiers.PHONE_TIERS)):
        kept += tiers.usual(grid, [given] if given else usual)
    return tuple(tier for tier in grid.tiers if any(tier is other for other in kept))


def _windows(chosen: list[Token], grid: TextGrid) -> list[Token]:
    """The tokens with their windows' times. Two that would overlap share the time between them."""
    middles = [(first.end + second.start) / 2 for first, second in itertools.pairwise(chosen)]
    limits = [min(grid.start, chosen[0].start), *middles, max(grid.end, chosen[-1].end)]
    return [
        token._replace(start=max(round(token.start - _MARGIN, 4), low), end=min(round(token.end + _MARGIN, 4), high))
        if token.aligned
        else token
        for token, (low, high) in zip(chosen, itertools.pairwise(limits), strict=True)
    ]
