"""A run's --pos on files that mark no parts of speech."""

import shutil

import pytest

import xllexeme
from tests import corpus, tagged
from tests.models import save_tiny_model
from xllexeme import Store
from xllexeme.common.errors import UserError
from xllexeme.scoring.senses.reading import word_senses

EARLY, MIDDLE, LATE = PERIODS = ["1700-1799", "1800-1899", "1900-1999"]
SETTINGS = {"periods": ",".join(PERIODS), "min_count": 5, "sample": 40, "pos": "verb"}
STAGES = ["extract", "encode", "score"]


def documents(verbs_by_century):
    return [
        tagged.document(f"d{century}-{number}", century * 100 + number, nouns=2, verbs=int(number < verbs))
        for century, verbs in verbs_by_century.items()
        for number in range(10)
    ]


def verbs_in(rows, century):
    """A repeated sentence counts once in a period."""
    return len({row["text"].partition("We")[2] for row in rows if row["id"].startswith(f"d{century}")} - {""})


def scores_and_means(store):
    snapshot = Store.open(store).snapshot
    means = snapshot.table("means").read(["word", "period", "digest"])
    return snapshot.table("matrices").read(["word", "periods", "counts", "digest"]), means


@pytest.fixture(scope="module")
def built(one_pass_model, tmp_path_factory, spark):
    folder = tmp_path_factory.mktemp("pos")
    rows = documents({17: 1, 18: 8, 19: 10})
    model = tagged.model_with_head(one_pass_model, folder)
    xllexeme.run(corpus.write(folder / "archive", rows), folder / "store", model=model, **SETTINGS)
    return folder, rows, model


def test_only_wanted_usages_are_scored_and_too_few_drop_out(built, cli):
    folder, rows, _ = built
    store = Store.open(folder / "store")
    (row,) = store.top(all=True).to_pylist()
    assert (row["word"], row["period_a"], row["period_b"]) == ("plane", MIDDLE, LATE)
    assert (row["n_a"], row["n_b"]) == (verbs_in(rows, 18), verbs_in(rows, 19))
    assert row["p"] is not None
    assert set(store.usages("plane")["pos"].to_pylist()) == {"VERB"}
    assert scores_and_means(folder / "store")[1]["period"].to_pylist() == [MIDDLE, LATE]
    (found,) = word_senses(store.snapshot, ["plane", "wood"])
    assert len(found.senses) == row["n_a"] + row["n_b"] + 1
    rate = sum(sense["per_million"][-1] for sense in store.profile("plane")["senses"])
    assert rate == pytest.approx(row["n_b"] * 1e6 / store.snapshot.manifest.tokens[LATE])
    for command in (["drift", "wood"], ["emerging"], ["verify"]):
        status, _, messages = cli(*command, "--store", folder / "store")
        assert status == 0, messages


@pytest.mark.soak
def test_a_refresh_equals_a_rebuild_when_a_period_drops_out(built, tmp_path):
    folder, _, model = built
    archive = corpus.write(tmp_path / "archive", documents({17: 9, 18: 2, 19: 10}))
    refreshed = shutil.copytree(folder / "store", tmp_path / "refreshed")
    xllexeme.run(archive, refreshed, stages=STAGES, confirm=True)
    xllexeme.run(archive, tmp_path / "rebuilt", stages=STAGES, model=model, **SETTINGS)
    assert scores_and_means(refreshed) == scores_and_means(tmp_path / "rebuilt")
    assert scores_and_means(refreshed)[1]["period"].to_pylist() == [EARLY, LATE]


def test_a_file_s_own_tags_outweigh_the_head(built, tmp_path):
    _, _, model = built
    (tmp_path / "archive").mkdir()
    texts = (tagged.as_conllu(row, plane="VBZ") for row in documents({18: 0, 19: 0}))
    (tmp_path / "archive" / "texts.conllu").write_text("".join(texts))
    xllexeme.run(tmp_path / "archive", tmp_path / "store", stages=STAGES, model=model, **SETTINGS)
    store = Store.open(tmp_path / "store")
    assert store.top(all=True)["word"].to_pylist() == ["plane"]
    assert set(store.usages("plane")["pos"].to_pylist()) == {"VERB"}


def test_a_model_without_a_head_is_refused_before_it_encodes(built, one_pass_model, tmp_path):
    folder, _, _ = built
    with pytest.raises(UserError, match="has no head that tells parts of speech"):
        xllexeme.run(folder / "archive", tmp_path / "store", model=one_pass_model, **SETTINGS)
    assert not list(tmp_path.glob("store/vectors*"))


@pytest.mark.soak
@pytest.mark.parametrize("choice", ["top", "screen"])
def test_words_are_also_chosen_by_their_wanted_usages(built, tmp_path, choice):
    folder, _, _ = built
    store = shutil.copytree(folder / "store", tmp_path / "store")
    screening = tagged.model_with_head(save_tiny_model(tmp_path / "other", seed=1), tmp_path)
    xllexeme.run(folder / "archive", store, **{choice: 1 if choice == "top" else screening})
    (row,) = Store.open(store).top(all=True).to_pylist()
    (expected,) = Store.open(folder / "store").top(all=True).to_pylist()
    assert (row["word"], row["period_a"], row["period_b"]) == ("plane", MIDDLE, LATE)
    assert 0 < row["n_b"] <= expected["n_b"]
