import csv
import io
from pathlib import Path

import pytest
from click.testing import CliRunner

from vottool.cli import main

TESTS = Path(__file__).parents[1]


@pytest.fixture
def run():
    """Run a `vottool` command in this process, and check its exit code. `.rows` is its output read as CSV."""

    def invoke(*words, code=0):
        result = CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)
        assert result.exit_code == code, result.stderr
        result.rows = list(csv.DictReader(io.StringIO(result.stdout)))
        return result

    return invoke


@pytest.fixture
def formats():
    """TextGrids and audio as users save them."""
    return TESTS / "formats"


@pytest.fixture
def shared():
    """Real labelled speech, where it lies beside the checkout."""
    folder = TESTS.parents[1] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the shared corpora are not beside the checkout")
    return folder
