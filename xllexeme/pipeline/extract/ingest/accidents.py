"""Refusing to publish what is left of an unmounted disk, a wrong path or a wrong setting."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Rejection
from xllexeme.archive.formats.extra import NEEDS_EXTRA
from xllexeme.archive.kinds import is_incidental
from xllexeme.archive.problems import HELD_BACK
from xllexeme.common.errors import UserError
from xllexeme.pipeline.extract.ingest.changed_files import ChangedFiles
from xllexeme.pipeline.extract.ingest.fates import Fates
from xllexeme.pipeline.extract.ingest.reader import Harvest
from xllexeme.pipeline.extract.ingest.rejections import rejections_in
from xllexeme.pipeline.job import Job, Work
from xllexeme.store.parts import document_count, has_documents
from xllexeme.store.snapshots import Snapshot

_CONFIRM = "Nothing was published; add --confirm if this is meant"
_EXAMPLES_NAMED = 3


@dataclass
class Holdings:
    """Holdings say how much a snapshot has, and how much of its files' present content could be read."""

    documents: int
    files: pa.Table
    rejections: pa.Table

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Holdings":
        """Count the holdings in a snapshot's tables."""
        files = snapshot.table("files").read(["file", "documents"], ordered=False)
        rejections = snapshot.table("rejections").read()
        rejections = rejections.filter(pc.invert(rejections["retained"].fill_null(False)))
        rejections = rejections.filter(pc.field("kind") != HELD_BACK)
        return cls(document_count(snapshot), files.select(["file", "documents"]), rejections)

    @property
    def readable(self) -> int:
        """This many documents could be read in the files as they are now."""
        return pc.sum(self.files["documents"]).as_py() or 0

    @property
    def mostly_rejected(self) -> bool:
        """Most files or most documents could not be read, and not only those that lie beside a corpus."""
        if not self._most_failed():
            return False
        corpus = Holdings(
            self.documents, _without_incidental(self.files), _without_incidental(self.rejections)
        )
        return not corpus.readable or corpus._most_failed()

    def _most_failed(self) -> bool:
        sources = self.rejections["source"]
        has_failed = pc.and_(pc.equal(self.files["documents"], 0), pc.is_in(self.files["file"], sources))
        failed_files = pc.sum(has_failed).as_py() or 0
        return failed_files > len(self.files) / 2 or len(sources) - sources.null_count > self.readable


def _without_incidental(table: pa.Table) -> pa.Table:
    return table.filter(pa.array([not is_incidental(file) for file in table["file"].to_pylist()], pa.bool_()))


def refuse_vanished_files(job: Job, changed: ChangedFiles) -> None:
    """Stop before anything is read if most files are gone."""
    before = len(changed.stored)
    new = len(changed.to_read.keys() - changed.stored)
    left = before - len(changed.gone) + new
    if left < before / 2 and not job.confirm:
        raise UserError(f"{len(changed.gone):,} of the archive's {before:,} files have vanished. {_CONFIRM}")


def refuse_rejected_feed(job: Job, harvest: Harvest, fates: Fates) -> None:
    """Stop if a feed gave nothing but rejections. An emptied text file is held back and named instead."""
    if not job.append or job.confirm or harvest.documents or harvest.forgotten:
        return
    held = {found.source for found in fates.held}
    faults = [why for source, why in harvest.rejections if not (source in held and why.kind == "empty")]
    # A file that no reader takes is named on each night, and must not fail those on which nothing came.
    faults = [why for why in faults if why.kind != "unsupported" and why.reason != NEEDS_EXTRA]
    if faults:
        raise UserError(
            f"nothing in {job.archive} could be read: {len(faults):,} rejected{_examples(faults)}"
        )


def refuse_losses(job: Job, changed: ChangedFiles, before: Holdings, work: Work) -> None:
    """Stop if the snapshot, as it now stands, has lost much that it had."""
    after = Holdings.of(job.snapshot)
    if not has_documents(job.snapshot):
        raise UserError(_describe_rejections(after))
    if job.confirm:
        return
    if after.mostly_rejected and not before.mostly_rejected:
        raise UserError(f"{_describe_rejections(after)}. {_CONFIRM}")
    # A new dump of the same archive lacks a few documents at most.
    is_unlike = work.removed > before.documents / 10 or work.replaced > before.documents / 2
    if changed.former_archive and is_unlike:
        raise UserError(
            f"the store was made from {changed.former_archive}, and {job.archive} would remove "
            f"{work.removed:,} and replace {work.replaced:,} of its documents; --append would add to them. "
            f"{_CONFIRM}"
        )
    if work.removed > before.documents / 2:
        left = before.documents - work.removed
        raise UserError(f"only {left:,} documents are left of {before.documents:,}. {_CONFIRM}")


def _describe_rejections(holdings: Holdings) -> str:
    first = [found.why for found in rejections_in(holdings.rejections[:_EXAMPLES_NAMED])]
    counts = f"{holdings.readable:,} documents were read and {len(holdings.rejections):,} rejected"
    return counts + _examples(first)


def _examples(rejections: list[Rejection]) -> str:
    named = [f"{why.file}: {why.reason}" for why in rejections[:_EXAMPLES_NAMED]]
    return f" ({'; '.join(named)})" if named else ""
