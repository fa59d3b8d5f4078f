"""Finding the snapshot that a repair starts from, when the store's marker or its newest one is damaged."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store.folder import Folder
from xllexeme.store.manifest import Manifest
from xllexeme.store.snapshots import SPARE_COPY, Snapshot, manifest_name, snapshot_numbers
from xllexeme.store.upkeep.checks import check_parts, check_saved_vectors, passes
from xllexeme.store.vectors import saved_vectors


def restore_marker(folder: Folder) -> None:
    """Write the marker again if a store has lost it."""
    if folder.has_store_files() and not passes(lambda: folder.format):
        folder.mark()


def newest_sound(folder: Folder) -> Snapshot:
    """Return the newest snapshot whose own file is sound, or can be restored from the spare copy."""
    _restore_from_spare_copy(folder)
    numbers = snapshot_numbers(folder)
    snapshot = next(sound_snapshots(folder, reversed(numbers)), None)
    if snapshot is None:
        if not (numbers or folder.info(SPARE_COPY).is_file):
            # This says whether they are lost, or no run has finished.
            Snapshot.for_reading(folder)
        raise UserError(f"no snapshot in {folder.uri('snapshots')} can be read: restore one from a backup")
    if snapshot.manifest.number < numbers[-1]:
        log.warning(
            "going back to snapshot %d: the next run reads what the archive has gained since",
            snapshot.manifest.number,
        )
    for table, name in saved_vectors(snapshot):
        if not passes(partial(check_saved_vectors, table, name)):
            folder.delete(table.path(name))
    return snapshot


def sound_snapshots(folder: Folder, numbers: Iterable[int]) -> Iterator[Snapshot]:
    """Open those of these snapshots whose own files are sound."""
    for number in numbers:
        try:
            snapshot = Snapshot(folder, number)
            check_parts(snapshot)
        except UserError:
            continue
        yield snapshot


def earlier_snapshots(snapshot: Snapshot) -> Iterator[Snapshot]:
    """Open the sound snapshots before this one, the newest first."""
    numbers = [number for number in snapshot_numbers(snapshot.folder) if number < snapshot.manifest.number]
    return sound_snapshots(snapshot.folder, reversed(numbers))


def may_have_lost_newest(snapshot: Snapshot) -> bool:
    """Say whether a later snapshot is damaged, or could be gone without a sign."""
    folder = snapshot.folder
    is_highest = snapshot.manifest.number == snapshot_numbers(folder)[-1]
    return not (is_highest and passes(partial(Manifest.read, folder, SPARE_COPY)))


def later_marks(snapshot: Snapshot) -> set[int]:
    """Return what can still be read of the `forgotten` of later snapshots, and is not in this one's.

    An earlier snapshot adds nothing but made-up ids of 0.2.0, which may name other documents by now.
    """
    folder = snapshot.folder
    later = [number for number in snapshot_numbers(folder) if number > snapshot.manifest.number]
    marks: set[int] = set()
    for name in [*map(manifest_name, later), SPARE_COPY]:
        with suppress(UserError, KeyError, TypeError):
            content = folder.read_json(name)
            if name != SPARE_COPY or content["number"] > snapshot.manifest.number:
                marks.update(filter(_is_mark, content["forgotten"]))
    return marks - set(snapshot.manifest.forgotten)


def _is_mark(value: object) -> bool:
    return isinstance(value, int) and -(1 << 63) <= value < 1 << 63


def _restore_from_spare_copy(folder: Folder) -> None:
    if not passes(partial(Manifest.read, folder, SPARE_COPY)):
        return
    copy = Manifest.read(folder, SPARE_COPY)
    if not passes(partial(Snapshot, folder, copy.number)) and _is_recent(folder, copy.number):
        log.info("restoring snapshot %d from its spare copy", copy.number)
        copy.write(folder, manifest_name(copy.number))


def _is_recent(folder: Folder, number: int) -> bool:
    """Say whether no later snapshot is sound. A full disk can leave the spare copy behind."""
    later = [other for other in snapshot_numbers(folder) if other > number]
    return next(sound_snapshots(folder, later), None) is None
