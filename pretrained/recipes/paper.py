"""Rebuilds the pretrained paper's model: `python -m pretrained.recipes.paper DATA/vot/train`."""

from __future__ import annotations

import argparse
import random
from collections import defaultdict
from pathlib import Path

import vottool

MOST_FOR_A_SPEAKER = {"aberystwyth": 25}  # so that the one large set does not drown the others


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder vot/train")
    parser.add_argument("-o", "--output", type=Path, default=Path("pretrained/vottool/paper.npz"))
    options = parser.parse_args()

    by_speaker = defaultdict(list)
    for example in vottool.extract(options.data, selection=vottool.Selection(window_tier="window")).values:
        by_speaker[example.token.speaker].append(example)
    rng, chosen = random.Random(0), []
    for speaker, group in by_speaker.items():
        chosen += rng.sample(group, min(len(group), MOST_FOR_A_SPEAKER.get(speaker.split("/")[0], 80)))
    trained = vottool.train(chosen, features="paper", settings=vottool.Settings(c=5, epochs=6))
    vottool.save_model(trained.model, options.output)
    print(trained.model.provenance)


if __name__ == "__main__":
    main()
