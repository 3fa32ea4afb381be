"""Where each phone puts the articulators: the seven variables of articulatory phonology that the slides use."""

from lexaccess.phonetics import ipa

STREAMS = ("lips", "tongue tip", "tongue body", "glottis and velum")
# Each variable: the stream it moves with, and its values in order.
VARIABLES = {
    "lip opening": (0, ("closed", "critical", "narrow", "wide")),
    "tongue tip location": (1, ("dental", "alveolar", "postalveolar", "retroflex")),
    "tongue tip opening": (1, ("closed", "critical", "narrow", "mid", "wide")),
    "tongue body location": (2, ("palatal", "velar", "uvular", "pharyngeal")),
    "tongue body opening": (2, ("closed", "critical", "narrow", "mid-narrow", "mid", "wide")),
    "glottis": (3, ("closed", "voicing", "wide")),
    "velum": (3, ("closed", "open")),
}
_REST = dict(zip(VARIABLES, ("wide", "alveolar", "mid", "uvular", "mid", "voicing", "closed"), strict=True))
_OPENING_BY_HEIGHT = ("narrow", "mid-narrow", "mid-narrow", "mid", "mid", "wide", "wide")


def posture(symbol: str) -> dict[str, str]:
    """The value of each variable during a phone. A diphthong has the posture of its start, raised."""
    phone = ipa.describe(symbol)
    sound = phone.sound
    values = _REST | (_vowel(sound, phone.glide) if isinstance(sound, ipa.Vowel) else _consonant(sound))
    if ipa.RHOTIC in phone.marks or phone.letters == "ɹ":
        values |= {"tongue tip location": "retroflex", "tongue tip opening": "narrow"}
    if phone.letters in ("w", "ʍ") or ipa.VELARISED in phone.marks:
        values |= {"tongue body location": "uvular", "tongue body opening": "narrow"}
    if ipa.NASAL in phone.marks:
        values["velum"] = "open"
    if ipa.VOICELESS in phone.marks:
        values["glottis"] = "wide"
    if ipa.VOICED in phone.marks:
        values["glottis"] = "voicing"
    return values


def _vowel(vowel: ipa.Vowel, glide: str) -> dict[str, str]:
    low = vowel.height >= 5
    locations = ("velar", "uvular", "pharyngeal") if low else ("palatal", "velar", "uvular")
    return {
        "lip opening": "narrow" if vowel.rounded or glide == "ʊ" else "wide",
        "tongue tip opening": "wide" if low or vowel.backness == 2 else "mid",
        "tongue body location": locations[vowel.backness],
        "tongue body opening": _OPENING_BY_HEIGHT[max(vowel.height - 2 * bool(glide), 0)],
    }


def _consonant(consonant: ipa.Consonant) -> dict[str, str]:
    place, manner = consonant.place, consonant.manner
    if manner in ("stop", "nasal", "affricate", "implosive", "click"):
        opening = "closed"
    else:
        opening = "critical" if manner in ("fricative", "sibilant", "lateral fricative") else "narrow"
    values = {"glottis": "voicing" if consonant.voiced else "wide", "velum": "open" if manner == "nasal" else "closed"}
    if place in ("bilabial", "labiodental"):
        return values | {"lip opening": opening}
    if place in VARIABLES["tongue tip location"][1]:
        return values | {"tongue tip location": place, "tongue tip opening": opening}
    if place in VARIABLES["tongue body location"][1]:
        return values | {"tongue body location": place, "tongue body opening": opening, "tongue tip opening": "wide"}
    return values | ({"glottis": "closed"} if opening == "closed" else {})
