"""Writing stored parts anew: without dropped documents, merged if small, and under new analysis settings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.archive.documents import Document
from xllexeme.common.columns import with_column
from xllexeme.common.errors import UserError
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.restoring import restore
from xllexeme.pipeline.extract.ingest.fates import Fates
from xllexeme.pipeline.extract.ingest.part_writer import Filed, PartWriter
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import collect, in_batches, spread
from xllexeme.store.identity import identified_documents
from xllexeme.store.parts import Part, is_present, owners, parts_of

_SMALL_PART = 2 << 20
_SMALL_PARTS_TOLERATED = 8
_CARRIED = ["document", "file", "named_by", "record", "content", "retained"]


class _Edit(NamedTuple):
    """A part, and the rows of its documents to drop and to mark as retained."""

    part: Part
    dropped: list[int]
    retained: list[int]


def revised_parts(
    job: Job, writer: PartWriter, new: list[Part], fates: Fates, earlier: Analysis | None
) -> list[Part]:
    """Return the stored and the `new` parts with their fates applied.

    `earlier` is the analysis that the stored parts were written under, if it is out of date.
    """
    dropped = _rows_by_part(fates.dropped)
    retained = _rows_by_part(fates.retained)

    def edits_of(parts: list[Part]) -> list[_Edit]:
        edits = (_Edit(part, dropped[part.name], retained[part.name]) for part in parts)
        return [edit for edit in edits if len(edit.dropped) < edit.part.documents.rows]

    stored = edits_of(parts_of(job.snapshot))
    small = [edit for edit in stored if edit.part.sentences.size < _SMALL_PART]
    if len(small) <= _SMALL_PARTS_TOLERATED:
        small = []
    sizes = [edit.part.sentences.size for edit in small]
    tasks = [(small[batch], earlier) for batch in in_batches(sizes, 8 * _SMALL_PART, 1)]
    merged = {edit.part for edit in small}
    singles = [(edit, earlier) for edit in stored if edit.part not in merged]
    singles += [(edit, None) for edit in edits_of(new)]
    parts = []
    for edit, outdated in singles:
        if outdated or edit.dropped or edit.retained:
            tasks.append(([edit], outdated))
        else:
            parts.append(edit.part)
    if tasks:
        parts += collect("revising stored documents", spread(job.spark, tasks).flatMap(_Reviser(writer)))
    return parts


def _rows_by_part(ledger: pa.Table) -> dict[str, list[int]]:
    grouped = ledger.group_by("part").aggregate([("row", "list")]).to_pydict()
    return defaultdict(list, zip(grouped["part"], grouped["row_list"], strict=True))


@dataclass
class _Reviser:
    writer: PartWriter

    def __call__(self, task: tuple[Sequence[_Edit], Analysis | None]) -> list[Part]:
        edits, earlier = task
        documents, sentences = map(pa.concat_tables, zip(*map(self._edited, edits), strict=True))
        if not len(documents):
            return []
        if earlier:
            return self.writer.write(self._restored(documents, sentences, earlier))
        written = self.writer.parts.sentences.write(sentences)
        return [Part(self.writer.parts.documents.write(documents, written.name), written)]

    def _edited(self, edit: _Edit) -> tuple[pa.Table, pa.Table]:
        parts = self.writer.parts
        documents = identified_documents(parts, edit.part.name)
        rows = np.arange(len(documents))
        retained = documents["retained"].to_numpy() | np.isin(rows, edit.retained)
        kept = is_present(documents) & ~np.isin(rows, edit.dropped)
        sentences = parts.sentences.read_file(edit.part.name).filter(kept[owners(documents)])
        return with_column(documents, "retained", retained).filter(kept), sentences

    def _restored(self, documents: pa.Table, sentences: pa.Table, earlier: Analysis) -> Iterator[Filed]:
        rows = documents.select(_CARRIED).to_pylist()
        for document, columns in zip(restore(documents, sentences, earlier), rows, strict=True):
            yield Filed(document, self._language(document), columns)

    def _language(self, document: Document) -> str:
        """A stored document is never dropped, so one in an unknown language counts as in the main one."""
        try:
            return self.writer.analysis.language_of(document)
        except UserError:
            return self.writer.analysis.language
