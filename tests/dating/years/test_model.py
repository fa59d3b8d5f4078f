"""The default method: years, intervals, words, and the model's file."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import check_grad

from tests import corpus
from tests.dating import language
from xllexeme import UserError, dating
from xllexeme.dating import sampling, texts
from xllexeme.dating.options import Options
from xllexeme.dating.years import blend
from xllexeme.dating.years.curves import Evidence


def width(row):
    return row["year_high"] - row["year_low"]


@pytest.mark.parametrize(("words", "most_error"), [(30, 35), (400, 10)])
def test_intervals_hold_nine_in_ten_texts_of_new_authors(model, date, tmp_path, words, most_error):
    unseen = corpus.write(tmp_path, language.documents(range(100, 500), 1, words))
    (row,) = date("evaluate", unseen, "--model", model)
    assert row["texts"] == 400
    assert row["mean_error"] < most_error
    assert 0.83 < row["coverage"] < 0.97


def test_short_and_unlike_texts_get_wide_intervals(dater):
    page = language.text(1900)
    shorter = [width(dater.date(" ".join(page.split()[:words]))) for words in (400, 40, 3)]
    assert shorter == sorted(shorter) and shorter[2] > 3 * shorter[0]
    book = language.text(1900, words=4000)
    # The same words, as another genre would dilute them.
    assert width(dater.date(book.replace(" ", " foreign foreign "))) > 2 * width(dater.date(book))


@pytest.mark.parametrize("year", [1820, 1900, 1980])
def test_the_deciding_words_are_of_that_time(dater, year):
    peaks = [language.PEAKS[word == language.WORDS][0] for word in dater.date(language.text(year))["words"]]
    assert len(peaks) == 8
    assert np.nanmedian(np.abs(np.array(peaks) - year)) < 35


@given(st.integers(1700, 2090), st.integers(10, 600))
def test_the_periods_agree_with_the_interval(dater, year, words):
    text = language.text(year, words=words)
    row = dater.date(text)
    low, high = row["year_low"], row["year_high"]
    assert low <= row["year"] <= high
    assert sum(row[period.label] for period in dater.periods) == pytest.approx(1, abs=1e-3)
    parts = dater.date(text, periods=[(0, low - 2), (low - 1, high + 1), (high + 2, 3000)])
    assert parts[f"{low - 1}-{high + 1}"] >= 0.9 - 1e-3


def test_a_text_is_dated_the_same_alone_and_among_others(dater):
    bodies = [language.text(1800 + 10 * n, words=30 * n) for n in range(20)]
    alone = [dater.model.estimate([text], dater.periods)[0] for text in bodies]
    assert dater.model.estimate(bodies, dater.periods) == alone
    assert alone[0] is None


def test_dates_by_the_century_give_intervals_to_match(tmp_path):
    rows = [row | {"date": row["date"][:2] + "--"} for row in language.documents()]
    row = dating.train(corpus.write(tmp_path, rows)).date(language.text(1830))
    assert row["year_low"] <= 1830 <= row["year_high"] and 60 < width(row) < 130


def test_a_period_that_one_book_stands_for_is_learnt(tmp_path):
    def archaic(seed):
        return language.text(1800, seed, 2000).replace("a", "æ")

    rows = [*language.documents(), {"date": "1500", "text": archaic(0)}]
    assert abs(dating.train(corpus.write(tmp_path, rows)).date(archaic(1))["year"] - 1500) < 50


def test_the_blend_follows_its_true_gradient(monkeypatch):
    chance, errors = np.random.default_rng(0), []
    evidence = Evidence(chance.normal(0, 0.05, (30, 4, 9)), chance.uniform(5, 900, 30), np.zeros(30))

    def check(loss, start, **options):
        errors.append(check_grad(lambda x: loss(x)[0], lambda x: loss(x)[1], start, epsilon=1e-4))
        return type("Result", (), {"x": start})

    monkeypatch.setattr("scipy.optimize.minimize", check)
    blend.fit_blend(evidence, chance.random((30, 9)), chance.random((30, 9)), chance.integers(9, size=30))
    assert errors[0] < 2e-3


def test_a_large_archive_is_sampled_without_losing_its_rare_decades(monkeypatch, tmp_path):
    rows = [{"date": "1990" if n > 2 else "1800", "text": language.text(1990, n, 100)} for n in range(200)]
    monkeypatch.setattr(sampling, "MOST_CHARACTERS", 20_000)
    kept, documents, is_whole = sampling.sample(texts.read_texts(corpus.write(tmp_path, rows), Options()))
    assert (documents, is_whole) == (200, False)
    assert 19_000 < sum(len(text.body) for text in kept) <= 20_000
    assert sum(text.year == 1800 for text in kept) == 3


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_loading_runs_no_code_and_names_a_bad_file(model, tmp_path):
    arrays = dict(np.load(model))
    for name, change, message in [
        ("pickled", {"seen": np.array([Trap(tmp_path / "sprung")])}, "is damaged"),
        ("short", {"model.curves.rates": np.ones(3)}, "is damaged"),
        ("newer", {"xllexeme_dating_format": 2}, "of format 2"),
    ]:
        np.savez(tmp_path / name, **arrays | change)
        with pytest.raises(UserError, match=message):
            dating.Dater.load(tmp_path / f"{name}.npz")
    assert not (tmp_path / "sprung").exists()
