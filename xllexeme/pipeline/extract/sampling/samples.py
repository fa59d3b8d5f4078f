"""Drawing only the samples that have changed, so that they equal those of a rebuild."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import with_column
from xllexeme.common.schemas import SAMPLES
from xllexeme.contexts import sampling
from xllexeme.pipeline.extract.sampling.candidates import promising_blocks
from xllexeme.pipeline.extract.sampling.drawing import Drawn, Source, all_blocks, draw_round
from xllexeme.pipeline.job import Job
from xllexeme.store.cells import cell_positions
from xllexeme.store.extra_samples import SampleTables
from xllexeme.store.parts import BLOCK_ROWS
from xllexeme.store.tables import Table

# Each round after the first lets through so many times the usages.
_WIDENING = 8


def update_samples(job: Job, source: Source, tables: SampleTables, wanted: pa.Table) -> None:
    """Give a pair of tables the `wanted` cells, each with its `count` and `size`, and no others."""
    usages = source.changes.table(tables.usages)
    samples = source.changes.table(tables.samples)
    before = samples.read(ordered=False)
    places = cell_positions(wanted, before)
    stored = before.take(pa.array(places, mask=places < 0))
    cutoffs = stored["cutoff"].fill_null(0).to_numpy()
    sizes = wanted["size"].to_numpy()
    held = stored["drawn"].fill_null(0).to_numpy()
    is_resized = np.where(cutoffs == sampling.NO_LIMIT, held >= sizes, held != sizes)
    is_new = (places < 0) | is_resized
    is_stale = is_new | _is_reached(wanted, cutoffs, source.touched)

    # A stored sample has all older usages up to its cutoff, so it needs only what is new.
    estimates = sampling.limits(wanted["count"].to_numpy(), sizes)
    cells = wanted.append_column("limit", [np.where(is_new, estimates, np.minimum(cutoffs, estimates))])
    drawn = _draw(job, source, usages, cells.filter(is_stale), cells.filter(is_new))

    is_wanted = np.zeros(len(before), bool)
    is_wanted[places[places >= 0]] = True
    removals = usages.write_cells(usages.empty(), removed=before.filter(~is_wanted))
    job.snapshot.put(usages.with_layer(drawn.files + removals))
    kept = with_column(stored, "count", wanted["count"]).filter(~is_stale)
    job.snapshot.put(samples.revised(before, pa.concat_tables([kept, drawn.samples])))


def _is_reached(cells: pa.Table, cutoffs: np.ndarray, touched: pa.Table) -> np.ndarray:
    """Mark the cells in which a usage up to the cutoff has begun or ceased to count."""
    places = cell_positions(cells, touched)
    lowest = np.append(touched["lowest"].to_numpy(), sampling.NO_LIMIT)[places]
    return (lowest <= cutoffs) & (lowest < sampling.NO_LIMIT)


def _draw(job: Job, source: Source, usages: Table, cells: pa.Table, unknown: pa.Table) -> Drawn:
    """Draw these cells in as many rounds as it takes. The `unknown` among them need the older parts too."""
    scan, changes, flips, _ = source
    blocks = promising_blocks(job, unknown[:0] if changes.is_fresh else unknown, scan.labels())
    for part in changes.added:
        blocks[part.name] = all_blocks(part.sentences.rows)
    for name, rows in flips.items():
        blocks[name].update((rows // BLOCK_ROWS).tolist())
    files = []
    samples = [SAMPLES.schema.empty_table()]
    widening = 1
    while len(cells):
        drawn = draw_round(job, source, usages, cells, blocks)
        files += drawn.files
        samples.append(drawn.samples)
        cells = cells.filter(cell_positions(cells, drawn.samples) < 0)
        if widening > cells["count"].to_numpy().max(initial=widening) * _WIDENING:
            raise job.snapshot.folder.damaged("postings", "lacks usages that the frequencies count")
        cells = with_column(cells, "limit", _wider(cells, widening))
        blocks = promising_blocks(job, cells, scan.labels())
        widening *= _WIDENING
    return Drawn(files, pa.concat_tables(samples))


def _wider(cells: pa.Table, widening: int) -> np.ndarray:
    """Return short samples' next limits: the estimate from their counts, and at least twice the last."""
    last = cells["limit"].to_numpy()
    doubled = last + np.minimum(last, sampling.NO_LIMIT - last)
    estimates = sampling.limits(cells["count"].to_numpy(), cells["size"].to_numpy(), widening)
    return np.maximum(estimates, doubled)
