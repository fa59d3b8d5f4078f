"""Drawing only the samples that have changed, so that they equal those of a rebuild."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import with_column
from xllexeme.contexts import sampling
from xllexeme.pipeline.extract.sampling.candidates import promising_blocks
from xllexeme.pipeline.extract.sampling.changes import PartChanges
from xllexeme.pipeline.extract.sampling.drawing import Drawn, all_blocks, draw_round
from xllexeme.pipeline.extract.sampling.remarking import Flips
from xllexeme.pipeline.extract.sampling.scan import Scan
from xllexeme.pipeline.job import Job
from xllexeme.store.cells import cell_positions
from xllexeme.store.parts import BLOCK_ROWS

# Each round after the first lets through so many times the usages.
_WIDENING = 8


def update_samples(
    job: Job, scan: Scan, changes: PartChanges, flips: Flips, wanted: pa.Table, touched: pa.Table
) -> None:
    """Give the usages and samples tables the `wanted` cells, each with its `count`, and no others."""
    usages = changes.table("usages")
    samples = changes.table("samples")
    before = samples.read(ordered=False)
    places = cell_positions(wanted, before)
    is_new = places < 0
    stored = before.take(pa.array(places, mask=is_new))
    cutoffs = stored["cutoff"].fill_null(0).to_numpy()
    is_stale = is_new | _is_reached(wanted, cutoffs, touched)

    # A stored sample has all older usages up to its cutoff, so it needs only what is new.
    estimates = sampling.limits(wanted["count"].to_numpy(), job.settings.sample)
    cells = wanted.append_column("limit", [np.where(is_new, estimates, np.minimum(cutoffs, estimates))])
    drawn = _draw(job, scan, changes, flips, cells.filter(is_stale), cells.filter(is_new))

    is_wanted = np.zeros(len(before), bool)
    is_wanted[places[~is_new]] = True
    removals = usages.write_cells(usages.empty(), removed=before.filter(~is_wanted))
    job.snapshot.put(usages.with_layer(drawn.files + removals))
    kept = with_column(stored, "count", wanted["count"]).filter(~is_stale)
    job.snapshot.put(samples.revised(before, pa.concat_tables([kept, drawn.samples])))


def _is_reached(cells: pa.Table, cutoffs: np.ndarray, touched: pa.Table) -> np.ndarray:
    """Mark the cells in which a usage up to the cutoff has begun or ceased to count."""
    places = cell_positions(cells, touched)
    lowest = np.append(touched["lowest"].to_numpy(), sampling.NO_LIMIT)[places]
    return (lowest <= cutoffs) & (lowest < sampling.NO_LIMIT)


def _draw(
    job: Job, scan: Scan, changes: PartChanges, flips: Flips, cells: pa.Table, unknown: pa.Table
) -> Drawn:
    """Draw these cells in as many rounds as it takes. The `unknown` among them need the older parts too."""
    blocks = promising_blocks(job, unknown[:0] if changes.is_fresh else unknown, scan.labels())
    for part in changes.added:
        blocks[part.name] = all_blocks(part.sentences.rows)
    for name, rows in flips.items():
        blocks[name].update((rows // BLOCK_ROWS).tolist())
    files = []
    samples = [changes.table("samples").empty()]
    widening = 1
    while len(cells):
        drawn = draw_round(job, scan, changes, flips, cells, blocks)
        files += drawn.files
        samples.append(drawn.samples)
        cells = cells.filter(cell_positions(cells, drawn.samples) < 0)
        if widening > cells["count"].to_numpy().max(initial=widening) * _WIDENING:
            raise job.snapshot.folder.damaged("postings", "lacks usages that the frequencies count")
        cells = with_column(cells, "limit", _wider(cells, job.settings.sample, widening))
        blocks = promising_blocks(job, cells, scan.labels())
        widening *= _WIDENING
    return Drawn(files, pa.concat_tables(samples))


def _wider(cells: pa.Table, size: int, widening: int) -> np.ndarray:
    """Return short samples' next limits: the estimate from their counts, and at least twice the last."""
    last = cells["limit"].to_numpy()
    doubled = last + np.minimum(last, sampling.NO_LIMIT - last)
    return np.maximum(sampling.limits(cells["count"].to_numpy(), size, widening), doubled)
