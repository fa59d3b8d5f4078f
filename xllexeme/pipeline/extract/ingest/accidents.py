"""Refusing to publish what is left of an unmounted disk, a wrong path or a wrong setting."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Rejection
from xllexeme.archive.problems import HELD_BACK
from xllexeme.common.errors import UserError
from xllexeme.pipeline.extract.ingest.changed_files import Changes
from xllexeme.pipeline.extract.ingest.fates import Fates
from xllexeme.pipeline.extract.ingest.reader import Harvest
from xllexeme.pipeline.extract.ingest.rejections import as_rejection
from xllexeme.pipeline.job import Job, Work
from xllexeme.store.parts import document_count
from xllexeme.store.snapshots import Snapshot

_CONFIRM = "Nothing was published; add --confirm if this is meant"
_NAMED = 3


@dataclass
class Holdings:
    """How much a snapshot holds, and how much of its files' present content could be read."""

    documents: int
    readable: int
    files: int
    failed_files: int
    rejections: pa.Table

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Holdings":
        """Count them in the snapshot's tables."""
        files = snapshot.table("files").read()
        rejections = snapshot.table("rejections").read()
        rejections = rejections.filter(pc.invert(rejections["retained"].fill_null(False)))
        rejections = rejections.filter(pc.field("kind") != HELD_BACK)
        failed = pc.and_(pc.equal(files["documents"], 0), pc.is_in(files["file"], rejections["source"]))
        readable = pc.sum(files["documents"]).as_py() or 0
        return cls(document_count(snapshot), readable, len(files), pc.sum(failed).as_py() or 0, rejections)

    @property
    def mostly_rejected(self) -> bool:
        """Whether most files, or most documents, could not be read."""
        rejected = len(self.rejections) - self.rejections["source"].null_count
        return self.failed_files > self.files / 2 or rejected > self.readable


def refuse_vanished_files(job: Job, changes: Changes) -> None:
    """Stop before anything is read if most files are gone."""
    files = len(changes.stored)
    left = files - len(changes.gone) + len(changes.to_read.keys() - changes.stored)
    if left < files / 2 and not job.confirm:
        raise UserError(f"{len(changes.gone):,} of the archive's {files:,} files have vanished. {_CONFIRM}")


def refuse_rejected_feed(job: Job, harvest: Harvest, fates: Fates) -> None:
    """Stop if a feed gave nothing but rejections. An emptied text file is held back and named instead."""
    if not job.append or job.confirm or harvest.documents or harvest.forgotten:
        return
    held = {file for file, _ in fates.held}
    if faults := [why for file, why in harvest.rejections if not (file in held and why.kind == "empty")]:
        raise UserError(
            f"nothing in {job.archive} could be read: {len(faults):,} rejected{_examples(faults)}"
        )


def refuse_losses(job: Job, changes: Changes, before: Holdings, work: Work) -> None:
    """Stop if the snapshot, as it now stands, has lost much that it had."""
    after = Holdings.of(job.snapshot)
    if not after.documents or (after.mostly_rejected and not before.mostly_rejected and not job.confirm):
        first = [as_rejection(row) for row in after.rejections[:_NAMED].to_pylist()]
        problem = f"{after.readable:,} documents were read and {len(after.rejections):,} rejected"
        problem += _examples(first)
        raise UserError(f"{problem}. {_CONFIRM}" if after.documents else problem)
    if job.confirm:
        return
    removed = work.removed
    replaced = work.replaced
    if changes.former_archive and (removed or replaced > before.documents / 2):
        raise UserError(
            f"the store was made from {changes.former_archive}, and {job.archive} would remove {removed:,} "
            f"and replace {replaced:,} of its documents; --append would add to them. {_CONFIRM}"
        )
    if removed > before.documents / 2:
        left = before.documents - removed
        raise UserError(f"only {left:,} documents are left of {before.documents:,}. {_CONFIRM}")


def _examples(rejections: list[Rejection]) -> str:
    named = [f"{why.file}: {why.reason}" for why in rejections[:_NAMED]]
    return f" ({'; '.join(named)})" if named else ""
