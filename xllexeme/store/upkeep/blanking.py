"""Emptying the rows of forgotten documents and of their sentences. Usages point at rows, so none may move."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import with_column
from xllexeme.store.parts import Parts, document_rows
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.removal import Removal

# They say nothing of a document's text, and readers of a part need them in every row.
_KEPT_COLUMNS = ("sentences", "first_year", "last_year", "retained")


def blank_documents(snapshots: list[Snapshot], removal: Removal) -> None:
    """Rewrite, under their own names, the parts that hold the removal's documents."""
    parts = Parts(snapshots[-1])
    stored = {file.name for snapshot in snapshots for file in snapshot.table("documents").files}
    for name in removal.rows.keys() & stored:
        documents = parts.documents.read_file(name)
        sentences = parts.sentences.read_file(name)
        gone = removal.mask(name, len(documents))
        parts.sentences.write(_blanked(sentences, gone[document_rows(documents)]), name)
        parts.documents.write(_blanked(documents, gone), name)


def _blanked(rows: pa.Table, gone: np.ndarray) -> pa.Table:
    for field in rows.schema:
        if field.name not in _KEPT_COLUMNS:
            # A null says that a row is of an earlier format, so it stays.
            to_blank = gone & rows[field.name].is_valid().to_numpy()
            values = pc.if_else(to_blank, _blank(field.type), rows[field.name])
            rows = with_column(rows, field.name, values)
    return rows


def _blank(kind: pa.DataType) -> pa.Scalar:
    if pa.types.is_nested(kind):
        return pa.scalar([], kind)
    return pa.scalar("" if pa.types.is_string(kind) else 0, kind)
