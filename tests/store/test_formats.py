"""A store of every released format must keep opening, and its vectors must keep being reused."""

import json
import tarfile
from pathlib import Path

import pytest
from deltalake import DeltaTable

import xllexeme
from tests.corpus import assert_same, contents
from xllexeme import Store
from xllexeme.common.schemas import LAYOUTS
from xllexeme.store.folder import FORMAT
from xllexeme.store.upkeep.verify import find_problems

# Each holds a store, the archive and the random model that it was built from, and its expected contents.
RELEASED = sorted(Path(__file__).parent.glob("formats/*.tar.xz"))


@pytest.mark.parametrize("packed", RELEASED, ids=lambda packed: packed.name)
def test_a_released_store_opens_whole_and_refreshes(packed, spark, tmp_path):
    with tarfile.open(packed) as archive:
        archive.extractall(tmp_path, filter="data")
    store, model = tmp_path / "store", tmp_path / "model"
    expected = tuple(json.loads((tmp_path / "contents.json").read_text()))
    scores, usages = contents(store)
    assert ([{name: row[name] for name in expected[0][0]} for row in scores], usages) == expected
    assert (find_problems(store), Store.open(store).report(tmp_path / "report", glosses=0)["pages"] > 0) == (
        [],
        True,
    )
    assert Store.open(store, 1).drift("plane")["n_a"].to_pylist() == [6]
    usage = next(row for row in expected[1] if row["word"] == "plane")
    marked = usage["text"].replace("plane", "<t>plane</t>")
    assert Store.open(store, model=str(model)).similar(marked, 1)["text"].to_pylist() == [usage["text"]]
    assert xllexeme.run(tmp_path / "archive", store, model=model)["encoded"] == 0
    xllexeme.run(tmp_path / "archive", tmp_path / "fresh", **Store.open(store).status()["settings"])
    assert_same(contents(store), contents(tmp_path / "fresh"))
    assert contents(store)[1] == expected[1]
    refreshed = Store.open(store)
    assert (refreshed.status()["format"], find_problems(store)) == (FORMAT, [])
    for name in ("usages", "scores"):
        columns = DeltaTable(store / name, version=refreshed.snapshot.manifest.tables[name]).schema().fields
        assert {column.name for column in columns} == set(LAYOUTS[name].schema.names)
