"""Usages as they travel to the model: a row for each sentence, with its reading and lists of its spans."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.encoder.usages import Usages
from xllexeme.store.citations import readings
from xllexeme.store.tables import Table

_LISTED = ("form", "start", "end", "needed")
_VECTOR_KEY = ["form", "sentence", "start", "end"]


def sentence_rows(sentences: Table, usages: pa.Table) -> pa.Table:
    """Gather the usages of one part by sentence. A sentence without a needed usage is left out."""
    aggregates = [("needed", "any"), *((name, "list") for name in _LISTED)]
    rows = usages.group_by(["sentence", "sentence_row"], use_threads=False).aggregate(aggregates)
    rows = rows.filter(rows["needed_any"])
    part = usages["part"][0].as_py()
    texts = readings(sentences, part, rows["sentence_row"].to_numpy())
    lists = {name: rows[f"{name}_list"] for name in _LISTED}
    return pa.table({"sentence": rows["sentence"], "text": texts} | lists)


def usages_of(sentences: pa.Table, only_needed: bool = True) -> tuple[pa.Table, Usages]:
    """Return the distinct usages in rows from `sentence_rows`: their keys, and what the encoder takes."""
    parents = np.repeat(np.arange(len(sentences)), pc.list_value_length(sentences["start"]))
    columns = {name: pc.list_flatten(sentences[name]) for name in _LISTED}
    usages = pa.table(columns | {"sentence": sentences["sentence"].take(parents), "parent": parents})
    if only_needed:
        usages = usages.filter(usages["needed"])
    usages = usages.group_by(_VECTOR_KEY, use_threads=False).aggregate([("parent", "min")])
    spans = (usages[name].to_numpy() for name in ("parent_min", "start", "end"))
    return usages.select(_VECTOR_KEY), Usages.in_column(sentences["text"], *spans)
