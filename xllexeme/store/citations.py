"""Stored usages with their sentences and their documents."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.common.threads import side_by_side
from xllexeme.contexts.metadata import check_fields, field_names, matches, parse_where
from xllexeme.store.parts import Parts
from xllexeme.store.tables import Table


def cite(parts: Parts, usages: pa.Table) -> pa.Table:
    """Return rows of word, period, document, date, text, start, end, file and metadata."""
    documents = fetch(parts.documents, usages, "document_row", ["id", "date", "file", "metadata"])
    return pa.table(
        {
            "word": usages["word"],
            "period": usages["period"],
            "document": documents["id"],
            "date": documents["date"],
            "text": fetch(parts.sentences, usages, "sentence_row", ["text"])["text"],
            "start": usages["start"],
            "end": usages["end"],
            "file": documents["file"],
            "metadata": documents["metadata"],
        }
    )


def readings(sentences: Table, part: str, rows: np.ndarray) -> pa.ChunkedArray:
    """Return what the model reads of these rows of a part's sentences."""
    found = sentences.take(part, rows, ["text", "reading"])
    return pc.coalesce(found["reading"], found["text"])


def matching(parts: Parts, usages: pa.Table, where: Iterable[str] | str) -> np.ndarray:
    """Mark the usages that come from documents that pass filters such as genre=news."""
    conditions = parse_where([where] if isinstance(where, str) else where)
    if not conditions or not len(usages):
        return np.ones(len(usages), bool)
    documents = fetch(parts.documents, usages, "document_row")
    check_fields(conditions, field_names(documents))
    return matches(documents, conditions)


def fetch(table: Table, usages: pa.Table, pointer: str, columns: list[str] | None = None) -> pa.Table:
    """Return the row of `table` that each usage's column `pointer` names, in the order of the usages."""
    parts = pc.unique(usages["part"])
    numbers = positions_in(usages["part"], parts)
    rows = usages[pointer].to_numpy()
    blocks = side_by_side(
        lambda number: table.take(parts[number].as_py(), rows[numbers == number], columns), range(len(parts))
    )
    by_part = np.argsort(numbers, kind="stable")
    return pa.concat_tables([table.empty(columns), *blocks]).take(np.argsort(by_part))
