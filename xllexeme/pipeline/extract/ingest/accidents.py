"""Refusing to publish what is left of an unmounted disk, a wrong path or a wrong setting."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Rejection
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
    readable: int
    files: int
    failed_files: int
    rejections: pa.Table

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Holdings":
        """Count the holdings in a snapshot's tables."""
        files = snapshot.table("files").read(["file", "documents"], ordered=False)
        rejections = snapshot.table("rejections").read()
        rejections = rejections.filter(pc.invert(rejections["retained"].fill_null(False)))
        rejections = rejections.filter(pc.field("kind") != HELD_BACK)
        has_failed = pc.and_(pc.equal(files["documents"], 0), pc.is_in(files["file"], rejections["source"]))
        return cls(
            documents=document_count(snapshot),
            readable=pc.sum(files["documents"]).as_py() or 0,
            files=len(files),
            failed_files=pc.sum(has_failed).as_py() or 0,
            rejections=rejections,
        )

    @property
    def mostly_rejected(self) -> bool:
        """The archive is mostly rejected if most files, or most documents, could not be read."""
        rejected = len(self.rejections) - self.rejections["source"].null_count
        return self.failed_files > self.files / 2 or rejected > self.readable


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
