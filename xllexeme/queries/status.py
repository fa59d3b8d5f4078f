"""What a snapshot holds, and which others are kept."""

from dataclasses import asdict
from typing import Any

import pyarrow.compute as pc

from xllexeme.store.manifest import Index
from xllexeme.store.parts import document_count
from xllexeme.store.snapshots import Snapshot, snapshot_numbers


def status_of(snapshot: Snapshot) -> dict[str, Any]:
    manifest = snapshot.manifest
    samples = snapshot.table("samples").read(["word", "depth"])
    kept = (Snapshot(snapshot.folder, number).manifest for number in snapshot_numbers(snapshot.folder))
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
        "usages": pc.sum(samples["depth"]).as_py(),
        "models": [asdict(model) | {"vectors": snapshot.vectors(model).rows} for model in manifest.models],
        "index": _described(manifest.index) if manifest.index and "index" in manifest.stages else {},
        "settings": manifest.settings.remembered(),
        "snapshots": [{"snapshot": m.number, "created": m.created, "stages": list(m.stages)} for m in kept],
    }


def _described(index: Index) -> dict[str, Any]:
    return {"kind": index.kind, "vectors": index.vectors, "recall": index.recall, "shards": len(index.shards)}
