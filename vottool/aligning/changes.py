"""Whether the words or the sound have changed since a recording was aligned. What is not at hand is not compared."""

from __future__ import annotations

from typing import NamedTuple

from vottool.aligning import output, stamps, transcripts
from vottool.aligning.finding import Finder
from vottool.aligning.lexicon import Lexicon
from vottool.aligning.stamps import Stamp
from vottool.aligning.transcripts import Transcript
from vottool.errors import VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import TextGrid
from vottool.tokens import recorded


class Change(NamedTuple):
    told: str  # the start of a message
    transcript: Transcript | None = None  # to align anew with; None if that could lose something
    of_sound: bool = False

    @property
    def warning(self) -> str:
        return (
            f"{self.told}. Its words and phones are left as they are. Use vottool align --overwrite to align anew, or "
            f'to keep them remove the first point of the tier "{output.UNSAID}".'
        )


def since_aligned(
    recording: Recording, grid: TextGrid, finder: Finder, lexicon: Lexicon | None, channel: int | None
) -> Change | None:
    """Without a `lexicon`, the language and the dictionary are taken to be the same."""
    earlier = output.ours(grid)
    if not (stamped := output.stamped(earlier)):
        return None
    transcript, of_sound = _transcript(recording, grid, finder), _other_sound(recording, [*stamped.values()], channel)
    if isinstance(transcript, Change):
        return transcript
    what = of_sound
    for speaker, then in stamped.items():
        if not what and transcript and (now := Stamp.of(transcript, speaker, lexicon or Lexicon(then.language, {}))):
            what = _difference(then, now, transcript.origin, bool(lexicon and lexicon.own))
    if not what:
        return None
    lacks_dictionary = any(stamp.dictionary for stamp in stamped.values()) and not (lexicon and lexicon.own)
    reviewed = any(recorded.is_reviewed(tier, grid, recording) for tier in recorded.measured_tiers(grid))
    told = f"{what} has changed since {recording.audio} was aligned"
    if lacks_dictionary or reviewed or output.corrected(earlier):
        return Change(told)
    return Change(told, transcript, bool(of_sound))


def warnings(recording: Recording, grid: TextGrid, encoding: str | None, channel: int | None) -> list[str]:
    """For a command that reads an alignment and does not align."""
    change = since_aligned(recording, grid, Finder(encoding=encoding), None, channel)
    return [change.warning] if change else []


def _transcript(recording: Recording, grid: TextGrid, finder: Finder) -> Transcript | Change | None:
    """The words as they are now. None if they are not at hand, and a change if they can no longer be read."""
    earlier = output.ours(grid)
    stamped, own = output.stamped(earlier).values(), [tier for tier in grid.tiers if tier not in earlier]
    if finder.words or finder.text_tier:
        return finder.transcript(recording, own, earlier, grid.end)
    if any(stamp.source == transcripts.LIST for stamp in stamped):
        return None
    names = [stamp.tier for stamp in stamped if stamp.tier]
    try:
        return finder._replace(text_tier=names).transcript(recording, own if names else [], [], grid.end)
    except VotError as error:
        if names or not transcripts.file_beside(recording):
            return None
        return Change(f"{error} So it cannot be compared with the alignment of {recording.audio}")


def _other_sound(recording: Recording, stamped: list[Stamp], channel: int | None) -> str | None:
    """Several speakers may be measured in turn, each with their own --channel."""
    if recording.audio.is_file() and {stamp.sound for stamp in stamped} - {"", stamps.of_sound(recording.audio)}:
        return "the sound"
    return "--channel" if channel and len(stamped) == 1 and stamped[0].channel != str(channel) else None


def _difference(then: Stamp, now: Stamp, origin: str, has_dictionary: bool) -> str | None:
    if then.text != now.text:
        return origin
    if then.language != now.language:
        return "the language"
    return "the dictionary" if has_dictionary and then.dictionary != now.dictionary else None
