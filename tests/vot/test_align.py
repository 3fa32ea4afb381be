"""`vottool align` on the example, whose synthetic voice says "pie, buy, tie, die, cap, gap"."""

import itertools
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import espeakng_loader
import numpy as np
import pytest
import soundfile
import soxr
from synthetic import RATE, edit_tier, write_audio, write_grid

from vottool.aligning import following
from vottool.aligning.aligner import Aligner, has_words_to_align
from vottool.aligning.utterance import align
from vottool.files import corpus, textgrid

EXAMPLE = Path(__file__).parents[2] / "examples" / "synthetic_words.wav"
SAMPLES = soxr.resample(*soundfile.read(EXAMPLE), RATE)
SECONDS = len(SAMPLES) / RATE
SPANS = textgrid.read(EXAMPLE.with_suffix(".TextGrid")).named("words")[0].labelled()
WORDS = [word.label for word in SPANS]
TEXT = "Pie, buy... [coughs] TIE\r\ndie; cap? Gap!\r\n"


def cut(index):
    """One word, with half of the pause to each side."""
    edges = [0, *((a.end + b.start) / 2 for a, b in itertools.pairwise(SPANS)), SECONDS]
    return SAMPLES[round(edges[index] * RATE) : round(edges[index + 1] * RATE)]


def said(*words):
    return np.concatenate([cut(WORDS.index(word)) if isinstance(word, str) else word for word in words])


@pytest.fixture
def folder(tmp_path):
    write_audio(tmp_path / "a.wav", SAMPLES)
    return tmp_path


def type_in(folder, text, name="a.txt", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def labels(folder, tier):
    (found,) = textgrid.read(folder / "a.TextGrid").named(tier)
    return [interval.label for interval in found.labelled() if not interval.label.startswith("vottool [")]


def assert_in_place(folder, tier="words", spans=SPANS):
    found = textgrid.read(folder / "a.TextGrid").named(tier)[0].labelled()
    assert [word.label for word in found] == [word.label for word in spans]
    assert [word.start for word in found] == pytest.approx([word.start for word in spans], abs=0.1)


@pytest.mark.parametrize("name", ["a.txt", "a.lab", "a.TXT"])
def test_a_transcript_gives_words_and_phones(folder, run, name):
    type_in(folder, TEXT, name)
    assert "[coughs] (1)" in run("align", folder, "--language", "en").stderr
    assert_in_place(folder)
    assert labels(folder, "phones")[:4] == ["p", "ˈaɪ", "b", "ˈaɪ"] and labels(folder, "unsaid") == []


def test_the_stops_measure_as_with_the_examples_own_tiers(folder, run):
    type_in(folder, TEXT)
    run("align", folder, "--language", "en")
    rows, known = run("predict", folder).rows, run("predict", EXAMPLE, "--out-dir", folder / "out").rows
    assert [float(row["lag_ms"]) for row in rows] == pytest.approx([float(row["lag_ms"]) for row in known], abs=3)


def test_a_skipped_word_is_kept_where_it_was_due(folder, run):
    words = type_in(folder, "pie\nbuy\nkitchen\ntie\ndie\ncap\ngap\npoodle\n", "list.txt")
    assert '"kitchen", "poodle"' in run("align", folder, "--language", "en", "--words", words).stderr
    assert_in_place(folder)
    _, kitchen, poodle = textgrid.read(folder / "a.TextGrid").named("unsaid")[0].intervals
    assert (kitchen.label, poodle.label) == ("kitchen /k ˈɪ tʃ ə n/", "poodle /p ˈu d ə l/")
    assert SPANS[1].start < kitchen.start < SPANS[2].start < SPANS[-1].start < poodle.start


def test_repeats_and_coughs():
    cough = np.random.default_rng(0).normal(0, 0.2, 4000) * np.linspace(1, 0, 4000) ** 2
    found = align(said("pie", "cap", "cap", cough, "die", "gap"), "pie cap die gap", "en")
    assert [word.label for word in found] == ["pie", "cap", "cap", "die", "gap"]


def test_a_repeat_is_not_taken_for_a_skipped_word():
    found = align(said("pie", "cap", "cap", "die", "gap"), "pie cap tooth die gap", "en")
    assert list(dict.fromkeys(word.label for word in found)) == ["pie", "cap", "die", "gap"]


def test_a_long_text_is_followed_past_a_passage_that_was_left_out():
    order = np.random.default_rng(0).choice(WORDS, 100).tolist()
    left_out = ["mushroom", "soon", "fishing", "lesson"] * (following._NEAR // 3)
    found = align(said(*order), " ".join(order[:50] + left_out + order[50:]), "en")
    assert [word.label for word in found] == order


def test_a_transcript_that_does_not_fit_is_named_and_nothing_is_written(folder, run):
    type_in(folder, "She sells seashells on Monday evenings in Louisiana.")
    assert "a.txt does not fit" in run("align", folder, "--language", "en", code=1).stderr
    assert not (folder / "a.TextGrid").exists()


@pytest.mark.parametrize("samples", [np.zeros(RATE), np.random.default_rng(0).normal(0, 0.01, RATE), np.ones(50) / 2])
def test_a_trial_with_no_speech_keeps_its_word_as_unsaid(folder, run, samples):
    write_audio(folder / "a.wav", samples)
    type_in(folder, "pie")
    assert "not heard" in run("align", folder, "--language", "en").stderr
    assert (labels(folder, "phones"), labels(folder, "unsaid")) == ([], ["pie /p ˈaɪ/"])


def test_a_rerun_keeps_corrections_until_overwrite(folder, run):
    type_in(folder, TEXT)
    run("align", folder, "--language", "en")
    grid = folder / "a.TextGrid"
    grid.write_text(corrected := grid.read_text("utf-8").replace('"p"', '"pʰ"'), "utf-8")
    assert "aligned already (1)" in run("align", folder, "--language", "en").stderr
    assert grid.read_text("utf-8") == corrected
    run("align", folder, "--language", "en", "--overwrite")
    assert labels(folder, "phones")[0] == "p" and len(textgrid.read(grid).tiers) == 3


def test_another_aligners_tiers_are_never_replaced(folder, run):
    type_in(folder, TEXT)
    (folder / "a.TextGrid").write_bytes(theirs := EXAMPLE.with_suffix(".TextGrid").read_bytes())
    run("align", folder, "--language", "en", "--overwrite")
    assert (folder / "a.TextGrid").read_bytes() == theirs


@pytest.mark.parametrize(("name", "ours"), [("words", "aligned words"), ("Words", "aligned words"), ("Ana", "words")])
def test_the_users_own_tier_gives_the_words_and_stays(folder, run, name, ours):
    middle = (SPANS[2].end + SPANS[3].start) / 2
    write_grid(
        folder / "a.TextGrid", SECONDS, {name: [(0, middle, "Pie, buy, tie."), (middle, SECONDS, "Die cap gap")]}
    )
    (own,) = textgrid.read(folder / "a.TextGrid").tiers
    for again in ([], ["--overwrite"]):
        run("align", folder, "--language", "en", *again)
        assert_in_place(folder, ours)
        tiers = textgrid.read(folder / "a.TextGrid").tiers
        assert tiers[0] == own and len(tiers) == 4


def test_corrected_words_can_be_aligned_again_without_losing_the_unsaid(folder, run):
    type_in(folder, "pie buy kitchen tie die cap gap")
    run("align", folder, "--language", "en")
    run("align", folder, "--language", "en", "--text-tier", "words", "--overwrite")
    assert_in_place(folder, "aligned words")
    assert labels(folder, "words") == WORDS and labels(folder, "unsaid") == ["kitchen /k ˈɪ tʃ ə n/"]


def test_an_interval_that_does_not_fit_is_named(folder, run):
    wrong = SPANS[2]._replace(label="she usually sings")
    write_grid(folder / "a.TextGrid", SECONDS, {"text": [*SPANS[:2], wrong, *SPANS[3:]]})
    assert f'"she usually sings" at {wrong.start:.2f} s' in run("align", folder, "--language", "en").stderr
    assert_in_place(folder, spans=SPANS[:2] + SPANS[3:])
    assert len(labels(folder, "unsaid")) == 3


def test_speakers_on_their_own_channels_get_their_own_tiers(folder, run):
    first = np.arange(len(SAMPLES)) < len(said(*WORDS[:3]))
    write_audio(folder / "a.wav", np.stack([SAMPLES * ~first, SAMPLES * first], axis=1))
    write_grid(folder / "a.TextGrid", SECONDS, {"Ana": SPANS[:3], "Ben": SPANS[3:]})
    assert "--text-tier" in run("align", folder, "--language", "en", code=1).stderr
    run("align", folder, "--language", "en", "--text-tier", "Ana", "--text-tier", "Ben")
    assert_in_place(folder, "Ana - words", SPANS[:3])
    assert_in_place(folder, "Ben - words", SPANS[3:])


def test_a_speaker_without_phones_is_aligned_beside_one_who_has_them(folder, run):
    write_grid(folder / "a.TextGrid", SECONDS, {"Ana - phones": [(0.1, 0.2, "P")], "Ben - utterances": SPANS[3:]})
    run("align", folder, "--language", "en")
    assert_in_place(folder, "Ben - words", SPANS[3:])
    assert labels(folder, "Ana - phones") == ["P"]


def test_a_typed_dialogue_gives_each_speaker_tiers(folder, run):
    type_in(folder, "Ana: Pie, buy.\nBen: Tie, die.\nAna: Cap, gap.\n")
    run("align", folder, "--language", "en")
    assert_in_place(folder, "Ana - words", SPANS[:2] + SPANS[4:])
    assert_in_place(folder, "Ben - words", SPANS[2:4])


def test_audacity_labels(folder, run):
    type_in(folder, "".join(f"{word.start:f}\t{word.end:f}\t{word.label}\n" for word in SPANS[::2]))
    run("align", folder, "--language", "en")
    assert_in_place(folder, spans=SPANS[::2])


def test_the_users_dictionary_comes_first(folder, run):
    type_in(folder, TEXT.replace("Pie", "Xq"))
    own = type_in(folder, "xq\tpʰ aj\nbuy\tB AY2\n", "own.dict")
    run("align", folder, "--language", "en", "--dictionary", own)
    assert labels(folder, "phones")[:6] == ["pʰ", "aj", "b", "ˌaɪ", "t", "ˈaɪ"]


def test_another_encoding_is_named_and_then_read(folder, run):
    type_in(folder, "“Pie”, buy, tie, die, cap, gap", encoding="cp1252")
    assert "--encoding" in run("align", folder, "--language", "en", code=1).stderr
    run("align", folder, "--language", "en", "--encoding", "cp1252")
    assert_in_place(folder)


def test_out_dir_leaves_the_recordings_folder_alone(folder, run):
    type_in(folder, TEXT)
    for expected in ("from .txt files (1)", "aligned already (1)"):
        assert expected in run("align", folder, "--language", "en", "--out-dir", folder / "out").stderr
    assert_in_place(folder / "out")
    assert not (folder / "a.TextGrid").exists()


@pytest.mark.parametrize(
    ("options", "cause", "code"),
    [
        ([], "--language", 2),
        (["--words", "list.txt"], "--words needs --language", 2),
        (["--language", "spanish"], "such as es", 2),
        (["--language", "en", "--words", "absent.txt"], "absent.txt does not exist", 2),
        (["--language", "en"], "Put them in a.txt", 1),
    ],
)
def test_what_is_missing_is_named(folder, run, options, cause, code):
    assert cause in run("align", folder, *options, code=code).stderr


def test_the_aligner_travels_to_workers_and_writes_nothing(folder):
    (recording,) = corpus.find(folder, need="audio").recordings
    assert not has_words_to_align(recording, None)
    type_in(folder, TEXT)
    assert has_words_to_align(recording, None)
    grid = pickle.loads(pickle.dumps(Aligner("en"))).align(recording).grid
    assert [tier.name for tier in grid.tiers] == ["words", "phones", "unsaid"]
    assert not has_words_to_align(recording, grid) and not recording.textgrid.exists()


def test_a_word_with_another_vowel_keeps_its_own_stop():
    for text in ("keep", "coop"):
        (word,) = align(said("cap"), text, "en")
        assert word.start == pytest.approx(align(said("cap"), "cap", "en")[0].start, abs=0.02)


@pytest.mark.parametrize("text", ["tissue", "police", "kitchen"])
def test_a_lone_word_is_not_forced_onto_another(text):
    assert align(said("buy"), text, "en") is None


def test_a_changed_transcript_is_aligned_anew(folder, run):
    type_in(folder, "Ana: pie buy\nBen: tie die\nAna: cap")
    run("align", folder, "--language", "en")
    type_in(folder, "Ana: Pie, buy!\r\nBen: Tie, die.\r\nAna: Cap [coughs]")
    assert "aligned already" in run("align", folder, "--language", "en").stderr
    type_in(folder, TEXT)
    assert "a.txt has changed" in run("align", folder, "--language", "en").stderr
    assert_in_place(folder)
    assert len(textgrid.read(folder / "a.TextGrid").tiers) == 3


def test_a_changed_transcript_never_costs_a_correction(folder, run):
    type_in(folder, "pie buy tie die")
    run("align", folder, "--language", "en")
    edit_tier(folder / "a.TextGrid", "phones", 0, label="pʰ")
    type_in(folder, TEXT)
    for _ in range(2):
        assert "a.txt has changed" in run("align", folder, "--language", "en").stderr
    assert (labels(folder, "phones")[0], labels(folder, "words")) == ("pʰ", WORDS[:4])
    (folder / "a.txt").unlink()  # as when only the sound and the TextGrid are mailed
    assert "Warning" not in run("align", folder, "--language", "en").stderr


def test_corrected_marks_outlive_a_changed_transcript(folder, run):
    type_in(folder, "pie buy tie die cap")
    run("predict", folder, "--language", "en")
    edit_tier(folder / "a.TextGrid", "auto_vot", 2, label="x")
    type_in(folder, TEXT)
    assert "align --overwrite" in run("predict", folder, "--language", "en").stderr
    run("align", folder, "--language", "en", "--overwrite")
    rows = run("predict", folder, "--language", "en").rows
    assert [(row["word"], row["review"]) for row in rows] == [(w, "excluded" if w == "tie" else "auto") for w in WORDS]


def test_a_changed_tier_dictionary_or_language_is_noticed(folder, run):
    write_grid(folder / "a.TextGrid", SECONDS, {"Ana": SPANS, "other": SPANS[:1]})
    run("align", folder, "--language", "en", "--text-tier", "Ana")
    edit_tier(folder / "a.TextGrid", "Ana", 0, label="pi")
    assert 'tier "Ana"' in run("align", folder, "--language", "en").stderr
    assert labels(folder, "words")[0] == "pi"
    assert "language has changed" in run("align", folder, "--language", "en-gb").stderr
    own = type_in(folder, "pi\tpʰ aj\n", "own.dict")
    assert "dictionary has changed" in run("align", folder, "--language", "en-gb", "--dictionary", own).stderr
    assert "Warning" not in run("align", folder, "--language", "en-gb").stderr
    assert labels(folder, "phones")[0] == "pʰ"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_unicode_is_read_as_such_whatever_the_encoding_of_the_rest(folder, run, encoding):
    type_in(folder, "“Pie” buy tie die cap gap café", encoding=encoding)
    run("align", folder, "--language", "en", "--encoding", "cp1252")
    assert labels(folder, "words") == WORDS and labels(folder, "unsaid")[0].startswith("café /")


def test_two_jobs_write_what_one_does(folder, run, tmp_path_factory):
    for number in range(3):
        write_audio(folder / f"{number}.wav", said(*WORDS[number:]))
    words, written = type_in(folder, TEXT, "list.txt"), []
    for jobs in ("1", "2"):
        out = tmp_path_factory.mktemp("out")
        run("align", folder, "--language", "en", "--words", words, "--jobs", jobs, "--out-dir", out)
        written.append({path.name: path.read_bytes() for path in out.iterdir()})
    assert written[0] == written[1] and len(written[0]) == 4


def test_spelling_rules_work_from_a_long_path_with_an_accent(tmp_path):
    home = tmp_path / ("José" + "x" * max(0, 165 - len(str(tmp_path))))
    ignored = shutil.ignore_patterns("[a-dg-z]*_dict")
    shutil.copytree(Path(espeakng_loader.__file__).parent, home / "espeakng_loader", ignore=ignored)
    program = (
        "import os, sys; sys.path.insert(0, sys.argv[1]); from vottool.aligning import espeak; here = os.getcwd()\n"
        "assert espeak.pronounce('pato', 'es')[0] == 'p' and espeak.pronounce('weekend', 'fr')[0] == 'w'\n"
        "assert os.getcwd() == here and sys.modules['espeakng_loader'].__file__.startswith(sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", program, str(home)], check=True)


def test_words_that_follow_closely_in_a_tier_leave_no_speech_over(folder, run):
    pieces = [SAMPLES[round(word.start * RATE) : round(word.end * RATE)] for word in SPANS] * 3
    edges = np.cumsum([0, *map(len, pieces)]) / RATE
    write_audio(folder / "a.wav", np.concatenate(pieces))
    write_grid(folder / "a.TextGrid", edges[-1], {"text": list(zip(edges, edges[1:], WORDS * 3, strict=False))})
    assert "of the speech" not in run("align", folder, "--language", "en").stderr
    assert labels(folder, "words") == WORDS * 3
