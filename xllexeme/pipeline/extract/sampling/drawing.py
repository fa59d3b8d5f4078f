"""One round of drawing: some cells' stored usages and new candidates become their samples."""

from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import in_batches, positions_in, run_lengths, run_starts
from xllexeme.common.hashing import mix
from xllexeme.common.schemas import SAMPLES, USAGES
from xllexeme.contexts import sampling
from xllexeme.pipeline.extract.sampling.candidates import Blocks, Limits, Search, find_candidates
from xllexeme.pipeline.extract.sampling.changes import PartChanges
from xllexeme.pipeline.extract.sampling.remarking import Flips
from xllexeme.pipeline.extract.sampling.scan import Scan, remarks_on
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import Addressed, collect, regroup, spread
from xllexeme.store.cells import cell_positions
from xllexeme.store.data_files import DataFile
from xllexeme.store.parts import BLOCK_ROWS
from xllexeme.store.tables import Table
from xllexeme.store.vectors import vector_keys

_USAGES_IN_FILE = 100_000
_BLOCKS_IN_TASK = 160
_NUMBERED = {"word": pa.int32(), "period": pa.int16(), "part": pa.int32(), "priority": pa.int64()}
_CANDIDATES = pa.schema(
    {field.name: field.type for field in USAGES.schema if field.name not in ("rank", "group")} | _NUMBERED
)


class Source(NamedTuple):
    """The source is the parts to draw from, with all that has changed in them since the last drawing."""

    scan: Scan
    changes: PartChanges
    flips: Flips
    # The `word`, `period` and `lowest` priority of the usages that have begun or ceased to count.
    touched: pa.Table


class Drawn(NamedTuple):
    """What is drawn is some files of usages, and the samples table's rows of the cells in them."""

    files: list[DataFile]
    samples: pa.Table


def all_blocks(sentences: int) -> set[int]:
    """Return the numbers of all blocks of a part that has so many sentences."""
    return set(range(ceil(sentences / BLOCK_ROWS)))


def draw_round(job: Job, source: Source, usages: Table, cells: pa.Table, blocks: Blocks) -> Drawn:
    """Draw these cells, each with its `count`, `size` and `limit`. Those that come out short are left out.

    Every usage under a cell's limit must be in its stored sample or in one of the blocks.
    """
    scan, changes, flips, _ = source
    limits = Limits.of(cells, scan.labels())
    # Each file of usages holds a range of words.
    sizes = np.minimum(cells["count"].to_numpy(), cells["size"].to_numpy())
    usages_by_word = np.add.reduceat(sizes, run_starts(cells["word"]))
    ranges = in_batches(usages_by_word, _USAGES_IN_FILE, job.slots)
    first_words = [words.start for words in ranges]
    shared = job.spark.broadcast(_Shared(cells, limits, changes.names, ranges, flips))
    remarks = job.snapshot.table("remarks")

    def by_word(searches: list[Search]) -> Addressed:
        found = remarks_on(remarks, [search.part for search in searches])
        tables = [find_candidates(scan, each, found[each.part], shared.value.limits) for each in searches]
        rows = pa.concat_tables(table.select(_CANDIDATES.names).cast(_CANDIDATES) for table in tables)
        return rows, np.searchsorted(first_words, rows["word"].to_numpy(), "right") - 1

    searches = [
        Search(part.name, number, part.sentences.rows, np.array(sorted(blocks[part.name])))
        for number, part in enumerate(changes.parts)
        if blocks.get(part.name)
    ]
    batches = in_batches([len(search.blocks) for search in searches], _BLOCKS_IN_TASK, job.slots)
    candidates = spread(job.spark, [searches[batch] for batch in batches]).map(by_word)
    drawer = _Drawer(usages, scan.seed, shared)
    done = collect("sampling", regroup(candidates, len(ranges), _CANDIDATES).map(drawer))
    files = [file for drawn in done for file in drawn.files]
    return Drawn(files, pa.concat_tables(drawn.samples for drawn in done))


class _Shared(NamedTuple):
    """This is broadcast. `ranges` gives each task its words, by their numbers in the limits."""

    cells: pa.Table
    limits: Limits
    parts: pa.Array
    ranges: list[slice]
    flips: Flips


@dataclass
class _Drawer:
    usages: Table
    seed: int
    broadcast: Any

    def __call__(self, item: tuple[int, pa.Table]) -> Drawn:
        """Draw and write the samples of a range of words."""
        task, candidates = item
        shared: _Shared = self.broadcast.value
        stored = self._stored(shared, shared.limits.words[shared.ranges[task]])
        candidates = pa.concat_tables([stored, candidates])
        sizes = shared.limits.as_matrix(shared.cells, "size")
        usages = sampling.draw(candidates, sizes[candidates["word"], candidates["period"]])
        if not len(usages):
            return Drawn([], SAMPLES.schema.empty_table())
        names = {"word": shared.limits.words, "period": shared.limits.periods, "part": shared.parts}
        for name, values in names.items():
            usages = usages.drop_columns(name).append_column(name, values.take(usages[name]))
        samples, is_full = _describe_samples(usages, shared.cells)
        drawn = samples["drawn"].to_numpy()
        files = [self.usages.write(usages.filter(np.repeat(is_full, drawn)))] if is_full.any() else []
        return Drawn(files, samples.filter(is_full))

    def _stored(self, shared: _Shared, words: pa.Array) -> pa.Table:
        """Return as candidates the stored usages that still count and lie under their limits."""
        rows = self.usages.lookup(words.to_pylist(), ordered=False)
        priority = sampling.priorities(rows["sentence"].to_numpy(), self.seed)
        parts = positions_in(rows["part"], shared.parts)
        is_kept = (parts >= 0) & (priority <= shared.limits.of_rows(rows))
        flipped_parts = positions_in(pa.array(shared.flips, pa.string()), shared.parts)
        # A usage that was drawn did count, so a flip has made its sentence a repeat.
        for number, flipped in zip(flipped_parts, shared.flips.values(), strict=True):
            in_part = np.flatnonzero(parts == number)
            is_kept[in_part] &= ~np.isin(rows["sentence_row"].take(in_part), flipped)
        numbered = {
            "word": positions_in(rows["word"], shared.limits.words),
            "period": positions_in(rows["period"], shared.limits.periods),
            "part": parts,
            "priority": priority,
        }
        columns = {name: numbered[name] if name in numbered else rows[name] for name in _CANDIDATES.names}
        return pa.table(columns).cast(_CANDIDATES).filter(is_kept)


def _describe_samples(usages: pa.Table, cells: pa.Table) -> tuple[pa.Table, np.ndarray]:
    """Return the rows of the samples table, and which are full. A digest covers all that scores depend on."""
    starts = run_starts(usages["word"], usages["period"])
    drawn = run_lengths(starts, len(usages))
    sample_numbers = np.repeat(np.arange(len(starts)), drawn)
    _, first_of_each_unit = np.unique(mix(usages["unit"].to_numpy(), sample_numbers), return_index=True)
    hashes = vector_keys(usages)
    for name in ("unit", "rank", "passage", "capital"):
        hashes = mix(hashes, usages[name].to_numpy())
    named = usages.select(["word", "period"]).take(starts)
    cells = cells.take(cell_positions(named, cells))
    size = cells["size"].to_numpy()
    last_priorities = usages["priority"].to_numpy()[starts + drawn - 1]
    columns = {
        "word": named["word"],
        "period": named["period"],
        "count": cells["count"],
        "drawn": drawn,
        "units": np.bincount(sample_numbers[first_of_each_unit]),
        "digest": np.add.reduceat(hashes, starts).view(np.int64),
        "depth": drawn,
        "confirmed": np.zeros(len(starts), bool),
        "group": pa.nulls(len(starts)),
        "cutoff": np.where(drawn == size, last_priorities, sampling.NO_LIMIT),
        "encoded": np.zeros(len(starts), bool),
    }
    return pa.table(columns).cast(SAMPLES.schema), drawn == np.minimum(cells["count"].to_numpy(), size)
