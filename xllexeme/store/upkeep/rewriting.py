"""Changing all kept snapshots in place. Every step can be repeated, so an interruption loses nothing."""

from collections import Counter
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import with_column
from xllexeme.store import delta
from xllexeme.store.folder import Folder
from xllexeme.store.locks import hand_on_pins, tidy_pins
from xllexeme.store.parts import Parts, owners
from xllexeme.store.snapshots import SPARE_COPY, Snapshot, manifest_name, snapshot_numbers
from xllexeme.store.tables import DataFile, Table
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.scrubbing import Scrubber
from xllexeme.store.upkeep.sweeping import sweep
from xllexeme.store.vectors import adopt_vectors

# Usages point at rows of documents and sentences, so these keep their place.
_KEPT_COLUMNS = ("sentences", "first_year", "last_year", "retained")


def rewrite(folder: Folder, removal: Removal) -> Counter[str]:
    """Carry out a removal in snapshots that have been checked, and count the usages and vectors that went."""
    removal.begin(folder)
    snapshots = [Snapshot(folder, number) for number in snapshot_numbers(folder)]
    scrubber = Scrubber(removal)
    # What was derived from the documents goes first, since their text is needed to find it.
    for snapshot in snapshots:
        if snapshot.may_have_gaps or not set(removal.marks) <= set(snapshot.manifest.forgotten):
            scrubber.scrub(snapshot)
            save(snapshot)
    _blank_documents(snapshots, removal)
    vectors = 0
    for table, name, unowned in unowned_vectors(folder, spare_unpublished=not removal.marks):
        table.write(table.read_file(name).filter(~unowned), name)
        vectors += int(unowned.sum())
    _describe_anew(snapshots)
    for name in sorted({name for snapshot in snapshots for name in snapshot.manifest.files}):
        _mend_log(snapshots, name)
    snapshots[-1].manifest.write(folder, SPARE_COPY)
    sweep(folder)
    tidy_pins(folder)
    removal.end(folder)
    return Counter(usages=scrubber.usages_removed, vectors=vectors)


def save(snapshot: Snapshot) -> None:
    """Write a published snapshot's file again."""
    hand_on_pins(snapshot.folder, snapshot.manifest.number)
    snapshot.manifest.write(snapshot.folder, manifest_name(snapshot.manifest.number))


def unowned_vectors(folder: Folder, spare_unpublished: bool) -> list[tuple[Table, str, np.ndarray]]:
    """Find the vectors whose sentence no snapshot holds. Their forms and offsets would spell it."""
    snapshots = [Snapshot(folder, number) for number in snapshot_numbers(folder)]
    if not spare_unpublished:
        adopt_vectors(snapshots[-1])
    paths = sorted({tuple(path.split("/")) for snapshot in snapshots for path in snapshot.data_files()})
    parts = Parts(snapshots[-1])
    held = [parts.present_sentences(name) for table, name in paths if table == "sentences"]
    owned = np.unique(np.concatenate([np.zeros(1, np.int64), *held]))
    found = []
    for table_name, name in paths:
        if table_name.startswith("vectors-"):
            table = Table(folder, table_name)
            keys = table.read_file(name, ["sentence"])["sentence"].to_numpy()
            unowned = owned[np.minimum(np.searchsorted(owned, keys), len(owned) - 1)] != keys
            if unowned.any():
                found.append((table, name, unowned))
    return found


def _blank_documents(snapshots: list[Snapshot], removal: Removal) -> None:
    parts = Parts(snapshots[-1])
    names = [file.name for snapshot in snapshots for file in snapshot.table("documents").files]
    for name in removal.rows.keys() & names:
        documents = parts.documents.read_file(name)
        gone = removal.mask(name, len(documents))
        parts.sentences.write(_blanked(parts.sentences.read_file(name), gone[owners(documents)]), name)
        parts.documents.write(_blanked(documents, gone), name)


def _blanked(rows: pa.Table, gone: np.ndarray) -> pa.Table:
    for field in rows.schema:
        if field.name not in _KEPT_COLUMNS:
            # A null says that a row is of an earlier format, so it stays.
            to_blank = gone & rows[field.name].is_valid().to_numpy()
            values = pc.if_else(to_blank, _blank(field.type), rows[field.name])
            rows = with_column(rows, field.name, values)
    return rows


def _blank(kind: pa.DataType) -> pa.Scalar:
    if pa.types.is_nested(kind):
        return pa.scalar([], kind)
    return pa.scalar("" if pa.types.is_string(kind) else 0, kind)


def _describe_anew(snapshots: list[Snapshot]) -> None:
    """Record the rows, size and range of keys of the files that are rewritten under their own names."""

    @cache
    def describe(table: str, name: str) -> DataFile:
        return Table(snapshots[0].folder, table).describe(name)

    for snapshot in snapshots:
        before = dict(snapshot.manifest.files)
        for name in before:
            if name in ("documents", "sentences") or name.startswith("vectors-"):
                table = snapshot.table(name)
                snapshot.put(table.with_files(describe(name, file.name) for file in table.files))
        if snapshot.manifest.files != before:
            save(snapshot)


def _mend_log(snapshots: list[Snapshot], name: str) -> None:
    """Write a table's Delta log anew, with a version for each snapshot, unless it is right as it is."""
    holders = [snapshot for snapshot in snapshots if name in snapshot.manifest.files]
    table = holders[0].table(name)
    versions = [(holder.table(name), holder.manifest.tables[name]) for holder in holders]
    if delta.is_sound(versions) and not delta.holds_keys(table):
        return
    delta.delete_log(table)
    for holder in holders:
        holder.manifest.tables[name] = delta.commit(holder.table(name))
        save(holder)
