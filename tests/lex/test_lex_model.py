import itertools
from dataclasses import replace

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import lexaccess
from lexaccess import (
    LexaccessError,
    Lexicon,
    Settings,
    Token,
    training,  # noqa: F401  (it loads scipy, whose threads are counted too)
)
from lexaccess.knowledge.summary import Knowledge
from lexaccess.phonetics.notation import parse
from lexaccess.settings import FAMILIES, LEARNERS


def best(model, *transcriptions):
    return [guesses[0].word for guesses in model.predict(transcriptions)]


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("features", ["best", "dp+", "all"])
def test_each_learner_learns_each_set(tokens, lexicon, features, learner):
    model = lexaccess.train(tokens, lexicon, Settings(features, learner, regularisation=1))
    assert best(model, "p r aa l iy", "ae n", "w aa dx er", "hh ae n") == ["probably", "and", "water", "hand"]


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_alone_beats_chance(tokens, lexicon, family):
    model = lexaccess.train(tokens, lexicon, Settings(family, regularisation=1))
    assert lexaccess.evaluate(model, tokens, baselines=False).overall.error < 100 * (1 - 1 / len(lexicon.words)) - 1


def test_flapping_carries_over_to_an_unseen_word(model):
    assert best(model, "b ah dx er", "b ah k er") == ["butter", "bucker"]


def test_a_new_lexicon_needs_no_retraining(model):
    other = Lexicon.of([("city", "S IH1 T IY0"), ("sicky", "S IH1 K IY0"), ("probably", "P R AA1 B AH0 B L IY0")])
    assert best(model.with_lexicon(other), "s ih dx iy", "p r aa l iy") == ["city", "probably"]


def test_what_was_learned_about_a_word_follows_it_into_a_new_lexicon(tokens, lexicon):
    model = lexaccess.train(tokens, lexicon, Settings("dp+", "pa"))
    other = Lexicon.of([("aardvark", "aa r d"), ("an", "ae n"), ("and", "ae n d"), ("and", "ax n d")])
    assert model.with_lexicon(other).predict(["ae n"], top=1) == [[pytest.approx(model.predict(["ae n"])[0][0])]]


def test_a_rare_new_word_yields_to_a_common_homophone(model):
    other = Lexicon.of([("buttah", "b ah t er"), ("butter", "b ah t er")], {"buttah": 1, "butter": 10**9})
    common, rare = model.with_lexicon(other).predict(["b ah dx er"])[0]
    assert (common.word, rare.word) == ("butter", "buttah")
    assert common.score - rare.score > 5


def test_a_prediction_does_not_depend_on_its_batch(model):
    forms = ["w aa dx er", "en", "p r aa l iy", "en", "aa " * 100]
    for form, guesses in zip(forms, model.predict(forms), strict=True):
        (alone,) = model.predict([form])
        assert dict(alone) == pytest.approx(dict(guesses), abs=1e-3)


def test_top_may_exceed_the_shortlist_and_the_lexicon(tokens, lexicon):
    model = lexaccess.train(tokens, lexicon, Settings("edit", shortlist=3))
    assert sorted(guess.word for guess in model.predict(["ae n"], top=99)[0]) == lexicon.words
    assert model.predict([]) == []


def test_training_is_repeatable(model, tokens, lexicon):
    assert lexaccess.train(tokens, lexicon).weights.tolist() == model.weights.tolist()


def test_heard_variants_are_weighed_out_of_fold(lexicon):
    """The two words are said alike, and never twice the same. Only in fold could the heard forms tell them apart."""
    forms = [f"{vowel} t er" for vowel in ("aa", "ih", "ow", "uw", "ae", "iy", "eh", "ao", "ey", "ah", "uh", "ay")]
    tokens = [Token.of(("two", "too")[k % 2], form) for k, form in enumerate(forms)]
    model = lexaccess.train(tokens, lexicon, Settings("edit,variants", regularisation=0.1))
    heard, other = lexaccess.explain(model, forms[0], ["two", "too"])
    assert any(name.startswith("variants") for name in heard.contributions)
    assert sum(heard.contributions.values()) < sum(other.contributions.values()) + 1


def test_memory_is_left_out_when_folds_share_no_word(tokens, lexicon):
    by_word = [replace(token, fold=token.word) for token in tokens]
    assert lexaccess.train(by_word, lexicon).settings.families == Settings("portable").families


def test_tokens_outside_the_lexicon_are_reported(tokens, lexicon, caplog):
    model = lexaccess.train([*tokens, Token.of("zebra", "z iy")], lexicon, Settings("edit"))
    assert model.provenance["tokens"] == len(tokens)
    assert "zebra" in caplog.text
    with pytest.raises(LexaccessError, match="0 of the 1 training tokens"):
        lexaccess.train([Token.of("zebra", "z iy")], lexicon)


@pytest.mark.parametrize("features", ["all,best", "dictionary", "tfidf"])
@pytest.mark.parametrize("learner", LEARNERS)
def test_the_smallest_training_set(features, learner):
    tokens = [Token.of("a", "ax"), Token.of("a", "ih")]
    model = lexaccess.train(tokens, Lexicon.of([("a", "ey")]), Settings(features, learner))
    assert best(model, "ax") == ["a"]


def test_explanations_add_up_to_the_scores(tokens, lexicon):
    model = lexaccess.train(tokens, lexicon, Settings("all,best", regularisation=1))
    (guesses,) = model.predict(["w aa dx er"])
    explanations = lexaccess.explain(model, "w aa dx er", [guess.word for guess in guesses])
    totals = [sum(explanation.contributions.values()) for explanation in explanations]
    assert totals == pytest.approx([guess.score for guess in guesses], abs=1e-4)
    assert explanations[0].alignment == [("w", "w"), ("ao", "aa"), ("t", "dx"), ("er", "er")]


def test_feature_selection():
    assert Settings("DP+,no-length").families == ("dictionary", "tfidf", "alignment")
    for features in ("dp", "no-edit", ""):
        with pytest.raises(LexaccessError, match="feature"):
            Settings(features)


def test_the_pretrained_model_knows_english_and_no_particular_word():
    model = lexaccess.load_model()
    forms = ["p r aa l iy", "DH AH0", "[ˈwɑɾɚ]", "b ɔ ɪ", "s ah m th ih n"]
    assert best(model, *forms) == ["probably", "the", "water", "boy", "something"]
    assert model.settings.families == Settings("portable").families
    assert (model.training_lexicon, model.knowledge.variants, model.knowledge.word_counts.size) == (None, None, 0)


def test_a_model_carries_over_to_common_words_that_its_tokens_lack(model, english):
    """The lexicon's commonest words are never said, which would make the weight of frequency negative."""
    model = model.with_lexicon(english.lexicon)
    assert best(model, "dh ax", "t uw", "y uw", "w aa dx er") == ["the", "to", "you", "water"]


def test_the_weight_of_frequency_is_never_negative():
    entries = {"bee": "b iy", "be": "b iy", "tee": "t iy", "tea": "t iy"}
    lexicon = Lexicon.of(entries.items(), {"bee": 1, "be": 2, "tee": 1, "tea": 2})
    model = lexaccess.train(
        [Token.of(word, entries[word]) for word in ("bee", "tee")] * 4, lexicon, Settings("portable")
    )
    assert best(model.with_lexicon(Lexicon.of([("sea", "s iy"), ("see", "s iy")])), "s iy") == ["see"]


def test_training_uses_one_thread_and_then_gives_them_back(tokens, lexicon, monkeypatch):
    def threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    during, fit = set(), Knowledge.fit
    monkeypatch.setattr(Knowledge, "fit", lambda *arguments: during.update(threads()) or fit(*arguments))
    with threadpool_limits(2):
        before = threads()
        lexaccess.train(tokens, lexicon, Settings("edit"))
        assert (during, threads()) == ({1} if before else set(), before)


def test_a_match_is_the_score_without_frequency(model):
    (explanation,) = lexaccess.explain(model, "w aa dx er", ["water"])
    kept = [value for name, value in explanation.contributions.items() if not name.startswith(("frequency", "counts"))]
    water, silence, walker = model.match([("w aa dx er", "Water"), ("sil", "water"), ("w aa dx er", "walker")])
    assert water.score == pytest.approx(sum(kept), abs=1e-4)
    assert 1 > water.probability > walker.probability > silence.probability == 0
    with pytest.raises(LexaccessError, match="'zebra' is not in the lexicon"):
        model.match([("z iy", "zebra")])


def test_the_probabilities_of_a_words_forms_add_up_to_one(english):
    phones = english.inventory.phones
    forms = [Token("", form) for length in (1, 2) for form in itertools.product(phones, repeat=length)]
    assert 0.85 < sum(match.probability for match in english.match((form, "oh") for form in forms)) <= 1


def test_the_english_lexicon_is_cmudict_with_wordfreqs_figures():
    lexicon = lexaccess.english_lexicon()
    assert lexicon.frequencies is None
    assert lexicon.baseforms_of("tomato") == [parse("t ax m ey t ow"), parse("t ax m aa t ow")]
    assert list(lexicon.baseforms)[-1] == lexicon.baseforms[-1]
    assert lexicon.with_frequencies("en").frequencies[lexicon.numbers["the"]] == pytest.approx(0.05, rel=0.2)
