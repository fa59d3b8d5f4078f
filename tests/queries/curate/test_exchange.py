"""An export, and its import into another store of the same documents."""

import json

import pytest

from tests.queries.curate.seeing import log_bytes, members, shown, state, usages
from tests.store.test_formats import FORMATS, unpack
from xllexeme import Store
from xllexeme.common.errors import UserError
from xllexeme.common.hashing import hash_data
from xllexeme.queries.replay.replaying import FIRST_MADE
from xllexeme.store.curation.anchors import as_hex


@pytest.fixture
def theirs(tmp_path):
    return unpack(FORMATS / "format-3.tar.xz", tmp_path / "theirs")


@pytest.fixture
def exported(packed, curate, tmp_path):
    curate(packed, "split", "plane", 1)
    curate(packed, "name", "plane", FIRST_MADE, "Hobel für Holz")
    curate(packed, "dismiss", "horse", 1)
    assert curate(packed, "export", tmp_path / "senses.json")["steps"] == 3
    return tmp_path / "senses.json"


def test_an_import_gives_the_same_senses_once(packed, theirs, exported, curate):
    assert curate(theirs, "import", exported) == {"words": 2, "steps": 3, "added": 3, "unplaced": 0}
    assert all(state(theirs, word) == state(packed, word) for word in ("plane", "horse"))
    for store in (theirs, packed):
        before = log_bytes(store)
        assert curate(store, "import", exported)["added"] == 0 and log_bytes(store) == before
    # An undo travels too, and an older export does not bring the step back.
    curate(theirs, "undo", "horse")
    assert curate(theirs, "import", exported)["added"] == 0 and not shown(theirs, "horse").dismissed
    curate(theirs, "export", "--out", exported, "--word", "horse")
    assert curate(packed, "import", exported)["added"] == 1 and not shown(packed, "horse").dismissed


def test_senses_that_two_people_made_keep_their_own_ids(packed, theirs, exported, curate):
    usage = next(row for row in usages(packed) if row["sense"] == 1)
    curator = Store.open(theirs).curate
    curator.import_(exported)
    curator.move("plane", usage, "new")
    curator.export(exported)
    own = next(row for row in usages(packed) if row["sense"] == 1 and row["text"] != usage["text"])
    Store.open(packed).curate.move("plane", own, "new")
    curate(packed, "import", exported)
    assert [members(packed, FIRST_MADE + n) for n in (1, 2)] == [{own["text"]}, {usage["text"]}]


def test_another_layout_is_read_and_any_other_change_is_refused(theirs, exported):
    text = exported.read_text()
    content = json.loads(text)
    words = content["words"]
    broken = [words[0], words[1] | {"documents": []}]
    curator = Store.open(theirs).curate
    for changed, message in [
        (text[:-100], "is damaged, or is not JSON"),
        ("", "is damaged, or is not JSON"),
        ("[]", "is not a file of"),
        (text.replace("Hobel", "Hubel"), "was edited"),
        (json.dumps(content | {"words": words[:1]}), "was edited"),
        (json.dumps(content | {"version": 2}), "upgrade xllexeme"),
        (json.dumps(content | {"words": broken, "checksum": as_hex(hash_data(broken))}), "does not fit"),
    ]:
        exported.write_text(changed)
        with pytest.raises(UserError, match=f"nothing was imported.*{message}"):
            curator.import_(exported)
        assert not (theirs / "curation").exists()
    exported.write_text(json.dumps(content, indent=2, sort_keys=True), "utf-16", newline="\r\n")
    assert curator.import_(exported)["added"] == 3


def test_a_step_that_has_no_place_is_kept_and_reported(own, theirs, curate, tmp_path):
    curate(own, "name", "radio", 1, "wireless")
    curate(own, "export", tmp_path / "senses.json")
    assert curate(theirs, "import", tmp_path / "senses.json")["unplaced"] == 1
    [row] = curate(theirs, "list", "radio")
    assert (row["name"], row["status"]) == ("wireless", "unplaced") and "no usage" in row["problem"]
    assert curate(theirs, "undo", "radio")["status"] == "undone"
