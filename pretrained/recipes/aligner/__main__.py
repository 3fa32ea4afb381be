"""Train the aligner's network on transcribed speech.

The first round learns from pocketsphinx's alignments of some of the speech. The second goes on with all of it, as the
first round's network aligns it.
"""

from __future__ import annotations

import argparse
import itertools
import pickle
from collections.abc import Iterator
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from vottool.aligning import network
from vottool.aligning.placing import Word
from vottool.files import textgrid

from ..neural import sentences, transcribed
from ..neural.transcribed import Spoken
from . import forced, labels, sphinx
from .training import Network, soften, train

ROUNDS = ((sphinx.align, 4, 600), (forced.align, 1, 3400))  # the aligner, one recording in how many, and steps
SHARES = {  # of the scenes
    "learners": 26, "crowd": 5, "prompts": 15, "stamps": 18, "dialogue": 12, "syllables": 5, "sentences": 7, "words": 12
}  # fmt: skip


def sources(data: Path, debian: Path, work: Path) -> dict[str, Iterator[Spoken]]:
    share = debian / "usr/share"
    return {
        "learners": transcribed.labelled_folder(data / "speech/learners"),
        "crowd": transcribed.labelled_folder(data / "speech/crowd"),
        "prompts": transcribed.prompts(share),
        "stamps": transcribed.stamps(share),
        "dialogue": transcribed.dialogue(share),
        "syllables": transcribed.syllables(share),
        "words": lone_words(data / "vot/train/aberystwyth"),
        "sentences": synthetic(work / "sentences"),
    }


def synthetic(folder: Path) -> Iterator[Spoken]:
    yield from transcribed.labelled_folder(sentences.synthesised(folder))


def lone_words(folder: Path) -> Iterator[Spoken]:
    """Welsh English words, a file each, with a folder for each speaker."""
    for path in sorted(folder.rglob("*.wav")):
        words = textgrid.read(path.with_suffix(".TextGrid")).named("words")[0].labelled()
        if len(words) == 1 and words[0].label.isalpha() and "pause" not in words[0].label:
            yield Spoken(path, words[0].label, "en-gb", path.parent.name)


def held_out(data: Path) -> set[str]:
    """The speakers on whom the search's costs are chosen."""
    learners = (path.parent.name for path in sorted((data / "speech/learners").rglob("*.ogg"))[:100])
    crowd = (path.stem for path in sorted((data / "speech/crowd").glob("*.ogg"))[::10])
    named = {"stamps-es", "stamps-fr", "11", "12", "15", "18"}
    return named | {f"learners-{name}" for name in learners} | {f"crowd-{name}" for name in crowd}


def aligned(cache: Path, corpus: Iterator[Spoken], align: labels.Align) -> dict[Spoken, list[Word]]:
    """What cannot be aligned is left out, and counted."""
    if not cache.exists():
        found = {spoken: labels.placed(spoken, align) for spoken in corpus}
        kept = {spoken: words for spoken, words in found.items() if words}
        minutes = sum(words[-1].end - words[0].start for words in kept.values()) / 60
        print(f"{cache.stem}: aligned {len(kept)} of {len(found)} recordings, {minutes:.0f} minutes", flush=True)
        cache.with_suffix(".part").write_bytes(pickle.dumps(kept))
        cache.with_suffix(".part").replace(cache)
    placed: dict[Spoken, list[Word]] = pickle.loads(cache.read_bytes())
    return placed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds vot/train and speech")
    parser.add_argument("--debian", type=Path, required=True, help="the unpacked packages")
    parser.add_argument("--work", type=Path, default=Path("build/aligner"), help="for alignments and each round")
    parser.add_argument("-o", "--output", type=Path, default=network.WEIGHTS)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    unseen = held_out(options.data)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    learner = Network()
    for number, (align, apart, steps) in enumerate(ROUNDS, 1):
        corpora = []
        for name, corpus in sources(options.data, options.debian, options.work).items():
            seen = itertools.islice((spoken for spoken in corpus if spoken.speaker not in unseen), 0, None, apart)
            found = aligned(options.work / f"{name}{number}.pickle", seen, align)
            corpora.append((SHARES[name], [labels.utterance(*pair) for pair in found.items()]))
        network.WEIGHTS = options.work / f"round{number}.npz"  # from here on the aligner uses this round's
        train(learner, corpora, steps, network.WEIGHTS)
        network.weights.cache_clear()
    soften(network.WEIGHTS, options.output)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
