"""Words that no run has scored are read and profiled like the others."""

import pytest

from tests.queries.stores import PERIODS
from xllexeme import Store, UserError
from xllexeme.contexts import sampling
from xllexeme.queries.late_sample import draw_sample


@pytest.mark.parametrize("lacking", [(), ("postings", "remarks")])
@pytest.mark.parametrize("spare", [5, -7])
def test_a_late_sample_is_the_one_that_a_run_draws(built, monkeypatch, lacking, spare):
    """A limit without room to spare makes the first draw come out short."""
    monkeypatch.setattr(sampling, "_SPARE_DEVIATIONS", spare)
    snapshot = Store.open(built / "store").snapshot
    for name in lacking:
        snapshot.drop(name)
    for word in ("the", "horse", "pferd@de"):
        stored = snapshot.table("usages").lookup([word]).drop_columns("capital")
        assert draw_sample(snapshot, word).drop_columns("capital").to_pylist() == stored.to_pylist()


def test_a_new_word_has_usages_and_a_profile(store, cli):
    usages = store.usages("Radios").to_pylist()
    assert [row["text"][row["start"] : row["end"]] for row in usages] == ["radio"] * 16
    assert store.frequencies("radio") == dict(zip(PERIODS, (0, 0, 16), strict=True))
    profile, scored = store.profile("radio"), store.profile("plane")
    assert (profile.keys(), profile["scores"].keys()) == (scored.keys(), scored["scores"].keys())
    assert (profile["scores"]["verdict"], profile["scores"]["n_b"]) == ("untested", 16)
    assert {sense["sense"] for sense in profile["senses"]} == {row["sense"] for row in usages}
    assert [len(period["nearest"]) for period in profile["periods"]] == [0, 0, 8]
    for command in ("drift", "profile", "usages", "attest"):
        status, output, _ = cli(command, "radio", "--store", store.snapshot.folder.location)
        assert (status, "[radio]" in output) == (0, True)


def test_a_word_outside_the_list_is_encoded_as_a_run_would(built, store):
    listed = Store.open(built / "listed")
    assert sum(listed.frequencies("horse").values()) == sum(store.frequencies("horse").values())
    [row] = [row for row in listed.drift("coach", "jsd").to_pylist() if row["period_a"] == "1710-1719"][:1]
    assert (row["n_a"], row["apd"] > 0, row["jsd"] >= 0, row["q"]) == (4, True, True, None)
    usages = draw_sample(listed.snapshot, "song")
    assert len(usages) == 48
    assert (listed.models.vectors("song", usages) == store.models.vectors("song", usages)).all()


def test_sentences_can_be_read_without_the_model(built, marked_model, caplog):
    moved = Store.open(built / "listed", model=marked_model)
    assert moved.usages("coach")["sense"].to_pylist() == [None] * 32
    assert "sense and pos are left empty" in caplog.text
    with pytest.raises(UserError, match="is not the model that made these vectors"):
        moved.profile("coach")


def test_a_word_outside_the_periods_has_no_sample(store):
    assert (len(store.usages("two")), len(store.usages("two", all=True))) == (0, 1)
    with pytest.raises(UserError, match="no usage within the periods"):
        store.profile("two")
