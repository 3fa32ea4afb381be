"""Speech that has words and no marks: where each corpus keeps its sounds and its texts."""

from __future__ import annotations

import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import soundfile
import soxr

from vottool.audio.clip import RATE, Array

_STAMP_LANGUAGES = ("be", "bg", "ca", "el", "es", "fr", "ro", "ru")
_SYLLABLE_LANGUAGES = ("cs", "es", "fr", "hu", "lt", "ml", "nl", "pt_BR", "ru", "uk")
_PROMPTS = {"en": "en_US_f_Allison", "es": "es_MX_f_Allison", "fr": "fr_CA_f_June", "ru": "ru_RU_f_IvrvoiceRU"}
_DIALOGUE = re.compile(r'dialogId\("([^"]+)",\s*"font_(\w+)",[^\n]*\s*dialogStr\(\s*"([^\n]+)"\)')
_LINES_OF_A_LEVEL = 12


class Spoken(NamedTuple):
    path: Path
    text: str
    language: str
    speaker: str  # or the group of speakers, where the corpus does not tell them apart

    def samples(self) -> Array:
        """Mono, at `RATE`."""
        if self.path.suffix == ".g722":
            import av

            with av.open(str(self.path), format="g722") as sound:
                pieces = [frame.to_ndarray()[0] for frame in sound.decode(audio=0)]
            return np.concatenate(pieces).astype(np.float32) / 2**15
        channels, rate = soundfile.read(self.path, dtype="float32", always_2d=True)
        samples: Array = soxr.resample(channels[:, np.square(channels).sum(axis=0).argmax()], rate, RATE)
        return samples


def labelled_folder(folder: Path) -> Iterator[Spoken]:
    """English, with a `.lab` beside each sound. A subfolder is a speaker; without one, each file is."""
    for text in sorted(folder.rglob("*.lab")):
        speaker = text.stem if text.parent == folder else text.parent.name
        sound = next(path for suffix in (".ogg", ".flac") if (path := text.with_suffix(suffix)).exists())
        yield Spoken(sound, text.read_text(encoding="utf-8").strip(), "en", f"{folder.name}-{speaker}")


def stamps(share: Path) -> Iterator[Spoken]:
    """Tux Paint's names of pictures. `share` is usr/share of the unpacked Debian packages."""
    for texts in sorted((share / "tuxpaint/stamps").rglob("*.txt")):
        for language, text in re.findall(r"^(\w+)\.utf8=(.+)", texts.read_text("utf-8", "replace"), re.MULTILINE):
            sound = texts.with_name(f"{texts.stem}_desc_{language}.ogg")
            if language in _STAMP_LANGUAGES and sound.exists():
                yield Spoken(sound, text, language, f"stamps-{language}")


def dialogue(share: Path) -> Iterator[Spoken]:
    """The acted lines of Fish Fillets. Two actors say most of them, so only some of theirs are taken."""
    game = share / "games/fillets-ng"
    for language in ("cs", "nl"):
        for script in sorted(game.glob(f"script/*/dialogs_{language}.lua")):
            for number, (name, part, text) in enumerate(_DIALOGUE.findall(script.read_text(encoding="utf-8"))):
                sound = game / "sound" / script.parent.name / language / f"{name}.ogg"
                if sound.exists() and (number < _LINES_OF_A_LEVEL or part not in ("big", "small")):
                    yield Spoken(sound, text, language, f"dialogue-{language}-{part}")


def prompts(share: Path) -> Iterator[Spoken]:
    """Asterisk's telephone prompts. The Italian ones are kept for testing."""
    for language, voice in _PROMPTS.items():
        packed = share / f"doc/asterisk-core-sounds-{language}/core-sounds-{language}.txt.gz"
        texts = gzip.decompress(packed.read_bytes()).decode("utf-8", "replace")
        for name, text in re.findall(r"^([\w/-]+): *([^\[<(\n]+)$", texts, re.MULTILINE):
            if (sound := share / "asterisk/sounds" / voice / f"{name}.g722").exists():
                yield Spoken(sound, text, language, f"prompts-{voice.split('_')[-1]}")


def syllables(share: Path) -> Iterator[Spoken]:
    """KLettres' syllables, said one at a time."""
    for language in _SYLLABLE_LANGUAGES:
        for entry in ElementTree.parse(share / "klettres" / language / "sounds.xml").iterfind(".//syllables/sound"):
            if (sound := share / "klettres" / entry.attrib["file"]).exists():
                yield Spoken(sound, entry.attrib["name"].lower(), language[:2], f"syllables-{language}")
