"""Whether the words have changed since a recording was aligned. Words that are not at hand are not compared."""

from __future__ import annotations

from typing import NamedTuple

from vottool.aligning import output, transcripts
from vottool.aligning.finding import Finder
from vottool.aligning.lexicon import Lexicon
from vottool.aligning.stamps import Stamp
from vottool.aligning.transcripts import Transcript
from vottool.errors import VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid


class Change(NamedTuple):
    told: str  # the start of a message
    transcript: Transcript | None = None  # to align anew with; None if that could lose something

    @property
    def warning(self) -> str:
        return (
            f"{self.told}. Its words and phones are left as they are. Use vottool align --overwrite to align anew, or "
            f'to keep them remove the first point of the tier "{output.UNSAID}".'
        )


def since_aligned(recording: Recording, grid: TextGrid, finder: Finder, lexicon: Lexicon | None) -> Change | None:
    """Without a `lexicon`, the language and the dictionary are taken to be the same."""
    earlier = output.ours(grid)
    if not (stamps := output.stamped(earlier)):
        return None
    own, names = [tier for tier in grid.tiers if tier not in earlier], [s.tier for s in stamps.values() if s.tier]
    if finder.words or finder.text_tier:
        transcript = finder.transcript(recording, own, earlier, grid.end)
    elif any(stamp.source == transcripts.LIST for stamp in stamps.values()):
        return None
    else:
        try:
            transcript = finder._replace(text_tier=names).transcript(recording, own if names else [], [], grid.end)
        except VotError as error:
            if names or not transcripts.file_beside(recording):
                return None
            return Change(f"{error} So it cannot be compared with {recording.textgrid}")
    for speaker, then in stamps.items():
        now = Stamp.of(transcript, speaker, lexicon or Lexicon(then.language, {}))
        if now and (what := _difference(then, now, transcript.origin, bool(lexicon and lexicon.own))):
            lacks_dictionary = any(s.dictionary for s in stamps.values()) and not (lexicon and lexicon.own)
            told = f"{what} has changed since {recording.textgrid} was aligned"
            return Change(told, None if lacks_dictionary or output.corrected(earlier) else transcript)
    return None


def warnings(recording: Recording, grid: TextGrid, encoding: str | None = None) -> list[str]:
    """For a command that reads an alignment and does not align."""
    change = since_aligned(recording, grid, Finder(encoding=encoding), None)
    return [change.warning] if change else []


def _difference(then: Stamp, now: Stamp, origin: str, has_dictionary: bool) -> str | None:
    if then.text != now.text:
        return origin
    if then.language != now.language:
        return "the language"
    return "the dictionary" if has_dictionary and then.dictionary != now.dictionary else None
