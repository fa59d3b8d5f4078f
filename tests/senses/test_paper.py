import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from tests.senses.conftest import usage
from tests.senses.lexicon import key, offset, synset
from xllexeme import UserError
from xllexeme.senses import Target
from xllexeme.senses.paper.bags import Bags
from xllexeme.senses.paper.graph import path_weights
from xllexeme.senses.paper.vector_files import load_vectors
from xllexeme.senses.paper.withholding import Withheld


@pytest.fixture
def vectors(tmp_path):
    rows = ["stream 1 0 0", "Fish 1 0 0", "savings 0 1 0", "loan 0 1 0", "heron 0 0 1"]
    (tmp_path / "words.vec").write_text("\n".join([f"{len(rows)} 3", *rows]))
    return str(tmp_path / "words.vec")


def winners(tagger, usages):
    """Each usage's synset, with the sum of scores by which it won."""
    totals = tagger.scoring.scores([tagger.screen(Target(*usage)) for usage in usages])
    return [(tag.synset, scores.total.max()) for tag, scores in zip(tagger.tag(usages), totals, strict=True)]


@given(st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6))))
def test_path_weights_equal_a_walk_along_every_path(pairs):
    links, expected = np.zeros((7, 7), np.float32), np.zeros((7, 7))
    for a, b in pairs:
        links[a, b] = links[b, a] = a != b
    paths = [[node] for node in range(7)]
    for length in (1, 2, 3):
        paths = [
            [*path, node] for path in paths for node in np.flatnonzero(links[path[-1]]) if node not in path
        ]
        for path in paths:
            expected[path[0], path[-1]] += math.exp(-(length - 1))
    starts = np.array([1, 4, 6])
    assert path_weights(sparse.csr_array(links), starts).toarray() == pytest.approx(
        expected[starts], abs=1e-5
    )


def test_the_graph_follows_the_context_and_adds_up_languages(load):
    english = load(method="graph", graph_languages="en")
    usages = [usage(f"the bank and the {word}", "bank") for word in ("water", "money", "river")]
    assert winners(english, usages) == [(synset(name), 1) for name in ("shore", "lender", "shore")]
    # In the tiny French wordnet "river" and "money" share a word, which is two links from the lender.
    ((_, total),) = winners(load(method="graph", graph_languages="en,fr"), usages[-1:])
    assert total == pytest.approx(2 / (2 + math.exp(-1)))


@pytest.mark.parametrize(
    ("features", "words"),
    [
        ("synonyms", "bank shore"),
        ("gloss", "sloping land stream"),
        ("examples", "bank green"),
        ("hypernyms", "land"),
        ("holonyms,hyponyms", "river"),
        ("hypernyms,related-glosses", "land solid ground"),
    ],
)
def test_a_bag_holds_the_chosen_features(load, vectors, features, words):
    tagger = load(method="bags", vectors=vectors, bag_features=features)
    assert Bags(tagger.language, tagger.method).words(offset("shore")) == set(words.split())


def test_the_scores_are_summed(load, vectors):
    usages = [usage("fish by the bank of the river", "bank"), usage("a loan from the bank", "bank")]
    tagger = load(method="paper", vectors=vectors, graph_languages="en")
    assert winners(tagger, usages) == [(synset("shore"), 2), (synset("lender"), 1)]


def test_articles_reach_a_bag_by_synset_or_by_title(load, vectors, tmp_path):
    (direct := tmp_path / "direct.csv").write_text(f"Sense;Text\n{key('bank', 'shore')};A heron waits.\n")
    (titles := tmp_path / "titles.txt").write_text(f"{offset('shore')}\tbank\t12#River_bank#100.0\n")
    (texts := tmp_path / "texts.jsonl").write_text(json.dumps({"title": "River bank", "text": "A heron."}))
    for wiki, name in (([], "lender"), ([titles], "lender"), ([direct], "shore"), ([texts, titles], "shore")):
        tagger = load(method="bags", vectors=vectors, wiki=wiki)
        assert tagger.tag([usage("the heron left the bank", "bank")])[0].synset == synset(name)
    with pytest.raises(UserError, match="no article's title"):
        load(method="bags", vectors=vectors, wiki=texts).tag([("bank", 0, 4)])


def test_no_test_sentence_gets_into_a_bag(senses, vectors, tmp_path):
    (gold := tmp_path / "gold.csv").write_text(
        f"text,sense\nthe heron left the <t>bank</t>,{synset('shore')}\n"
    )
    options = ["--method", "bags", "--vectors", vectors, "--wiki", wiki := tmp_path / "wiki.csv"]
    for article, f1 in (("Reeds grow. The heron left the bank!", 0), ("A heron waits.", 100)):
        wiki.write_text(f"synset,text\n{synset('shore')},{article}\n")
        assert senses("evaluate", gold, *options)[0]["f1"] == f1
    withheld = Withheld(["one two three four five six seven eight nine"])
    assert "Two, three four five six seven eight nine ten" in withheld and "one two three" not in withheld


@pytest.mark.parametrize("name", ["words.bin", "words.txt"])
def test_vectors_are_trained_on_an_undated_archive_and_never_overwritten(cli, tmp_path, name):
    (archive := tmp_path / "archive").mkdir()
    (archive / "notes.txt").write_text("The Heron stood in the stream. " * 5 + "Once.")
    command = "senses", "vectors", archive, "--out", tmp_path / name, "--dimensions", 8
    assert cli(*command)[0] == 0
    trained = load_vectors(str(tmp_path / name))
    assert set(trained.key_to_index) == {"heron", "stood", "stream"} and trained.vector_size == 8
    assert "exists" in cli(*command)[2]
    assert {file.name for file in tmp_path.iterdir()} == {"archive", name}
