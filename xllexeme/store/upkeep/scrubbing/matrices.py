"""The matrices after some samples have shrunk."""

from itertools import combinations, compress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import is_among, sort_by, with_column
from xllexeme.common.schemas.scores import TEST_FIELDS
from xllexeme.store.upkeep.scrubbing.scores import ScoreScrubber

_FOR_EACH_CELL = ("periods", "groups", "counts")
_FOR_EACH_PAIR = ("apd", "prt", "shift")


class MatrixScrubber:
    """A revision that treats each test as a row of scores, and takes emptied samples out of a matrix."""

    def __init__(self, samples_before: pa.Table, samples_after: pa.Table) -> None:
        self._scores = ScoreScrubber(samples_before, samples_after)

    def __call__(self, matrices: pa.Table) -> pa.Table:
        """Return what is left of these rows of the matrices table."""
        matrices = self._with_scrubbed_tests(matrices)
        emptied = self._scores.emptied
        loses_cell = is_among(matrices["word"], emptied["word"])
        if not loses_cell.any():
            return matrices
        cells = set(zip(emptied["word"].to_pylist(), emptied["period"].to_pylist(), strict=True))
        narrowed = [_without_cells(row, cells) for row in matrices.filter(loses_cell).to_pylist()]
        kept = pa.Table.from_pylist([row for row in narrowed if row["periods"]], matrices.schema)
        return sort_by(pa.concat_tables([matrices.filter(~loses_cell), kept]), "word")

    def _with_scrubbed_tests(self, matrices: pa.Table) -> pa.Table:
        parents = np.repeat(np.arange(len(matrices)), pc.list_value_length(matrices["test_digest"]))
        columns = {name: pc.list_flatten(matrices[f"test_{name}"]) for name in TEST_FIELDS}
        tests = self._scores(pa.table({"word": matrices["word"].take(parents), "parent": parents, **columns}))
        parents = tests["parent"].to_numpy()
        offsets = np.searchsorted(parents, np.arange(len(matrices) + 1)).astype(np.int32)
        for name in TEST_FIELDS:
            lists = pa.ListArray.from_arrays(offsets, tests[name].combine_chunks())
            matrices = with_column(matrices, f"test_{name}", lists)
        is_due = is_among(matrices["word"], self._scores.shrunk["word"])
        is_due[parents[tests["digest"].to_numpy() == 0]] = True
        return with_column(matrices, "digest", pc.if_else(is_due, 0, matrices["digest"]))


def _without_cells(row: dict[str, Any], cells: set[tuple[str, str]]) -> dict[str, Any]:
    stays = [(row["word"], period) not in cells for period in row["periods"]]
    pair_stays = [all(pair) for pair in combinations(stays, 2)]
    masks = dict.fromkeys(_FOR_EACH_CELL, stays) | dict.fromkeys(_FOR_EACH_PAIR, pair_stays)
    return row | {name: list(compress(row[name], mask)) for name, mask in masks.items() if row[name]}
