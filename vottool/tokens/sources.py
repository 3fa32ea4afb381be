"""Sources of tokens. A command asks one for each speaker's tokens, and for that speaker's other tiers.

Speakers are keyed by the prefix of their tiers, which is empty for a tier such as `phones`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from vottool.errors import VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import Interval, TextGrid, Tier, comparable
from vottool.tokens import speakers, tiers
from vottool.tokens.alignment import Alignment
from vottool.tokens.selection import Selection
from vottool.tokens.token import Token


class TokenSource(ABC):
    """The tokens of one recording."""

    def __init__(self, grid: TextGrid, recording: Recording, selection: Selection) -> None:
        self.grid, self.recording, self.selection = grid, recording, selection
        self.new_tiers: list[Tier] = []  # tiers that the source has made, to be saved with the marks
        self.notes: list[str] = []
        self.counts: Counter[tuple[str, str]] = Counter()  # for the run's summary, by heading and label

    @property
    @abstractmethod
    def prefixes(self) -> Collection[str]:
        """One for each speaker."""

    @abstractmethod
    def find_tokens(self, prefix: str) -> list[Token]:
        """One speaker's tokens, in order of time."""

    @cached_property
    def tokens(self) -> dict[str, list[Token]]:
        return {prefix: self.find_tokens(prefix) for prefix in self.prefixes}

    def speaker(self, prefix: str) -> str:
        return speakers.speaker(self.recording, prefix, self.selection.speaker_pattern)

    def alignment(self, prefix: str) -> Alignment:
        """The speaker's phones and words, which are empty where there are no such tiers."""
        return speakers.assign(self._alignments, self.prefixes).get(prefix) or Alignment(None, None)

    def tiers_of_marks(self, name: str, required_by: str | None = None) -> dict[str, Tier]:
        """Each speaker's tier of this name. With `required_by`, the option that named it, there must be one."""
        path = self.recording.textgrid
        found = tiers.required(self.grid, name, required_by, path) if required_by else tiers.matching(self.grid, name)
        own = speakers.assign(tiers.by_prefix(found, path), self.prefixes)
        if "" in own and own[""].labelled() and self.prefixes and "" not in self.prefixes:
            raise VotError(
                f'{path} has several speakers, and its tier "{own[""].name}" names none of them. '
                f'Rename it in Praat, as in "{tiers.join(next(iter(self.prefixes)), own[""].name)}".'
            )
        return own

    def tokens_at(self, spans: Iterable[Interval], prefix: str) -> list[Token | None]:
        """A token for each window, or None where the selection leaves it out. A blank label takes the aligner's."""
        alignment, speaker, chosen = self.alignment(prefix), self.speaker(prefix), self.selection
        stops = None if chosen.stops is None else set(map(comparable, chosen.stops))
        found = []
        for start, end, label in spans:
            if not label and (index := alignment.stop_in(start, end)) is not None:
                label = alignment.phones[index].label
            token = Token(start, end, comparable(label), speaker, prefix, alignment.context_of_span(start, end))
            misplaced = chosen.position == "initial" and token.context.position in ("medial", "final")
            found.append(token if not misplaced and (stops is None or token.phone in stops) else None)
        return found

    @cached_property
    def _phone_tiers(self) -> dict[str, Tier]:
        found = self._chosen_or_usual(self.selection.phone_tier, "--phone-tier", tiers.PHONE_TIERS)
        if len({tiers.split(tier.name)[0] for tier in found}) < len(found):  # of namesakes, one may hold words
            found = [t for t in found if Alignment(t, None, self.selection.stops).stops(initial_only=False)] or found[
                :1
            ]
        return tiers.by_prefix(found, self.recording.textgrid)

    @cached_property
    def _alignments(self) -> dict[str, Alignment]:
        found, phones = (
            self._chosen_or_usual(self.selection.word_tier, "--word-tier", tiers.WORD_TIERS),
            self._phone_tiers,
        )
        words = speakers.assign(tiers.by_prefix(found, self.recording.textgrid), phones)
        return {
            prefix: Alignment(phones.get(prefix), words.get(prefix), self.selection.stops) for prefix in phones | words
        }

    def _chosen_or_usual(self, name: str | None, option: str, usual: Iterable[str]) -> list[Tier]:
        if name is None:
            return tiers.usual(self.grid, usual)
        return tiers.required(self.grid, name, option, self.recording.textgrid)


class AlignerTiers(TokenSource):
    """The stops in a forced aligner's phone tiers."""

    @property
    def prefixes(self) -> Collection[str]:
        if not self._phone_tiers:
            raise VotError(
                f"{self.recording.textgrid} has no phone tier of a usual name. Its tiers are {self.grid.tier_names()}. "
                "Give one with --phone-tier or --window-tier."
            )
        return self._phone_tiers.keys()

    def find_tokens(self, prefix: str) -> list[Token]:
        alignment, speaker = self.alignment(prefix), self.speaker(prefix)
        found = [
            Token(*alignment.phones[index], speaker, prefix, alignment.context(index), aligned=True)
            for index in alignment.stops(initial_only=self.selection.position != "any")
        ]
        self.counts.update(("labels taken as stops", token.phone) for token in found)
        return found


class WindowTier(TokenSource):
    """Each labelled interval of a tier is a token, and holds its burst."""

    def __init__(self, grid: TextGrid, recording: Recording, selection: Selection, name: str, option: str) -> None:
        super().__init__(grid, recording, selection)
        self.windows = tiers.by_prefix(tiers.required(grid, name, option, recording.textgrid), recording.textgrid)

    @property
    def prefixes(self) -> Collection[str]:
        return self.windows.keys()

    def find_tokens(self, prefix: str) -> list[Token]:
        return [token for token in self.tokens_at(self.windows[prefix].labelled(), prefix) if token]


def from_tiers(grid: TextGrid, recording: Recording, selection: Selection) -> TokenSource:
    """The source that the selection asks for."""
    if selection.window_tier is None:
        return AlignerTiers(grid, recording, selection)
    return WindowTier(grid, recording, selection, selection.window_tier, "--window-tier")
