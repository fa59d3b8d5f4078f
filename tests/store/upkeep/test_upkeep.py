import json
import shutil

import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable

import xllexeme
from tests import corpus
from tests.corpus import SETTINGS, assert_same, contents
from xllexeme import Store, UserError
from xllexeme.store.upkeep.forget import forget
from xllexeme.store.upkeep.vacuum import vacuum
from xllexeme.store.upkeep.verify import find_problems

SECRET = {"id": "secret", "date": "1950", "author": "Zanzibar", "text": "The plane hid Quixotic horses."}


@pytest.fixture(scope="module")
def original(spark, one_pass_model, tmp_path_factory):
    """A store with three snapshots."""
    folder = tmp_path_factory.mktemp("upkeep")
    archive = corpus.write(folder / "archive", [*corpus.documents(), SECRET], files=2)
    for sample in (8, 100, 60):
        xllexeme.run(archive, folder / "store", model=one_pass_model, **SETTINGS | {"sample": sample})
    return archive, folder / "store"


@pytest.fixture
def store(original, tmp_path):
    return shutil.copytree(original[1], tmp_path / "store")


def test_vacuum_keeps_what_kept_snapshots_and_readers_need(original, store):
    reader = Store.open(store, 1)
    report = vacuum(store, keep=1)
    assert (report["snapshots_kept"], report["bytes_freed"] > 0) == (2, True)
    assert reader.usages("plane").equals(Store.open(original[1], 1).usages("plane"))
    assert contents(store) == contents(original[1])
    del reader
    assert vacuum(store, keep=1, compact=True)["snapshots_kept"] == 1
    assert (find_problems(store), len(list(store.glob("vectors-*/*.parquet")))) == ([], 1)
    assert xllexeme.run(original[0], store, sample=100)["encoded"] == 0


def test_vacuum_drops_unused_vectors_only_when_told(original, store):
    usages = xllexeme.run(original[0], store, sample=8)["usages"]
    vacuum(store, keep=1, drop_vectors=True)
    assert (Store.open(store).status()["models"][0]["vectors"], find_problems(store)) == (usages, [])


def test_deltas_own_clean_up_breaks_no_snapshot(store):
    for log in store.glob("*/_delta_log"):
        table = DeltaTable(log.parent)
        table.vacuum(dry_run=False)
        table.cleanup_metadata()
    assert find_problems(store, 1) == []
    for number in (1, 3):
        snapshot = Store.open(store, number).snapshot
        for name, version in snapshot.manifest.tables.items():
            assert (
                sum(pq.read_metadata(uri).num_rows for uri in DeltaTable(store / name, version).file_uris())
                == snapshot.table(name).rows
            )


@pytest.mark.parametrize("pattern", ["vectors-*/*.parquet", "sentences/*.parquet", "index/*.faiss"])
def test_verify_names_a_damaged_file_and_rebuilds_the_index(spark, store, cli, pattern):
    assert cli("verify", "--store", store)[0] == 0
    for file in store.glob(pattern):
        content = bytearray(file.read_bytes())
        content[len(content) // 2] ^= 0xFF
        file.write_bytes(content)
    status, output, _ = cli("verify", "--store", store, "--format", "json")
    assert status == 2
    assert pattern[:5] in json.loads(output)["problems"][0]
    assert (cli("verify", "--store", store, "--rebuild-index")[0] == 0) == (pattern == "index/*.faiss")


def everything_in(store):
    files = (file for file in store.glob("*/*.parquet"))
    return str([pq.read_table(file).to_pylist() for file in files]) + str(
        [f.read_text() for f in store.rglob("*.json")]
    )


def test_forget_removes_a_text_from_every_snapshot_and_later_runs(original, store, one_pass_model, tmp_path):
    assert all(word in everything_in(store) for word in ("Quixotic", "Zanzibar", "secret"))
    reader = Store.open(store)
    assert "secret" in reader.usages("plane")["document"].to_pylist()
    assert forget(store, "secret")["vectors"] > 0
    assert "secret" not in reader.usages("plane")["document"].to_pylist()
    del reader
    assert not any(word in everything_in(store) for word in ("Quixotic", "Zanzibar", "secret"))
    for snapshot in (1, 2, 3, None):
        assert find_problems(store, snapshot) == []
        assert all(row["document"] and row["text"] for row in contents(store, snapshot)[1])
    assert len(Store.open(store).similar("The <t>plane</t> hid Quixotic horses.", 5)) == 5
    clean = corpus.write(tmp_path / "clean", corpus.documents())
    xllexeme.run(clean, tmp_path / "fresh", model=one_pass_model, **SETTINGS | {"sample": 60})
    for archive in (original[0], shutil.copytree(original[0], tmp_path / "read again")):
        assert xllexeme.run(archive, store)["documents"] == 24
        assert_same(contents(store), contents(tmp_path / "fresh"))
    vacuum(store, keep=1)
    assert "uixotic" not in everything_in(store)


def test_forgetting_an_unknown_document_suggests_one(store):
    with pytest.raises(UserError, match="did you mean secret"):
        forget(store, "secrets")
