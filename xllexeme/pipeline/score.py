"""The score stage: every word's change between every pair of periods."""

from typing import Any

import pyarrow as pa

from xllexeme.common.columns import positions_in, sort_by
from xllexeme.common.hashing import hash_text
from xllexeme.common.versions import version_of
from xllexeme.pipeline.encode.new_vectors import shares
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.spark.tasks import Addressed, collect, regroup
from xllexeme.scoring.coverage import tested_pairs
from xllexeme.scoring.scorer import Scorer, with_false_discovery_rates
from xllexeme.store.tables import DataFile


def score(job: Job) -> Work:
    snapshot = job.snapshot
    inputs = hash_text(version_of("score"), snapshot.manifest.stages["encode"])
    if snapshot.manifest.stages.get("score") == inputs:
        return Work()
    samples, table, periods = (
        snapshot.table("samples").read(),
        snapshot.table("scores"),
        list(snapshot.manifest.periods),
    )
    scorer = job.spark.broadcast(Scorer.of(snapshot, samples, tested_pairs(samples, periods)))
    tasks = min(job.slots, len(periods))
    computed: Any = job.spark.accumulator(0)

    def by_first_period(share: pa.Table) -> Addressed:
        rows, new = scorer.value.score(share, table)
        computed.add(new)
        return rows, positions_in(rows["period_a"], periods) % tasks

    def write(rows: pa.Table) -> list[DataFile]:
        """One file for each first period, since q needs all words of a pair together."""
        firsts = positions_in(rows["period_a"], periods)
        pairs = (sort_by(rows.filter(firsts == first), "word", "period_b") for first in set(firsts.tolist()))
        return [table.write(with_false_discovery_rates(own)) for own in pairs]

    files = collect(
        "scoring", regroup(shares(job, samples).map(by_first_period), tasks).values().flatMap(write)
    )
    snapshot.put(table.with_files(files))
    snapshot.manifest.stages["score"] = inputs
    return Work(scored=computed.value)
