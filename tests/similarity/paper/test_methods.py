import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.similarity.conftest import translations, write_pairs
from xllexeme.senses import Tagger
from xllexeme.similarity import load
from xllexeme.similarity.options import METHODS
from xllexeme.similarity.paper.english import order_weights
from xllexeme.similarity.paper.scorers import WordScorer
from xllexeme.similarity.paper.spaces import FileSpace
from xllexeme.similarity.paper.words import WordReader

CHASE = [
    ("your dog chased my cat", "your dog chased my cat"),
    ("your dog chased my cat", "my cat chased your dog"),
]


def rows_of(cli, *arguments):
    status, output, errors = cli("similarity", *arguments, "--format", "json")
    assert status == 0, errors
    return json.loads(output)


def test_every_method_finds_unseen_translations(cli, trained, tmp_path):
    methods = [word for method in METHODS[1:] for word in ("--method", method)]
    file = write_pairs(tmp_path / "test.tsv", translations(60, seed=2))
    rows = rows_of(cli, "evaluate", file, "--trained", trained, *methods)
    assert [row["mrr"] > 0.9 for row in rows] == [True] * len(METHODS[1:])


@pytest.mark.parametrize("order", ["dtw", "position"])
def test_only_word_order_tells_who_chased_whom(trained, order):
    same, swapped = load(trained=trained, order=order).score(CHASE)
    assert swapped < same - 0.001
    for method in ("decomposition", "optimal", "greedy", "aggregated"):
        assert np.ptp(load(method, trained=trained).score(CHASE)) < (
            0.05 if method == "decomposition" else 1e-5
        )


def test_nouns_pronouns_and_adjectives_weigh_most():
    assert order_weights(["your", "old", "dog", "quickly", "chased", "the", "cat"]) == [2, 2, 2, 1, 1, 1, 2]
    assert order_weights(["ನನ್ನ", "ಬೆಕ್ಕು"]) == [2, 1]


def test_function_words_are_dropped_unless_there_are_no_others(aligned):
    pairs = [("The dog", "my dog"), ("the", "the")]
    assert load("greedy", vectors=aligned).score(pairs) == pytest.approx([1, 1], abs=1e-5)
    assert load("greedy", vectors=aligned, keep_function_words=True).score(pairs)[0] < 0.95


def test_a_sentence_takes_the_vectors_of_its_own_language(tmp_path):
    (tmp_path / "kn.vec").write_text("ನಾಯಿ 1 0\nಮನೆ 1 1\ndog 0 1\n", "utf-8")
    (tmp_path / "en.vec").write_text("dog 1 0\n", "utf-8")
    scorer = load("greedy", vectors=[tmp_path / "kn.vec", tmp_path / "en.vec"])
    assert scorer.score([("ನಾಯಿ", "Dog"), ("ನಾಯಿ", "ನಾಯಿ dog")]) == pytest.approx([1, 0.75])


def test_an_english_word_moves_to_its_senses_synonyms(public_data, tmp_path):
    (tmp_path / "both.vec").write_text("physician 1 0\ndoctor 0 1\nಡಾಕ್ಟರ್ 0 1\n", "utf-8")
    tagger = Tagger.load(wordnet=public_data / "senses" / "wordnet-3.0", method="first")
    readers = (WordReader(FileSpace([tmp_path / "both.vec"]), tagger=used) for used in (None, tagger))
    plain, moved = (WordScorer("greedy", reader).score([("ಡಾಕ್ಟರ್", "The physician")])[0] for reader in readers)
    assert (plain, moved) == pytest.approx((0, 0.1**0.5))


def test_a_sentence_without_vectors_scores_null(cli, trained, tmp_path):
    file = write_pairs(tmp_path / "pairs.tsv", [("unknown", "dog"), ("?", "!"), ("dog", "cat")])
    assert [row["score"] is None for row in rows_of(cli, "score", file, "--trained", trained)] == [
        True,
        True,
        False,
    ]


def test_training_on_ratings_with_a_models_words(cli, one_pass_model, tmp_path):
    words = [
        "plane",
        "horse",
        "river",
        "bank",
        "money",
        "water",
        "cloud",
        "sky",
        "pilot",
        "wood",
        "table",
        "field",
    ]
    chance, rows = np.random.default_rng(0), []
    for shared in [0, 1, 2, 3] * 80:
        drawn = chance.permutation(words)
        rows.append((" ".join(drawn[:3]), " ".join([*drawn[:shared], *drawn[3 : 6 - shared]]), shared))
    files = write_pairs(tmp_path / "train.tsv", rows[:260]), write_pairs(tmp_path / "test.tsv", rows[260:])
    rows_of(cli, "train", files[0], "--model", one_pass_model, "--out", tmp_path / "out")
    (row,) = rows_of(cli, "evaluate", files[1], "--trained", tmp_path / "out", "--method", "decomposition")
    assert row["spearman"] > 0.8


def test_training_repeats_exactly(cli, aligned, tmp_path):
    file = write_pairs(tmp_path / "train.tsv", translations(12, seed=3))
    runs = [rows_of(cli, "train", file, "--vectors", aligned, "--out", tmp_path / name) for name in "ab"]
    assert runs[0] == runs[1]


def test_trained_folders_know_their_vectors(cli, spaces, aligned, trained, tmp_path):
    file = write_pairs(tmp_path / "pairs.tsv", CHASE)
    moved, expected = (
        shutil.copytree(aligned, tmp_path / "moved"),
        rows_of(cli, "score", file, "--trained", trained),
    )
    assert rows_of(cli, "score", file, "--trained", trained, "--vectors", moved) == expected
    errors = cli("similarity", "score", file, "--trained", trained, "--vectors", spaces / "en.vec")[2]
    assert "was trained on other word vectors" in errors
    newer = shutil.copytree(trained, tmp_path / "newer")
    (newer / "similarity.json").write_text('{"format": 2}')
    assert "it has format 2" in cli("similarity", "score", file, "--trained", newer)[2]


@pytest.mark.parametrize(
    "order, expected",
    [("dtw", [0.930274, 0.464693, 0.008188]), ("position", [0.915766, 0.460452, 0.004297])],
)
def test_a_folder_of_release_0_2_0_gives_the_scores_that_it_gave_then(order, expected):
    # The folder records a path at which its vectors no longer are.
    folder = Path(__file__).with_name("trained-0.2.0")
    scorer = load(trained=folder, vectors=folder / "words.vec", order=order)
    assert scorer.score([*CHASE, ("the old horse", "my river")]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "options, message",
    [
        (["--method", "paper"], "needs --trained"),
        ([], "sentence encoders read no word vectors"),
        (["--method", "greedy", "--order", "dtw"], "goes with --method paper"),
        (["--method", "dtw"], "has 1,001 words"),
    ],
)
def test_refusals(cli, aligned, tmp_path, options, message):
    file = write_pairs(tmp_path / "pairs.tsv", [("dog " * 1001, "cat")])
    status, _, errors = cli("similarity", "score", file, "--vectors", aligned, *options)
    assert status == 2 and message in errors
