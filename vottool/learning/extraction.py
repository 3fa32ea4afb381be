"""Gather labelled examples from recordings and feature files."""

from __future__ import annotations

import functools
from collections.abc import Collection
from pathlib import Path

from vottool import defaults
from vottool.files import corpus
from vottool.learning import examples
from vottool.learning.examples import Example
from vottool.learning.feature_file import load_examples
from vottool.models.search import Limits
from vottool.running.jobs import Outcome, Progress, each_recording
from vottool.running.parallel import Workers
from vottool.tokens import discovery
from vottool.tokens.labels import Labels
from vottool.tokens.selection import Selection


def extract(
    paths: corpus.Paths,
    *,
    selection: Selection | None = None,
    vot_tier: str = defaults.MANUAL_TIER,
    negative: Collection[str] = (),
    positive: Collection[str] = (),
    encoding: str | None = None,
    audio_dir: Path | None = None,
    channel: int | None = None,
    limits: Limits | None = None,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Outcome[Example]:
    """Read the tokens that a person has marked in `vot_tier`, with their sound, for `train` and the experiments.

    A path is a folder, a recording, a TextGrid or a feature file. `negative` and `positive` name more labels that
    mark a VOT. If `predict` wrote the tier, only the tokens that a person has reviewed are taken. Marks are times in
    seconds. The sound waits in a temporary file. A bad recording does not raise an error, so check `failures`.

    >>> outcome = extract("marked")
    >>> example = outcome.values[0]
    >>> len(outcome.values), example.token.speaker, round(example.marks.vot_ms), outcome.failures
    (40, 's1', 15, [])
    """
    given = corpus.as_list(paths)
    stored = [path for path in given if path.is_file() and not corpus.is_data(path)]
    chosen = reading_options(selection, vot_tier, negative, positive, encoding, channel)
    outcomes = [Outcome(load_examples(path, chosen, alone=stored == given)) for path in stored]
    if others := [path for path in given if path not in stored]:
        found = discovery.find(others, audio_dir=audio_dir)
        job = functools.partial(
            examples.from_recording,
            selection=(selection or Selection()).over(found, encoding),
            vot_tier=vot_tier,
            labels=Labels(tuple(negative), tuple(positive)),
            encoding=encoding,
            channel=channel,
            limits=limits or Limits(),
        )
        outcomes += each_recording(job, found, workers, progress)
    return Outcome.gather(outcomes)


def reading_options(
    selection: Selection | None = None,
    vot_tier: str = defaults.MANUAL_TIER,
    negative: Collection[str] = (),
    positive: Collection[str] = (),
    encoding: str | None = None,
    channel: int | None = None,
    **_: object,
) -> dict[str, str]:
    """Those of `extract`'s options that are given and that decide its examples, as a feature file stores them."""
    others = {
        "vot_tier": "" if vot_tier == defaults.MANUAL_TIER else vot_tier,
        "negative": ",".join(sorted(negative)),
        "positive": ",".join(sorted(positive)),
        "encoding": encoding,
        "channel": channel,
    }
    return (selection or Selection()).settings | {name: str(value) for name, value in others.items() if value}
