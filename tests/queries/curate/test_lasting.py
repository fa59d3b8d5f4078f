"""Curation through real runs."""

import shutil

import pytest

import xllexeme
from tests import corpus
from tests.models import save_tiny_model
from tests.queries.curate.seeing import log_bytes, members, shown, state, usages
from tests.store.test_formats import FORMATS, unpack
from xllexeme import Store
from xllexeme.pipeline.mending.migrate import migrate
from xllexeme.pipeline.mending.repair import repair
from xllexeme.queries.replay.replaying import FIRST_MADE
from xllexeme.store.upkeep.forget import forget
from xllexeme.store.upkeep.vacuum import vacuum
from xllexeme.store.upkeep.verify import find_problems

pytestmark = pytest.mark.soak
AIRCRAFT, ODD = FIRST_MADE, FIRST_MADE + 1
NOTE = "The smooth plane was on the old wood table of the carpenter in the long green field."


def statuses(store):
    return set(Store.open(store).curate.list()["status"].to_pylist())


def test_curation_holds_through_refreshes_vacuum_a_repair_and_a_new_model(spark, one_pass_model, tmp_path):
    archive = corpus.write(tmp_path / "archive", corpus.documents(24), files=2)
    note = archive / "1850" / "note.txt"
    note.parent.mkdir()
    note.write_text(f"A horse. {NOTE}")
    store = tmp_path / "store"
    xllexeme.run(archive, store, model=one_pass_model, **corpus.SETTINGS | {"sample": 40})
    curator = Store.open(store).curate
    rows = usages(store)
    curator.move("plane", [row for row in rows if row["period"] == "1900-1999"], "new")
    if len(earlier := set(shown(store).ids) - {AIRCRAFT}) > 1:
        curator.merge("plane", *earlier)
    [tool] = set(shown(store).ids) - {AIRCRAFT}
    curator.name("plane", AIRCRAFT, "aircraft")
    curator.dismiss("plane", tool)
    curator.move("plane", next(row for row in rows if row["text"] == NOTE), "new")
    # It would keep its snapshot, and the vectors of that, from `vacuum`.
    del curator
    seen = state(store)[0]
    written = log_bytes(store)

    def assert_holds():
        """Return how many of the usages were not seen, and the part of those that have their own sense."""
        senses, names, dismissed = state(store)
        assert (names, dismissed, statuses(store)) == ({AIRCRAFT: "aircraft"}, {tool}, {"in force"})
        assert all(senses[text] == seen[text] for text in senses.keys() & seen.keys())
        assert log_bytes(store) == written and not find_problems(store)
        new = [row for row in usages(store) if row["text"] not in seen]
        right = [row["sense"] == (AIRCRAFT if row["period"] == "1900-1999" else tool) for row in new]
        return len(new), sum(right) / max(len(new), 1)

    edited = NOTE.replace("green", "grene")
    note.write_text(f"A longer first sentence, with a horse. {edited}")
    xllexeme.run(archive, store)
    assert_holds()
    assert members(store, ODD) == {edited}

    note.write_text(f"A longer first sentence, with a horse. {NOTE}")
    shutil.move(note.parent, archive / "1860")
    xllexeme.run(archive, store)
    assert_holds()
    assert members(store, ODD) == {NOTE}

    more = [corpus.document(f"n{n}", 1810 + 100 * (n % 2) + n % 80) for n in range(200)]
    xllexeme.run(corpus.write(archive, more, prefix="more"), store)
    vacuum(store, keep=1, drop_vectors=True, compact=True)
    new, right = assert_holds()
    assert new > 50 and right > 0.8

    for file in (store / "usages").glob("*.parquet"):
        file.write_bytes(b"damaged")
    assert repair(store)["repaired"]
    assert_holds()

    xllexeme.run(archive, store, model=save_tiny_model(tmp_path / "other", seed=1))
    vacuum(store, keep=1, drop_vectors=True)
    new, right = assert_holds()
    # This random model parts the two senses less well. Chance would give a half.
    assert new > 50 and right > 0.65

    # Curation alone has the version from before the edit and the move.
    forget(store, "1860/note.txt")
    left = b"".join(log_bytes(store).values())
    assert NOTE.encode() not in left and b"note.txt" not in left


@pytest.mark.parametrize("format", [1, 2])
def test_curation_of_an_earlier_format_holds_through_its_migration_and_a_run(format, spark, tmp_path):
    store = unpack(FORMATS / f"format-{format}.tar.xz", tmp_path)
    curator = Store.open(store).curate
    curator.split("plane", 1)
    curator.name("plane", FIRST_MADE, "tool")
    named = members(store, FIRST_MADE)
    migrate(store)
    assert members(store, FIRST_MADE) == named
    xllexeme.run(tmp_path / "archive", store, model=tmp_path / "model")
    assert members(store, FIRST_MADE) >= named & state(store)[0].keys()
    assert shown(store).names == {FIRST_MADE: "tool"} and statuses(store) == {"in force"}
