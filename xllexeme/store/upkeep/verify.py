"""Checking that a store is whole: for the user, and before anything is deleted."""

import os
from collections.abc import Collection
from functools import partial

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store.curation.upkeep import curation_problems
from xllexeme.store.folder import SEE_VERIFY, Folder
from xllexeme.store.snapshots import Snapshot, snapshot_numbers
from xllexeme.store.upkeep.checks import check_saved_vectors, check_spare_copy, complaints
from xllexeme.store.upkeep.inspection import snapshot_problems
from xllexeme.store.upkeep.removal import NOTE, Removal
from xllexeme.store.vectors import saved_vectors

_ATTEMPTS = 3


def find_problems(store: str | os.PathLike[str], snapshot: int | None = None) -> list[str]:
    """Check every file of all snapshots or of one, and follow every usage to its sentence and its vector."""
    folder = Folder.at(store)
    if not folder.has_store_files():
        raise folder.absent()
    marker_problems = complaints(lambda: folder.format)
    if marker_problems:
        return marker_problems
    # This refuses a store of a newer format.
    folder.is_store()
    # This takes no lock, so what a writer deletes meanwhile looks like damage until it is checked again.
    for _ in range(_ATTEMPTS):
        before = _stamps(folder)
        problems = _problems(folder, snapshot)
        if not problems or _stamps(folder) == before:
            return problems
    raise folder.busy()


def refuse_damage(
    folder: Folder,
    numbers: Collection[int],
    to_read: Collection[str] = (),
    outcome: str = "nothing was deleted",
) -> None:
    """Raise a UserError unless these snapshots have all their files, and those `to_read` are whole."""
    if not Snapshot.newest(folder).manifest.number:
        raise UserError("no run has finished in this store yet, and the next one needs all that is in it")
    # An interrupted rewriting may have left a log half written.
    logs = not Removal.unfinished(folder)
    problems = snapshot_problems(folder, numbers, logs, lambda path: path in to_read)
    if problems:
        raise UserError(f"{outcome}, because {problems[0]}{SEE_VERIFY}")


def _problems(folder: Folder, snapshot: int | None) -> list[str]:
    numbers = snapshot_numbers(folder)
    if snapshot is None:
        problems = complaints(partial(Snapshot.newest, folder), partial(check_spare_copy, folder))
        problems = problems or _saved_vector_problems(folder)
        has_nothing_to_check = not numbers and not problems
        problems += curation_problems(folder)
    else:
        problems = []
        has_nothing_to_check = snapshot not in numbers
        numbers = [snapshot]
    if has_nothing_to_check:
        # This raises the error that says what there is instead.
        Snapshot.for_reading(folder, snapshot)
    problems += complaints(partial(_check_note, folder))
    problems += snapshot_problems(folder, numbers, logs=not folder.info(NOTE).is_file)
    return list(dict.fromkeys(problems))


def _saved_vector_problems(folder: Folder) -> list[str]:
    saved = saved_vectors(Snapshot.newest(folder))
    return complaints(*(partial(check_saved_vectors, table, name) for table, name in saved))


def _check_note(folder: Folder) -> None:
    removal = Removal.unfinished(folder)
    if removal and removal.marks:
        log.warning("a `forget` was interrupted: run it again, or the next `run` or `vacuum` finishes it")


def _stamps(folder: Folder) -> set[tuple[str, int | None]]:
    """Return the names and times of the files of which a writer changes one before it deletes anything."""
    return {(entry.path, entry.mtime_ns) for entry in [*folder.entries("snapshots"), folder.info(NOTE)]}
