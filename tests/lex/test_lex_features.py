"""Feature values on the slides' examples."""

import math
from collections import Counter

import numpy as np
import pytest

from lexaccess import Lexicon, Settings
from lexaccess.align.sequences import Pairs
from lexaccess.candidates import Candidates
from lexaccess.features.family import Spelling
from lexaccess.features.vector import FAMILIES
from lexaccess.knowledge.articulation import ArticulatoryModel, frame_values
from lexaccess.knowledge.summary import Knowledge
from lexaccess.phonetics.inventory import Inventory
from lexaccess.phonetics.notation import parse, spell
from lexaccess.settings import FAMILIES as FAMILY_NAMES
from lexaccess.wordlist import WordList

ENTRIES = [("probably", "p r aa b ax b l iy"), ("problem", "p r aa b l ax m"), ("sense", "s eh n s")]
ENTRIES += [("and", "ae n d"), ("and", "ax n d")]
HEARD = [("probably", "p r aa l iy"), ("probably", "p r aa l iy"), ("problem", "p r aa b l ax m"), ("and", "ae n")]
INVENTORY = Inventory(parse("p r aa b ax l iy m s eh eh_n n t ae d"))


def encode(*transcriptions):
    return INVENTORY.encode([parse(transcription) for transcription in transcriptions])


@pytest.fixture(scope="module")
def features():
    lexicon = Lexicon.of(ENTRIES, {"and": 70, "probably": 10, "problem": 10, "sense": 10})
    wordlist, settings = WordList(lexicon, INVENTORY, lexicon), Settings(features="all,best")
    words, surfaces = zip(*HEARD, strict=True)
    knowledge = Knowledge.fit(lexicon.find(words), encode(*surfaces), wordlist, settings)
    spelling = Spelling(["-", *(spell(phone, "ARPAbet") for phone in INVENTORY.phones)], 2)

    def features(family, surface, word):
        candidates = Candidates(encode(surface), lexicon.find([word]), wordlist, knowledge, settings)
        found = Counter()
        for _, feature, value in zip(*FAMILIES[family].compute(candidates), strict=True):
            found[FAMILIES[family].name(feature, spelling)] += value
        return dict(found)

    return features


def test_every_selectable_family_exists():
    assert set(FAMILIES) == set(FAMILY_NAMES)


def test_dictionary(features):
    assert features("dictionary", "pcl p r aa bcl b ax bcl b l iy", "probably") == {"exactly a baseform": 1}
    assert features("dictionary", "pcl p r aa bcl b ax bcl b l iy", "problem") == {}
    assert features("dictionary", "ax n d", "and") == {"exactly a baseform": 1}
    assert features("dictionary", "ax n", "and") == {}


def test_length(features):
    assert features("length", "p r aa l iy", "probably") == {"difference -3 for this word": 1}
    assert features("length", "p r", "probably") == {"difference < -3 for this word": 1}
    assert features("length", "ae n", "and") == {"difference -1 for this word": 1}


def test_tfidf(features):
    in_two_of_four_words, in_one = math.log(4 / 2) / 4, math.log(4 / 1) / 4
    expected = {"p r": in_two_of_four_words, "r aa": in_two_of_four_words, "aa l": in_one, "l iy": in_one}
    assert features("tfidf", "p r aa l iy", "probably") == pytest.approx(
        {f"{bigram} in this word": value for bigram, value in expected.items()}
    )
    assert features("tfidf", "n", "and") == {}


def test_alignment_is_normalised_by_baseform_phone(features):
    kept = {f"{phone} → {phone}": 1 for phone in ("p", "r", "aa", "l", "iy")}
    assert features("alignment", "p r aa b l iy", "probably") == kept | {"b → b": 0.5, "b → -": 0.5, "ax → -": 1}


def test_alignment_sums_over_baseforms_and_normalises_insertions_by_surface_length(features):
    expected = {"ae → ae": 1, "ax → ae": 1, "n → n": 1, "d → d": 1, "- → s": 2 / (4 * 2)}
    assert features("alignment", "ae n d s", "and") == expected


def test_sense_is_explained_by_asynchrony_alone():
    """The slides' figure: the velum opens early, giving eh_n, and closes early, giving t."""
    pairs = Pairs(encode("s eh n s"), encode("s eh eh_n n t s"))
    frames = ArticulatoryModel.untrained().align(pairs, INVENTORY)
    assert frames.position[::-1].tolist() == [0, 1, 2, 3, 4, 5]
    assert frames.indices[::-1, 1].tolist() == [0, 1, 1, 2, 2, 3]  # tongue tip
    assert frames.indices[::-1, 3].tolist() == [0, 1, 2, 2, 3, 3]  # glottis and velum
    assert np.array_equal(*frame_values(pairs, frames, INVENTORY))


def test_articulatory_features_of_sense(features):
    said = "s eh_n n t s"
    shares = features("artic-alignment", said, "sense")
    changed = {name for name in shares if name.split(" → ")[0].split()[-1] != name.split(" → ")[1]}
    assert changed == {"velum closed → open"}  # this vowel is nasal from its start; the t needs no substitution
    assert sum(shares.values()) == pytest.approx(7)
    assert features("asynchrony", said, "sense")["lips and tongue against glottis and velum in [-1, 0)"] == 1
    assert all("[0, 1)" in name for name in features("asynchrony", "s eh n s", "sense"))
    likelihoods = [features("artic-likelihood", form, "sense")["log-likelihood"] for form in (said, "s eh n p s")]
    assert likelihoods[0] > likelihoods[1]


def test_word_statistics(features):
    assert features("counts", "n", "probably")["log training tokens"] == pytest.approx(math.log(3))
    assert features("counts", "n", "sense")["log training tokens"] == 0
    heard, unheard = (features("counts", "n", word)["heard beyond its frequency"] for word in ("probably", "sense"))
    assert heard > 0 > unheard
    assert features("variants", "p r aa l iy", "probably")["log times heard so"] == pytest.approx(math.log(3))
    assert features("variants", "p r aa l iy", "problem")["heard so in training"] == 0
    common, rare = (features("frequency", "n", word)["log frequency"] for word in ("and", "sense"))
    assert common - rare == pytest.approx(math.log(7))
