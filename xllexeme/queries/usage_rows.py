"""A word's occurrences as rows of the usages table, whether or not a run has drawn them."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import completed, is_among, positions_in, runs, sort_by
from xllexeme.common.hashing import mix
from xllexeme.common.schemas import USAGES
from xllexeme.common.threads import side_by_side
from xllexeme.contexts import metadata
from xllexeme.contexts.occurrences import PHRASE_COLUMNS, find_occurrences
from xllexeme.contexts.surroundings import Surroundings
from xllexeme.queries.concordance import Concordance
from xllexeme.store.parts import Parts, document_rows

# These tell one occurrence from every other in a snapshot.
PLACE = ["part", "sentence_row", "start"]


def rows_in(concordance: Concordance, part: str, documents: pa.Table, rows: np.ndarray) -> pa.Table:
    """Describe the occurrences in these sorted rows of a part with these documents.

    They have no `rank`, and no `capital`, which takes whole documents to tell.
    """
    snapshot = concordance.snapshot
    sentences = Parts(snapshot).sentences.take(part, rows, ["sentence", *PHRASE_COLUMNS], ["words", "forms"])
    found = find_occurrences(sentences, concordance.listed)
    found = found.take(is_among(found.names, concordance.words)[found.codes])
    if not len(found.rows):
        return USAGES.schema.empty_table()
    owners = document_rows(documents)[rows]
    sources = documents.take(owners[found.rows])
    columns = {
        "word": found.names.take(found.codes),
        "period": concordance.periods_of(sources),
        "sentence": sentences["sentence"].take(found.rows),
        "document": sources["document"],
        "unit": metadata.unit_keys(sources, snapshot.manifest.settings.unit),
        "part": pa.repeat(part, len(sources)),
        "document_row": owners[found.rows],
        "sentence_row": rows[found.rows],
    }
    around = Surroundings(sentences, owners)
    columns |= around.spans(found) | around.reading_spans(found) | around.neighbours(found)
    return completed(pa.table(columns), USAGES.schema).cast(USAGES.schema)


def rows_at(concordance: Concordance, places: pa.Table) -> pa.Table:
    """Describe the occurrences that at least one row of PLACE names, in their order."""
    ordered = sort_by(places.select(PLACE), "part")
    table = Parts(concordance.snapshot).documents

    def in_part(run: slice) -> pa.Table:
        part = ordered["part"][run.start].as_py()
        return rows_in(concordance, part, table.read_file(part), np.unique(ordered["sentence_row"][run]))

    usages = pa.concat_tables(side_by_side(in_part, runs(ordered["part"])))
    return usages.take(place_positions(places, usages))


def place_positions(usages: pa.Table, known: pa.Table) -> np.ndarray:
    """Return where each of the usages stands among the known ones, or -1."""
    parts = known["part"].unique()

    def keys(rows: pa.Table) -> pa.Array:
        spots = rows["sentence_row"].to_numpy().astype(np.int64) << 32 | rows["start"].to_numpy()
        return pa.array(mix(spots, positions_in(rows["part"], parts).astype(np.int64)))

    return positions_in(keys(usages), keys(known))
