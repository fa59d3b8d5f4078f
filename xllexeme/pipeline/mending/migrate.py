"""Bringing the newest snapshot to this release's format, from the store alone."""

from copy import deepcopy
from functools import partial
from typing import Any

from xllexeme.common.locations import Location
from xllexeme.pipeline.compact import compact
from xllexeme.pipeline.extract.ingest.holders import record_holders
from xllexeme.pipeline.mending.recounting import COUNTED, recount
from xllexeme.pipeline.run import open_job, refuse_new_settings, settled_snapshot
from xllexeme.pipeline.stages import run_stage
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.scrubbing.scrubber import Scrubber
from xllexeme.store.upkeep.verify import refuse_damage


def migrate(store: Location, **options: Any) -> dict[str, Any]:
    """Build the tables that the newest snapshot lacks, and publish it anew. Earlier ones stay as they are.

    It needs neither the archive nor the model. `options` are the settings of the machine, as for `run`.
    """
    # Nothing is changed in place, so that the release which wrote the store can open it until the end.
    with open_job(None, store, opener=partial(settled_snapshot, resamples=True), **options) as job:
        snapshot = job.snapshot
        manifest = snapshot.manifest
        refuse_damage(snapshot.folder, [manifest.number], outcome="nothing was migrated")
        refuse_new_settings(job, [])
        before = deepcopy(manifest)
        if snapshot.may_have_gaps:
            Scrubber(Removal()).scrub(snapshot)
        if not snapshot.has("holders"):
            record_holders(job, [])
        if not all(map(snapshot.has, COUNTED)):
            recount(job)
            compact(job)
        for stage in ("index", "score"):
            if stage in before.stages:
                run_stage(job, stage)
        if manifest != before:
            snapshot.publish()
            snapshot.delete_passing_files()
        built = sorted(manifest.files.keys() - before.files.keys())
        return {"snapshot": manifest.number, "format": snapshot.folder.format, "built": built}
