"""The IPA chart, and how far apart two phones are. Inside the package every phone is an IPA string in NFD."""

from dataclasses import dataclass
from functools import cache

PLACES = (
    *("bilabial", "labiodental", "dental", "alveolar", "postalveolar", "retroflex"),
    *("palatal", "velar", "uvular", "pharyngeal", "glottal"),
)
# One cell for each place: the voiceless letter, then the voiced one.
_CONSONANT_CHART = {
    "stop": "pb -- -- td -- ʈɖ cɟ kɡ qɢ ʡ- ʔ-",
    "nasal": "-m -ɱ -- -n -- -ɳ -ɲ -ŋ -ɴ -- --",
    "trill": "-ʙ -- -- -r -- -- -- -- -ʀ ʜʢ --",
    "tap": "-- -ⱱ -- -ɾ -- -ɽ -- -- -- -- --",
    "fricative": "ɸβ fv θð sz ʃʒ ʂʐ çʝ xɣ χʁ ħʕ hɦ",
    "sibilant": "-- -- -- -- -- -- ɕʑ ɧ- -- -- --",
    "lateral fricative": "-- -- -- ɬɮ -- -- -- -- -- -- --",
    "approximant": "ʍw -ʋ -- -ɹ -- -ɻ -j -ɰ -- -- --",
    "rounded approximant": "-- -- -- -- -- -- -ɥ -- -- -- --",
    "lateral": "-- -- -- -l -- -ɭ -ʎ -ʟ -- -- --",
    "lateral tap": "-- -- -- -ɺ -- -- -- -- -- -- --",
    "implosive": "-ɓ -- -- -ɗ -- -- -ʄ -ɠ -ʛ -- --",
    "click": "ʘ- -- ǀ- ǁ- ǃ- -- ǂ- -- -- -- --",
}
# From close to open. Front, central and back cells: the unrounded letter, then the rounded one.
_VOWEL_CHART = ("iy ɨʉ ɯu", "ɪʏ ᵻᵿ -ʊ", "eø ɘɵ ɤo", "-- ə- --", "ɛœ ɜɞ ʌɔ", "æ- ɐ- --", "aɶ -- ɑɒ")

TIE = "\u0361"
NASAL = "\u0303"
SYLLABIC = "\u0329"
NONSYLLABIC = "\u032f"
VOICELESS = "\u0325"
VOICED = "\u032c"
RHOTIC = "˞"
VELARISED = "ˠ"
UNRELEASED = "\u031a"
# Unicode's modifier letters, combining marks and superscript letters, such as ʰ, the tense mark of t͈, and the ᵐ of ᵐb.
_MARK_RANGES = ((0x02B0, 0x0360), (0x1D2C, 0x1D6A), (0x1D9B, 0x1DFF), (0x2071, 0x2071), (0x207F, 0x207F))
DIACRITICS = "".join(chr(code) for first, last in _MARK_RANGES for code in range(first, last + 1))

# Phones that stand in for each other more often than their places in the chart suggest.
_NEIGHBOURS = {
    frozenset(pair.split())
    for pair in ("r ɹ", "ɲ n", "ç h", "ɐ ʌ", "e eɪ", "o oʊ", "a ɑ", "j i", "w u", "ɾ t", "ɾ d", "ʔ t", "ɹ ɜ˞", "ɹ ə˞")
}


@dataclass(frozen=True)
class Consonant:
    place: str
    manner: str
    voiced: bool


@dataclass(frozen=True)
class Vowel:
    height: int  # 0 close to 6 open
    backness: int  # 0 front to 2 back
    rounded: bool


LETTERS: dict[str, Consonant | Vowel] = {
    letter: Consonant(place, manner, bool(voiced))
    for manner, row in _CONSONANT_CHART.items()
    for place, cell in zip(PLACES, row.split(), strict=True)
    for voiced, letter in enumerate(cell)
    if letter != "-"
} | {
    letter: Vowel(height, backness, bool(rounded))
    for height, row in enumerate(_VOWEL_CHART)
    for backness, cell in enumerate(row.split())
    for rounded, letter in enumerate(cell)
    if letter != "-"
}


@dataclass(frozen=True)
class Phone:
    letters: str  # two for an affricate or a diphthong
    sound: Consonant | Vowel
    marks: frozenset[str]

    @property
    def glide(self) -> str:
        """Where a diphthong ends; empty for any other phone."""
        return self.letters[1:] if isinstance(self.sound, Vowel) else ""


@cache
def describe(symbol: str) -> Phone:
    letters = "".join(character for character in symbol if character in LETTERS)
    marks = frozenset(character for character in symbol if character in DIACRITICS)
    sound, last = LETTERS[letters[0]], LETTERS[letters[-1]]
    if isinstance(sound, Consonant) and isinstance(last, Consonant) and len(letters) > 1:
        sound = Consonant(last.place, sound.manner if sound.manner == last.manner else "affricate", sound.voiced)
    return Phone(letters, sound, marks)


def is_vowel(symbol: str) -> bool:
    return isinstance(describe(symbol).sound, Vowel)


def traits(symbol: str) -> set[str]:
    """The natural classes that a phone belongs to."""
    phone = describe(symbol)
    match phone.sound:
        case Consonant(place, manner, voiced):
            classes = {"consonant", place, manner, "voiced" if voiced else "voiceless"}
        case Vowel(height, backness, rounded):
            classes = {"vowel", f"height {height // 2}", f"backness {backness}", "rounded" if rounded else "spread"}
    return classes | phone.marks | {f"letter {phone.letters}"} | ({"diphthong"} if phone.glide else set())


def distance(first: str, second: str) -> float:
    """0 for the same phone, about 1 for one changed feature, 3 between a consonant and a vowel."""
    a, b = describe(first), describe(second)
    marks = 0.2 * len((a.marks ^ b.marks) - {RHOTIC})
    if frozenset(phone.letters + RHOTIC * (RHOTIC in phone.marks) for phone in (a, b)) in _NEIGHBOURS:
        return 0.3 + marks
    marks += (RHOTIC in a.marks) != (RHOTIC in b.marks)
    match a.sound, b.sound:
        case Consonant() as x, Consonant() as y:
            place = min(abs(PLACES.index(x.place) - PLACES.index(y.place)), 2)
            return marks + 0.5 * place + (x.manner != y.manner) + 0.6 * (x.voiced != y.voiced)
        case Vowel() as v, Vowel() as w:
            quality = 0.25 * abs(v.height - w.height) + 0.35 * abs(v.backness - w.backness)
            return marks + quality + 0.3 * (v.rounded != w.rounded) + 0.5 * (a.glide != b.glide)
    return 3.0
