"""`reliable`: true for texts like the archive's, and false for others."""

import csv
import io
import lzma
from pathlib import Path

import numpy as np
import pytest

from tests import corpus
from tests.dating import language
from xllexeme import dating


def foreign(text):
    """Another language, which has a tenth of its words in common."""
    return " ".join(word if number % 10 == 0 else f"{word}ish" for number, word in enumerate(text.split()))


def jargon(text):
    """Another genre: known words only, a third of which are a few rare ones."""
    words = np.array(text.split())
    words[::3] = np.resize(language.WORDS[-40::2], len(words[::3]))
    return " ".join(words)


def listed(text):
    """An index: the text's own words, but only once each."""
    return " ".join(sorted(set(text.lower().replace(".", "").split())))


def reliable_share(dater, change=str, words=400):
    rows = language.documents(range(100, 200), 1, words)
    return np.mean([dater.date(change(row["text"]))["reliable"] for row in rows])


@pytest.fixture
def released_model(tmp_path):
    """The file that 0.2.0 wrote for those of `language.documents()` that are from before 1890."""
    packed = Path(__file__).with_name("model-0.2.0.npz.xz")
    (tmp_path / "released").write_bytes(lzma.decompress(packed.read_bytes()))
    return tmp_path / "released"


@pytest.mark.parametrize(("words", "least"), [(200, 0.7), (400, 0.9), (5000, 0.95)])
def test_texts_of_new_authors_are_reliable(dater, words, least):
    assert reliable_share(dater, words=words) >= least


@pytest.mark.parametrize("words", [200, 400, 5000])
@pytest.mark.parametrize("change", [foreign, jargon])
def test_another_language_or_genre_is_not(dater, change, words):
    assert reliable_share(dater, change, words) <= 0.05


@pytest.mark.parametrize("words", [10, 70, 190])
def test_a_short_passage_is_not(dater, words):
    assert reliable_share(dater, words=words) == 0


def test_an_archive_of_short_texts_vouches_for_texts_of_its_usual_length(tmp_path):
    dater = dating.train(corpus.write(tmp_path, language.documents(each=3, words=50)))
    assert reliable_share(dater, words=50) >= 0.85
    assert reliable_share(dater, foreign, words=50) == 0
    assert reliable_share(dater, words=10) == 0


def test_a_few_fragments_in_the_archive_do_not_make_fragments_reliable(tmp_path):
    rows = language.documents() + language.documents(range(60, 70), 1, words=20)
    assert reliable_share(dating.train(corpus.write(tmp_path, rows)), words=70) == 0


@pytest.mark.parametrize("documents", [3, 9])
def test_a_few_documents_vouch_for_nothing(tmp_path, documents):
    dater = dating.train(corpus.write(tmp_path, language.documents(range(documents), 1)))
    assert reliable_share(dater) == 0


def test_a_list_of_the_archive_s_words_is_not(dater):
    assert reliable_share(dater, listed, 5000) == 0


def test_stray_texts_in_the_archive_do_not_make_their_like_reliable(tmp_path):
    rows = language.documents()
    for number, row in enumerate(rows[::15]):
        row["text"] = foreign(row["text"]).replace("ish", "q" * (number + 1))
    dater = dating.train(corpus.write(tmp_path, rows))
    assert reliable_share(dater, foreign) == 0
    assert reliable_share(dater) >= 0.95


def test_every_format_says_it(cli, date, model, tmp_path):
    text = language.text(1850)
    corpus.write(tmp_path, [{"id": "like", "text": text}, {"id": "unlike", "text": foreign(text)}])
    arguments = ("predict", tmp_path, "--model", model)
    assert [row["reliable"] for row in date(*arguments)] == [True, False]
    cells = csv.DictReader(io.StringIO(cli("date", *arguments, "--format", "csv")[1]))
    assert [row["reliable"].lower() for row in cells] == ["true", "false"]
    lines = cli("date", *arguments)[1].splitlines()
    assert [line.split()[4].lower() for line in lines] == ["reliable", "true", "false"]


@pytest.mark.parametrize("method", ["paper", "bayes"])
def test_an_uncalibrated_method_is_never_reliable(archive, method):
    assert dating.train(archive, method=method).date(language.text(1850))["reliable"] is False


def test_evaluate_counts_the_misses_that_were_called_reliable(date, model, tmp_path):
    text = language.text(1850)
    rows = [
        {"date": "1850", "text": text},
        {"date": "1700", "text": text},
        {"date": "1700", "text": foreign(text)},
        {"date": "1700", "text": jargon(text)},
    ]
    (row,) = date("evaluate", corpus.write(tmp_path, rows), "--model", model)
    assert (row["coverage"], row["reliable"], row["reliable_misses"]) == (0.25, 0.5, 0.25)


def test_audit_lists_unreliable_estimates_last(date, model, tmp_path):
    rows = [
        {"id": "unlike", "date": "1000", "text": foreign(language.text(1850))},
        {"id": "like", "date": "1900", "text": language.text(1850)},
    ]
    first, second = date("audit", corpus.write(tmp_path, rows), "--model", model)
    assert [(row["document"], row["reliable"]) for row in (first, second)] == [
        ("like", True),
        ("unlike", False),
    ]
    assert first["score"] < second["score"]


def test_a_released_model_gives_the_same_years_and_a_cautious_verdict(released_model, tmp_path):
    dater = dating.Dater.load(released_model)
    texts = [language.text(year) for year in (1810, 1845, 1880)]
    rows = [dater.date(text) for text in texts]
    assert [(row["year"], row["year_low"], row["year_high"], row["reliable"]) for row in rows] == [
        (1817, 1796, 1844, True),
        (1845, 1816, 1872, True),
        (1856, 1835, 1882, True),
    ]
    for text in texts:
        assert not any(dater.date(other)["reliable"] for other in (foreign(text), jargon(text), text[:200]))
    dater.save(tmp_path / "copy")
    assert dating.Dater.load(tmp_path / "copy").date(texts[0]) == rows[0]
