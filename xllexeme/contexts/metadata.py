"""Documents' metadata, for filters and units."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.common.hashing import hash_text

# The fields that every document has, and the columns that hold them. Its metadata takes precedence.
BUILT_IN_FIELDS = {"id": "id", "document": "id", "file": "file", "date": "date", "year": "first_year"}


def parse_where(conditions: Iterable[str]) -> dict[str, list[str]]:
    """Return, for each field that the conditions name, the values of which a document must have one."""
    allowed = defaultdict(list)
    for condition in conditions:
        name, equals, value = (part.strip().lower() for part in condition.partition("="))
        if not (name and equals):
            raise UserError(f"cannot read the filter {condition!r}: write FIELD=VALUE, as in genre=news")
        allowed[name].append(value)
    return dict(allowed)


def field_names(documents: pa.Table) -> set[str]:
    """Return the fields by which these documents can be filtered or grouped."""
    keys = (pc.unique(chunk.keys).to_pylist() for chunk in documents["metadata"].chunks)
    return set(BUILT_IN_FIELDS).union(*keys)


def check_fields(names: Iterable[str], known: set[str]) -> None:
    """Raise a UserError, with a suggestion, for the first of the names that is not known."""
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or f" (they have {', '.join(sorted(known)[:20])})"
            raise UserError(f"no document has the field {name!r}{hint}")


def matches(documents: pa.Table, where: dict[str, list[str]]) -> np.ndarray:
    """Return a mask of the documents that pass every filter, whatever the case of their values."""
    kept = np.ones(len(documents), bool)
    for name, values in where.items():
        kept &= positions_in(_field(documents, name), values) >= 0
    return kept


def unit_keys(documents: pa.Table, field: str | None) -> np.ndarray:
    """Return a key for each document's unit: its value in the field, or else its work, or else itself."""
    works = documents["unit"].to_pylist()
    document_keys = documents["document"].to_pylist()
    values = _field(documents, field).to_pylist() if field else [None] * len(documents)
    keys = []
    for value, work, document_key in zip(values, works, document_keys, strict=True):
        name = value or work
        keys.append(hash_text(name) if name else document_key)
    return np.array(keys, np.int64)


def _field(documents: pa.Table, name: str) -> pa.ChunkedArray:
    values = pc.map_lookup(documents["metadata"], name, "first")
    if name in BUILT_IN_FIELDS:
        values = pc.coalesce(values, documents[BUILT_IN_FIELDS[name]].cast(pa.string()))
    return pc.utf8_lower(pc.utf8_trim_whitespace(values))
