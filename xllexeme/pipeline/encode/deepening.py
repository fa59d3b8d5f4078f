"""Deepening: drawing more usages of the words whose scored samples hint at a new sense."""

from typing import NamedTuple

import pyarrow as pa

from xllexeme.change.senses.promise import promise
from xllexeme.common.columns import is_among
from xllexeme.common.schemas import PROMISES
from xllexeme.contexts import metadata
from xllexeme.contexts.listed_words import parse_listed_words
from xllexeme.contexts.periods import parse_period
from xllexeme.pipeline.by_word import changed_words
from xllexeme.pipeline.extract.sampling.changes import PartChanges
from xllexeme.pipeline.extract.sampling.counting import TOUCHED
from xllexeme.pipeline.extract.sampling.drawing import Source
from xllexeme.pipeline.extract.sampling.extra_cells import can_be_deepened, extra_cells
from xllexeme.pipeline.extract.sampling.samples import update_samples
from xllexeme.pipeline.extract.sampling.scan import Scan
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.portions import portions
from xllexeme.pipeline.spark.tasks import collect
from xllexeme.scoring.senses.core import core_samples
from xllexeme.scoring.senses.sources import SenseWords, word_digests
from xllexeme.store.cells import cell_positions
from xllexeme.store.extra_samples import EXTRA
from xllexeme.store.parts import Parts, parts_of


def deepen(job: Job, samples: pa.Table) -> None:
    """Draw the deeper samples that these scored ones call for, which must be encoded, and drop the others."""
    snapshot = job.snapshot
    # After `forget`, only the next extraction can draw.
    if not snapshot.has("postings"):
        return
    if job.settings.uses_extra_samples:
        _update_promises(job, samples.filter(can_be_deepened(job, samples)))
    else:
        snapshot.drop("promises")
    stored = snapshot.table(EXTRA.samples).read(ordered=False)
    rare = stored.filter(cell_positions(stored, samples) < 0)
    wanted = extra_cells(job, rare, samples, snapshot.table("promises").read(ordered=False))
    update_samples(job, _unchanged_source(job, wanted), EXTRA, wanted)


def _update_promises(job: Job, samples: pa.Table) -> None:
    table = job.snapshot.table("promises")
    wanted = word_digests(job.snapshot, samples)
    changed, _ = changed_words(table, wanted)
    due = core_samples(samples.filter(is_among(samples["word"], changed)))
    task = _Task(SenseWords.of(job.snapshot))
    found = collect("choosing words to deepen", portions(job, due).map(task)) if len(due) else []
    promises = {word: value for some in found for word, value in some.items()}
    new = wanted.filter(is_among(wanted["word"], changed)).to_pylist()
    rows = [row | promises.get(row["word"], {"period": "", "promise": 0.0}) for row in new]
    before = table.read(ordered=False)
    kept = before.filter(is_among(before["word"], wanted["word"]) & ~is_among(before["word"], changed))
    after = pa.concat_tables([kept, pa.Table.from_pylist(rows, PROMISES.schema)])
    job.snapshot.put(table.revised(before, after))


class _Task(NamedTuple):
    source: SenseWords

    def __call__(self, samples: pa.Table) -> dict[str, dict[str, object]]:
        found: dict[str, dict[str, object]] = {}
        for word in self.source.each(samples):
            period, value = promise(word.change)
            found[word.word] = {"period": word.held[period], "promise": value}
        return found


def _unchanged_source(job: Job, cells: pa.Table) -> Source:
    """Return the snapshot's parts as they are, from which only the postings lead to these cells' usages."""
    snapshot = job.snapshot
    settings = job.settings
    listed = None
    if settings.words and len(cells):
        listed = parse_listed_words(cells["word"].unique().to_pylist(), settings.analysis())
    periods = list(map(parse_period, snapshot.manifest.periods))
    where = metadata.parse_where(settings.where)
    scan = Scan(Parts(snapshot), periods, where, settings.unit, settings.seed, listed)
    return Source(scan, PartChanges.since(snapshot, parts_of(snapshot)), {}, TOUCHED.empty_table())
