"""What a round of training depends on, kept beside its checkpoint so that it is never resumed under other settings."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple


class Round(NamedTuple):
    """The learning rate falls in a straight line from its first value to its last."""

    steps: int
    first_rate: float
    last_rate: float


def claim(checkpoint: Path, settings: Mapping[str, object]) -> None:
    """Record the settings of a new checkpoint. Refuse one that was made with others."""
    record, wanted = checkpoint.with_suffix(".json"), json.loads(json.dumps(settings))
    if not checkpoint.exists():
        record.write_text(json.dumps(wanted), encoding="utf-8")
        return
    stored = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}
    if changed := sorted(key for key in wanted.keys() | stored.keys() if wanted.get(key) != stored.get(key)):
        raise SystemExit(f"{checkpoint} is from other settings ({', '.join(changed)}). Delete it, or change --work.")
