"""Changing all kept snapshots in place. Every step can be repeated, so an interruption loses nothing."""

from collections import Counter
from functools import cache

from xllexeme.store import delta
from xllexeme.store.curation.upkeep import scrub_curation
from xllexeme.store.data_files import DataFile
from xllexeme.store.folder import FORMAT, Folder
from xllexeme.store.lease import confirm_lease
from xllexeme.store.locks import hand_on_pins, tidy_pins
from xllexeme.store.snapshots import SPARE_COPY, Snapshot, all_snapshots, manifest_name
from xllexeme.store.tables import VECTORS_PREFIX, Table
from xllexeme.store.upkeep import remains
from xllexeme.store.upkeep.blanking import blank_documents
from xllexeme.store.upkeep.orphans import delete_orphans, remaining_holders
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.scrubbing.scrubber import Scrubber
from xllexeme.store.upkeep.sweeping import sweep


def rewrite(folder: Folder, removal: Removal) -> Counter[str]:
    """Carry out a removal in snapshots that have been checked, and count the usages and vectors that went."""
    removal.begin(folder)
    snapshots = all_snapshots(folder)
    # What was derived from the documents goes first, since their text is needed to find it.
    usages = _scrub(snapshots, removal)
    blank_documents(snapshots, removal)
    if removal.marks:
        remains.discard(folder)
        scrub_curation(folder, set(removal.marks))
    vectors = delete_orphans(folder, spare_unpublished=not removal.marks)
    _describe_anew(snapshots)
    for name in sorted({name for snapshot in snapshots for name in snapshot.manifest.files}):
        _mend_log(snapshots, name)
    _note_remaining_holders(snapshots)
    snapshots[-1].manifest.write(folder, SPARE_COPY)
    sweep(folder)
    tidy_pins(folder)
    removal.end(folder)
    return Counter(usages=usages, vectors=vectors)


def save(snapshot: Snapshot) -> None:
    """Write a published snapshot's file again."""
    confirm_lease(snapshot.folder)
    if snapshot.folder.format < FORMAT:
        snapshot.folder.mark()
    hand_on_pins(snapshot.folder, snapshot.manifest.number)
    snapshot.manifest.write(snapshot.folder, manifest_name(snapshot.manifest.number))


def lacks_version(snapshot: Snapshot, name: str) -> bool:
    """Say whether a snapshot has no Delta version of a table that can have one."""
    return _can_have_version(snapshot, name) and name not in snapshot.manifest.tables


def _can_have_version(snapshot: Snapshot, name: str) -> bool:
    table = snapshot.table(name)
    return snapshot.has(name) and table.layout.delta and table.is_plain


def _scrub(snapshots: list[Snapshot], removal: Removal) -> int:
    """Scrub the snapshots that still need it, and return how many usages went."""
    scrubber = Scrubber(removal)
    for snapshot in snapshots:
        is_scrubbed = set(removal.marks) <= set(snapshot.manifest.forgotten)
        if snapshot.may_have_gaps or not is_scrubbed:
            scrubber.scrub(snapshot)
            save(snapshot)
    return scrubber.usages_removed


def _describe_anew(snapshots: list[Snapshot]) -> None:
    """Record the rows, size and range of keys of the files that are rewritten under their own names."""

    @cache
    def describe(table: str, name: str) -> DataFile:
        return Table(snapshots[0].folder, table).describe(name)

    for snapshot in snapshots:
        before = dict(snapshot.manifest.files)
        for name in before:
            if name in ("documents", "sentences") or name.startswith(VECTORS_PREFIX):
                table = snapshot.table(name)
                files = (describe(name, file.name)._replace(layer=file.layer) for file in table.files)
                snapshot.put(table.with_files(files))
        if snapshot.manifest.files != before:
            save(snapshot)


def _mend_log(snapshots: list[Snapshot], name: str) -> None:
    """Write a table's Delta log anew, with a version wherever it is plain, unless it is right as it is."""
    holders = [snapshot for snapshot in snapshots if _can_have_version(snapshot, name)]
    # A log of which no snapshot has a version is swept away.
    if not holders or _has_sound_log(holders, name):
        return
    delta.delete_log(holders[0].table(name))
    for holder in holders:
        holder.manifest.tables[name] = delta.commit(holder.table(name))
        save(holder)


def _has_sound_log(holders: list[Snapshot], name: str) -> bool:
    if any(lacks_version(holder, name) for holder in holders):
        return False
    versions = [(holder.table(name), holder.manifest.tables[name]) for holder in holders]
    return delta.is_sound(versions) and not delta.holds_keys(holders[0].table(name))


def _note_remaining_holders(snapshots: list[Snapshot]) -> None:
    newest = snapshots[-1]
    remaining = remaining_holders(snapshots)
    if remaining != newest.manifest.last_holders:
        newest.manifest.last_holders = remaining
        save(newest)
