"""Snapshots: each one file that names the version of every table and the shards of the index."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store.folder import Folder
from xllexeme.store.lease import confirm_lease
from xllexeme.store.manifest import Manifest, Model
from xllexeme.store.tables import Table

# It shows when the newest snapshot is lost, and `verify --repair` restores that from it.
SPARE_COPY = "newest-snapshot.json"
# Present while the first snapshot's tables are committed, which tells a killed run from a lost snapshot.
_FIRST_COMMIT = "snapshots/first.pending"


class Snapshot:
    """A manifest and its tables. A run changes its own copy, which nobody sees until it is published."""

    def __init__(self, folder: Folder, number: int | None) -> None:
        self.folder = folder
        self._stamp = None
        if number:
            self._stamp = self._stamp_of(number)
            self.manifest = Manifest.read(folder, manifest_name(number))
            if self.manifest.number != number:
                raise folder.damaged(manifest_name(number), "holds another snapshot")
        else:
            self.manifest = Manifest()
        self._tables: dict[str, Table] = {}
        self._changed: set[str] = set()
        # By table, the names of the files that were put and that the snapshot did not have when it was read.
        self._new_files: dict[str, set[str]] = {}
        self._published_files = dict(self.manifest.files)

    @classmethod
    def newest(cls, folder: Folder) -> "Snapshot":
        """Open the snapshot that a writer builds on. It is empty if no run has finished."""
        copied = 0
        with suppress(UserError):
            copied = Manifest.read(folder, SPARE_COPY).number
        number = max(_numbers_unless_lost(folder), default=0)
        if number < copied:
            raise _newest_is_lost(folder)
        return cls(folder, number)

    @classmethod
    def for_reading(cls, folder: Folder, number: int | None = None) -> "Snapshot":
        """Open the given snapshot, or else the newest with scores, so that single stages hide none."""
        numbers = _numbers_unless_lost(folder)
        if not numbers:
            raise UserError(f"no run has finished in {folder.location} yet: run `xllexeme run`")
        if number is not None and number not in numbers:
            raise UserError(f"there is no snapshot {number}: `xllexeme status` lists those that are kept")
        if number:
            return cls(folder, number)
        newest = cls(folder, numbers[-1])
        candidates = chain([newest], readable_snapshots(folder, reversed(numbers[:-1])))
        return next((snapshot for snapshot in candidates if "score" in snapshot.manifest.stages), newest)

    def table(self, name: str) -> Table:
        """Return a table with the files that it has in this snapshot, which may be none."""
        if name not in self._tables:
            self._tables[name] = Table(self.folder, name, self.manifest.files.get(name, []))
        return self._tables[name]

    def vectors(self, model: Model) -> Table:
        """Return the table of one model's vectors."""
        return self.table(model.table)

    def has(self, name: str) -> bool:
        """Say whether the snapshot has a table, even an empty one. A derived one may be absent."""
        return name in self.manifest.files

    def rejected(self) -> list[dict[str, str]]:
        """Return the `file`, `kind` and `reason` of every rejection."""
        return self.table("rejections").read(["file", "kind", "reason"]).to_pylist()

    def data_files(self) -> Iterator[str]:
        """Yield the path within the store of every file that the snapshot needs."""
        for table in map(self.table, self.manifest.files):
            yield from (table.path(file.name) for file in table.files)
        yield from (shard.file for shard in self.manifest.shards)
        if self.manifest.index and self.manifest.index.quantiser:
            yield self.manifest.index.quantiser.file

    def put(self, table: Table) -> None:
        """Give a table other files, which `publish` commits."""
        self._tables[table.name] = table
        self.manifest.files[table.name] = list(table.files)
        self._changed.add(table.name)
        published = {file.name for file in self._published_files.get(table.name, ())}
        self._new_files.setdefault(table.name, set()).update({file.name for file in table.files} - published)

    def drop(self, name: str) -> None:
        """Leave the snapshot without a table."""
        self._tables.pop(name, None)
        self._changed.discard(name)
        self.manifest.files.pop(name, None)
        self.manifest.tables.pop(name, None)

    def passing_files(self, name: str) -> set[str]:
        """Return the files of a table that were put and then replaced, so that no snapshot ever had them."""
        return self._new_files.get(name, set()) - {file.name for file in self.table(name).files}

    def delete_passing_files(self) -> None:
        """Free their space. Until the snapshot is published, the next run may need those of vectors."""
        for name in self._new_files:
            for file in self.passing_files(name):
                self.folder.delete(self.table(name).path(file))

    @property
    def has_changed_tables(self) -> bool:
        """Whether a table has been put since the snapshot was read or published."""
        return bool(self._changed)

    @property
    def may_have_gaps(self) -> bool:
        """Whether the `forget` of 0.2.0 or earlier may have left gaps in the ranks of the usages."""
        return bool(self.manifest.forgotten) and not self.manifest.checksum

    def was_rewritten(self) -> bool:
        """Say whether `forget` or `vacuum` has replaced the snapshot's file since it was read."""
        return self._stamp_of(self.manifest.number) not in (self._stamp, None)

    def _stamp_of(self, number: int) -> tuple[int, int] | None:
        info = self.folder.info(manifest_name(number))
        return (info.mtime_ns, info.size) if info.is_file else None

    def require(self, stage: str) -> None:
        """Raise a UserError that names the command to run, unless a stage is up to date."""
        if stage not in self.manifest.stages:
            raise UserError(
                f"this needs the stage `{stage}`: run `xllexeme {stage} --store {self.folder.location}`"
            )

    def publish(self) -> None:
        """Commit the tables, then write the one file that makes them visible together."""
        # A query must not wait for deltalake.
        from xllexeme.store import delta

        manifest = self.manifest
        confirm_lease(self.folder)
        if not manifest.number:
            self.folder.write_json(_FIRST_COMMIT, {})
        for name in sorted(self._changed):
            table = self._tables[name]
            # A Delta reader knows nothing of layers, and is better stopped than given replaced rows.
            if table.layout.delta and table.is_plain:
                manifest.tables[name] = delta.commit(table)
            else:
                manifest.tables.pop(name, None)
        self._changed.clear()
        manifest.number += 1
        manifest.created = datetime.now(UTC).isoformat(timespec="seconds")
        try:
            with self.folder.upgrading():
                manifest.write(self.folder.create_only(), manifest_name(manifest.number))
        except FileExistsError as error:
            raise UserError(
                f"another run has written to {self.folder.location} meanwhile: run this one again"
            ) from error
        self.folder.delete(_FIRST_COMMIT)
        # The snapshot is published, so a disk that is full by now must not make the run seem to have failed.
        with suppress(OSError):
            manifest.write(self.folder, SPARE_COPY)


def manifest_name(number: int) -> str:
    """Return the path within the store of a snapshot's file."""
    return f"snapshots/{number:08}.json"


def snapshot_numbers(folder: Folder) -> list[int]:
    """Return the numbers of the kept snapshots, the oldest first."""
    names = (entry.base_name for entry in folder.entries("snapshots"))
    return sorted(int(name[:8]) for name in names if re.fullmatch(r"\d{8}\.json", name))


def all_snapshots(folder: Folder) -> list[Snapshot]:
    """Open every kept snapshot, the oldest first."""
    return [Snapshot(folder, number) for number in snapshot_numbers(folder)]


def readable_snapshots(folder: Folder, numbers: Iterable[int]) -> Iterator[Snapshot]:
    """Open these snapshots in turn for a reader that can do without some, and warn of the damaged ones."""
    for number in numbers:
        try:
            snapshot = Snapshot(folder, number)
        except UserError as error:
            # One that `vacuum` has dropped since it was listed is no damage.
            if folder.info(manifest_name(number)).is_file:
                log.warning("leaving out snapshot %d, because %s", number, error)
        else:
            yield snapshot


def _numbers_unless_lost(folder: Folder) -> list[int]:
    """Return the snapshots' numbers, and refuse a store that had some and has none.

    A run that started afresh there would drop the appended documents, and read the forgotten ones.
    """
    numbers = snapshot_numbers(folder)
    if numbers:
        return numbers
    has_spare_copy = folder.info(SPARE_COPY).is_file
    has_committed = bool(folder.entries("documents/_delta_log")) and not folder.info(_FIRST_COMMIT).is_file
    # Both signs are also left by a first run that has published since the listing above.
    numbers = snapshot_numbers(folder)
    if not numbers and has_spare_copy:
        raise _newest_is_lost(folder)
    if not numbers and has_committed:
        raise UserError(
            f"{folder.uri('snapshots')} is lost, and with it the record of appended and forgotten documents: "
            "restore it from a backup"
        )
    return numbers


def _newest_is_lost(folder: Folder) -> UserError:
    return folder.damaged("snapshots", "has lost the newest snapshot")
