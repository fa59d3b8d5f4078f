"""The stages of a run, in their order."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from xllexeme.pipeline.compact import compact
from xllexeme.pipeline.encode.stage import encode
from xllexeme.pipeline.extract.stage import extract
from xllexeme.pipeline.index import index
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.score import score
from xllexeme.pipeline.spark.tasks import renew_workers

# After reading so many, a worker holds some 250 MB of dictionaries and lemmas.
_MANY_SENTENCES = 20_000
# Indexing and scoring so many take memory enough without the model.
_MANY_USAGES = 50_000


class Stage(NamedTuple):
    """A stage's `run` does nothing if the snapshot has its present key, and else records the new one."""

    run: Callable[[Job], Work]
    builds_on: str | None
    # The steps whose settings it applies, as `settings.py` names them.
    steps: tuple[str, ...] = ()


STAGES = {
    "extract": Stage(extract, builds_on=None, steps=("read", "analyse", "sample")),
    "encode": Stage(encode, builds_on="extract", steps=("encode",)),
    "index": Stage(index, builds_on="encode"),
    "score": Stage(score, builds_on="encode"),
}


def run_stages(job: Job, names: Collection[str]) -> Work:
    """Run these stages in their order."""
    work = Work()
    sentences_before = job.snapshot.table("sentences").rows
    for name in STAGES:
        if name not in names:
            continue
        if name == "encode" and job.snapshot.table("sentences").rows - sentences_before > _MANY_SENTENCES:
            renew_workers(job.spark, job.slots)
        work += run_stage(job, name)
        if name == "encode" and work.encoded > _MANY_USAGES:
            renew_workers(job.spark, job.slots)
    return work


def run_stage(job: Job, name: str) -> Work:
    """Run one stage, and mark what was built on its earlier results as out of date."""
    stage = STAGES[name]
    keys = job.snapshot.manifest.stages
    if stage.builds_on:
        job.snapshot.require(stage.builds_on)
    before = keys.get(name)
    work = stage.run(job)
    job.findings.tell(job.settings)
    if keys[name] != before:
        _outdate(keys, name)
        compact(job)
    return work


def _outdate(keys: dict[str, int], name: str) -> None:
    for later, stage in STAGES.items():
        if stage.builds_on == name:
            keys.pop(later, None)
            _outdate(keys, later)
