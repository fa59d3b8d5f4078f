"""A store whose period, or whose every document, has been forgotten."""

import pytest

from tests import corpus
from tests.corpus import assert_same, contents
from tests.store.upkeep.keeper import FLAGS, Keeper

QUESTIONS = [
    ["top"],
    ["top", "--all"],
    ["top", "--between", "any"],
    ["drift", "plane"],
    ["usages", "plane"],
    ["profile", "plane"],
    ["turnover"],
    ["turnover", "--between", 1850, 1950],
    ["similar", "The <t>plane</t> landed."],
]


@pytest.fixture
def keeper(spark, speaking_cli, one_pass_model, tmp_path):
    """A store of two documents in each period. Those of one period share their id."""
    keeper = Keeper(tmp_path, speaking_cli)
    rows = [
        corpus.document(name, year, seed)
        for name, year in (("early", 1850), ("late", 1950))
        for seed in (0, 1)
    ]
    keeper.do("run", corpus.write(keeper.archive, rows, files=2), *FLAGS, "--model", one_pass_model)
    return keeper


def assert_answers_or_refuses(keeper):
    writing = [
        ["report", "--out", keeper.folder / "report"],
        ["export", "usages", "--out", keeper.folder / "out"],
    ]
    for question in QUESTIONS + writing:
        assert keeper.attempt(*question)[0] in (0, 2)
        assert "xllexeme verify" not in keeper.said
    assert keeper.do("verify", "--rebuild-index")["ok"]


def test_a_store_without_one_of_its_periods_says_so(keeper):
    keeper.do("forget", "early", "--confirm")
    assert keeper.do("status")["periods"] == {"1800-1899": 0, "1900-1999": 2}
    assert {usage["document"] for usage in keeper.do("usages", "plane")} == {"late"}
    assert_answers_or_refuses(keeper)
    assert "fewer than two periods have documents" in keeper.refuse("top", "--since", 1)
    assert "fewer than two periods have documents" in keeper.refuse("run", keeper.archive)


def test_a_store_without_any_document_says_so_and_can_be_filled_again(keeper, speaking_cli, one_pass_model):
    for document in ("early", "late"):
        keeper.do("forget", document, "--confirm")
    status = keeper.do("status")
    assert [status[name] for name in ("documents", "words", "usages")] == [0, 0, 0]
    assert_answers_or_refuses(keeper)
    assert "every document has been forgotten" in keeper.refuse("run", keeper.archive)
    keeper.do("vacuum", "--keep", 1, "--drop-vectors")
    assert keeper.traces("plane", "horse") == []

    fresh = Keeper(keeper.folder / "fresh", speaking_cli)
    feed = corpus.write(fresh.archive, corpus.documents(6))
    fresh.do("run", feed, *FLAGS, "--model", one_pass_model)
    keeper.do("run", feed, "--append")
    assert_same(contents(keeper.store), contents(fresh.store))
