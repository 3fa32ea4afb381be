"""What a user can choose about a model. The command line imports this, so it imports nothing heavy."""

from dataclasses import dataclass

from lexaccess.errors import LexaccessError

_DP_PLUS = ("dictionary", "length", "tfidf", "alignment")
_ALL = (*_DP_PLUS, "artic-alignment", "artic-likelihood", "asynchrony")
_PORTABLE = ("dictionary", "alignment", "edit", "context", "frequency")
MEMORY_FAMILIES = ("counts", "variants")
PRIOR_FAMILIES = ("frequency", "counts")  # they weigh the word and ignore the phones
WORD_FAMILIES = ("length", "tfidf", *MEMORY_FAMILIES)

FEATURE_SETS = {"best": (*_PORTABLE, *MEMORY_FAMILIES), "portable": _PORTABLE, "dp+": _DP_PLUS, "all": _ALL}
FAMILIES = tuple(dict.fromkeys(_ALL + FEATURE_SETS["best"]))
TRAINED_SHORTLIST = 24
UNTRAINED_SHORTLIST = 200
LEARNERS = ("crf", "pa", "pegasos")
PROCESSES = (
    *("deletion", "flapping", "nasal-flapping", "glottalling", "unreleased", "nasalisation", "reduction"),
    *("syllabic", "devoicing", "voicing", "substitution", "insertion"),
)


@dataclass(frozen=True)
class Settings:
    features: str = "best"
    """Sets and families, separated by commas. `no-` leaves a family out, as in "all,no-tfidf"."""
    learner: str = "crf"
    regularisation: float | None = None
    """Higher keeps the weights smaller. None chooses it on held-out training tokens."""
    epochs: int = 10
    """Passes of `pa` and `pegasos`. The CRF runs until it converges."""
    shortlist: int | None = None
    """Words that get the full score. None takes few if the learned edit score picks them, else many."""
    ngram: int = 2
    """Phones in a TF-IDF unit."""
    language: str = "en"
    """Whose word frequencies serve a lexicon that has none: a wordfreq code, or "none"."""

    def __post_init__(self) -> None:
        if not self.families:
            raise LexaccessError(f"{self.features!r} leaves no feature family; name at least one")
        if self.learner not in LEARNERS:
            raise LexaccessError(f"unknown learner {self.learner!r}; choose from {', '.join(LEARNERS)}")
        for name in ("regularisation", "epochs", "shortlist"):
            value = getattr(self, name)
            if value is not None and not 0 < value < float("inf"):
                raise LexaccessError(f"{name} is {value}; it must be a number above 0")
        if self.ngram not in (1, 2, 3):
            raise LexaccessError(f"ngram is {self.ngram}; choose 1, 2 or 3")

    @property
    def families(self) -> tuple[str, ...]:
        chosen: set[str] = set()
        for name in self.features.lower().replace(",", " ").split():
            if name in FEATURE_SETS or name in FAMILIES:
                chosen.update(FEATURE_SETS.get(name, (name,)))
            elif name.removeprefix("no-") in FAMILIES:
                chosen.discard(name.removeprefix("no-"))
            else:
                raise LexaccessError(
                    f"unknown features {name!r}; the sets are {', '.join(FEATURE_SETS)}, "
                    f"and the families are {', '.join(FAMILIES)}"
                )
        return tuple(family for family in FAMILIES if family in chosen)

    @property
    def shortlist_size(self) -> int:
        return self.shortlist or (TRAINED_SHORTLIST if "edit" in self.families else UNTRAINED_SHORTLIST)
