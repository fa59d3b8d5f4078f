"""Writing stored parts anew: without dropped documents, merged if small, and under new analysis settings."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.archive.documents import Document
from xllexeme.common.columns import in_batches, with_column
from xllexeme.common.errors import UserError
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.restoring import restore
from xllexeme.pipeline.extract.ingest.fates import Fates
from xllexeme.pipeline.extract.ingest.part_writer import FiledDocument, PartWriter
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.store.identity import identified_documents
from xllexeme.store.parts import Part, document_rows, is_present, parts_of

_SMALL_PART_BYTES = 2 << 20
_MERGED_PART_BYTES = 16 << 20
_SMALL_PARTS_TOLERATED = 8
_COLUMNS_CARRIED = ["document", "file", "named_by", "record", "content", "retained"]


class _Edit(NamedTuple):
    """An edit names a part, and the rows of its documents to drop and to mark as retained."""

    part: Part
    dropped: list[int]
    retained: list[int]


class _Revision(NamedTuple):
    """A revision writes some parts anew as one. If their analysis is `outdated`, it is done again."""

    edits: list[_Edit]
    outdated: Analysis | None


def revised_parts(
    job: Job, writer: PartWriter, new: list[Part], fates: Fates, outdated: Analysis | None
) -> list[Part]:
    """Return the stored and the `new` parts with their fates applied.

    `outdated` is the analysis that the stored parts were written under, if it is not the present one.
    """
    stored_edits = _edits(parts_of(job.snapshot), fates)
    revisions = [_Revision(edits, outdated) for edits in _to_merge(stored_edits)]
    merged = {edit.part for revision in revisions for edit in revision.edits}
    singles = [(edit, outdated) for edit in stored_edits if edit.part not in merged]
    singles += [(edit, None) for edit in _edits(new, fates)]
    parts = []
    for edit, analysis in singles:
        if analysis or edit.dropped or edit.retained:
            revisions.append(_Revision([edit], analysis))
        else:
            parts.append(edit.part)
    if revisions:
        parts += collect("revising stored documents", spread(job.spark, revisions).flatMap(_Reviser(writer)))
    return parts


def without_rows(
    writer: PartWriter, part: Part, dropped: list[int], retained: list[int], outdated: Analysis | None
) -> list[Part]:
    """Write one part anew, here and now, as `revised_parts` does."""
    return _Reviser(writer)(_Revision([_Edit(part, dropped, retained)], outdated))


def _edits(parts: list[Part], fates: Fates) -> list[_Edit]:
    """Return an edit for each part that keeps a document."""
    dropped = _rows_by_part(fates.dropped)
    retained = _rows_by_part(fates.retained)
    edits = [_Edit(part, dropped[part.name], retained[part.name]) for part in parts]
    return [edit for edit in edits if len(edit.dropped) < edit.part.documents.rows]


def _rows_by_part(ledger: pa.Table) -> dict[str, list[int]]:
    grouped = ledger.group_by("part").aggregate([("row", "list")]).to_pydict()
    return defaultdict(list, zip(grouped["part"], grouped["row_list"], strict=True))


def _to_merge(edits: list[_Edit]) -> list[list[_Edit]]:
    """Group the edits of small parts, once there are too many of those."""
    small = [edit for edit in edits if edit.part.sentences.size < _SMALL_PART_BYTES]
    if len(small) <= _SMALL_PARTS_TOLERATED:
        return []
    sizes = [edit.part.sentences.size for edit in small]
    return [small[batch] for batch in in_batches(sizes, _MERGED_PART_BYTES, 1)]


@dataclass
class _Reviser:
    writer: PartWriter

    def __call__(self, revision: _Revision) -> list[Part]:
        document_tables, sentence_tables = zip(*map(self._edited, revision.edits), strict=True)
        documents = pa.concat_tables(document_tables)
        sentences = pa.concat_tables(sentence_tables)
        if not len(documents):
            return []
        if revision.outdated:
            return self.writer.write(self._restored(documents, sentences, revision.outdated))
        sentences_file = self.writer.parts.sentences.write(sentences)
        documents_file = self.writer.parts.documents.write(documents, sentences_file.name)
        return [Part(documents_file, sentences_file)]

    def _edited(self, edit: _Edit) -> tuple[pa.Table, pa.Table]:
        """Return the documents and the sentences that the edit leaves of its part."""
        parts = self.writer.parts
        documents = identified_documents(parts, edit.part.name)
        rows = np.arange(len(documents))
        is_retained = documents["retained"].to_numpy() | np.isin(rows, edit.retained)
        is_kept = is_present(documents) & ~np.isin(rows, edit.dropped)
        sentences = parts.sentences.read_file(edit.part.name).filter(is_kept[document_rows(documents)])
        return with_column(documents, "retained", is_retained).filter(is_kept), sentences

    def _restored(
        self, documents: pa.Table, sentences: pa.Table, outdated: Analysis
    ) -> Iterator[FiledDocument]:
        rows = documents.select(_COLUMNS_CARRIED).to_pylist()
        for document, columns in zip(restore(documents, sentences, outdated), rows, strict=True):
            yield FiledDocument(document, self._language(document), columns)

    def _language(self, document: Document) -> str:
        """Take a document in an unknown language to be in the main one: a stored one is never dropped."""
        try:
            return self.writer.analysis.language_of(document)
        except UserError:
            return self.writer.analysis.language
