"""The JSON Schema of a snapshot's file, which `store/manifest.py` reads and writes."""

from collections.abc import Collection
from typing import Any

from xllexeme.store.folder import FORMAT
from xllexeme.store.manifest import REQUIRED_FIELDS

Schema = dict[str, Any]


def _value(kind: str | list[str], meaning: str) -> Schema:
    return {"description": meaning, "type": kind}


def _list(item: Schema, meaning: str) -> Schema:
    return _value("array", meaning) | {"items": item}


def _mapping(value: Schema, meaning: str) -> Schema:
    return _value("object", meaning) | {"additionalProperties": value}


def _record(meaning: str, fields: dict[str, Schema], optional: Collection[str] = ()) -> Schema:
    required = [name for name in fields if name not in optional]
    return _value("object", meaning) | {
        "properties": fields,
        "required": required,
        "additionalProperties": False,
    }


_INTEGER = {"type": "integer"}
_KEY = ["string", "integer", "null"]

_DATA_FILE = _value("array", "A Parquet file in the table's folder.") | {
    "prefixItems": [
        _value("string", "Its name."),
        _value("integer", "Its rows."),
        _value("integer", "Its size in bytes."),
        _value(_KEY, "The lowest value of the sort key, or null without a key or rows."),
        _value(_KEY, "The highest value of the sort key, in the same way."),
        _value("integer", "Its layer. In formats 1 and 2, which lack it, it is 0."),
    ],
    "minItems": 5,
    "maxItems": 6,
}

_MODEL = _record(
    "A model. Its vectors are in `vectors-FINGERPRINT`, followed by `-int8v1` and `-8` where those apply.",
    {
        "name": _value("string", "The model as the user named it."),
        "fingerprint": _value("string", "A hash of its weights, its tokenizer and its length limit."),
        "bits": _value("integer", "The bits of each number in its vectors: 8, or 16 as in formats 1 and 2."),
        "arithmetic": _value("string", "`int8v1` if its weights were rounded to 8 bits, or else `float`."),
    },
    optional=["bits", "arithmetic"],
)

_EARLIER = "Only formats 1 and 2 have it."

_QUANTISER = _record(
    "The projection, lists' centres and codes' scale that all shards share, or null if they are flat.",
    {
        "file": _value("string", "Its path within the store."),
        "for": _value("integer", "How many usages the store had when it was trained."),
        "checksum": _value(["string", "null"], "The file's XXH3 hash. Formats 1 and 2 lack it."),
        "model": _value("string", f"The fingerprint of the model that it was trained for. {_EARLIER}"),
        "version": _value(["integer", "null"], f"A hash of the method's and FAISS's versions. {_EARLIER}"),
    },
    optional=["checksum", "model", "version"],
) | {"type": ["object", "null"]}

_SHARD = _record(
    "A FAISS file of codes of the first model's normalised vectors. The table `indexed` numbers the scored "
    "usages, and the one numbered `first` + i has the id i.",
    {
        "first": _value("integer", "The number of its first code."),
        "vectors": _value("integer", "How many codes it holds, with the dead ones."),
        "file": _value("string", "Its path within the store."),
        "checksum": _value("string", "The file's XXH3-64 hash, in hexadecimal."),
        "period": _value(
            ["string", "null"],
            "In formats 1 and 2, the period whose scored usages it holds, numbered from 0 by word and rank.",
        ),
        "recall": _value("number", f"Its measured recall@10 against exact search. {_EARLIER}"),
        "digest": _value("integer", f"A hash of what the period's shards were built from. {_EARLIER}"),
    },
    optional=["recall", "digest"],
)

_INDEX_FIELDS = {
    "kind": _value("string", "The kind of FAISS index.") | {"enum": ["flat", "PCA,IVF,SQ4", "IVF,SQ8"]},
    "basis": _value("integer", "A hash of the versions and the model, or 0 if the shards are by period."),
    "vectors": _value("integer", "How many usages all shards hold."),
    "recall": _value("number", "Its recall@10 after rescoring, measured when the quantiser was trained."),
    "probes": _value("integer", "How many lists a query for ten neighbours looks in."),
    "shortlist": _value("integer", "How many hits such a query rescores from their stored vectors."),
    "quantiser": _QUANTISER,
    "shards": _list(_SHARD, "The files of the index."),
}

_FIELDS = {
    "number": _value("integer", "The snapshot's number, from 1, as in the name of its file."),
    "created": _value("string", "When it was published, in ISO 8601 and UTC."),
    "archive": _value("string", "The absolute path or the URI of the archive."),
    "settings": _mapping(
        {"type": ["string", "number", "boolean", "array", "null"], "items": {"type": "string"}},
        "The settings that the store remembers, named as their flags are, with underscores for hyphens.",
    ),
    "reading": _value("integer", "A hash of the settings and versions that analysed the sentences."),
    "word_rules": _value("integer", "The version of the rules that named their words. Up to 0.2.0 it is 0."),
    "stages": _mapping(
        _INTEGER,
        "For each stage that is up to date, a hash of its inputs, settings and versions. The stages are "
        "`extract`, `encode`, `index` and `score`. What an absent stage has left is of an earlier sample.",
    ),
    "bases": _mapping(
        _INTEGER,
        "For each stage that can update its tables by additions, a hash of the settings they hold for.",
    ),
    "tables": _mapping(_INTEGER, "The Delta version of each table that has one, by its folder."),
    "files": _mapping({"type": "array", "items": _DATA_FILE}, "The files of each table, by its folder."),
    "periods": _mapping(_INTEGER, "The documents of each period, by its label. The earliest comes first."),
    "tokens": _mapping(_INTEGER, "The running words of each period. A repeated sentence counts once."),
    "left_out": _mapping(
        _INTEGER, "The documents in no period: `outside_periods`, `spanning_periods` and `filtered_out`."
    ),
    "years": _list(
        {"type": "array", "items": _INTEGER},
        "The documents that `--where` keeps, each entry a first year, a last year and their number.",
    ),
    "in_shared_units": _value("integer", "How many of them belong to a unit that may have others too."),
    "holds_traces": _value("boolean", "Whether replaced rows may still hold something of removed documents."),
    "last_holders": _list(
        _INTEGER, "The snapshots that may be the last to hold some sentences. Their vectors go when these do."
    ),
    "models": _list(_MODEL, "The model that scores every word, then any that confirms its candidates."),
    "index": _record(
        "The index behind `similar`. It is empty if there is none.", _INDEX_FIELDS, _INDEX_FIELDS
    ),
    "forgotten": _list(_INTEGER, "Hashes of the records, contents and ids that `forget` has removed."),
    "checksum": _value("integer", "A hash of all other fields. Snapshots of 0.2.0 or earlier have none."),
}

SNAPSHOT_SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": f"A snapshot of an xllexeme store, format {FORMAT}",
    **_record(
        "The content of `snapshots/NNNNNNNN.json` and `newest-snapshot.json`. Hashes need all 64 bits.",
        _FIELDS,
        optional=_FIELDS.keys() - REQUIRED_FIELDS,
    ),
}
