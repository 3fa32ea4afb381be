"""Which of the places where a recording's words may be is the one to read."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vottool.aligning import transcripts
from vottool.aligning.transcripts import Transcript
from vottool.errors import VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import Tier
from vottool.tokens import tiers


class Finder(NamedTuple):
    """Each field is the option of the same name."""

    text_tier: Sequence[str] = ()
    words: Path | None = None
    encoding: str | None = None

    def transcript(self, recording: Recording, own: list[Tier], earlier: list[Tier], duration: float) -> Transcript:
        """`own` are the user's tiers, and `earlier` those of our alignment. `duration` is in seconds."""
        path, beside = recording.textgrid, transcripts.file_beside(recording)
        if self.words:
            return transcripts.from_file(self.words, duration, (), self.encoding)._replace(kind=transcripts.LIST)
        if self.text_tier and beside and beside.suffix.lower() == ".eaf" and not self._named(own + earlier):
            return transcripts.from_file(beside, duration, self.text_tier, self.encoding)
        if self.text_tier:
            return transcripts.from_tiers(transcripts.named(own + earlier, self.text_tier, path), path)
        if chosen := transcripts.usual(own) or (not beside and transcripts.plain(own, path)):
            return transcripts.from_tiers(chosen, path)
        if beside:
            return transcripts.from_file(beside, duration, (), self.encoding)
        raise VotError(
            f"{recording.audio} has no words. Put them in {recording.audio.with_suffix('.txt').name} beside it, "
            "or give --words or --text-tier."
        )

    def waiting(self, own: Sequence[Tier], done: set[str]) -> list[Tier]:
        """The text tiers of named speakers who have no phones, where the speakers in `done` have."""
        wanted = self._named(own) if self.text_tier else transcripts.usual(own)
        return [tier for tier in wanted if "" not in done and tiers.split(tier.name)[0] not in {"", *done}]

    def _named(self, found: Sequence[Tier]) -> list[Tier]:
        return [tier for tier in found if any(transcripts.is_named(tier, name) for name in self.text_tier)]
