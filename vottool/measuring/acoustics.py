"""`--measures` over a corpus, in two passes: fit the analyses to each speaker, then measure every token."""

from __future__ import annotations

import functools
import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from vottool.audio.sound import Sound
from vottool.measuring.excerpts import Excerpts, stops
from vottool.measuring.measures import quality, voice
from vottool.measuring.measures.stop import BURST, Analysis, Stop
from vottool.measuring.measures.vowel import Voice
from vottool.measuring.table import Added, Cell, Row
from vottool.running.parallel import Workers, batches
from vottool.tokens.timeline import Timeline

_GLIMPSES = 24  # vowels of each speaker
_TOKENS_A_BATCH = 200
_SAME_BAND = 1.2  # the ratio within which the tops of two recordings count as the same


class _Task(NamedTuple):
    place: int  # among all the rows
    timeline: Timeline
    row: Row
    stop: Stop
    voice: Voice = voice.ANY_VOICE


def columns(measures: Collection[str]) -> tuple[str, ...]:
    """The measures, and the settings that were fitted for them."""
    return (*measures, *(() if set(measures) <= set(BURST) else Voice._fields))


def measure(rows: Sequence[Row], timelines: Mapping[str, Timeline], analysis: Analysis, workers: Workers) -> Added:
    """`timelines` are those of the recordings that can be read, by `file`. Other rows get no values."""
    names = columns(analysis.columns)
    tasks = [
        _Task(place, timelines[rows[place].file], rows[place], stop)
        for place, stop in stops(rows).items()
        if rows[place].file in timelines
    ]
    voices = _voices(tasks, workers) if Voice._fields[0] in names else {}
    tasks = [task._replace(voice=voices.get(task.row.speaker, task.voice)) for task in tasks]
    cells: list[dict[str, Cell]] = [voices[row.speaker]._asdict() if row.speaker in voices else {} for row in rows]
    tops = set()
    for batch in workers.map(functools.partial(_measure, analysis), batches(tasks, _TOKENS_A_BATCH)):
        for place, values, top_hz in batch:
            cells[place] |= values
            tops |= {top_hz} if values.keys() & BURST else set()
    notes = []
    if analysis.burst_band[1] is None and tops and max(tops) > _SAME_BAND * min(tops):
        notes.append(
            f"the recordings reach from {min(tops):.0f} to {max(tops):.0f} Hz, and a burst's moments depend on that. "
            f"To compare them across recordings, give --burst-band {analysis.burst_band[0]:g}-{min(tops):.0f}."
        )
    return Added(names, cells, notes)


def _voices(tasks: Sequence[_Task], workers: Workers) -> dict[str, Voice]:
    by_speaker = defaultdict(list)
    for task in tasks:
        by_speaker[task.row.speaker].append(task)
    sample = sorted(task for own in by_speaker.values() for task in own[:: -(-len(own) // _GLIMPSES)])
    glimpses = defaultdict(list)
    for batch in workers.map(_glimpse, batches(sample, _TOKENS_A_BATCH)):
        for speaker, glimpse in batch:
            glimpses[speaker].append(glimpse)
    return {speaker: voice.fit(glimpses[speaker]) for speaker in by_speaker}


def _glimpse(tasks: Sequence[_Task]) -> list[tuple[str, voice.Glimpse]]:
    found = (
        (task.row.speaker, voice.glimpse(excerpts.between(*task.stop.vowel_start, channel), noise.top_hz))
        for task, excerpts, channel, noise in _heard(tasks)
    )
    return [(speaker, glimpse) for speaker, glimpse in found if glimpse]


def _measure(analysis: Analysis, tasks: Sequence[_Task]) -> list[tuple[int, dict[str, float], float]]:
    found = []
    for task, excerpts, channel, noise in _heard(tasks):
        sound = excerpts.between(*analysis.span(task.stop), channel)
        found.append((task.place, analysis.measure(sound, task.stop, task.voice, noise), noise.top_hz))
    return found


def _heard(tasks: Sequence[_Task]) -> Iterator[tuple[_Task, Excerpts, int, quality.Background]]:
    """Each task with its open recording, its channel, and that channel's background."""
    for timeline, own in itertools.groupby(tasks, lambda task: task.timeline):
        with Sound(timeline.path) as sound:
            excerpts, backgrounds = Excerpts(sound, timeline.offset), {}
            for task in own:
                if (channel := task.row.channel or 1) not in backgrounds:
                    backgrounds[channel] = quality.background(excerpts.stretches(channel))
                yield task, excerpts, channel, backgrounds[channel]
