"""The manual's links lead somewhere, and its options exist."""

import re
from pathlib import Path

import pytest

from vottool.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [page for pattern in ("*.md", "docs/*.md", "demo/*.md", "pretrained/*/*.md") for page in ROOT.glob(pattern)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_options(page):
    text, broken = page.read_text("utf-8"), []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    for name, rest in re.findall(r"^vottool ([a-z-]+) ([^#\n]*)", text, re.MULTILINE):
        if name in main.commands:
            known = {option for parameter in main.commands[name].params for option in parameter.opts}
            broken += [f"{name} {option}" for option in re.findall(r"--[a-z-]+", rest) if option not in known]
    assert broken == []
