"""What one part adds to each cell's counts, or takes from them, and its postings."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import completed, run_lengths, run_starts
from xllexeme.common.schemas.lookups import MOST_PLACED
from xllexeme.contexts import sampling
from xllexeme.contexts.occurrences import Occurrences, find_occurrences
from xllexeme.contexts.surroundings import CAPITAL_COLUMNS, Surroundings
from xllexeme.pipeline.extract.sampling.scan import FILTERED_OUT, NO_PERIOD, Loaded, Remark, Scan
from xllexeme.store.parts import BLOCK_ROWS
from xllexeme.store.postings import PLACE_COLUMNS

# The name under which all running words are counted. No word has it.
ALL_WORDS = " "
COUNTS = ["count", "occurrences", "capitals", "documents"]
# `lowest` is the lowest priority of a usage that begins or ceases to count. Only a new part has postings.
TALLIES = pa.schema(
    {
        "word": pa.string(),
        "period": pa.int16(),
        **dict.fromkeys(COUNTS, pa.int32()),
        "lowest": pa.int64(),
        "part": pa.int32(),
        "blocks": pa.list_(pa.int32()),
        "levels": pa.list_(pa.int8()),
        "earliest_day": pa.int32(),
        "earliest_row": pa.int32(),
        **dict.fromkeys(PLACE_COLUMNS, pa.list_(pa.int32())),
    }
)
_ROW_BITS = 32


class Change(NamedTuple):
    """A change concerns a part that comes (`sign` 1), that goes (-1), or some `flipped` rows of one (0)."""

    part: str
    number: int
    sign: int
    flipped: np.ndarray | None = None


def tally(scan: Scan, change: Change, remark: Remark) -> pa.Table:
    """Return a row of TALLIES for each word and period. The remark is the last one that the part has had."""
    columns = scan.word_columns if scan.listed else ["words", "starts", *CAPITAL_COLUMNS]
    part = scan.load(change.part, columns, change.flipped)
    is_repeat = np.isin(part.rows, remark.repeats)
    weights = change.sign * ~is_repeat if change.sign else np.where(is_repeat, -1, 1)
    found = find_occurrences(part.sentences, scan.listed)
    if (part.period == FILTERED_OUT).any():
        found = found.take(part.period[found.rows] != FILTERED_OUT)
    totals = _running_words(part, weights)
    if not len(found.rows):
        return totals
    around = Surroundings(part.sentences, part.owner)
    capitals = around.capitals(found, remark.capitalising)

    # Word, period, sentence and capital are packed into one number, so that one quick sort groups them.
    period_count = len(scan.periods) + 1
    row_bits = len(part.rows).bit_length()
    found_cells = found.codes.astype(np.int64) * period_count + (part.period - NO_PERIOD)[found.rows]
    packed = np.sort((found_cells << row_bits | found.rows) << 1 | capitals)
    cells = packed >> row_bits + 1
    rows = (packed >> 1 & (1 << row_bits) - 1).astype(np.int32)
    starts = run_starts(cells)

    changed_priorities = np.where(weights != 0, part.priority, sampling.NO_LIMIT)
    new_documents = run_starts(cells, part.owner.astype(np.int32)[rows])
    tallies = {
        "word": found.names.take(cells[starts] // period_count),
        "period": cells[starts] % period_count + NO_PERIOD,
        "count": np.add.reduceat(weights.astype(np.int32)[rows], starts),
        "occurrences": change.sign * run_lengths(starts, len(rows)),
        "capitals": change.sign * np.add.reduceat(packed & 1, starts),
        "documents": change.sign * run_lengths(np.searchsorted(new_documents, starts), len(new_documents)),
        "lowest": np.minimum.reduceat(changed_priorities[rows], starts),
    }
    if change.sign > 0:
        tallies |= {"part": np.full(len(starts), change.number), **_postings(part, cells, rows, starts)}
        tallies |= _places(around, found, found_cells, cells[starts])
    return pa.concat_tables([totals, _as_tallies(tallies)])


def _postings(part: Loaded, cells: np.ndarray, rows: np.ndarray, starts: np.ndarray) -> dict[str, object]:
    """Return the postings of occurrences that are sorted by cell and row. Each cell has a start."""
    blocks = rows // BLOCK_ROWS
    block_starts = run_starts(cells, blocks)
    offsets = np.append(np.searchsorted(block_starts, starts), len(block_starts)).astype(np.int32)
    levels = np.maximum.reduceat(sampling.levels(part.priority)[rows], block_starts)
    by_age = pc.sort_indices(part.documents, [(name, "ascending") for name in ("last_day", "id", "document")])
    ages = np.argsort(by_age.to_numpy())[part.owner] << _ROW_BITS | part.rows
    earliest = np.minimum.reduceat(ages[rows], starts) & (1 << _ROW_BITS) - 1
    return {
        "blocks": pa.ListArray.from_arrays(offsets, blocks[block_starts]),
        "levels": pa.ListArray.from_arrays(offsets, levels),
        "earliest_day": part.documents["last_day"].to_numpy()[part.owner[earliest]],
        "earliest_row": earliest,
    }


def _places(
    around: Surroundings, found: Occurrences, found_cells: np.ndarray, cells: np.ndarray
) -> dict[str, object]:
    """Return for each of the sorted cells where its occurrences stand, or null for a frequent word."""
    rare = np.flatnonzero((np.bincount(found.codes) <= MOST_PLACED)[found.codes])
    rare = rare[np.argsort(found_cells[rare], kind="stable")]
    offsets = np.append(np.searchsorted(found_cells[rare], cells), len(rare)).astype(np.int32)
    is_frequent = pa.array(np.diff(offsets) == 0)
    placed = found.take(rare)
    starts, ends = around.edges(placed)
    return {
        name: pa.ListArray.from_arrays(offsets, values, mask=is_frequent)
        for name, values in zip(PLACE_COLUMNS, (placed.rows, starts, ends - starts), strict=True)
    }


def _running_words(part: Loaded, weights: np.ndarray) -> pa.Table:
    """Return the rows of ALL_WORDS, which count every word, listed or not."""
    in_period = part.period >= 0
    lengths = pc.list_value_length(part.sentences["words"]).to_numpy()
    counts = np.bincount(part.period[in_period], (lengths * weights)[in_period]).astype(np.int64)
    periods = np.flatnonzero(counts)
    return _as_tallies({"word": [ALL_WORDS] * len(periods), "period": periods, "count": counts[periods]})


def _as_tallies(columns: dict[str, object]) -> pa.Table:
    return completed(pa.table(columns), TALLIES).cast(TALLIES)
