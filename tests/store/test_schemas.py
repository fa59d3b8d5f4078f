"""schemas/ is what the code generates, and what real stores hold."""

import json
import tarfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import xllexeme
from tests import corpus
from tests.store.test_formats import RELEASED
from xllexeme.store import shards
from xllexeme.store.describe.files import descriptions
from xllexeme.store.upkeep.forget import forget
from xllexeme.store.upkeep.vacuum import vacuum

SCHEMAS = corpus.ROOT / "schemas"
TAGGED = "".join(
    f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t_\n"
    for number, (form, lemma, tag) in enumerate([("Horses", "horse", "NOUN"), ("ran", "run", "VERB")], 1)
)
# An emoji is one code point, and the layout makes the sentence's reading differ from its text.
WRAPPED = {"id": "wrapped", "date": "1950", "text": "12.\tThe 🛩 old\n  plane   landed in a field."}
# This gives a word that was rare before, and one that is frequent enough to be deepened.
CROWD = {"id": "crowd", "date": "1951", "text": " ".join(f"The zeppelin had {n} seats." for n in range(100))}


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def snapshot_files(store):
    return sorted(store.glob("snapshots/*.json"))


def tables_of(store):
    """Yield the description and the path of each file of the newest snapshot, as the README says to."""
    for name, files in read_json(snapshot_files(store)[-1])["files"].items():
        description = read_json(SCHEMAS / "tables" / f"{name.partition('-')[0]}.json")
        assert name == description["folder"].replace("FINGERPRINT", name.partition("-")[2])
        for file, *_ in files:
            yield description, store / name / file


def parquet_types(path):
    leaves = {}
    for leaf in pq.ParquetFile(path).schema:
        name, *nesting = leaf.path.split(".")
        kind = "STRING" if leaf.logical_type.type == "STRING" else leaf.physical_type
        leaves.setdefault((name, *nesting[:1]), []).append(kind)
    shapes = {(): "{}", ("list",): "LIST<{}>", ("key_value",): "MAP<{}>"}
    return {name: shapes[tuple(rest)].format(", ".join(kinds)) for (name, *rest), kinds in leaves.items()}


@pytest.fixture(scope="module")
def store(spark, one_pass_model, tmp_path_factory):
    """A snapshot of `extract` alone, and whole ones with a quantiser. A document is forgotten in all."""
    folder = tmp_path_factory.mktemp("described")
    archive = corpus.write(
        folder / "archive", [*corpus.documents(), WRAPPED, CROWD, {"text": "It has no date."}]
    )
    (archive / "1850.conllu").write_text(TAGGED + "\n")
    xllexeme.run(archive, folder / "store", stages=["extract"], **corpus.SETTINGS | {"sample": 100})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "FLAT_UP_TO", 50)
        xllexeme.run(archive, folder / "store", model=one_pass_model)
        forget(folder / "store", "d003")
        # This brings back the derived tables.
        xllexeme.run(archive, folder / "store")
    vacuum(folder / "store", keep=7, compact=True)
    return folder / "store"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    stores = []
    for packed in RELEASED:
        folder = tmp_path_factory.mktemp("released")
        with tarfile.open(packed) as archive:
            archive.extractall(folder, filter="data")
        stores.append(folder / "store")
    return stores


def test_the_schemas_are_up_to_date():
    files = (file for file in SCHEMAS.rglob("*") if file.is_file())
    found = {file.relative_to(SCHEMAS).as_posix(): file.read_text("utf-8") for file in files}
    assert found == descriptions(), "run `python -m xllexeme.store.describe`"


def test_a_stores_files_are_as_described(store):
    seen = set()
    for description, path in tables_of(store):
        seen.add(description["table"])
        rows = pq.read_table(path)
        columns = description["columns"]
        assert rows.column_names == [column["name"] for column in columns]
        assert parquet_types(path) == {column["name"]: column["parquet_type"] for column in columns}
        for column in columns:
            values = rows[column["name"]]
            if not pa.types.is_nested(values.type):
                assert str(values.type) == column["arrow_type"]
            if "removed" in rows.column_names:
                values = values.filter(rows["removed"].is_null())
            assert column["nullable"] or not values.null_count, (path, column["name"])
        if description["sort_key"]:
            # Python orders texts by code point, as UTF-8 does.
            keys = rows[description["sort_key"]].to_pylist()
            assert keys == sorted(keys)
    # Only earlier formats have `scores`.
    assert seen == {file.stem for file in SCHEMAS.glob("tables/*.json")} - {"scores"}


def test_released_stores_lack_only_the_columns_that_were_added_later(released):
    lacking = set()
    added_later = set()
    earlier = [store for store in released if read_json(store / "xllexeme-store.json")["format"] < 3]
    for store in earlier:
        for description, path in tables_of(store):
            stored = parquet_types(path)
            for column in description["columns"]:
                name = (description["table"], column["name"])
                if column.get("added_later"):
                    added_later.add(name)
                if column["name"] in stored:
                    assert stored.pop(column["name"]) == column["parquet_type"]
                else:
                    lacking.add(name)
            assert not stored
    assert lacking == added_later


def test_snapshots_of_every_release_follow_their_schema(store, released):
    jsonschema = pytest.importorskip("jsonschema")
    schema = read_json(SCHEMAS / "snapshot.schema.json")
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for folder in (store, *released):
        for file in snapshot_files(folder):
            validator.validate(read_json(file))
    newest = read_json(store / "newest-snapshot.json")
    assert newest["index"]["quantiser"]
    assert not validator.is_valid(newest | {"files": {"usages": [["a name alone"]]}})


def test_the_schema_of_a_snapshot_has_exactly_its_fields(store):
    described = read_json(SCHEMAS / "snapshot.schema.json")["properties"]
    assert list(read_json(snapshot_files(store)[-1])) == list(described)


def test_a_usage_leads_to_its_text_and_its_vector_as_the_readme_says(store):
    tables = {}
    for description, path in tables_of(store):
        tables.setdefault(description["table"], {})[path.name] = pq.read_table(path).to_pylist()
    vectors = {}
    for rows in tables["vectors"].values():
        vectors |= {(row["sentence"], row["start"], row["end"]): row["vector"] for row in rows}
    checked = set()
    for rows in tables["usages"].values():
        for usage in rows:
            document = tables["documents"][usage["part"]][usage["document_row"]]
            sentences = tables["sentences"][usage["part"]]
            sentence = sentences[usage["sentence_row"]]
            reading = sentence["reading"] or sentence["text"]
            assert sentence["text"][usage["start"] : usage["end"]].lower() == usage["form"]
            assert reading[usage["reading_start"] : usage["reading_end"]].lower() == usage["form"]
            vector = vectors[usage["sentence"], usage["reading_start"], usage["reading_end"]]
            assert np.abs(np.frombuffer(vector[:-2], np.int8)).max() == 127
            assert 0 < np.frombuffer(vector[-2:], "<f2") < np.inf
            if document["id"] == "wrapped":
                pieces = (row for row in sentences if row["document"] == document["document"])
                whole = "".join(row["leading"] + row["text"] + row["trailing"] for row in pieces)
                assert whole == WRAPPED["text"]
                checked.add(usage["start"] == usage["reading_start"])
    assert False in checked
