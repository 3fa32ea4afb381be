"""What the user must be told about an alignment."""

from __future__ import annotations

import math
import textwrap
from pathlib import Path

from vottool.aligning.placing import Placed
from vottool.aligning.transcripts import Passage, Transcript
from vottool.errors import VotError

_FEW_WORDS = 2  # so few that their absence is a trial left out, and not a wrong transcript
_MUCH_SECONDS, _MUCH_SHARE = 2.0, 0.25  # of speech that is not in the text
_MOST_NAMED = 5


def about(placed: Placed, transcript: Transcript, audio: Path) -> list[str]:
    """Warnings about what was left out. Raises VotError where the transcript as a whole does not fit."""
    said, unsaid = sum(map(len, placed.said.values())), [word for words in placed.unsaid.values() for word in words]
    in_misfits = sum(len(passage.text.split()) for passage in placed.misfits)
    if in_misfits > max(_FEW_WORDS, 2 * said):
        raise VotError(
            f"{transcript.origin} does not fit the sound of {audio}, so it is not aligned. "
            "Check that they belong together, that the words are in the order spoken, and --language."
        )
    notes = []
    if timed := [passage for passage in placed.misfits if math.isfinite(passage.start)]:
        named = _some(list(map(_named, timed)))
        notes.append(f"{transcript.origin} does not fit the sound of {audio} in {named}. Those words count as unsaid.")
    if placed.doubtful:
        named = _some(list(map(_named, placed.doubtful)))
        notes.append(f"{audio} sounds little like {named}. Listen whether that is what was said.")
    if len(unsaid) > sum(len(passage.text.split()) for passage in timed):
        named = _some([f'"{word.label}"' for word in unsaid])
        notes.append(f"{len(unsaid)} of the words of {transcript.origin} were not heard in {audio}: {named}.")
    other = placed.speech_seconds - placed.explained_seconds
    if said and not timed and other > max(_MUCH_SECONDS, _MUCH_SHARE * placed.speech_seconds):
        notes.append(f"about {other:.0f} s of the speech in {audio} is not in {transcript.origin}, and has no words.")
    return notes


def _named(passage: Passage) -> str:
    return f'"{textwrap.shorten(passage.text, 40)}"' + (f" at {passage.start:.2f} s" * math.isfinite(passage.start))


def _some(items: list[str]) -> str:
    rest = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
