"""Finding the usages that may enter some cells' samples, in only the blocks that can hold them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.contexts import metadata, sampling
from xllexeme.contexts.occurrences import find_occurrences
from xllexeme.contexts.surroundings import Surroundings
from xllexeme.pipeline.extract.sampling.scan import Remark, Scan
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.store.parts import block_rows
from xllexeme.store.samples import by_whole_words

# By part, the numbers of some of its blocks.
Blocks = dict[str, set[int]]
_WORDS_IN_TASK = 2000
_UNWANTED = -1


class Limits(NamedTuple):
    """The limits give, by word and period, the highest priority that a candidate may have."""

    words: pa.Array
    periods: pa.Array
    # It has a spare last row and column for all other words and periods, which no priority is under.
    matrix: np.ndarray

    @classmethod
    def of(cls, cells: pa.Table, periods: pa.Array) -> "Limits":
        """Gather the column `limit` of some cells, which are in the order of their words."""
        axes = cls(cells["word"].unique(), periods, np.empty(0))
        return axes._replace(matrix=axes.as_matrix(cells, "limit"))

    def as_matrix(self, cells: pa.Table, column: str) -> np.ndarray:
        """Lay a column of the cells out by the numbers of their words and periods."""
        matrix = np.full((len(self.words) + 1, len(self.periods) + 1), _UNWANTED, np.int64)
        places = positions_in(cells["word"], self.words), positions_in(cells["period"], self.periods)
        matrix[places] = cells[column]
        return matrix

    def of_rows(self, rows: pa.Table) -> np.ndarray:
        """Return the limit of each row's word and period, or a negative number if it has none."""
        return self.matrix[positions_in(rows["word"], self.words), positions_in(rows["period"], self.periods)]


def promising_blocks(job: Job, cells: pa.Table, periods: pa.Array) -> Blocks:
    """Look up in the postings the blocks in which these cells may have usages under their limits."""
    blocks: Blocks = defaultdict(set)
    if not len(cells):
        return blocks
    postings = job.snapshot.table("postings")

    def look_up(portion: pa.Table) -> pa.Table:
        limits = Limits.of(portion, periods)
        columns = ["word", "period", "part", "blocks", "levels"]
        rows = postings.lookup(limits.words.to_pylist(), columns, ordered=False)
        row_limits = limits.of_rows(rows)
        is_wanted = row_limits >= 0
        rows = rows.filter(is_wanted)
        parents = np.repeat(np.arange(len(rows)), pc.list_value_length(rows["blocks"]))
        least_levels = sampling.levels(row_limits[is_wanted])
        is_promising = pc.list_flatten(rows["levels"]).to_numpy() >= least_levels[parents]
        found = {
            "part": rows["part"].take(parents[is_promising]),
            "block": pc.list_flatten(rows["blocks"]).filter(is_promising),
        }
        return pa.table(found).group_by(["part", "block"], use_threads=False).aggregate([])

    portions = by_whole_words(cells, _WORDS_IN_TASK, job.slots)
    for found in collect("looking up words", spread(job.spark, portions).map(look_up)):
        for part, block in zip(found["part"].to_pylist(), found["block"].to_pylist(), strict=True):
            blocks[part].add(block)
    return blocks


class Search(NamedTuple):
    """A search names some sorted blocks of a part that has so many sentences."""

    part: str
    number: int
    sentences: int
    blocks: np.ndarray


def find_candidates(scan: Scan, search: Search, remark: Remark, limits: Limits) -> pa.Table:
    """Return the usages that count and lie under their limit. Word, period and part go by number."""
    part = scan.load(
        search.part, ["sentence", *scan.word_columns], block_rows(search.blocks, search.sentences)
    )
    period = np.where(np.isin(part.rows, remark.repeats) | (part.period < 0), _UNWANTED, part.period)
    found = find_occurrences(part.sentences, scan.listed)
    words = positions_in(found.names, limits.words)[found.codes]
    kept = np.flatnonzero(part.priority[found.rows] <= limits.matrix[words, period[found.rows]])
    found = found.take(kept)
    rows = found.rows
    owners, owner_of_usage = np.unique(part.owner[rows], return_inverse=True)
    documents = part.documents.take(owners)
    columns = {
        "word": words[kept].astype(np.int32),
        "period": period[rows].astype(np.int16),
        "priority": part.priority[rows],
        "sentence": part.sentences["sentence"].take(rows),
        "document": documents["document"].take(owner_of_usage),
        "unit": metadata.unit_keys(documents, scan.unit)[owner_of_usage],
        "part": np.full(len(rows), search.number, np.int32),
        "document_row": part.owner[rows].astype(np.int32),
        "sentence_row": part.rows[rows].astype(np.int32),
    }
    around = Surroundings(part.sentences, part.owner)
    columns |= around.spans(found) | around.reading_spans(found) | around.neighbours(found)
    return pa.table(columns | {"capital": around.capitals(found, remark.capitalising)})
