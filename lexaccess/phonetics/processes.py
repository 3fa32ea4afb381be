"""What can happen to a phone of a citation form in speech, and the phones that each process can happen to."""

from collections.abc import Callable
from functools import cache

from lexaccess.phonetics import ipa
from lexaccess.phonetics.citation import is_reduced_vowel

INSERTION, DELETION, SUBSTITUTION, SYLLABIC = "insertion", "deletion", "substitution", "syllabic"
_OBSTRUENTS = ("stop", "affricate", "fricative", "sibilant")
# Transcribers write these for each other without meaning a change.
_ALIKE = [{"ə", "ɨ"}, {"ɜ", "ə"}, {"h", "ɦ"}, {"u", "ʉ"}, {"ɹ", "r"}]

Rule = Callable[[ipa.Phone, ipa.Phone], bool]  # of the citation phone and the spoken one


@cache
def outcomes(source: str, target: str) -> dict[str, bool]:
    """Each process that the citation phone is open to, and whether it took place. "" is a gap.

    A change of sound that no other process names is a substitution.
    """
    if not source:
        return {INSERTION: bool(target)}
    cited, said = ipa.describe(source), ipa.describe(target) if target else None
    found = {name: said is not None and rule(cited, said) for name, rule in _rules(source).items()}
    changed = said is not None and not _same_sound(cited, said)
    named = any(happened for name, happened in found.items() if name not in ("nasalisation", "unreleased"))
    return {DELETION: said is None, **found, SUBSTITUTION: changed and not named}


def _rules(source: str) -> dict[str, Rule]:
    cited = ipa.describe(source)
    manner = cited.sound.manner if isinstance(cited.sound, ipa.Consonant) else "vowel"
    is_oral_stop = manner == "stop" and cited.letters != "ʔ"
    candidates: dict[str, tuple[bool, Rule]] = {
        "flapping": (cited.letters in ("t", "d"), lambda _, said: said.letters == "ɾ"),
        "nasal-flapping": (cited.letters == "n", lambda _, said: said.letters == "ɾ"),
        "glottalling": (is_oral_stop, lambda _, said: said.letters == "ʔ"),
        "unreleased": (is_oral_stop, lambda _, said: ipa.UNRELEASED in said.marks),
        "nasalisation": (manner == "vowel" and ipa.NASAL not in cited.marks, lambda _, said: ipa.NASAL in said.marks),
        "reduction": (
            manner == "vowel" and not is_reduced_vowel(source),
            lambda cited, said: is_reduced_vowel(said.letters) and not _same_sound(cited, said),
        ),
        SYLLABIC: (
            (manner in ("nasal", "lateral") or cited.letters == "ɹ") and ipa.SYLLABIC not in cited.marks,
            lambda _, said: bool(said.marks & {ipa.SYLLABIC, ipa.RHOTIC}),
        ),
        "devoicing": (manner in _OBSTRUENTS and _is_voiced(cited), _differ_in_voicing),
        "voicing": (manner in _OBSTRUENTS and not _is_voiced(cited) and cited.letters not in "hʔ", _differ_in_voicing),
    }
    return {name: rule for name, (is_open, rule) in candidates.items() if is_open}


def _same_sound(first: ipa.Phone, second: ipa.Phone) -> bool:
    letters = {first.letters, second.letters}
    return (len(letters) == 1 or letters in _ALIKE) and (ipa.RHOTIC in first.marks) == (ipa.RHOTIC in second.marks)


def _is_voiced(phone: ipa.Phone) -> bool:
    by_letter = not isinstance(phone.sound, ipa.Consonant) or phone.sound.voiced
    return ipa.VOICED in phone.marks or (by_letter and ipa.VOICELESS not in phone.marks)


def _differ_in_voicing(first: ipa.Phone, second: ipa.Phone) -> bool:
    match first.sound, second.sound:
        case ipa.Consonant() as a, ipa.Consonant() as b:
            return (a.place, a.manner) == (b.place, b.manner) and _is_voiced(first) != _is_voiced(second)
    return False
