"""Draw tokens for a person to mark without seeing the automatic marks."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import random
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from vottool import defaults
from vottool.audio import praat
from vottool.errors import UsageError, VotError, WriteError
from vottool.files import atomic, corpus, textgrid
from vottool.files.corpus import Recording
from vottool.files.textgrid import Interval, TextGrid, Tier
from vottool.measuring.table import Row, write_table
from vottool.review.earlier import Drawn, EarlierSample
from vottool.running.jobs import Outcome, Progress, Spread, each_recording
from vottool.running.parallel import Workers
from vottool.tokens import discovery, sources, tiers, workfile
from vottool.tokens.measurement import Measurement
from vottool.tokens.selection import Selection
from vottool.tokens.status import Review, Status
from vottool.tokens.token import Token

WINDOW_TIER, VOT_TIER, TABLE = defaults.WINDOW_TIER, defaults.MANUAL_TIER, "sample.csv"
_MARGIN = 0.05  # seconds added to each side of an aligner's stop


def sample(
    paths: corpus.Paths,
    out_dir: str | os.PathLike[str],
    count: int,
    *,
    seed: int | None = None,
    avoid: corpus.Paths = (),
    selection: Selection | None = None,
    encoding: str | None = None,
    audio_dir: Path | None = None,
    copy_audio: bool = True,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Outcome[Row]:
    """Write `count` tokens to a new folder laid out as the corpus is, and return the rows of its `sample.csv`.

    The tokens of the samples in `avoid`, and of those that lie beside `out_dir`, are not drawn again. The exception
    is a `seed` that gives just the tokens of a sample beside it: that repeats the draw, as for a second rater.

    >>> len(sample("examples", "blind", 4, seed=1).values)
    4
    """
    folder = corpus.as_list(out_dir)[0]
    if folder.exists() and (not folder.is_dir() or _contents(folder)):
        raise UsageError(f"{folder} is not an empty folder, and may hold hand marks. Choose a new --out-dir.")
    atomic.check_writable(folder / TABLE)
    avoided = [EarlierSample(path / TABLE if path.is_dir() else path) for path in corpus.as_list(avoid)]
    need: corpus.Need = "both" if copy_audio else "textgrid"
    found = discovery.find(paths, audio_dir=audio_dir, need=need)
    selection = (selection or Selection()).over(found, encoding)
    outcome: Outcome[Row] = Outcome()
    pool = Outcome.gather(each_recording(functools.partial(_tokens, selection, encoding), found, workers, progress))
    outcome.failures, outcome.notes, outcome.counts = pool.failures, pool.notes, pool.counts

    beside = EarlierSample.beside(folder, TABLE, outcome.notes)
    drawn = draw(pool.values, count, seed or 0)
    if seed is not None and not avoided and (same := [earlier for earlier in beside if earlier.is_just(drawn)]):
        outcome.notes.append(f"this --seed gives the tokens of {same[0].path} again. For fresh ones, leave it out.")
    else:
        fresh = pool.values
        for earlier in avoided + beside:
            before, fresh = len(fresh), [each for each in fresh if not earlier.has(*each)]
            outcome.counts += Counter({("tokens avoided, as drawn before", str(earlier.path)): before - len(fresh)})
        if pool.values and not fresh:
            raise VotError(f"every token has been drawn before. Put {folder.name} apart from the earlier samples.")
        drawn = draw(fresh, count, seed or 0)
    if 0 < len(drawn) < count:
        unused = "" if len(drawn) == len(pool.values) else " that have not been drawn before"
        outcome.notes.append(f"the corpus has only {len(drawn)} tokens{unused}, so all are taken.")
    if any(folder.is_relative_to(path) for path in corpus.as_list(paths)):
        outcome.notes.append(f"{folder} is inside the corpus, so later runs would read it too. Move it out.")

    with _whole_or_not_at_all(folder):
        for recording, own in itertools.groupby(drawn, lambda each: each[0]):
            try:
                outcome.values += _write(
                    recording, [token for _, token in own], selection, encoding, folder, copy_audio
                )
            except WriteError:
                raise
            except VotError as error:
                outcome.failures.append(str(error))
        if outcome.values:
            write_table(outcome.values, folder / TABLE)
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


def _contents(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if not path.name.startswith(".")]


@contextlib.contextmanager
def _whole_or_not_at_all(folder: Path) -> Iterator[None]:
    """Empty the folder again after a failure, so that the same command can be run once the disk has room."""
    try:
        yield
    except BaseException:
        for path in _contents(folder):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise


def _tokens(selection: Selection, encoding: str | None, recording: Recording, spread: Spread) -> Outcome[Drawn]:
    source = sources.from_tiers(workfile.read(recording.textgrid, encoding), recording, selection)
    found = [(recording, token) for group in source.tokens.values() for token in group]
    return Outcome(found, notes=source.notes, counts=source.counts)


def _write(
    recording: Recording,
    chosen: list[Token],
    selection: Selection,
    encoding: str | None,
    folder: Path,
    copy_audio: bool,
) -> list[Row]:
    source, rows = workfile.read(recording.textgrid, encoding), []
    grid = replace(source, tiers=_aligner_tiers(source, selection))
    for prefix, group in itertools.groupby(chosen, lambda token: token.prefix):
        windows, name = _windows(list(group), source), tiers.join(prefix, VOT_TIER)
        labelled = (Interval(token.start, token.end, token.phone) for token in windows)
        for tier in (grid.new_tier(tiers.join(prefix, WINDOW_TIER), labelled), grid.new_tier(name, ())):
            if grid.named(tier.name):
                raise VotError(f'{recording.textgrid} has its words or phones in "{tier.name}". Rename that tier.')
            grid = grid.with_tier(tier)
        rows += [
            Row.of(recording.name, token, Measurement(Status.UNMARKED, review=Review.UNKNOWN), name)
            for token in windows
        ]
    audio, target = recording.audio, recording.textgrid_under(folder)
    if copy_audio:
        audio = target.with_name(recording.audio.name)
        if not os.access(recording.audio, os.R_OK):
            raise VotError(f"cannot read {recording.audio}. Allow reading.")
        with recording.audio.open("rb") as sound, atomic.replacing(audio, expected=b"", like=recording.audio) as copy:
            shutil.copyfileobj(sound, copy)
    textgrid.write(grid, target, expected=b"", like=recording.textgrid)
    if audio.exists():
        praat.keep_copy(audio, target)
    return sorted(rows, key=lambda row: row.start)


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
