"""The repair of a store. The newest snapshot is made whole and published before anything is deleted."""

from collections import Counter
from functools import partial
from typing import Any

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location
from xllexeme.common.progress import log
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.mending.rebuilding import derive_again, recover_documents
from xllexeme.pipeline.run import open_job, refuse_new_settings
from xllexeme.store import delta
from xllexeme.store.curation.upkeep import mend_curation
from xllexeme.store.folder import SEE_VERIFY, Folder
from xllexeme.store.parts import PART_TABLES
from xllexeme.store.snapshots import snapshot_numbers
from xllexeme.store.upkeep import fallback, remains
from xllexeme.store.upkeep.checks import check_spare_copy, passes
from xllexeme.store.upkeep.inspection import Fault, Inspector
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.repair import drop_damaged_note, mend_earlier, unsound_logs
from xllexeme.store.upkeep.returned import returned_text
from xllexeme.store.upkeep.rewriting import rewrite


def repair(store: Location, **options: Any) -> dict[str, Any]:
    """Make again all that is damaged, and return the problems that were `repaired` and the documents `lost`.

    `options` are the settings of the machine, as `run` takes them. With `confirm`, the documents that need
    an archive which cannot be read count as lost.
    """
    fallback.restore_marker(Folder.at(store))
    with open_job(None, store, opener=fallback.newest_sound, **options) as job:
        refuse_new_settings(job, [])
        folder = job.snapshot.folder
        inspector = Inspector(logs=False)
        faults = inspector.faults([job.snapshot])
        drop_damaged_note(folder)
        curation = mend_curation(folder)
        try:
            lost = _mend_newest(job, faults)
        except UserError as error:
            raise UserError(f"nothing was repaired: {str(error).removesuffix(SEE_VERIFY)}") from error
        dropped = mend_earlier(folder, inspector)
        removal = Removal.unfinished(folder)
        has_spare_copy = passes(partial(check_spare_copy, folder))
        # A whole store stays as it is, and so in its format.
        if faults or dropped or removal or not has_spare_copy or any(unsound_logs(folder)):
            rewrite(folder, removal or Removal())
    repaired = list(dict.fromkeys(fault.problem for fault in faults)) + curation
    return {"repaired": repaired, "lost": dict(sorted(lost.items())), "snapshots_dropped": dropped}


def _mend_newest(job: Job, faults: list[Fault]) -> Counter[str]:
    """Publish a whole snapshot unless the newest is one, and count by file the documents that are lost."""
    snapshot = job.snapshot
    folder = snapshot.folder
    manifest = snapshot.manifest
    stages = set(manifest.stages)
    subjects = {fault.subject for fault in faults}
    highest = snapshot_numbers(folder)[-1]
    strays = remains.stray_parts(folder) if fallback.may_have_lost_newest(snapshot) else []
    later_marks = fallback.later_marks(snapshot)
    manifest.forgotten = sorted({*manifest.forgotten, *later_marks})

    lost = recover_documents(job, faults) if faults else Counter()
    interrupted = Removal.unfinished(folder)
    removal = returned_text(snapshot, interrupted)
    is_whole = not (faults or later_marks or highest > manifest.number or (removal and not interrupted))
    if not is_whole:
        if removal:
            # `forget` takes the text out afterwards, and needs tables that count it.
            subjects.update(PART_TABLES)
        derive_again(job, subjects, stages)

    if lost:
        remains.keep(folder, {fault.path for fault in faults if fault.subject in PART_TABLES and fault.path})
    lost += remains.keep_strays(snapshot, strays)
    for file, documents in sorted(lost.items()):
        log.warning("documents of %s that are beyond saving: %s", file, f"{documents:,}")
    if is_whole:
        return lost
    if removal:
        removal.begin(folder)
        manifest.forgotten = sorted(set(manifest.forgotten) - set(removal.marks))
    for table in unsound_logs(folder):
        delta.delete_log(table)
    manifest.number = highest
    snapshot.publish()
    return lost
