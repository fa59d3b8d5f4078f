"""What a run would read and encode, and how long that would take on this machine."""

import tempfile
import time
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.progress import log
from xllexeme.encoder.estimate import SAMPLE_SENTENCES, Estimate, estimate
from xllexeme.pipeline.encode.new_vectors import FASTER, HOURS, missing_sentences
from xllexeme.pipeline.encode.placement import place
from xllexeme.pipeline.encode.stage import describe
from xllexeme.pipeline.encode.worker import usages_of
from xllexeme.pipeline.extract.stage import extract
from xllexeme.pipeline.run import Location, open_job
from xllexeme.pipeline.spark.tasks import by_hash, collect, regroup


def plan(archive: Location, **options: Any) -> dict[str, Any]:
    """Extracts into a temporary store, so its counts are exact, and times the model on some of the usages."""
    with (
        tempfile.TemporaryDirectory(prefix="xllexeme-plan-") as scratch,
        open_job(archive, scratch, **options) as job,
    ):
        checkpoint, snapshot, began = job.checkpoints[0], job.snapshot, time.monotonic()
        work = extract(job)
        extracting, samples = time.monotonic() - began, snapshot.table("samples").read()
        model = describe(checkpoint)
        sentences, usages = missing_sentences(job, model, samples)
        placement = place(job, checkpoint, model.fingerprint, usages)
        # All copies of the model are timed at once, since they slow each other down.
        tasks = min(placement.tasks, job.slots)
        keep_one_in = max(usages // (tasks * SAMPLE_SENTENCES * 20), 1)

        def some(rows: pa.Table) -> Any:
            hashes = rows["sentence"].to_numpy()
            kept = (hashes >> 20) % keep_one_in == 0
            return by_hash(rows.filter(kept), hashes[kept], tasks)

        def measure(item: tuple[int, pa.Table]) -> Estimate:
            sample = usages_of(item[1].sort_by("sentence")[:SAMPLE_SENTENCES])[1]
            return estimate(placement.encoder(item[0]), sample, usages)

        measured = collect("measuring", regroup(sentences.map(some), tasks).map(measure))
        tokens, seconds = (sum(own[figure] for own in measured) / len(measured) for figure in (0, 1))
        stored = sum(
            file.size for name in ("documents", "sentences", "usages") for file in snapshot.table(name).files
        )
        if measured[0].device == "cpu" and seconds / tasks > HOURS:
            log.warning(FASTER)
        if job.settings.top or job.settings.screen:
            log.info(
                "these figures are for a whole sample with %s: --top needs a part of it", checkpoint.name
            )
        return {
            "files": work.files_read,
            "documents": snapshot.table("documents").rows,
            "rejected": snapshot.rejected(),
            "periods": snapshot.manifest.periods,
            "left_out": snapshot.manifest.left_out,
            "words": pc.count_distinct(samples["word"]).as_py(),
            "usages": usages,
            "tokens": round(tokens),
            # The index takes half as much again as the vectors.
            "disk_bytes": stored + measured[0].size * 3 // 2,
            "model": checkpoint.name,
            "device": measured[0].device,
            "extract_seconds": round(extracting),
            "encode_seconds": round(seconds / tasks),
        }
