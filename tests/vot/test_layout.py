import ast
import tomllib
from pathlib import Path

import vottool

ROOT = Path(__file__).parents[2]
# Each may import those in the rows before its own.
LAYERS = [
    ["errors", "defaults", "pretrained", "__version__"],
    ["files"],
    ["audio"],
    ["tokens"],
    ["models", "running"],
    ["aligning", "learning"],
    ["measuring"],
    ["review", "evaluation"],
    ["cli"],
    ["__init__", "__main__"],
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None)
            for name in node.names:
                package, *parts = [*(module.split(".") if module else []), *name.name.split(".")]
                if package == "vottool" and parts:
                    yield parts[0]


def test_folders_import_only_downward():
    upward = [
        f"{path.relative_to(ROOT)} imports {other}"
        for path in (ROOT / "vottool").rglob("*.py")
        for own in [path.relative_to(ROOT).parts[1].removesuffix(".py")]
        for other in imported_parts(path)
        if other != own and LEVEL[other] >= LEVEL[own]
    ]
    assert upward == []


def test_the_declared_api_can_be_imported():
    assert {"predict", "Predictor", "export", "train", "VotError"} <= set(vottool.__all__)
    for name in vottool.__all__:
        assert getattr(vottool, name).__name__ == name


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    folders = [path.parent for top in ("vottool", "lexaccess") for path in (ROOT / top).rglob("__init__.py")]
    assert {".".join(folder.relative_to(ROOT).parts) for folder in folders} <= set(listed)
