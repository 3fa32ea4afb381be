"""Labels for speech that has only an aligner's phones. Times are in milliseconds.

The last round's network times each stop. Its phoneme and the recording's levels give the sign, the closure and whether
it was released. Whatever is in doubt is left open, or given as a span.
"""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from vottool.models.neural.model import NeuralModel
from vottool.models.search import Answer

from . import speech
from .aligned import Aligned, Phone
from .checks import answer, clip_at
from .levels import Levels, part
from .speech import AFTER_PAUSE, ANY_KIND, CARRIED, LEAD, NO_BAR, NONE, UNVOICED, Stop, Utterance

_CLASSES = {
    "pause": "$",
    "voiceless stop": "[ptkcʈ][ʲʰː̪]*$",
    "voiced stop": "[bdɡgɟɖ][ʲʰː̪]*$",
    "vowel": "[aeiouyæɐɑɒɔəɚɛɜɪʊʌᵻøœɵɨɯɤʉʏɘ]",
    "tap": "[ɾr]",
    "approximant": "[lɫɭʎɹɻwɥjʁ]",
    "nasal": "[mnɲŋɳɱ]",
    "voiceless fricative": "[sʃʂɕfxχç]",
    "fricative": "[zʒʐʑvʋhɦ]",
}
_OPENS = ("vowel", "approximant", "tap")
_STEADY = {"vowel": speech.SONORANT, "nasal": speech.SONORANT, "voiceless fricative": speech.VOICELESS}
_SPIRANTISING = ("es", "ca")
_SHORTEST_PAUSE, _ALIGNER_ERROR, _LONGEST_FLAP, _LONGEST_CLOSURE, _SLIP = 80, 30, 40, 250, 30


def sound(phone: Phone) -> str:
    """The phone's class. An affricate, [ð] or [θ] is "other", as it may have a burst."""
    return next((name for name, form in _CLASSES.items() if re.match(form, phone.label.lstrip("ˈˌ"))), "other")


def without_slips(utterance: Utterance, model: NeuralModel) -> Utterance:
    """Some releases are marked from the start of the word, though a clear burst comes much later."""

    def is_slip(stop: Stop) -> bool:
        found = answer(model, clip_at(utterance.samples, (max(0, stop.burst[0] - 20), stop.voicing[0])))
        return found.evidence[1] > 0.9 and found.burst > stop.burst[0] + _SLIP

    return replace(utterance, stops=[stop for stop in utterance.stops if stop.lag < 60 or not is_slip(stop)])


def labelled(aligned: Aligned, source: str, model: NeuralModel) -> Utterance | None:
    """None if too few of its stops are where the aligner put them, as when the words are not those said."""
    labeller = _Labeller(aligned, source, model)
    phones = labeller.phones
    expected = found = 0
    for before, phone, after in zip(phones, phones[1:], phones[2:], strict=False):
        if sound(phone) == "tap" and sound(before) == sound(after) == "vowel":
            labeller.tap(phone)
        elif sound(phone).endswith("stop") and sound(after) not in _OPENS:
            labeller.final(before, phone, after)
        elif sound(phone).endswith("stop") and not labeller.lenited(before, phone, after):
            expected += 1
            found += labeller.opening(before, phone, after)
    return labeller.utterance if found >= 0.6 * expected else None


class _Labeller:
    def __init__(self, aligned: Aligned, source: str, model: NeuralModel) -> None:
        samples = aligned.samples.astype(np.float32)
        self.model, self.language, self.levels = model, aligned.language, Levels.of(samples)
        self.utterance = Utterance(aligned.samples, source, aligned.speaker, speech.all_known(len(samples)))
        self.phones = [Phone("", 0, aligned.phones[0].start), aligned.phones[0]]
        for phone in aligned.phones[1:]:
            if phone.start - self.phones[-1].end >= _SHORTEST_PAUSE:
                self.phones.append(Phone("", self.phones[-1].end, phone.start))
            self.phones.append(phone)
        self.phones.append(Phone("", self.phones[-1].end, self.utterance.duration))
        self._know_other_sounds()

    def _know_other_sounds(self) -> None:
        utterance, loudest = self.utterance, self.levels.formants.max()
        for phone in self.phones:
            if sound(phone) in _STEADY:
                utterance.know(phone.start + 15, phone.end - 15, _STEADY[sound(phone)])
            if sound(phone) == "vowel" and phone.end - phone.start > 90:
                utterance.vowels.append((phone.start + 15, phone.end - 15))
            if sound(phone) == "pause":
                quiet = (phone.start + 150 * (phone.start > 0), phone.end - 200)
                if part(self.levels.formants, *quiet).max() > loudest - 20:  # perhaps words that the text lacks
                    utterance.know(phone.start, phone.end, speech.UNKNOWN)
                elif quiet[1] - quiet[0] > 300:
                    utterance.know(*quiet, speech.VOICELESS)
                    utterance.pauses.append(quiet)
        for phone, after in zip(self.phones, self.phones[1:], strict=False):
            if sound(phone).endswith(("stop", "other")):
                late = 150 if sound(after) == "pause" else _ALIGNER_ERROR
                utterance.know(phone.start - _ALIGNER_ERROR, phone.end + late, speech.UNKNOWN)

    def tap(self, phone: Phone) -> None:
        dip = self.levels.dip(phone.start, phone.end)
        if dip.depth > 6 and dip.span[1] - dip.span[0] < _LONGEST_FLAP and phone.end - phone.start < 75:
            self._unreleased(dip.span, "tap")

    def lenited(self, before: Phone, phone: Phone, after: Phone) -> bool:
        """Label an English flap, or a Spanish or Catalan approximant, if this is one."""
        flaps = self.language == "en" and phone.label in "td" and not phone.begins_word and sound(after) == "vowel"
        flaps &= after.begins_word or after.label[0] not in "ˈˌ"
        spirantises = self.language in _SPIRANTISING and sound(phone) == "voiced stop"
        if sound(before) not in _OPENS or not (flaps or spirantises):
            return False
        depth, (start, end) = self.levels.dip(phone.start, phone.end)
        voice = part(self.levels.voice, start - 25, end + 25)
        if voice.min() < voice.max() - 18:
            return False
        if flaps and phone.end - phone.start < 75 and (end - start < _LONGEST_FLAP or depth < 8):
            self._unreleased((start, end), "flap")
            return True
        if spirantises and depth < 22 and self.levels.steepest((start + end) / 2, end + 5) < 11:
            self._unreleased((start, end), "approximant")
            return True
        return spirantises and depth < 22  # neither clearly a stop nor clearly not

    def final(self, before: Phone, phone: Phone, after: Phone) -> None:
        """A stop before a pause or a consonant: released, unreleased, or in doubt."""
        following = sound(after)
        closure = self._closure(before, phone, phone.end + 20)
        if closure is None or self.utterance.echoes or sound(before) not in (*_OPENS, "nasal", "voiceless fricative"):
            return
        end = after.start + 150 if following == "pause" else (after.start + after.end) / 2
        if following.endswith("stop"):  # the aligner cannot tell where in the silence one closure becomes the next
            end = min(end, self.levels.dip(closure, after.end).span[1] - 8)
        end = min(end, after.end)
        if end - closure < 35:
            return
        burst, height = self.levels.bump(closure + 12, end)
        if height > 13 and self.levels.rise(burst) > 11 and burst - closure > 20:
            silent = following in ("pause", "voiceless stop") and end - burst > 25
            silent &= part(self.levels.voice, burst + 15, end).max() < self.levels.voice.max() - 22
            self.utterance.stops.append(Stop.final(burst, closure, "no voicing" if silent else "either"))
        elif height < 7 and self.levels.steepest(closure + 12, end) < (12 if following == "nasal" else 10):
            if self.levels.steepest(closure - 35, closure + 12) > 15:  # the fall was that of its release
                return
            span = (closure, min(end, max(closure + 35, phone.end)))
            self.utterance.know(closure - 20, end, speech.BURSTLESS)
            self._unreleased(span, "unreleased", margin=0)

    def _closure(self, before: Phone, phone: Phone, burst: float, heard: float | None = None) -> float | None:
        """The closure's onset, if the levels fall steeply there, or gently where the network `heard` it."""
        earliest = phone.start - min(45, (before.end - before.start) / 2)
        onset, fall = self.levels.closure(earliest, min(phone.start + 70, burst - 11))
        clear = fall > 11 or (fall > 3 and heard is not None and abs(onset - heard) < 15)
        shortest, longest = (18, 150) if sound(before) == "nasal" else (26, _LONGEST_CLOSURE)
        return onset if clear and shortest < burst - onset < longest else None  # a later fall is within the closure

    def _unreleased(self, span: speech.Span, how: str, margin: float = 25) -> None:
        self.utterance.know(span[0] - margin, span[1] + margin, speech.BURSTLESS)
        self.utterance.know(*span, speech.CONSTRICTED)
        self.utterance.unreleased.append((span, how))

    def opening(self, before: Phone, phone: Phone, after: Phone) -> bool:
        """Label a stop before a vowel or approximant, if it can be found."""
        window = (max(0, phone.start - 10), min(phone.end + _ALIGNER_ERROR, (after.start + after.end) / 2 + 10))
        if window[0] > self.utterance.duration - 30:
            return False
        found = answer(self.model, clip_at(self.utterance.samples, window), signed=False)
        if (stop := self._timed(found, before, phone, after)) is None:
            return False
        if sound(before) == "pause":  # or only a long closure, which the aligner took for one
            surely = before.start == 0 or stop.burst[0] - before.start > _LONGEST_CLOSURE
            stop = replace(stop, closure=AFTER_PAUSE if surely else None)
        elif not sound(before).endswith("stop"):
            stop = replace(stop, closure=self._closure(before, phone, stop.burst[0], found.closure))
        if stop.marked and stop.closure is not None:
            self.utterance.know(max(stop.closure, phone.start - 100) - 10, stop.burst[0] - 25, speech.BURSTLESS)
        stop = self._signed(stop, before, phone)
        heard = found.p_prevoiced or 0
        if heard < 0.01 if stop.prevoiced else heard > 0.99:  # more likely a wrong phone than a wrong network
            stop = replace(stop, kinds=ANY_KIND, prevoicing=None, bar=None)
        self.utterance.stops.append(replace(stop, bar=None) if self.utterance.echoes else stop)
        return True

    def _timed(self, found: Answer, before: Phone, phone: Phone, after: Phone) -> Stop | None:
        levels, voiceless = self.levels, sound(phone) == "voiceless stop"
        if found.voicing is None or found.burst < 3 or found.voicing > after.end + 20:
            return None
        burst, voicing = found.burst, found.voicing
        vowel = part(levels.voice, voicing, voicing + 70).max()
        if voicing - burst > (150 if voiceless else 55) or vowel < levels.voice.max() - 22:
            return None
        if sound(before) != "pause" and part(levels.formants, burst - 25, burst).min() > (
            part(levels.formants, burst, voicing + 50).max() - 10
        ):
            return None  # no closure
        if voiceless and voicing - burst < 12 and self._follows_noise(before, phone, burst):
            return None
        # Noise must rise at the burst, and the voice at the voicing. Unchecked, the network teaches itself errors.
        onset = part(levels.voice, voicing + 4, voicing + 20).max()
        release = part(levels.voice, (burst + voicing) / 2, voicing - 7).min()
        voices = onset > vowel - 12 and (voicing - burst < 18 or onset > release + 4 or not voiceless)
        if found.evidence[0] > 0.55 and levels.rise(burst) > (9 if self.utterance.echoes else 5) and voices:
            return Stop((burst, burst), (voicing, voicing), ANY_KIND)
        if found.burst_probability < (0.1 if sound(before) == "pause" or levels.rise(burst) < 6 else 0):
            return None  # misaligned, or not a stop as it was said
        slack = 3 if levels.rise(burst) > 12 else 20 if self.utterance.echoes else 14
        return Stop((max(0, burst - slack), burst + slack), (max(burst - slack, voicing - 18), voicing + 18), ANY_KIND)

    def _follows_noise(self, before: Phone, phone: Phone, burst: float) -> bool:
        """Whether hiss fills the time before this burst, which is then only the vowel's onset after a weak release."""
        hiss = self.levels.hiss
        earliest = burst - 150 if sound(before) == "pause" else min(phone.start, burst - 40)
        just_before = part(hiss, burst - 18, burst - 4).mean()
        floor = float(np.percentile(part(hiss, earliest, burst - 18), 15))
        return bool(just_before > floor + 6 or self.levels.rise(burst) < 10)

    def _signed(self, stop: Stop, before: Phone, phone: Phone) -> Stop:
        levels, burst = self.levels, sum(stop.burst) / 2
        vowel = part(levels.voice, stop.voicing[1], stop.voicing[1] + 70).max()
        late = part(levels.voice, stop.burst[0] - 28, stop.burst[0] - 9).mean()
        closure = None if stop.closure == AFTER_PAUSE else stop.closure
        after_voice = sound(before) in (*_OPENS, "nasal")
        if sound(phone) == "voiceless stop":
            if late > vowel - 10 and after_voice:  # as voiced as a /b/
                return stop
            if closure is None or not after_voice:
                return replace(stop, kinds=UNVOICED if after_voice else (NONE,), bar=None if after_voice else NO_BAR)
            until = levels.voiced_until(closure, burst, vowel - 15)  # or the room's echo, if it lasts long
            return replace(stop, kinds=UNVOICED, bar=(closure, until) if until < (closure + burst) / 2 else None)

        least = vowel - (19 if self.language == "en" else 25)  # elsewhere the phoneme makes prevoicing likely
        if closure is not None and after_voice:
            until = levels.voiced_until(closure, burst, least)
            share = (until - closure) / (burst - closure)
            if share > 0.62:
                return replace(stop, kinds=(CARRIED,), prevoicing=closure, bar=(closure, until))
            if share < 0.38 and late < least:
                return replace(stop, kinds=UNVOICED, bar=(closure, until))
            return stop
        if after_voice and self.language != "en" and late > least:
            return replace(stop, kinds=(CARRIED,))
        if late < max(vowel - 32, levels.background + 3) and not levels.lead(burst, vowel - 28):
            return replace(stop, kinds=UNVOICED, bar=None if after_voice else NO_BAR)
        lead = levels.lead(burst, least)
        if lead is None or not _is_periodic(self.utterance, lead[0]):
            return stop
        bar, clear = lead
        if part(levels.formants, bar[0], bar[1] - 15).max() > part(levels.formants, burst, burst + 100).max() - 10:
            return stop  # a vowel, and no voice bar
        if clear and bar[0] > (phone.start - 30 if sound(before) != "pause" else before.start):
            return replace(stop, kinds=(LEAD,), prevoicing=bar[0], bar=bar, closure=_no_later(stop.closure, bar[0]))
        kinds = (CARRIED,) if after_voice else (LEAD, CARRIED)
        return replace(stop, kinds=kinds if late > least and (after_voice or self.language != "en") else ANY_KIND)


def _no_later(time: float | None, limit: float) -> float | None:
    return None if time is None else min(time, limit)


def _is_periodic(utterance: Utterance, span: speech.Span) -> bool:
    middle = sum(span) / 2
    bar = utterance.samples[speech.at(max(span[0], middle - 25)) : speech.at(min(span[1], middle + 25))]
    bar = np.diff(bar[: len(bar) // 8 * 8].astype(np.float32).reshape(-1, 8).mean(axis=1))
    lags = range(5, min(2 * 14, len(bar) // 2))  # at 2 kHz: pitches from 400 down to 70 Hz
    return any(bar[n:] @ bar[:-n] > 0.6 * np.linalg.norm(bar[n:]) * np.linalg.norm(bar[:-n]) for n in lags)
