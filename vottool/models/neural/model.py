"""The neural model: features, network and decoding put together."""

from __future__ import annotations

from vottool.audio.clip import Array, Clip
from vottool.models.base import Model
from vottool.models.neural import network
from vottool.models.neural.decode import decode
from vottool.models.neural.features import frame_features
from vottool.models.search import Answer

# Most tokens need only these margins round the window, in frames, at half the cost of the whole clip.
USUAL_BEFORE, USUAL_AFTER = 128, 96
_CLEARANCE = 48  # a landmark this near a cut edge may really lie beyond it


class NeuralModel(Model):
    features = "neural"

    def hidden(self, clip: Clip) -> Array:
        """The last hidden layer, (frames, channels)."""
        layer: Array = network.embed(network.NumpyOperations(self.weights), *frame_features(clip))
        return layer

    def outputs(self, hidden: Array) -> Array:
        return network.NumpyOperations(self.weights).linear(hidden, "output")

    def answer(self, hidden: Array, clip: Clip, *, signed: bool = True) -> Answer:
        found = decode(self.outputs(hidden), clip, self.limits, signed=signed)
        to_prevoicing, to_burst, to_voicing = self.weights[network.OFFSETS].tolist()
        first, last, shortest = clip.recorded.start, clip.recorded.stop - 1, self.limits.min_vot
        burst = max(min(found.burst + to_burst, last - shortest), first + (found.prevoicing is not None))
        voicing = max(min(found.voicing + to_voicing, last), burst + shortest)
        prevoicing = None if found.prevoicing is None else max(min(found.prevoicing + to_prevoicing, burst - 1), first)
        return found._replace(prevoicing=prevoicing, burst=burst, voicing=voicing)

    def search(self, clip: Clip, *, signed: bool = True) -> tuple[Answer, Clip]:
        part = clip.narrowed(USUAL_BEFORE, USUAL_AFTER)
        answer = self.answer(self.hidden(part), part, signed=signed)
        clear = answer.voicing < part.frames - _CLEARANCE
        clear &= answer.prevoicing is None or answer.prevoicing > _CLEARANCE
        if part.frames == clip.frames or (clear and answer.stop_probability > 0.5):
            return answer, part
        return self.answer(self.hidden(clip), clip, signed=signed), clip
