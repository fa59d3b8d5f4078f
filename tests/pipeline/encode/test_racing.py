"""--top and --screen."""

import json
import random

import pytest

import xllexeme
from tests import corpus
from tests.models import WORDS
from xllexeme import Store
from xllexeme.pipeline.encode import stage as encode

SETTINGS = {"periods": corpus.PERIODS, "sample": 80}


@pytest.fixture(scope="module")
def full(spark, one_pass_model, tmp_path_factory):
    """Forty words in random company, of which `plane` comes to open its sentences."""
    chance = random.Random(0)
    folder = tmp_path_factory.mktemp("selection")
    words = WORDS.split()
    others = [word for word in words if word != "plane"]

    def sentence(late):
        line = chance.choices(others, k=9)
        line.insert(0 if late else 9, "plane")
        return " ".join(line) + "."

    rows = [
        {"date": 1850 + 100 * (n % 2), "text": "\n\n".join(sentence(n % 2) for _ in range(12))}
        for n in range(80)
    ]
    archive = corpus.write(folder / "archive", rows)
    return (
        archive,
        folder / "store",
        xllexeme.run(archive, folder / "store", model=one_pass_model, match="form", **SETTINGS),
    )


def by_word(store):
    return {row["word"]: row for row in Store.open(store).top(all=True).to_pylist()}


def test_top_gives_survivors_a_full_runs_scores_and_the_rest_no_significance(full, one_pass_model, tmp_path):
    summary = xllexeme.run(full[0], tmp_path, model=one_pass_model, match="form", top=1, **SETTINGS)
    assert summary["usages"] <= summary["encoded"] < full[2]["encoded"] / 2
    chosen = by_word(tmp_path)
    whole = by_word(full[1])
    assert next(iter(chosen)) == next(iter(whole)) == "plane"
    for name in ("n_a", "n_b", "apd", "shift", "change"):
        assert chosen["plane"][name] == pytest.approx(whole["plane"][name], abs=1e-4)
    stopped = [row for row in chosen.values() if row["n_a"] == 10]
    assert len(Store.open(tmp_path).usages(stopped[0]["word"])) == 20
    xllexeme.run(full[0], tmp_path, top=0, sample=10)
    unselected = by_word(tmp_path)
    assert [row["p"] for row in stopped] == [min(4 * unselected[row["word"]]["p"], 1) for row in stopped]


def test_top_deepens_a_word_that_lacks_the_main_pair(full, one_pass_model, tmp_path):
    rows = [json.loads(line) for line in (full[0] / "texts0.jsonl").read_text().splitlines()]
    early = [{"date": 1750, "text": row["text"].replace(" plane", "")} for row in rows if row["date"] < 1900]
    archive = corpus.write(tmp_path / "a", rows + early)
    store = tmp_path / "s"
    xllexeme.run(archive, store, model=one_pass_model, match="form", top=1, periods="100y", sample=80)
    first, second = Store.open(store).top(2).to_pylist()
    assert (first["word"], first["period_a"], first["n_a"]) == ("plane", "1800-1899", 80)
    assert second["period_a"] == "1700-1799"


def test_screening_confirms_candidates_with_the_main_model(
    full, one_pass_model, marked_model, tmp_path, monkeypatch
):
    monkeypatch.setattr(encode, "_PLACES_SCREENED", 1)
    xllexeme.run(full[0], tmp_path, screen=one_pass_model, model=marked_model, match="form", **SETTINGS)
    screened = by_word(tmp_path)
    whole = by_word(full[1])
    models = [row["model"] for row in screened.values()]
    assert models == [marked_model] * 3 + [one_pass_model] * (len(whole) - 3)
    assert screened["plane"]["model"] == marked_model
    for word, row in screened.items():
        assert (row["apd"] == pytest.approx(whole[word]["apd"], abs=1e-4)) == (row["model"] == one_pass_model)
    assert len(Store.open(tmp_path).similar("a <t>plane</t> landed")) == 10
