"""Rows by their cells: matching them, putting them in order, and letting higher layers replace lower ones."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import is_among, positions_in
from xllexeme.common.schemas import Layout
from xllexeme.contexts.periods import parse_period


def cell_names(rows: pa.Table, columns: Sequence[str] = ("word", "period")) -> pa.ChunkedArray:
    """Return each row's values in these columns as one text."""
    values = (rows[name].cast(pa.string()) for name in columns)
    return pc.binary_join_element_wise(*values, "\0", null_handling="replace")


def cell_positions(rows: pa.Table, known: pa.Table) -> np.ndarray:
    """Return where each row's word and period first stand among the known rows, or -1."""
    return positions_in(cell_names(rows), cell_names(known))


def differences(before: pa.Table, after: pa.Table, layout: Layout) -> tuple[pa.Table, pa.Table]:
    """Return the rows of `after` that are new or changed, and those of `before` whose cell is gone."""
    cell = [name for name in layout.cell if name in after.column_names]
    places = positions_in(cell_names(after, cell), cell_names(before, cell))
    is_changed = places < 0
    earlier = before.take(pa.array(places, mask=places < 0))
    for name in set(after.column_names) - set(cell):
        is_equal = pc.equal(after[name], earlier[name]).fill_null(False)
        is_changed |= ~np.asarray(pc.or_(is_equal, pc.and_(after[name].is_null(), earlier[name].is_null())))
    is_gone = np.ones(len(before), bool)
    is_gone[places[places >= 0]] = False
    return after.filter(is_changed), before.filter(is_gone)


def uppermost(layers: Sequence[pa.Table], layout: Layout) -> pa.Table:
    """Return each cell's rows from the highest layer that has any. The lowest layer comes first."""
    *lower_layers, kept = layers
    for rows in reversed(lower_layers):
        if len(kept) and len(rows):
            # Most rows of a low layer differ from all higher ones in their key, which is quick to see.
            is_replaced = is_among(rows[layout.key], kept[layout.key])
            suspects = cell_names(rows.select(layout.cell).filter(is_replaced), layout.cell)
            is_replaced[is_replaced] = is_among(suspects, cell_names(kept, layout.cell))
            rows = rows.filter(~is_replaced)
        kept = pa.concat_tables([rows, kept])
    return kept


def in_order(rows: pa.Table, layout: Layout) -> pa.Table:
    """Sort rows by the table's key, and its cells by period. The rows of one cell keep their order."""
    keys = {"key": rows[layout.key]}
    if "period" in layout.cell:
        periods = sorted(rows["period"].unique().to_pylist(), key=parse_period)
        keys["period"] = positions_in(rows["period"], periods)
    return rows.take(pc.sort_indices(pa.table(keys), [(name, "ascending") for name in keys]))
