"""The `date` commands as users call them."""

import csv
import io
import sys

import pytest

from tests import corpus
from tests.dating import language
from xllexeme import dating
from xllexeme.dating import sampling, texts
from xllexeme.dating.years.learning import YearLearner


def test_train_and_predict(date, cli, archive, tmp_path):
    summary = date("train", archive, "--out", tmp_path / "new" / "model", "--periods", "1800-1899,1900-1999")
    assert (summary["documents"], summary["periods"]) == (120, ["1800-1899", "1900-1999"])
    (tmp_path / "=letter.txt").write_text(language.text(1850))
    arguments = ("predict", tmp_path / "=letter.txt", "--model", summary["model"])
    (row,) = date(*arguments)
    assert " ".join(row) == "document year year_low year_high reliable 1800-1899 1900-1999 words"
    assert abs(row["year"] - 1850) < 20 and row["1800-1899"] > 0.95
    (cells,) = csv.DictReader(io.StringIO(cli("date", *arguments, "--format", "csv")[1]))
    assert (cells["document"], cells["year"]) == ("'=letter.txt", str(row["year"]))
    assert "1850-1859" in date(*arguments, "--periods", "10y")[0]


@pytest.mark.parametrize(
    ("dates", "period"), [(("1500", "1950"), "1900-1999"), (("1850s", "1860s"), "1860-1869")]
)
def test_default_periods_suit_an_archive_of_two_dates(date, tmp_path, dates, period):
    rows = [row | {"date": dates[row["date"] > "1900"]} for row in language.documents(range(10))]
    periods = date("train", corpus.write(tmp_path / "archive", rows), "--out", tmp_path / "model")["periods"]
    assert period in periods and len(periods) <= 7


def test_texts_that_cannot_be_dated_are_named(date, refusal, model, tmp_path, caplog):
    for name, text in [("empty", " \n"), ("figures", "1850 1851"), ("good", language.text(1850))]:
        (tmp_path / f"{name}.txt").write_text(text)
    assert "empty.txt: has no text" in refusal("predict", tmp_path / "empty.txt", "--model", model)
    assert "no word that" in refusal("predict", tmp_path / "figures.txt", "--model", model)
    assert [row["document"] for row in date("predict", tmp_path, "--model", model)] == ["good.txt"]
    assert "empty.txt" in caplog.text and "figures.txt" in caplog.text


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"date": "1850"}, [], "one period, 1850"),
        ({}, ["--periods", "1700-1999,2000-2099"], "fewer than two periods"),
        ({"date": ""}, [], "has no dated text"),
        ({"text": "1850"}, [], "too little to learn from"),
        ({"text": "1850"}, ["--method", "paper"], "too little to learn from"),
        ({}, ["--unit", "editor"], "--unit editor"),
        ({}, ["--method", "magic"], "--method must be"),
        ({}, ["--seed", "-1"], "--seed"),
    ],
)
def test_what_cannot_be_learnt_from_is_refused(refusal, tmp_path, change, options, message):
    archive = corpus.write(tmp_path / "archive", [row | change for row in language.documents(range(8))])
    assert message in refusal("train", archive, "--out", tmp_path / "model", *options)
    assert not (tmp_path / "model").exists()


def test_only_a_dating_model_is_ever_replaced(date, refusal, archive, tmp_path):
    (notes := tmp_path / "notes").write_text("mine")
    assert "choose another --out" in refusal("train", archive, "--out", notes)
    assert notes.read_text() == "mine"
    assert "is not a model" in refusal("predict", archive, "--model", notes)
    assert "no dating model at" in refusal("predict", archive, "--model", tmp_path)
    for method in ("bayes", "paper"):
        date("train", archive, "--out", tmp_path, "--method", method)
    assert type(dating.Dater.load(tmp_path).model).__name__ == "ForestModel"


def test_the_default_method_needs_no_extra(date, refusal, archive, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.ensemble", None)
    assert "'.[all]'" in refusal("train", archive, "--out", tmp_path / "model", "--method", "paper")
    assert date("train", archive, "--out", tmp_path / "model")["words"] > 500


@pytest.fixture
def fitted(monkeypatch):
    """For each model that is fitted from here on: the model, and the texts that it was given."""
    found, fit, start = [], YearLearner.fit_with_errors, YearLearner.__init__

    def remember(self, given):
        self.given = given
        start(self, given)

    def record(self, rows, groups):
        model, errors = fit(self, rows, groups)
        seen, estimate = [self.given[row] for row in rows], model.estimate
        model.estimate = lambda bodies, periods: found.append((seen, bodies)) or estimate(bodies, periods)
        return model, errors

    monkeypatch.setattr(YearLearner, "__init__", remember)
    monkeypatch.setattr(YearLearner, "fit_with_errors", record)
    return found


def assert_no_author_on_both_sides(fitted, rows):
    author_of = {row["text"]: row["author"] for row in rows}
    assert sum(len(bodies) for _, bodies in fitted) == len(rows)
    for seen, bodies in fitted:
        assert {author_of[text.body] for text in seen}.isdisjoint(map(author_of.get, bodies))


def test_evaluate_splits_by_document_and_author(date, refusal, archive, model, fitted):
    rows = date("evaluate", archive)
    assert [(row["split"], row["texts"]) for row in rows] == [("document", 120), ("author", 120)]
    assert all(row["mean_error"] < 10 and row["accuracy"] > 0.8 for row in rows)
    assert_no_author_on_both_sides(fitted[5:], language.documents())
    assert "leave out --model" in refusal("evaluate", archive, "--model", model)


def test_one_author_in_two_spellings_is_one(tmp_path):
    names = ["Reade, Charles (1814-1884).", "charles reade", "Unknown"]
    archive = corpus.write(tmp_path, [{"date": "1850", "Author": name, "text": name} for name in names])
    authors = [text.author for text in texts.read_texts(archive, dating.options.Options())]
    assert authors == ["charles reade", "charles reade", ""]


@pytest.mark.parametrize("room", [sampling.MOST_CHARACTERS, 200_000])
def test_audit_finds_moved_dates_with_models_that_have_not_seen_them(
    date, tmp_path, fitted, monkeypatch, room
):
    monkeypatch.setattr(sampling, "MOST_CHARACTERS", room)
    rows = language.documents()
    for number, row in enumerate(moved := rows[::11]):
        row["date"] = str(int(row["date"]) + (100 if number % 2 else -100))
    found = date("audit", corpus.write(tmp_path, rows))
    assert {row["document"] for row in found} == {row["id"] for row in moved}
    assert all(50 < abs(row["gap"]) < 150 for row in found)
    assert_no_author_on_both_sides(fitted, rows)


def test_audit_uses_a_model_only_on_what_it_has_not_seen(date, cli, archive, model, tmp_path, fitted):
    rows = [
        {"id": date, "date": date, "text": language.text(1850)} for date in ("1850", "1950", "19th century")
    ]
    assert [row["document"] for row in date("audit", corpus.write(tmp_path, rows), "--model", model)] == [
        "1950"
    ]
    assert not fitted
    assert cli("date", "audit", archive, "--model", model)[1].split()[-1] == "words"
    assert fitted
