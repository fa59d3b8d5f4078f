"""Each command, on a real store."""

import json

import numpy as np
import pytest

from tests.queries.curate.seeing import log_bytes, members, shown, state, usages
from xllexeme import Store
from xllexeme.cli.output import in_context
from xllexeme.common.errors import UserError
from xllexeme.queries.replay.replaying import FIRST_MADE
from xllexeme.store.curation.log import CurationLog


def curated_words(snapshot):
    return CurationLog(snapshot.folder).curated_words()


def test_each_step_shows_at_once_and_is_undone_in_turn(own, curate):
    states = [state(own)]

    def take(*arguments):
        row = curate(own, arguments[0], "Planes", *arguments[1:])
        assert (row["word"], row["step"], row["status"]) == ("plane", len(states), "in force")
        states.append(state(own))
        return row

    whole = members(own, 1)
    first, second, third = take("split", 1, "--into", 3)["senses"]
    assert (first, second, third) == (1, FIRST_MADE, FIRST_MADE + 1)
    parts = [members(own, sense) for sense in (first, second, third)]
    assert all(parts) and set.union(*parts) == whole
    take("name", third, "flying", "machine")
    assert take("merge", second, "Flying machine")["senses"] == [second]
    assert members(own, second) == parts[1] | parts[2] and shown(own).names == {second: "flying machine"}
    moved = next(row for row in usages(own) if row["sense"] == 1)
    take("move", json.dumps(moved), second)
    assert members(own, second) == parts[1] | parts[2] | {moved["text"]}
    take("dismiss", second)
    assert shown(own).dismissed == {second} and curated_words(Store.open(own).snapshot) == {"plane"}

    for kind, expected in zip(["dismiss", "move", "merge", "name", "split"], states[-2::-1], strict=True):
        assert curate(own, "undo", "plane")["kind"] == kind
        assert state(own) == expected
    assert curate(own, "list") == [] and not curated_words(Store.open(own).snapshot)
    assert [row["status"] for row in curate(own, "list", "--all")] == ["undone"] * 5
    assert curate(own, "split", "plane", 1)["senses"] == [1, FIRST_MADE + 2]


def test_an_earlier_step_is_undone_unless_later_ones_rest_on_it(packed):
    curator = Store.open(packed).curate
    curator.split("plane", 1)
    curator.dismiss("plane", FIRST_MADE)
    curator.name("plane", FIRST_MADE, "tool")
    with pytest.raises(UserError, match="undo step 3 first"):
        curator.undo("plane", 1)
    curator.undo("plane", 2)
    assert state(packed)[1:] == ({FIRST_MADE: "tool"}, set())


def test_a_split_by_an_example_takes_the_usages_that_are_like_it(own):
    curator = Store.open(own).curate
    if len(ids := shown(own).ids) > 1:
        curator.merge("plane", *ids)
    example = next(row for row in usages(own) if row["period"] == "1900-1999")
    curator.split("plane", 1, example)
    taken = [row for row in usages(own) if row["sense"] == FIRST_MADE]
    assert example["text"] in members(own, FIRST_MADE) and len(taken) > 5
    assert np.mean([row["period"] == "1900-1999" for row in taken]) > 0.5


def test_a_usage_is_addressed_by_what_usages_shows(packed, curate, cli):
    row = usages(packed)[0]
    document = row["document"]
    status, _, errors = cli("curate", "move", "plane", document, "new", "--store", packed)
    assert status and "has 3 usages" in errors and f"{document}@3 (" in errors
    listed = Store.open(packed).usages("plane", all=True).to_pylist()
    number = [other["text"] for other in listed if other["document"] == document].index(row["text"]) + 1
    for address in (
        [f"{document}@{number}"],
        [f"{document}:{row['start']}", "--text", row["text"]],
        [document, "--text", in_context(row, 25)],
    ):
        [found] = curate(packed, "move", "plane", *address, "new")["usages"]
        assert found == {name: row[name] for name in found}


def test_decisions_on_a_first_attestation_reach_outside_the_sample(own, curate):
    def decided():
        found = shown(own).decisions()
        return [(one.sense, one.accepted, one.anchor.text) for one in found]

    curate(own, "split", "plane", 1)
    later = usages(own)[0]
    curate(own, "accept", "plane", FIRST_MADE, json.dumps(later))
    curate(own, "reject", "plane", FIRST_MADE, "first")
    assert decided() == [(FIRST_MADE, True, later["text"]), (FIRST_MADE, False, "Two planes of old wood.")]
    for sense in (FIRST_MADE, 1):
        assert curate(own, "accept", "plane", sense, "first")["status"] == "in force"
        assert decided() == [(sense, True, "Two planes of old wood.")]
        assert Store.open(own).usages("plane", all=True, sense=sense)["document"][0].as_py() == "first"
    [decision] = shown(own).decisions()
    assert decision.rows_in(Store.open(own).usages("plane", all=True)) == [0]
    curate(own, "undo", "plane")
    curate(own, "undo", "plane")
    assert [accepted for _, accepted, _ in decided()] == [True, False]


def test_a_bad_request_names_its_fault_and_changes_nothing(packed, curate, cli):
    curate(packed, "name", "plane", 1, "=tool\x1b[2J")
    before = log_bytes(packed)
    document = usages(packed)[0]["document"]
    for arguments, message in [
        (["name", "plame", 1, "tool"], "did you mean plane"),
        (["name", "plane", 99, "tool"], "has no sense '99', only 1 (=tool [2J)"),
        (["name", "plane", 1, " "], "the name is empty"),
        (["name", "plane", 1, "2"], "cannot be named"),
        (["merge", "plane", 1, 1], "two different senses"),
        (["split", "plane", 1, "--into", 1], "--into must be at least 2"),
        (["move", "plane", "nowhere", 1], "no document 'nowhere'"),
        (["move", "plane", "", 1], "no document ''"),
        (["move", "plane", "{}", 1], "document must be text"),
        (["move", "plane", f"{document}@9", 1], "no such usage"),
        (["accept", "horse", 1, "kept"], "no usage of 'horse'"),
        (["undo", "horse"], "no step"),
        (["undo", "plane", 7], "no step 7"),
        (["export", packed / "xllexeme-store.json"], "is not overwritten"),
        (["import", packed / "absent.json"], "cannot read"),
    ]:
        status, output, errors = cli("curate", *arguments, "--store", packed)
        assert status and not output and message in errors, errors
    assert log_bytes(packed) == before
    assert "tool [2J" in cli("curate", "list", "--store", packed)[1]
    assert ",=tool" not in cli("curate", "list", "--store", packed, "--format", "csv")[1]
