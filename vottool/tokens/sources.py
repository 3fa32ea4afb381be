"""Sources of tokens. A command asks one for each speaker's tokens, and for that speaker's other tiers.

Speakers are keyed by the prefix of their tiers, which is empty for a tier such as `phones`.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from vottool.defaults import WINDOW_TIER
from vottool.errors import VotError
from vottool.files.corpus import Recording
from vottool.files.textgrid import UNKNOWN_ENCODING, Interval, TextGrid, Tier, comparable
from vottool.tokens import record, speakers, tiers
from vottool.tokens.alignment import Alignment, Context
from vottool.tokens.phones import in_ipa_letters
from vottool.tokens.selection import Selection
from vottool.tokens.token import Token

_NAME_REACH = 0.03  # seconds
_UNSAID = re.compile(r"(.*?)\s*/([^/]*)/")


class TokenSource(ABC):
    """The tokens of one recording."""

    def __init__(self, grid: TextGrid, recording: Recording, selection: Selection) -> None:
        self.grid, self.recording, self.selection = grid, recording, selection
        self.new_tiers: list[Tier] = []  # tiers that the source has made, to be saved with the marks
        self.notes: list[str] = []
        self.counts: Counter[tuple[str, str]] = Counter()  # for the run's summary, by heading and label
        if grid.encoding == UNKNOWN_ENCODING:
            self.notes.append(
                f"{recording.textgrid} is not in Unicode. Its bytes are kept, and its labels are read as Western "
                "European. If they look wrong in the table, name their encoding, as in --encoding gbk."
            )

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
        """A file that has been taken out of its speaker's folder, as when it is mailed, keeps that speaker."""
        loose = not prefix and self.selection.speaker_pattern is None and len(self.recording.place.parts) == 1
        earlier = self._recorded_speaker if loose else None
        if earlier and earlier.rpartition("/")[2] != self.recording.textgrid.parent.name:
            return earlier
        return speakers.speaker(self.recording, prefix, self.selection.speaker_pattern)

    @cached_property
    def _recorded_speaker(self) -> str | None:
        """Looked up once, as finding it may mean reading the whole record."""
        return record.settings_of(self.grid).get("speaker_folder")

    @property
    def settings(self) -> dict[str, str]:
        """What a record must say, for the same tokens to be found again with no options."""
        settings = self.selection.settings
        if "" in self.prefixes and self.speaker("") != self.recording.place.stem and "speaker_pattern" not in settings:
            settings["speaker_folder"] = self.speaker("")
        return settings

    def unsaid(self, prefix: str) -> list[Token]:
        """The tokens that a transcript has and the recording lacks."""
        return []

    def names_at(self, span: Interval, prefix: str) -> list[str]:
        """The speaker's words and stops round this span, and the labels of its windows."""
        start, end, alignment = span.start - _NAME_REACH, span.end + _NAME_REACH, self.alignment(prefix)
        stop = alignment.stop_in(start, end)
        windows = self._named_windows.get(prefix, Alignment(None, None))
        names = [*alignment.words_near(start, end), *windows.words_near(start, end), *(self.selection.stops or ())]
        return names if stop is None else [*names, alignment.phones[stop].label]

    @cached_property
    def _named_windows(self) -> dict[str, Alignment]:
        found = tiers.by_prefix(
            tiers.usual(self.grid, [self.selection.window_tier or WINDOW_TIER]), self.recording.textgrid
        )
        return {prefix: Alignment(None, tier) for prefix, tier in speakers.assign(found, self.prefixes).items()}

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
            label, context = comparable(label), alignment.context_of_span(start, end)
            token = Token(start, end, label, speaker, prefix, context, ipa=in_ipa_letters(label, alignment.alphabet))
            misplaced = chosen.position == "initial" and token.context.position in ("medial", "final")
            found.append(token if not misplaced and (stops is None or token.phone in stops) else None)
        return found

    @cached_property
    def _phone_tiers(self) -> dict[str, Tier]:
        found = self._chosen_or_usual(self.selection.phone_tier, "--phone-tier", tiers.PHONE_TIERS)
        if len({tiers.split(tier.name)[0] for tier in found}) < len(found):  # of namesakes, one may hold words
            found = [t for t in found if self._aligned(t, None).stops(initial_only=False)] or found[:1]
        return tiers.by_prefix(found, self.recording.textgrid)

    @cached_property
    def _alignments(self) -> dict[str, Alignment]:
        found, phones = (
            self._chosen_or_usual(self.selection.word_tier, "--word-tier", tiers.WORD_TIERS),
            self._phone_tiers,
        )
        words = speakers.assign(tiers.by_prefix(found, self.recording.textgrid), phones)
        return {prefix: self._aligned(phones.get(prefix), words.get(prefix)) for prefix in phones | words}

    def _aligned(self, phone_tier: Tier | None, word_tier: Tier | None) -> Alignment:
        return Alignment(phone_tier, word_tier, self.selection.stops, self.selection.corpus_labels)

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
                "Give one with --phone-tier or --window-tier, or have its words aligned with --language."
            )
        return self._phone_tiers.keys()

    @cached_property
    def tokens(self) -> dict[str, list[Token]]:
        found = {prefix: self.find_tokens(prefix) for prefix in self.prefixes}
        if self.selection.phone_tier is None:
            for prefix in self._alignments.keys() - found.keys():  # a speaker with words and no phones
                self.counts += self._alignments[prefix].left_out(initial_only=True)
        return found

    def find_tokens(self, prefix: str) -> list[Token]:
        found = self._stops(self.alignment(prefix), prefix)
        self.counts.update(("labels taken as stops", token.phone) for token in found)
        self.counts += self.alignment(prefix).left_out(initial_only=self.selection.position != "any")
        return found

    def unsaid(self, prefix: str) -> list[Token]:
        """Each point is labelled `word /p h o n e s/`."""
        found = []
        for time, _, label in (
            p for tier in self.grid.named(tiers.join(prefix, tiers.UNSAID_TIER)) for p in tier.labelled()
        ):
            if parts := _UNSAID.fullmatch(label.strip()):
                spelled = tuple(Interval(index, index + 1, phone) for index, phone in enumerate(parts[2].split()))
                word = (Interval(0, len(spelled), parts[1]),)
                for token in self._stops(
                    self._aligned(*(Tier("", 0, len(spelled), own) for own in (spelled, word))), prefix
                ):
                    found.append(
                        token._replace(start=time, end=time, context=Context(parts[1], token.context.position))
                    )
        return found

    def _stops(self, alignment: Alignment, prefix: str) -> list[Token]:
        speaker, found = self.speaker(prefix), []
        for index in alignment.stops(initial_only=self.selection.position != "any"):
            ipa = in_ipa_letters(alignment.phones[index].label, alignment.alphabet)
            found.append(
                Token(*alignment.phones[index], speaker, prefix, alignment.context(index), aligned=True, ipa=ipa)
            )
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
        windows = self.windows[prefix].labelled()
        found = self.tokens_at(windows, prefix)
        left_out = (window.label for window, token in zip(windows, found, strict=True) if not token)
        self.counts.update(("windows left out by --stops or --position", comparable(label)) for label in left_out)
        return [token for token in found if token]


def from_tiers(grid: TextGrid, recording: Recording, selection: Selection) -> TokenSource:
    """The source that the selection asks for."""
    if selection.window_tier is None:
        return AlignerTiers(grid, recording, selection)
    return WindowTier(grid, recording, selection, selection.window_tier, "--window-tier")
