"""The examples in the docstrings run as they are printed, with the names of `vottool` at hand."""

import doctest
import importlib
import shutil
from pathlib import Path

import pytest
from synthetic import recording

import vottool

ROOT = Path(__file__).parents[2]
MODULES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "vottool").rglob("*.py")
    if ">>> " in path.read_text(encoding="utf-8")
)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """`examples`, `demo`, and `marked`, which has four speakers with manual and automatic marks."""
    folder = tmp_path_factory.mktemp("study")
    for name in ("examples", "demo"):
        shutil.copytree(ROOT / name, folder / name)
    for speaker in range(4):
        vots = [15 + 8 * index + speaker for index in range(10)]
        recording(folder / "marked" / f"s{speaker + 1}" / "list.wav", vots, seed=speaker)
    assert not vottool.predict(folder / "marked").failures
    return folder


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_run(name, study, tmp_path, monkeypatch):
    api = {name: getattr(vottool, name) for name in vottool.__all__} | {"vottool": vottool}
    found = doctest.DocTestFinder().find(importlib.import_module(name), extraglobs=api)
    examples = [each for each in found if each.examples]
    assert examples
    for example in examples:
        monkeypatch.chdir(shutil.copytree(study, tmp_path / example.name))
        assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed == 0
