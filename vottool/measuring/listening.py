"""Tokens go in and measurements come out: cut each token's clip, and let the model hear it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from vottool.models.base import Model
from vottool.tokens import detect
from vottool.tokens.measurement import Measurement
from vottool.tokens.status import Status
from vottool.tokens.timeline import Timeline
from vottool.tokens.token import Token


@dataclass(frozen=True)
class Listener:
    """Measures the tokens of one recording. The options are those of `Predictor`."""

    model: Model
    timeline: Timeline
    _: KW_ONLY
    signed: bool
    use_labels: bool
    detect: bool

    def measure(self, tokens: Sequence[Token]) -> list[Measurement]:
        measured = []
        for token, cut in zip(tokens, self.timeline.clips(tokens, self.model.limits.margins), strict=True):
            if isinstance(cut, Status):
                measured.append(Measurement(cut))
                continue
            clip, channel = cut
            voiceless = self.use_labels and token.voiceless
            measurement = self.model.measure(clip, signed=self.signed, presumed=not self.detect, voiceless=voiceless)
            if self.detect and measurement.marks and not detect.begins_speech(clip, measurement.marks):
                measurement = Measurement(Status.NO_STOP)
            measured.append(measurement._replace(channel=channel))
        return measured
