"""All the speech, split into the speakers to learn from and those held out."""

from __future__ import annotations

import zlib
from pathlib import Path
from typing import NamedTuple

from vottool.models.neural.model import NeuralModel

from . import aligned, recorded, sentences, transcribed
from .aligned import Aligned
from .labelling import labelled, without_slips
from .speech import Utterance

HELD_OUT = {
    "28", "41", "1144", "emu-msajc", "kmhmu-F1",
    "stamps-bg", "stamps-ca", "dialogue-nl-big", "syllables-pt_BR", "syllables-uk",
}  # fmt: skip
_ONE_IN = 8  # of the learners and of the crowd's recordings, held out too


def is_held_out(speaker: str) -> bool:
    many = speaker.startswith(("learners-", "crowd-"))
    return speaker in HELD_OUT or (many and zlib.crc32(speaker.encode()) % _ONE_IN == 0)


class Corpora(NamedTuple):
    marked: list[Utterance]
    transcribed: dict[str, list[Aligned]]  # by source

    @classmethod
    def load(cls, data: Path, debian: Path | None, work: Path) -> Corpora:
        """`data` holds vot/train and speech. Without `debian`, the unpacked packages, only vot/train is used."""
        marked = recorded.load(data / "vot/train")
        if debian is None:
            return cls(marked, {})
        share = debian / "usr/share"
        sources = {
            "stamps": transcribed.stamps(share),
            "dialogue": transcribed.dialogue(share),
            "prompts": transcribed.prompts(share),
            "syllables": transcribed.syllables(share),
            "learners": transcribed.labelled_folder(data / "speech/learners"),
            "crowd": transcribed.labelled_folder(data / "speech/crowd"),
            "sentences": transcribed.labelled_folder(sentences.synthesised(work / "sentences")),
        }
        return cls(marked, {name: aligned.cached(work / f"{name}.pickle", found) for name, found in sources.items()})

    def speech(self, labeller: NeuralModel | None, *, held_out: bool) -> list[Utterance]:
        """The marked speech and, given a model to label it, the rest. Held-out marks stay as people gave them."""
        chosen = [utterance for utterance in self.marked if is_held_out(utterance.speaker) == held_out]
        if labeller is None:
            return chosen
        chosen = chosen if held_out else [without_slips(utterance, labeller) for utterance in chosen]
        for source, corpus in self.transcribed.items():
            found = (labelled(each, source, labeller) for each in corpus if is_held_out(each.speaker) == held_out)
            chosen += filter(None, found)
        return chosen
