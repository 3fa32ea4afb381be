"""What every model offers: a clip goes in, and a measurement comes out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from vottool.audio.clip import HOP, Array, Clip
from vottool.models import confidence
from vottool.models.search import Answer, Limits, Pairs
from vottool.tokens.marks import CLOSURE_VOICING, Marks
from vottool.tokens.measurement import Measurement
from vottool.tokens.status import Status

PRESUMED_STOP, LIKELY_STOP = 0.01, 0.3  # the least probability of a stop at which it is measured


@dataclass(frozen=True, eq=False)
class Model(ABC):
    features: ClassVar[str]

    weights: Mapping[str, Array]
    calibration: Array  # see `confidence`
    limits: Limits = field(default_factory=Limits)
    provenance: Mapping[str, Any] = field(default_factory=dict)  # settings and training data, for people to read
    name: str = "unsaved"

    @abstractmethod
    def search(self, clip: Clip, *, signed: bool = True) -> tuple[Answer, Clip]:
        """The best landmarks, and the part of the clip whose frames they count."""

    def measure(
        self, clip: Clip, *, signed: bool = True, presumed: bool = True, voiceless: bool = False
    ) -> Measurement:
        """Unless `signed`, prevoicing is ignored and VOT is the lag. A `presumed` stop is denied only when sure.

        `voiceless` says that the token is labelled as a voiceless stop.
        """
        if problem := obstacle(clip, self.limits):
            return Measurement(problem)
        answer, clip = self.search(clip, signed=signed)
        if answer.stop_probability < (PRESUMED_STOP if presumed else LIKELY_STOP):
            return Measurement(Status.NO_STOP)
        lag_only = signed and answer.closure == "voiced"
        prevoicing = None if answer.prevoicing is None else clip.time(answer.prevoicing)
        return Measurement(
            Status.LAG_ONLY if lag_only else Status.OK,
            Marks(prevoicing, clip.time(answer.burst), clip.time(answer.voicing), signed=not lag_only),
            confidence.probability(self.calibration, answer.evidence),
            answer.closure if answer.closure in CLOSURE_VOICING else None,
        )


def obstacle(clip: Clip, limits: Limits) -> Status | None:
    """Why no model can measure this clip, if none can."""
    bursts = Pairs.within(clip, limits).bursts
    if not bursts:
        return Status.OUTSIDE_AUDIO
    if not np.isfinite(clip.samples).all():
        return Status.BAD_AUDIO
    window = clip.samples[bursts.start * HOP : bursts.stop * HOP]
    return Status.SILENT if window.min() == window.max() else None
