"""--top and --screen."""

import json
import math
import random
import shutil

import pytest

import xllexeme
from tests import corpus
from tests.models import WORDS
from xllexeme import Store
from xllexeme.change import screening
from xllexeme.pipeline import plan

SETTINGS = {"periods": corpus.PERIODS, "sample": 80}


@pytest.fixture(scope="module")
def full(spark, one_pass_model, tmp_path_factory):
    """Forty words in random company, of which `smooth` comes to open its sentences.

    The tiny model moves that word furthest with its place.
    """
    chance = random.Random(0)
    folder = tmp_path_factory.mktemp("selection")
    words = WORDS.split()
    others = [word for word in words if word != "smooth"]

    def sentence(late):
        line = chance.choices(others, k=9)
        line.insert(0 if late else 9, "smooth")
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
    assert next(iter(chosen)) == next(iter(whole)) == "smooth"
    for name in ("n_a", "n_b", "apd", "shift", "change"):
        assert chosen["smooth"][name] == pytest.approx(whole["smooth"][name], abs=1e-4)
    stopped = [row for row in chosen.values() if row["n_a"] == 10]
    assert len(Store.open(tmp_path).usages(stopped[0]["word"])) == 20
    xllexeme.run(full[0], tmp_path, top=0, sample=10)
    unselected = by_word(tmp_path)
    assert [row["p"] for row in stopped] == [min(4 * unselected[row["word"]]["p"], 1) for row in stopped]


def test_top_deepens_a_word_that_lacks_the_main_pair(full, one_pass_model, tmp_path):
    rows = [json.loads(line) for line in (full[0] / "texts0.jsonl").read_text().splitlines()]
    early = [{"date": 1750, "text": row["text"].replace(" smooth", "")} for row in rows if row["date"] < 1900]
    archive = corpus.write(tmp_path / "a", rows + early)
    store = tmp_path / "s"
    xllexeme.run(archive, store, model=one_pass_model, match="form", top=1, periods="100y", sample=80)
    first, second = Store.open(store).top(2).to_pylist()
    assert (first["word"], first["period_a"], first["n_a"]) == ("smooth", "1800-1899", 80)
    assert second["period_a"] == "1700-1799"


@pytest.fixture
def short_steps(monkeypatch):
    """Let a list be as short as it asks, so that forty words leave some unconfirmed."""
    monkeypatch.setattr(screening, "_LEAST_STEP", 1)


def confirmed_words(store, model):
    return [word for word, row in by_word(store).items() if row["model"] == model]


def test_screening_confirms_candidates_with_the_main_model(
    full, one_pass_model, marked_model, tmp_path, short_steps
):
    settings = {"screen": one_pass_model, "model": marked_model, "top": 1, "match": "form", **SETTINGS}
    xllexeme.run(full[0], tmp_path, **settings)
    screened = by_word(tmp_path)
    whole = by_word(full[1])
    confirmed = confirmed_words(tmp_path, marked_model)
    assert "smooth" in confirmed
    assert list(screened)[: len(confirmed)] == confirmed
    assert set(confirmed) == set(list(whole)[: len(confirmed)])
    assert len(confirmed) == 3
    for word, row in screened.items():
        assert (row["n_a"], row["n_b"]) == (whole[word]["n_a"], whole[word]["n_b"])
        assert (row["apd"] == pytest.approx(whole[word]["apd"], abs=1e-4)) == (word not in confirmed)
    assert len(Store.open(tmp_path).similar("a <t>plane</t> landed")) == 10


def test_screening_through_every_round_ends_as_a_full_run(
    full, one_pass_model, marked_model, tmp_path, short_steps, monkeypatch
):
    monkeypatch.setattr(screening, "_LEAST_YIELD", -1)
    settings = {"screen": marked_model, "model": one_pass_model, "top": 8, "match": "form", **SETTINGS}
    xllexeme.run(full[0], tmp_path, **settings)
    screened = by_word(tmp_path)
    whole = by_word(full[1])
    assert confirmed_words(tmp_path, one_pass_model) == list(whole)
    for word, row in whole.items():
        assert screened[word] == pytest.approx(row, abs=1e-4)


def test_screening_looks_further_while_the_last_candidates_lead():
    confirmed = [f"word{number}" for number in range(200)]
    assert screening.is_exhausted(confirmed, leaders=confirmed[:50])
    assert not screening.is_exhausted(confirmed, leaders=confirmed[::4])


def test_a_screened_refresh_scores_few_words_and_equals_a_rebuild(
    full, one_pass_model, marked_model, tmp_path, short_steps
):
    archive = shutil.copytree(full[0], tmp_path / "archive")
    settings = {"screen": one_pass_model, "model": marked_model, "top": 1, "match": "form", **SETTINGS}
    first = xllexeme.run(archive, tmp_path / "refreshed", **settings)
    words = len(by_word(full[1]))
    assert first["scores_computed"] == words + len(confirmed_words(tmp_path / "refreshed", marked_model))

    (archive / "1950.txt").write_text("The smooth.")
    night = xllexeme.run(archive, tmp_path / "refreshed")
    assert night["scores_computed"] < words / 2
    xllexeme.run(archive, tmp_path / "rebuilt", **settings)
    refreshed = by_word(tmp_path / "refreshed")
    rebuilt = by_word(tmp_path / "rebuilt")
    assert list(refreshed) == list(rebuilt)
    for word, row in rebuilt.items():
        assert refreshed[word] == pytest.approx(row, abs=1e-4)


def test_plan_counts_both_models_of_a_screened_run(full, one_pass_model, marked_model, cli):
    arguments = ["plan", full[0], *corpus.FLAGS, "--match", "form", "--format", "json"]
    screening_alone = json.loads(cli(*arguments, "--model", one_pass_model)[1])
    both = json.loads(cli(*arguments, "--model", marked_model, "--screen", one_pass_model)[1])
    assert both["model"] == marked_model
    assert both["tokens"] > 2 * screening_alone["tokens"]


def test_plan_suggests_the_quick_model_only_for_a_long_run(
    full, one_pass_model, marked_model, cli, monkeypatch, caplog
):
    monkeypatch.setattr(plan, "_QUICK_MODEL", one_pass_model)
    # No test may depend on which tiny model is the quicker.
    monkeypatch.setattr(plan, "_WORTHWHILE_SHARE", math.inf)
    arguments = ["plan", full[0], *corpus.FLAGS, "--match", "form", "--model", marked_model, "--top", 7]
    cli(*arguments)
    assert "--screen" not in caplog.text
    monkeypatch.setattr(plan, "_LONG_SECONDS", 0)
    cli(*arguments)
    assert f"--screen {one_pass_model} --top 7 would encode for about" in caplog.text
    assert f"--model {one_pass_model} would encode for about" in caplog.text
