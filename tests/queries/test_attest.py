"""Candidates for the first attestation of a sense."""

import shutil

import numpy as np

from xllexeme import Store
from xllexeme.change.scores import WordChange
from xllexeme.queries.attest import timeline
from xllexeme.queries.attest.evidence import Evidence
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.stored_model import as_directions


def test_an_odd_early_member_is_doubted_and_a_clear_one_is_not():
    chance = np.random.default_rng(0)
    old, new = np.eye(64)[:2]
    # The first usage is a clear case of the new sense, and the second is only a little nearer to it.
    centres = np.array([new, 0.55 * new + 0.45 * old, *[old] * 148, *[new] * 50])
    change = WordChange(
        centres + 0.06 * chance.standard_normal((200, 64)), np.arange(200) // 100, np.arange(200)
    )
    evidence = Evidence(change, centres[:, 1] > 0)
    clear, odd, other = evidence.certainty(change.directions[:3], np.zeros(3, int))
    assert clear > 2 * odd > 10 * other
    typical = as_directions(new[None])
    early, late = (evidence.certainty(typical, np.array([period])).item() for period in (0, 1))
    assert 0.5 < early < late


def test_the_timeline_is_the_same_in_any_stretches(store, monkeypatch):
    monkeypatch.setattr(timeline, "_USAGES_READ", 20)
    batches = list(timeline.in_order_of_time(Concordance(store.snapshot, ["plane"])))
    assert len(batches) > 3
    texts = [text for batch in batches for text in batch["text"].to_pylist()]
    assert texts == list(dict.fromkeys(store.usages("plane", all=True)["text"].to_pylist()))


def test_candidates_are_the_earliest_usages_that_are_sure_enough(store):
    every = store.attest("plane", n=1000, certainty=0).to_pylist()
    assert [row["period"] for row in every if row["document"] == "first"] == [None]
    bar = float(np.median([row["certainty"] for row in every]))
    for sense in {row["sense"] for row in every}:
        own = [row for row in every if row["sense"] == sense]
        assert [row["text"] for row in own] == store.usages("plane", all=True, sense=sense)[
            "text"
        ].to_pylist()
        sure = [row for row in own if row["certainty"] >= bar]
        assert store.attest("plane", sense, certainty=bar).to_pylist() == sure[:3]


def test_decisions_are_kept(built, cli, tmp_path):
    store = Store.open(shutil.copytree(built / "store", tmp_path / "store"))
    sense = store.usages("plane")["sense"][-1].as_py()

    def candidates():
        return store.attest("plane", sense, n=4, certainty=0).to_pylist()

    first, second, third, _ = candidates()
    store.curate.reject("plane", sense, first)
    assert [row["text"] for row in candidates()[:2]] == [second["text"], third["text"]]
    store.curate.accept("plane", sense, third)
    store.curate.name("plane", sense, "aircraft")
    accepted, *earlier = candidates()
    assert (accepted["text"], accepted["decision"], accepted["name"]) == (
        third["text"],
        "accepted",
        "aircraft",
    )
    assert all(row["date"] < third["date"] and row["text"] != first["text"] for row in earlier)
    for command in (["attest", "plane", "--sense", "aircraft"], ["profile", "plane"]):
        assert "aircraft" in cli(*command, "--store", tmp_path / "store")[1]
