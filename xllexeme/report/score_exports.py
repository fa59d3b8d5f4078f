"""The export of scores, as a table and as arrays."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from xllexeme.change.measures import STORED
from xllexeme.common.columns import positions_in
from xllexeme.common.errors import UserError
from xllexeme.common.spreadsheets import write_csv
from xllexeme.queries.ranker import Ranker
from xllexeme.queries.stored_model import StoredModels
from xllexeme.report.publishing import public_scores

# The six arrays then take 4.8 GB.
_MOST_CELLS = 100_000_000
_ROWS_AT_ONCE = 1 << 16


def write_matrices(models: StoredModels, words: list[str], folder: Path, text: bool) -> None:
    """Write the words' rows as Parquet and CSV, and an array for each stored measure, p and q."""
    snapshot = models.snapshot
    periods = list(snapshot.manifest.periods)
    cells = len(words) * len(periods) ** 2
    if cells > _MOST_CELLS:
        raise UserError(
            f"{cells:,} cells are over the limit of {_MOST_CELLS:,}: choose words with -n or --words"
        )
    rows = public_scores(Ranker.of(snapshot).on_all_pairs(words), snapshot.manifest, quoting=text)
    pq.write_table(rows, folder / "scores.parquet")
    with (folder / "scores.csv").open("w", encoding="utf-8", newline="") as file:
        lines = (row for batch in rows.to_batches(_ROWS_AT_ONCE) for row in batch.to_pylist())
        write_csv(file, lines, rows.column_names)
    np.savez_compressed(folder / "matrices.npz", **_arrays(rows, words, periods))


def _arrays(rows: pa.Table, words: list[str], periods: list[str]) -> dict[str, Any]:
    """Return symmetric arrays by word, period and period, with the labels of those axes."""
    word = positions_in(rows["word"], words)
    a = positions_in(rows["period_a"], periods)
    b = positions_in(rows["period_b"], periods)
    arrays = {"words": np.array(words), "periods": np.array(periods)}
    for name in (*STORED, "p", "q"):
        values = rows[name].to_numpy()
        array = np.full((len(words), len(periods), len(periods)), np.nan)
        array[word, a, b] = values
        array[word, b, a] = values
        arrays[name] = array
    return arrays
