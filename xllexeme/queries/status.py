"""What a snapshot holds, and which others are kept."""

from dataclasses import asdict
from typing import Any

import pyarrow.compute as pc

from xllexeme.store.manifest import Manifest
from xllexeme.store.parts import document_count
from xllexeme.store.snapshots import Snapshot, readable_snapshots, snapshot_numbers


def status(snapshot: Snapshot) -> dict[str, Any]:
    """Return the snapshot's counts, models, index and settings as plain data."""
    manifest = snapshot.manifest
    samples = snapshot.table("samples").read(["word", "depth"], ordered=False)
    return {
        "format": snapshot.folder.format,
        "snapshot": manifest.number,
        "archive": manifest.archive,
        "stages": list(manifest.stages),
        "documents": document_count(snapshot),
        "rejected": snapshot.rejected(),
        "periods": manifest.periods,
        "left_out": manifest.left_out,
        "words": pc.count_distinct(samples["word"]).as_py(),
        "usages": pc.sum(samples["depth"], min_count=0).as_py(),
        "models": [asdict(model) | {"vectors": snapshot.vectors(model).rows} for model in manifest.models],
        "index": _index(manifest),
        "settings": manifest.settings.remembered(),
        "snapshots": _kept_snapshots(snapshot),
    }


def _index(manifest: Manifest) -> dict[str, Any]:
    index = manifest.index
    if not index or "index" not in manifest.stages:
        return {}
    return {"kind": index.kind, "vectors": index.vectors, "recall": index.recall, "shards": len(index.shards)}


def _kept_snapshots(snapshot: Snapshot) -> list[dict[str, Any]]:
    kept = []
    for other in readable_snapshots(snapshot.folder, snapshot_numbers(snapshot.folder)):
        manifest = other.manifest
        kept.append(
            {"snapshot": manifest.number, "created": manifest.created, "stages": list(manifest.stages)}
        )
    return kept
