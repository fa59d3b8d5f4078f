"""The score stage's second half: the senses of the words whose samples have changed."""

from typing import NamedTuple

import pyarrow as pa

from xllexeme.common.columns import is_among, positions_in
from xllexeme.pipeline.by_word import changed_words, put_words
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.portions import portions
from xllexeme.pipeline.spark.tasks import collect
from xllexeme.scoring.senses.core import with_chances
from xllexeme.scoring.senses.finding import find, labels_in
from xllexeme.scoring.senses.sources import SenseWords, word_digests
from xllexeme.store.data_files import DataFile
from xllexeme.store.extra_samples import sense_samples
from xllexeme.store.tables import Table


class _Written(NamedTuple):
    senses: list[DataFile]
    novelties: list[DataFile]


def update_senses(job: Job) -> None:
    """Find the senses of the changed words again. Each keeps the id that it had."""
    snapshot = job.snapshot
    senses = snapshot.table("senses")
    novelties = snapshot.table("novelties")
    samples = with_chances(sense_samples(snapshot), snapshot.manifest)
    wanted = word_digests(snapshot, samples)
    changed, gone = changed_words(senses, wanted)
    is_whole = len(changed) == len(wanted) or not snapshot.has("novelties")
    due = samples if is_whole else samples.filter(is_among(samples["word"], changed))
    due = due.append_column("word_digest", wanted["digest"].take(positions_in(due["word"], wanted["word"])))
    task = _Task(SenseWords.of(snapshot), senses, novelties)
    written = collect("finding senses", portions(job, due).map(task)) if len(due) else []
    put_words(snapshot, senses, [file for done in written for file in done.senses], gone, is_whole)
    put_words(snapshot, novelties, [file for done in written for file in done.novelties], gone, is_whole)


class _Task(NamedTuple):
    source: SenseWords
    senses: Table
    novelties: Table

    def __call__(self, samples: pa.Table) -> _Written:
        digests = dict(zip(samples["word"].to_pylist(), samples["word_digest"].to_pylist(), strict=True))
        earlier = labels_in(self.senses.lookup(digests, ordered=False))
        # A word of which --pos leaves nothing keeps an empty row, so that it is not searched every night.
        senses = {
            word: {"word": word, "digest": digest, "last_id": 0, "usages": [], "senses": []}
            for word, digest in digests.items()
        }
        for word, labels in earlier.items():
            senses[word]["last_id"] = labels.last_id
        novelties = {word: [{"word": word, "p": 1.0}] for word in digests}
        for found in find(self.source, samples, earlier):
            senses[found.word] |= found.labels._asdict()
            novelties[found.word] = found.novelties
        novelty_rows = [row for rows in novelties.values() for row in rows]
        return _Written(_write(self.senses, list(senses.values())), _write(self.novelties, novelty_rows))


def _write(table: Table, rows: list[dict]) -> list[DataFile]:
    return table.write_cells(pa.Table.from_pylist(rows, table.layout.schema))
