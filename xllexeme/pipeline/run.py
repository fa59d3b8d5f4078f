"""Running stages on a store, from the lock to the published snapshot."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import replace
from typing import Any

from xllexeme.archive.problems import HELD_BACK
from xllexeme.common.errors import UserError
from xllexeme.common.locations import absolute
from xllexeme.common.options import flag
from xllexeme.common.progress import log
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.stages import STAGES, run_stage
from xllexeme.settings import Settings, read_config
from xllexeme.store.folder import Folder
from xllexeme.store.locks import writer_lock
from xllexeme.store.parts import document_count
from xllexeme.store.snapshots import Snapshot, snapshot_numbers
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.vectors import adopt_vectors

Location = str | os.PathLike[str]
_REJECTIONS_NAMED = 10


def run(
    archive: Location | None,
    store: Location,
    *,
    spark: Any = None,
    stages: Sequence[str] = tuple(STAGES),
    rebuild_index: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Bring a store up to date with an archive, and return what was done.

    `options` are the settings, `config` (a settings file), `append`, `confirm` and `verbose`. An active
    SparkSession is used and left running, whether or not it is passed as `spark`.
    """
    if spark is not None and not hasattr(spark, "_jsc"):
        raise UserError("`spark` must be a classic SparkSession: Spark Connect cannot run these stages")
    if unknown := set(stages) - set(STAGES):
        raise UserError(f"unknown stage {unknown.pop()!r}: there are {', '.join(STAGES)}")
    with open_job(archive, store, **options) as job:
        snapshot = job.snapshot
        before = deepcopy(snapshot.manifest)
        if "extract" not in stages:
            _refuse_new_settings(job, stages)
        if rebuild_index:
            snapshot.manifest.drop_index()
        if "encode" in stages:
            # A model that cannot be had should stop the run before the archive is read.
            job.checkpoints  # noqa: B018
        snapshot.manifest.settings = Settings.from_remembered(job.settings.remembered())
        work = sum((run_stage(job, name) for name in STAGES if name in stages), Work())
        if snapshot.manifest != before or snapshot.has_changed_tables:
            snapshot.publish()
        return _summary(snapshot, stages, work)


@contextmanager
def open_job(
    archive: Location | None,
    store: Location,
    *,
    config: Location | None = None,
    append: bool = False,
    confirm: bool = False,
    verbose: bool = False,
    **settings: Any,
) -> Iterator[Job]:
    """A job that starts from the store's newest snapshot and is its only writer."""
    from_file, properties = read_config(config) if config else ({}, {})
    given = from_file | Settings.read_values(settings)
    # A bad value is refused before a store is made for it.
    Settings(**given)
    folder = Folder.at(store)
    if archive is None:
        Folder.existing(store)
    elif absolute(archive) == folder.location:
        raise UserError("the store cannot be the archive's own folder")
    folder.create()
    with ExitStack() as cleanup:
        cleanup.enter_context(writer_lock(folder))
        cleanup.callback(folder.remove_if_unused)
        snapshot = _settled_snapshot(folder, resamples=archive is not None)
        adopt_vectors(snapshot)
        source = snapshot.manifest.archive if archive is None else absolute(archive)
        earlier = snapshot.manifest.settings
        merged = replace(earlier, **given)
        yield Job(snapshot, merged, earlier, cleanup, source, append, confirm, verbose, properties)


def _settled_snapshot(folder: Folder, resamples: bool) -> Snapshot:
    """The newest snapshot, once no `forget` is left half done in it."""
    snapshot = Snapshot.newest(folder)
    removal = Removal.unfinished(folder)
    if not removal and (resamples or not snapshot.may_have_gaps):
        return snapshot
    from xllexeme.store.upkeep.rewriting import rewrite
    from xllexeme.store.upkeep.verify import refuse_damage

    refuse_damage(folder, snapshot_numbers(folder))
    rewrite(folder, removal or Removal())
    return Snapshot.newest(folder)


def _refuse_new_settings(job: Job, stages: Sequence[str]) -> None:
    job.snapshot.require("extract")
    applied = {step for name in stages for step in STAGES[name].steps}
    for name, option in Settings.options().items():
        is_new = getattr(job.settings, name) != getattr(job.earlier_settings, name)
        if is_new and option.declared.step not in (None, *applied):
            raise UserError(f"a new {flag(name)} takes effect in an earlier stage: pass it to `xllexeme run`")


def _summary(snapshot: Snapshot, stages: Sequence[str], work: Work) -> dict[str, Any]:
    rejected = snapshot.rejected()
    samples = snapshot.table("samples").read(["depth"])
    usages = int(samples["depth"].to_numpy().sum())
    if "extract" in stages:
        if work.forgotten:
            log.info("left out %s documents that `forget` was told to remove", f"{work.forgotten:,}")
        held_first = sorted(rejected, key=lambda row: row["kind"] != HELD_BACK)
        for row in held_first[:_REJECTIONS_NAMED]:
            verb = "held back" if row["kind"] == HELD_BACK else "rejected"
            log.warning("%s %s: %s", verb, row["file"], row["reason"])
        if len(rejected) > _REJECTIONS_NAMED:
            log.warning("and %d more, which --format json lists", len(rejected) - _REJECTIONS_NAMED)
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
        "usages": usages,
        "encoded": work.encoded,
        "reused": max(usages - work.encoded, 0) if "encode" in stages else 0,
        "tokens": work.tokens,
        "scores_computed": work.scored,
        "shards_built": work.shards_built,
    }
