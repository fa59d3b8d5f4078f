"""What a run tells its user at the end."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from xllexeme.common.progress import log
from xllexeme.inspection.facts import by_count
from xllexeme.pipeline.findings import Findings, name_rejections
from xllexeme.pipeline.job import Work
from xllexeme.store.extra_samples import usage_count
from xllexeme.store.parts import document_count
from xllexeme.store.snapshots import Snapshot


def summarise(snapshot: Snapshot, work: Work, findings: Findings, has_encoded: bool) -> dict[str, Any]:
    """Return what the store holds now and what the run did, as `xllexeme.run` gives it."""
    rejected = snapshot.rejected()
    usages = usage_count(snapshot)
    return {
        "snapshot": snapshot.manifest.number,
        "documents": document_count(snapshot),
        "added": work.added,
        "replaced": work.replaced,
        "removed": work.removed,
        "forgotten": work.forgotten,
        "periods": snapshot.manifest.periods,
        "left_out": snapshot.manifest.left_out,
        "files_read": work.files_read,
        "rejected": rejected,
        "rejected_by_kind": dict(Counter(row["kind"] for row in rejected)),
        "skipped": by_count(findings.tally.skips.counts),
        "usages": usages,
        "encoded": work.encoded,
        "reused": max(usages - work.encoded, 0) if has_encoded else 0,
        "tokens": work.tokens,
        "scores_computed": work.scored,
        "shards_built": work.shards_built,
    }


def warn_of_unread_documents(rejected: Sequence[Mapping[str, str]], work: Work) -> None:
    """Count the forgotten documents that were met again, and name some rejections."""
    if work.forgotten:
        log.info("left out %s documents that `forget` was told to remove", f"{work.forgotten:,}")
    name_rejections(rejected, listed_by="--format json")
