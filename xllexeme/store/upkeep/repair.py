"""The steps of a repair that need no Spark: dropping what is damaged, and mending earlier snapshots."""

import os
from collections.abc import Iterable, Iterator
from functools import partial

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store import delta
from xllexeme.store.extra_samples import EXTRA
from xllexeme.store.folder import SEE_VERIFY, Folder
from xllexeme.store.locks import writer_lock
from xllexeme.store.parts import PART_TABLES
from xllexeme.store.snapshots import Snapshot, manifest_name, snapshot_numbers
from xllexeme.store.tables import VECTORS_PREFIX, Table
from xllexeme.store.upkeep.checks import passes
from xllexeme.store.upkeep.derived import LOOKUPS, SUMMARIES, drop_lookups, drop_outdated_scores
from xllexeme.store.upkeep.fallback import earlier_snapshots, sound_snapshots
from xllexeme.store.upkeep.inspection import Fault, Inspector
from xllexeme.store.upkeep.removal import NOTE, Removal
from xllexeme.store.upkeep.rewriting import save
from xllexeme.store.upkeep.sweeping import is_table

_INDEX = ("index", "indexed")
_SCORES = ("scores", "matrices")
_FOR_SENSES = (*EXTRA, "promises", "senses", "novelties")
# An earlier snapshot is worth keeping without these.
_DISPENSABLE = ("holders", *LOOKUPS, *SUMMARIES, *_INDEX, *_SCORES, *_FOR_SENSES)


def drop_damaged(snapshot: Snapshot, faults: Iterable[Fault]) -> None:
    """Take out of a snapshot the damaged files of vectors, and all other damaged tables but the parts."""
    for fault in faults:
        if fault.subject.startswith(VECTORS_PREFIX):
            table = snapshot.table(fault.subject)
            snapshot.put(
                table.with_files(file for file in table.files if table.path(file.name) != fault.path)
            )
        elif fault.subject in _INDEX:
            snapshot.drop("indexed")
            snapshot.manifest.drop_index()
        elif fault.subject not in PART_TABLES:
            snapshot.drop(fault.subject)


def drop_damaged_note(folder: Folder) -> None:
    """Delete the note of an interrupted rewriting if it cannot be read."""
    if not passes(partial(Removal.unfinished, folder)):
        log.warning("the note of an interrupted `forget` or `vacuum` was damaged: give that command again")
        folder.delete(NOTE)


def unsound_logs(folder: Folder) -> Iterator[Table]:
    """Yield the tables whose Delta log is not as the sound snapshots say. A commit to one could fail."""
    snapshots = list(sound_snapshots(folder, snapshot_numbers(folder)))
    names = {entry.base_name for entry in folder.entries("") if is_table(entry.base_name)}
    for name in sorted(names):
        holders = [snapshot for snapshot in snapshots if name in snapshot.manifest.tables]
        versions = [(holder.table(name), holder.manifest.tables[name]) for holder in holders]
        table = Table(folder, name)
        if not (delta.is_sound(versions) if versions else passes(partial(delta.check_log, table))):
            yield table


def mend_earlier(folder: Folder, inspector: Inspector) -> list[int]:
    """Mend the snapshots before a whole newest one, or drop them and return their numbers."""
    newest = Snapshot.newest(folder)
    dropped = []
    for number in snapshot_numbers(folder)[:-1]:
        try:
            _mend(Snapshot(folder, number), newest, inspector)
        except UserError as error:
            log.warning("dropping snapshot %d, because %s", number, str(error).removesuffix(SEE_VERIFY))
            folder.delete(manifest_name(number))
            dropped.append(number)
    return dropped


def drop_damaged_indexes(store: str | os.PathLike[str]) -> None:
    """Take the damaged shards out of the earlier snapshots, once the newest has whole ones."""
    folder = Folder.existing(store)
    inspector = Inspector(logs=False, to_read=lambda path: path.partition("/")[0] in _INDEX)
    with writer_lock(folder):
        for snapshot in earlier_snapshots(Snapshot.newest(folder)):
            faults = [fault for fault in inspector.faults([snapshot]) if fault.subject in _INDEX]
            if faults:
                drop_damaged(snapshot, faults)
                save(snapshot)


def _mend(snapshot: Snapshot, newest: Snapshot, inspector: Inspector) -> None:
    """Let a snapshot do without what is damaged, or raise a UserError if it cannot."""
    faults = inspector.faults([snapshot])
    if not faults:
        return
    for fault in faults:
        if not (fault.subject in _DISPENSABLE or fault.subject.startswith(VECTORS_PREFIX)):
            raise UserError(fault.problem)
    drop_damaged(snapshot, faults)
    for subject in {fault.subject for fault in faults}:
        if subject.startswith(VECTORS_PREFIX):
            # Those that the newest snapshot needs too have just been encoded again.
            table = snapshot.table(subject)
            held = {file.name for file in table.files}
            snapshot.put(
                table.with_layer(file for file in newest.table(subject).files if file.name not in held)
            )
        elif subject in _SCORES:
            snapshot.manifest.stages.pop("score", None)
            drop_outdated_scores(snapshot)
        elif subject in _FOR_SENSES:
            # A query then finds the senses in the scored samples.
            for name in _FOR_SENSES:
                snapshot.drop(name)
        elif subject in (*LOOKUPS, *SUMMARIES):
            _drop_derived(snapshot)
    if inspector.faults([snapshot]):
        raise UserError(faults[0].problem)
    save(snapshot)


def _drop_derived(snapshot: Snapshot) -> None:
    """Drop them all as `forget` does, since some are of no use without others."""
    drop_lookups(snapshot)
    for name in SUMMARIES:
        snapshot.drop(name)
