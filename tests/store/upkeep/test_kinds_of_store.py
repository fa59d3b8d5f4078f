"""`forget` and `vacuum` in stores of a word list, of `--top` and `--screen`, and of `extract` alone."""

import pytest

from tests import corpus
from tests.corpus import assert_same, contents
from tests.store.upkeep.keeper import FLAGS, Keeper, put, row
from xllexeme import Store

SECRET = row("zanzibar", id="secret")
SECRET["text"] += " The publick plane was old. The old horses met the publick."


@pytest.fixture
def pair(spark, speaking_cli, tmp_path):
    """Two archives without stores, of which only the first has the secret."""
    keepers = [Keeper(tmp_path / name, speaking_cli) for name in ("forgetting", "fresh")]
    public = [
        row(word, year) | {"text": f"The public {word} left."} for word, year in (("a", 1850), ("b", 1950))
    ]
    corpus.write(keepers[0].archive, [*corpus.documents(12), *public, SECRET])
    corpus.write(keepers[1].archive, [*corpus.documents(12), *public])
    return keepers


@pytest.mark.parametrize("spellings_stay", [True, False])
def test_forget_recounts_a_word_list_in_a_snapshot_of_extract_alone(pair, tmp_path, spellings_stay):
    forgetting, fresh = pair
    spellings = put(tmp_path / "spellings.csv", "publick,public\n")
    words = ["plane", "horses", "the old", *(["publick"] if spellings_stay else [])]
    for keeper in pair:
        keeper.extract(None, *FLAGS, "--words", ",".join(words), "--spellings", spellings)
    expected = Store.open(fresh.store).snapshot
    if not spellings_stay:
        spellings.unlink()
    forgetting.do("forget", "secret")
    forgetting.do("vacuum", "--keep", 1, "--drop-vectors")
    found = Store.open(forgetting.store).snapshot
    assert found.table("frequencies").lookup(words).sort_by("word") == (
        expected.table("frequencies").lookup(words).sort_by("word")
    )
    assert found.manifest.tokens == expected.manifest.tokens
    assert (forgetting.traces("zanzibar", "secret"), forgetting.do("verify")["ok"]) == ([], True)


def test_a_store_of_top_and_screen_forgets_and_then_refreshes_to_a_rebuild(
    pair, one_pass_model, marked_model
):
    forgetting, fresh = pair
    for keeper in pair:
        keeper.do(
            "run", keeper.archive, *FLAGS, "--top", 1, "--screen", marked_model, "--model", one_pass_model
        )
    forgetting.do("forget", "secret")
    assert (forgetting.traces("zanzibar", "secret"), forgetting.do("verify")["ok"]) == ([], True)
    assert forgetting.do("top")
    assert forgetting.do("similar", "The <t>plane</t> landed.")
    forgetting.do("vacuum", "--keep", 1, "--drop-vectors")
    assert forgetting.do("verify", "--rebuild-index")["ok"]
    forgetting.do("run", forgetting.archive)
    assert_same(contents(forgetting.store), contents(fresh.store))
