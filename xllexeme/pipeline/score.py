"""The score stage: every word's change between every pair of periods."""

from typing import Any

import pyarrow as pa

from xllexeme.common.columns import positions_in, sort_by
from xllexeme.common.hashing import hash_text
from xllexeme.common.versions import version_of
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.portions import portions
from xllexeme.pipeline.spark.tasks import Addressed, collect, regroup
from xllexeme.scoring.coverage import tested_pairs
from xllexeme.scoring.scorer import Scorer, with_q_by_pair
from xllexeme.store.tables import DataFile


def score(job: Job) -> Work:
    """Write the scores table anew, computing only the rows whose samples have changed."""
    snapshot = job.snapshot
    key = hash_text(version_of("score"), snapshot.manifest.stages["encode"])
    if snapshot.manifest.stages.get("score") == key:
        return Work()
    samples = snapshot.table("samples").read()
    table = snapshot.table("scores")
    periods = list(snapshot.manifest.periods)
    scorer = job.spark.broadcast(Scorer.of(snapshot, samples, tested_pairs(samples, periods)))
    tasks = min(job.slots, len(periods))
    computed: Any = job.spark.accumulator(0)

    def by_first_period(portion: pa.Table) -> Addressed:
        rows, new_rows = scorer.value.score(portion, table)
        computed.add(new_rows)
        return rows, positions_in(rows["period_a"], periods) % tasks

    def write(rows: pa.Table) -> list[DataFile]:
        """Write one file for each first period, since q needs all words of a pair together."""
        firsts = positions_in(rows["period_a"], periods)
        files = []
        for first in set(firsts.tolist()):
            scores = sort_by(rows.filter(firsts == first), "word", "period_b")
            files.append(table.write(with_q_by_pair(scores)))
        return files

    gathered = regroup(portions(job, samples).map(by_first_period), tasks).values()
    snapshot.put(table.with_files(collect("scoring", gathered.flatMap(write))))
    snapshot.manifest.stages["score"] = key
    return Work(scored=computed.value)
