"""The dictionary that `variants` writes. It is MFA's format with probabilities, and also Kaldi's lexiconp.txt."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from lexaccess.analysis.variants import Variant
from lexaccess.files.text import read_bytes

_LINE = re.compile(rb"\S+\t[01]\.\d{4}\t[^\t]+")


def write_variants(out: IO[str], variants: Sequence[Variant]) -> None:
    out.writelines(f"{variant.word}\t{variant.probability:.4f}\t{variant.phones}\n" for variant in variants)


def holds_variants(path: Path) -> bool:
    """Whether every line looks as `write_variants` writes it."""
    return all(map(_LINE.fullmatch, read_bytes(path).splitlines()))
