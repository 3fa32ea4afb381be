"""The tiers of an ELAN file, as TextGrid tiers on the recording's time line."""

from __future__ import annotations

from pathlib import Path
from xml.etree import ElementTree

from vottool.errors import VotError
from vottool.files.textgrid import Interval, Tier
from vottool.tokens import tiers


def read(path: Path) -> list[Tier]:
    """A tier is named as `Ana - text` where the file has several participants."""
    try:
        document = ElementTree.parse(path).getroot()
        found = [(tier, _intervals(tier, spans)) for spans in [_spans(document)] for tier in document.iter("TIER")]
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise VotError(f"{path} is damaged or is no ELAN file ({error}). Save it again from ELAN.") from error
    several = len({_participant(tier) for tier, intervals in found if intervals} - {""}) > 1
    return [
        Tier(tiers.join(_participant(tier) if several else "", tier.get("TIER_ID", "")), 0, 0, intervals)
        for tier, intervals in found
    ]


def _participant(tier: ElementTree.Element) -> str:
    return tier.get("PARTICIPANT", "").strip() or tier.get("TIER_ID", "").partition("@")[2]


def _spans(document: ElementTree.Element) -> dict[str, tuple[float, float]]:
    """Each annotation's start and end in seconds. One without times of its own has those round it, or its parent's."""
    media = sorted(document.iter("MEDIA_DESCRIPTOR"), key=lambda file: "audio" not in file.get("MIME_TYPE", ""))
    origin = float(media[0].get("TIME_ORIGIN", 0)) if media else 0
    slots = [slot for slot in document.iter("TIME_SLOT") if "TIME_VALUE" in slot.attrib]
    times = {slot.attrib["TIME_SLOT_ID"]: (origin + float(slot.attrib["TIME_VALUE"])) / 1000 for slot in slots}
    timed = [each.attrib for each in document.iter("ALIGNABLE_ANNOTATION")]
    starts, ends = dict(times), dict(times)
    for forward, backward in zip(timed, reversed(timed), strict=True):
        starts.setdefault(forward["TIME_SLOT_REF2"], starts.get(forward["TIME_SLOT_REF1"], 0))
        ends.setdefault(backward["TIME_SLOT_REF1"], ends.get(backward["TIME_SLOT_REF2"], float("inf")))
    spans = {each["ANNOTATION_ID"]: (starts[each["TIME_SLOT_REF1"]], ends[each["TIME_SLOT_REF2"]]) for each in timed}
    parents = {each.attrib["ANNOTATION_ID"]: each.attrib["ANNOTATION_REF"] for each in document.iter("REF_ANNOTATION")}
    for _ in document.iter("TIER"):  # no line of parents is longer than the tiers are many
        spans |= {child: spans[parent] for child, parent in parents.items() if parent in spans}
    return spans


def _intervals(tier: ElementTree.Element, spans: dict[str, tuple[float, float]]) -> tuple[Interval, ...]:
    found = (
        Interval(*spans[each.attrib["ANNOTATION_ID"]], each.findtext("ANNOTATION_VALUE", ""))
        for each in tier.iterfind("ANNOTATION/*")
    )
    return tuple(sorted(found, key=lambda interval: interval.start))
