"""Running stages on a store, from the lock to the published snapshot."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import replace
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location, absolute
from xllexeme.common.options import flag
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.stages import STAGES, run_stages
from xllexeme.pipeline.summary import summarise, warn_of_unread_documents
from xllexeme.queries.digest import Digest, digest_of
from xllexeme.settings import Settings, read_config
from xllexeme.store.folder import Folder
from xllexeme.store.locks import writer_lock
from xllexeme.store.snapshots import Snapshot, snapshot_numbers
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.vectors import adopt_vectors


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
    unknown = set(stages) - set(STAGES)
    if unknown:
        raise UserError(f"unknown stage {unknown.pop()!r}: there are {', '.join(STAGES)}")
    with open_job(archive, store, **options) as job:
        snapshot = job.snapshot
        before = deepcopy(snapshot.manifest)
        if "extract" not in stages:
            refuse_new_settings(job, stages)
        if rebuild_index:
            snapshot.manifest.drop_index()
        if "encode" in stages:
            # A model that cannot be had should stop the run before the archive is read.
            job.checkpoints  # noqa: B018
        snapshot.manifest.settings = Settings.from_remembered(job.settings.remembered())
        work = run_stages(job, stages)
        if snapshot.manifest != before or snapshot.has_changed_tables:
            snapshot.publish()
            snapshot.delete_passing_files()
        summary = summarise(snapshot, work, job.findings, has_encoded="encode" in stages)
        has_new_scores = "score" in stages and snapshot.manifest.number > before.number
        summary |= (digest_of(snapshot) if has_new_scores else Digest.empty())._asdict()
        if "extract" in stages:
            warn_of_unread_documents(summary["rejected"], work)
        return summary


@contextmanager
def open_job(
    archive: Location | None,
    store: Location,
    *,
    config: Location | None = None,
    append: bool = False,
    confirm: bool = False,
    verbose: bool = False,
    opener: Callable[[Folder], Snapshot] | None = None,
    **settings: Any,
) -> Iterator[Job]:
    """Yield a job that starts from the store's newest snapshot, or the `opener`'s, and is its only writer."""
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
        snapshot = opener(folder) if opener else settled_snapshot(folder, resamples=archive is not None)
        adopt_vectors(snapshot)
        if snapshot.has_changed_tables:
            # An interrupted run saved them, perhaps for text that has since been deleted.
            snapshot.manifest.last_holders.append(snapshot.manifest.number)
        job = Job(
            snapshot,
            settings=replace(snapshot.manifest.settings, **given),
            earlier_settings=snapshot.manifest.settings,
            cleanup=cleanup,
            archive=snapshot.manifest.archive if archive is None else absolute(archive),
            append=append,
            confirm=confirm,
            verbose=verbose,
            spark_properties=properties,
        )
        try:
            yield job
        except BaseException:
            job.findings.tell_of_stop(job.settings)
            raise


def settled_snapshot(folder: Folder, resamples: bool) -> Snapshot:
    """Return the newest snapshot, once no `forget` is left half done in it."""
    snapshot = Snapshot.newest(folder)
    removal = Removal.unfinished(folder)
    if not removal and (resamples or not snapshot.may_have_gaps):
        return snapshot
    # These bring deltalake, which a refresh with nothing new has no use for.
    from xllexeme.store.upkeep.rewriting import rewrite
    from xllexeme.store.upkeep.verify import refuse_damage

    refuse_damage(folder, snapshot_numbers(folder))
    rewrite(folder, removal or Removal())
    return Snapshot.newest(folder)


def refuse_new_settings(job: Job, stages: Sequence[str]) -> None:
    """Stop if a new setting would be remembered although none of these stages applies it."""
    job.snapshot.require("extract")
    applied = {step for name in stages for step in STAGES[name].steps}
    for name, option in Settings.options().items():
        is_new = getattr(job.settings, name) != getattr(job.earlier_settings, name)
        if is_new and option.declared.step not in (None, *applied):
            raise UserError(f"a new {flag(name)} takes effect in an earlier stage: pass it to `xllexeme run`")
