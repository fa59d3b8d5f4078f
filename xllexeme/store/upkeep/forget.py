"""Takedowns: finding the document that a user means, in every snapshot, and removing it for good."""

import os
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.archive.documents import BY_FILE, BY_RECORD
from xllexeme.common.columns import positions_in
from xllexeme.common.errors import UserError, did_you_mean
from xllexeme.common.hashing import hash_text
from xllexeme.store.folder import Folder
from xllexeme.store.identity import copy_marks, identified_documents, marks
from xllexeme.store.locks import writer_lock
from xllexeme.store.parts import Parts, is_present, owners, parts_of
from xllexeme.store.snapshots import Snapshot, snapshot_numbers
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.rewriting import rewrite
from xllexeme.store.upkeep.verify import refuse_damage

Row = dict[str, Any]
_COLUMNS = ["id", "file", "date", "sentences", "named_by", "record", "content"]
_MOST_LISTED = 50


def forget(store: str | os.PathLike[str], document: str, confirm: bool = False) -> dict[str, int]:
    """Remove a document from every snapshot, and keep later runs from reading it again.

    `document` is its id, or the key under which it is listed when that id names several.
    """
    folder = Folder.existing(store)
    with writer_lock(folder):
        refuse_damage(folder, snapshot_numbers(folder))
        interrupted = Removal.unfinished(folder)
        removed = rewrite(folder, interrupted) if interrupted else Counter()
        if not (interrupted and interrupted.request == document):
            snapshots = [Snapshot(folder, number) for number in snapshot_numbers(folder)]
            removal, counts = _Finder(snapshots).removal(document, confirm)
            removed = rewrite(folder, removal)
            removed.update(counts)
    return {name: removed[name] for name in ("documents", "sentences", "usages", "vectors")}


class _Finder:
    """Holds a row for every document of every snapshot. `current` marks those of the newest."""

    def __init__(self, snapshots: list[Snapshot]) -> None:
        self._snapshots = snapshots
        self._parts = Parts(snapshots[-1])
        self._names = sorted({part.name for snapshot in snapshots for part in parts_of(snapshot)})
        current = {part.name for part in parts_of(snapshots[-1])}
        self._documents = pa.concat_tables(self._rows_of(name, name in current) for name in self._names)

    def removal(self, request: str, confirm: bool) -> tuple[Removal, dict[str, int]]:
        """Return what must go, with the number of documents and of sentences that the user meant."""
        by_id = self._having("id", [request]) if request else []
        named = _current_or_all(by_id or self._having("content", _content_in(request)))
        rejections = [] if named else self._rejections_of(request)
        # Asking twice is no error.
        asked = hash_text("asked", request)
        if not (
            named or rejections or {asked, hash_text(request)} & {*self._snapshots[-1].manifest.forgotten}
        ):
            known = self._documents["id"][:100_000].unique().to_pylist()
            raise UserError(f"the store has no document {request!r}{did_you_mean(request, known)}")
        # An exact copy could not be told from the document if that came back under another name.
        meant = _current_or_all(self._copies(named))
        if len(meant) > 1 and not confirm:
            raise _ambiguous(request, meant)

        own_ids = {row["id"] for row in meant if row["named_by"] == BY_RECORD}
        # A document that was picked by its key leaves the others of its id alone.
        own_ids -= {row["id"] for row in self._having("id", own_ids) if row["current"] and row not in meant}
        gone = self._copies(meant) + self._having("id", own_ids) + self._earlier_versions(meant)
        own_ids |= {request} if rejections else set()
        known_by = {asked, *map(hash_text, own_ids), *(row["record"] for row in rejections)} - {None}
        for row in meant:
            known_by |= copy_marks(row) if row["named_by"] == BY_RECORD else marks(row)
        rows: dict[str, list[int]] = {}
        for row in gone:
            rows.setdefault(row["part"], []).append(row["row"])
        files = {
            row["file"] for row in gone if row["named_by"] == BY_FILE and row["file"].endswith(row["id"])
        }
        counts = {"documents": len(meant), "sentences": sum(row["sentences"] for row in meant)}
        return Removal(request, sorted(known_by), rows, sorted(own_ids), sorted(files)), counts

    def _rows_of(self, part: str, is_current: bool) -> pa.Table:
        documents = identified_documents(self._parts, part)
        rows = documents.select(_COLUMNS).append_column("row", [np.arange(len(documents))])
        rows = rows.append_column("part", pa.repeat(part, len(rows)))
        return rows.append_column("current", pa.repeat(is_current, len(rows))).filter(is_present(documents))

    def _having(self, column: str, values: Any) -> list[Row]:
        return self._documents.filter(positions_in(self._documents[column], list(values)) >= 0).to_pylist()

    def _copies(self, rows: list[Row]) -> list[Row]:
        known_by = set().union(*map(copy_marks, rows))
        found = self._having("content", known_by) + self._having("record", known_by)
        return list({(row["part"], row["row"]): row for row in found}.values())

    def _rejections_of(self, id: str) -> list[Row]:
        tables = (snapshot.table("rejections").read() for snapshot in self._snapshots)
        return [
            row for rows in tables for row in rows.filter(positions_in(rows["id"], [id]) >= 0).to_pylist()
        ]

    def _earlier_versions(self, meant: list[Row]) -> list[Row]:
        """Documents that have left the store, and had the same place or a sentence of the meant ones' own."""
        contents = self._documents["content"].filter(self._documents["current"])
        former = self._documents.filter(positions_in(self._documents["content"], contents) < 0).to_pylist()
        if not (former and meant):
            return []
        wordings = np.concatenate([self._wordings(row) for row in meant])
        holders = {
            (part, row): shared for part in self._names for row, shared in self._holders(part, wordings)
        }
        staying = self._documents.filter(self._documents["current"]).select(["part", "row"]).to_pydict()
        others = set(zip(*staying.values(), strict=True)) - {(row["part"], row["row"]) for row in meant}
        common = set().union(*(shared for holder, shared in holders.items() if holder in others))
        places = {(row["file"], row["id"], row["date"]) for row in meant}
        return [
            row
            for row in former
            if (row["file"], row["id"], row["date"]) in places
            or holders.get((row["part"], row["row"]), set()) - common
        ]

    def _wordings(self, row: Row) -> np.ndarray:
        owner = owners(self._parts.documents.read_file(row["part"], ["sentences"]))
        return self._parts.sentences.read_file(row["part"], ["wording"])[0].to_numpy()[owner == row["row"]]

    def _holders(self, part: str, wordings: np.ndarray) -> list[tuple[int, set[int]]]:
        """The rows of a part's documents that have some of these wordings, each with those that it has."""
        stored = self._parts.sentences.read_file(part, ["wording"])[0].to_numpy()
        shared = np.isin(stored, wordings)
        owner = owners(self._parts.documents.read_file(part, ["sentences"]))
        held: dict[int, set[int]] = {}
        for row, wording in zip(owner[shared].tolist(), stored[shared].tolist(), strict=True):
            held.setdefault(row, set()).add(wording)
        return list(held.items())


def _current_or_all(rows: list[Row]) -> list[Row]:
    """Those of the newest snapshot, or else one row for each that earlier snapshots hold."""
    earlier = {(row["file"], row["content"]): row for row in rows}
    return [row for row in rows if row["current"]] or list(earlier.values())


def _key(row: Row) -> str:
    return f"@{row['content'] + (1 << 63):016x}"


def _content_in(key: str) -> list[int]:
    digits = key.removeprefix("@")
    is_key = key.startswith("@") and len(digits) == 16 and set(digits) <= set("0123456789abcdef")
    return [int(digits, 16) - (1 << 63)] if is_key else []


def _ambiguous(request: str, meant: list[Row]) -> UserError:
    listed = [f"{_key(row)} ({row['id']} in {row['file']}, {row['date']})" for row in meant[:_MOST_LISTED]]
    if len(meant) > _MOST_LISTED:
        listed.append(f"{len(meant) - _MOST_LISTED:,} more")
    if len({row["content"] for row in meant}) == 1:
        remedy = "They are exact copies, so add --confirm to forget them all"
    else:
        remedy = "Give one's key in place of the id, or add --confirm to forget them all"
    return UserError(f"{request!r} names {len(meant):,} documents: {'; '.join(listed)}. {remedy}")
