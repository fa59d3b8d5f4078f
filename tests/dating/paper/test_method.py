"""The method of Ciobanu et al. (2013), against scikit-learn's own."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_selection import chi2

from tests import corpus
from tests.dating import language
from xllexeme import dating
from xllexeme.dating.options import Options
from xllexeme.dating.paper.chunks import Chunks, cut
from xllexeme.dating.paper.learning import fit_classifier
from xllexeme.dating.study import Study


@given(st.integers(1, 60), st.integers(1, 20))
def test_chunks_lose_no_sentence_and_are_near_their_size(count, size):
    text = " ".join(["Some words stand here."] * count)
    chunks = cut(text, "en", size)
    sizes = [chunk.count(".") for chunk in chunks]
    assert " ".join(chunks) == text
    assert sizes[:-1] == [size] * (len(sizes) - 1)
    assert min(count, size / 2) <= sizes[-1] < size * 1.5


@pytest.mark.parametrize("method", ["paper", "bayes"])
def test_a_saved_model_gives_scikit_learn_s_probabilities(archive, tmp_path, method):
    settings = {"method": method, "chunk_sentences": 20}
    dating.train(archive, tmp_path / "model", **settings)
    study, model = Study(archive, Options(**settings)), dating.Dater.load(tmp_path / "model").model
    learner = study.learner(method)
    chunks, classes = learner.chunks, learner.classes
    fitted, columns, table = fit_classifier(method, chunks, np.arange(len(classes)), classes, 0)
    assert list(columns) == list(np.argsort(-chi2(chunks.rates, classes)[0])[:10])
    anew = Chunks([text.body for text in study.texts], "en", 20, model.vocabulary)
    np.testing.assert_allclose(model.classify(anew), fitted.predict_proba(table), atol=1e-9)


@pytest.mark.parametrize("method", ["paper", "bayes"])
def test_a_model_of_release_0_2_0_gives_the_date_that_it_gave_then(method):
    row = dating.Dater.load(Path(__file__).with_name(f"{method}-0.2.0.npz")).date(language.text(1820))
    assert (row["year"], row["year_low"], row["year_high"], row["1800-1899"]) == (1841, 1800, 1899, 1)
    assert row["words"][:3] == ["babak", "bagak", "bapuk"]


def test_it_gives_each_period_s_confidence(date, refusal, archive, tmp_path):
    date("train", archive, "--out", tmp_path / "model", "--method", "paper", "--periods", "100y")
    (letter := tmp_path / "letter.txt").write_text(language.text(1820))
    (row,) = date("predict", letter, "--model", tmp_path / "model")
    assert row["1800-1899"] > 0.7 and row["1800-1899"] + row["1900-1999"] == pytest.approx(1)
    assert "keeps the --periods" in refusal(
        "predict", letter, "--model", tmp_path / "model", "--periods", "5y"
    )


def test_a_split_by_chunk_flatters_and_the_control_shows_why(date, tmp_path):
    # The language does not change, so only recognising a book can date it.
    rows = [{"date": 1850 + n % 2 * 100, "text": language.text(1900, n, 12_000, n)} for n in range(20)]
    books = (corpus.write(tmp_path, rows), "--chunk-sentences", 100)
    by_chunk, by_book = date("evaluate", *books, "--method", "paper", "--split", "chunk,document")
    assert (by_chunk["texts"], by_book["texts"]) == (60, 20)
    assert by_chunk["accuracy"] > 0.8 and by_chunk["accuracy"] > by_book["accuracy"]
    assert all(row["accuracy"] > 0.5 and row["chance"] == 0.05 for row in date("control", *books))


def test_features_by_period_and_their_plot(date, refusal, tmp_path):
    rows = [
        {"date": year, "text": text} for year, text in [(1850, "thou art"), (1860, "thou"), (1950, "you")]
    ]
    archive, plot = corpus.write(tmp_path / "archive", rows), tmp_path / "plot.svg"
    found = date("features", archive, "--periods", "100y", "--plot", plot)
    assert [list(row.values())[1:] for row in found if row["word"] == "thou"] == [
        ["1800-1899", 2, 7500, 2500],
        ["1900-1999", 1, 0, 0],
    ]
    assert ElementTree.parse(plot).getroot().tag.endswith("svg") and "thou" in plot.read_text()
    assert "--plot must end in" in refusal("features", archive, "--plot", archive / "texts0.jsonl")
