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


@dataclass(frozen=True, eq=False)
class Model(ABC):
    features: ClassVar[str]

    weights: Mapping[str, Array]
    calibration: Array  # see `confidence`
    limits: Limits = field(default_factory=Limits)
    provenance: Mapping[str, Any] = field(default_factory=dict)  # settings and training data, for people to read
    name: str = "unsaved"

    @abstractmethod
    def search(self, clip: Clip, *, signed: bool = True, voiceless: bool = False) -> tuple[Answer, Clip]:
        """The best landmarks, and the part of the clip whose frames they count."""

    def has_burst(self, answer: Answer, *, presumed: bool = True, voiced: bool = False) -> bool:
        """Whether the answer's burst is likely enough to be measured."""
        return True

    def measure(
        self, clip: Clip, *, signed: bool = True, presumed: bool = True, voiceless: bool = False, voiced: bool = False
    ) -> Measurement:
        """Unless `signed`, prevoicing is ignored and VOT is the lag. A `presumed` stop is denied only when sure.

        `voiceless` says that the token is labelled as a voiceless stop, so that prevoicing needs stronger evidence.
        `voiced` says that it is labelled as a voiced one, so that a short voiced closure is less likely to be a flap.
        """
        if problem := obstacle(clip, self.limits):
            return Measurement(problem)
        answer, clip = self.search(clip, signed=signed, voiceless=voiceless)
        knows_release = answer.constricted is not None
        if not self.has_burst(answer, presumed=presumed, voiced=voiced):
            status = Status.NO_RELEASE if presumed and answer.constricted else Status.NO_STOP
            return Measurement(status, release="none" if knows_release else None)
        closure, prevoicing, voicing = (
            None if frame is None else clip.time(frame) for frame in (answer.closure, answer.prevoicing, answer.voicing)
        )
        lag_only = signed and answer.closure_voicing == "voiced"
        return Measurement(
            Status.NO_VOICING if voicing is None else Status.LAG_ONLY if lag_only else Status.OK,
            Marks(prevoicing, clip.time(answer.burst), voicing, signed=not lag_only, closure=closure),
            None if voicing is None else confidence.probability(self.calibration, answer.evidence),
            answer.closure_voicing if answer.closure_voicing in CLOSURE_VOICING else None,
            p_prevoiced=None if answer.p_prevoiced is None else round(answer.p_prevoiced, 3),
            release="burst" if knows_release else None,
            voiced=None if answer.voiced is None else tuple((clip.time(a), clip.time(b)) for a, b in answer.voiced),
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
