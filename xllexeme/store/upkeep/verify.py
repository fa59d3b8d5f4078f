"""Checking that a store is whole."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from functools import partial

import numpy as np
import pyarrow.compute as pc

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log, progress
from xllexeme.store import delta
from xllexeme.store import shards as index
from xllexeme.store.folder import SEE_VERIFY, Folder
from xllexeme.store.locks import pin
from xllexeme.store.manifest import Manifest, Shard
from xllexeme.store.parts import Parts
from xllexeme.store.samples import by_model, samples_in, scored_usages
from xllexeme.store.snapshots import SPARE_COPY, Snapshot, manifest_name, snapshot_numbers
from xllexeme.store.tables import DataFile, Table
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.vectors import as_matrix, without_vectors

Check = Callable[[], object]


def find_problems(store: str | os.PathLike[str], snapshot: int | None = None) -> list[str]:
    """Check every file of all snapshots or of one, and follow every usage to its sentence and its vector."""
    folder = Folder.at(store)
    if not folder.has_store_files():
        raise folder.absent()
    if problems := failures([lambda: folder.format]):
        return problems
    folder.is_store()
    numbers = snapshot_numbers(folder)
    if snapshot is None:
        problems += failures([partial(Snapshot.newest, folder), partial(_check_spare_copy, folder)])
    if not problems and snapshot not in numbers and (snapshot is not None or not numbers):
        # This raises the error that says what there is instead.
        Snapshot.for_reading(folder, snapshot)
    removal = Removal.unfinished(folder)
    if removal and removal.marks:
        log.warning("a `forget` was interrupted: run it again, or the next `run` or `vacuum` finishes it")
    problems += snapshot_problems(folder, numbers if snapshot is None else [snapshot], logs=not removal)
    return list(dict.fromkeys(problems))


def snapshot_problems(
    folder: Folder, numbers: Iterable[int], logs: bool, to_read: Callable[[str], bool] | None = None
) -> list[str]:
    """Check these snapshots. With `to_read`, the files that it turns down need only be there."""
    snapshots: list[Snapshot] = []
    with ExitStack() as pins:

        def open_snapshot(number: int) -> None:
            snapshots.append(Snapshot(folder, number))
            if pinned := pin(snapshots[-1]):
                pins.enter_context(pinned)

        problems = failures([partial(open_snapshot, number) for number in numbers])
        # What several snapshots share is checked once.
        checks = {key: check for snapshot in snapshots for key, check in _checks(snapshot, logs, to_read)}
        with progress("verifying", len(checks)) as update:
            for done, check in enumerate(checks.values()):
                problems += failures([check])
                update(done)
    return list(dict.fromkeys(problems))


def refuse_damage(folder: Folder, numbers: Collection[int], to_read: Collection[str] = ()) -> None:
    """Raise a UserError unless these snapshots have all their files, and those `to_read` are whole."""
    if not Snapshot.newest(folder).manifest.number:
        raise UserError("no run has finished in this store yet, and the next one needs all that is in it")
    logs = not Removal.unfinished(folder)
    if problems := snapshot_problems(folder, numbers, logs, to_read.__contains__):
        raise UserError(f"nothing was deleted, because {problems[0]}{SEE_VERIFY}")


def failures(checks: Iterable[Check]) -> list[str]:
    """Run the checks, and return the complaints of those that fail."""
    problems = []
    for check in checks:
        try:
            check()
        except UserError as error:
            problems.append(str(error).removesuffix(SEE_VERIFY))
    return problems


def _checks(
    snapshot: Snapshot, logs: bool, to_read: Callable[[str], bool] | None
) -> Iterator[tuple[object, Check]]:
    manifest = snapshot.manifest
    folder = snapshot.folder
    yield ("parts", manifest.number), partial(_check_parts, snapshot)
    for path in snapshot.data_files():
        yield ("there", path), partial(_check_presence, folder, path)
    for table in map(snapshot.table, manifest.tables):
        for file in table.files:
            if to_read is None or to_read(f"{table.name}/{file.name}"):
                yield (table.name, file), partial(_check_file, table, file)
        # A checksum already vouches for a snapshot's list of files, so only `verify` needs the log then.
        if logs and (to_read is None or not manifest.checksum):
            version = manifest.tables[table.name]
            yield (table.name, "log"), partial(delta.check_log, table)
            yield (table.name, version, *table.files), partial(delta.check_version, table, version)
    for shard in manifest.shards:
        if to_read is None or to_read(shard.file):
            yield shard.file, partial(_check_shard, folder, shard)
    if to_read is None:
        state = repr([files for name, files in manifest.files.items() if name not in ("files", "rejections")])
        for file in snapshot.table("usages").files:
            yield (file.name, hash(state)), partial(_check_usages, snapshot, file)


def _check_spare_copy(folder: Folder) -> None:
    if folder.info(SPARE_COPY).is_file:
        Manifest.read(folder, SPARE_COPY)


def _check_parts(snapshot: Snapshot) -> None:
    documents, sentences = (snapshot.table(name).files for name in ("documents", "sentences"))
    if not documents or [file.name for file in documents] != [file.name for file in sentences]:
        name = manifest_name(snapshot.manifest.number)
        raise snapshot.folder.damaged(name, "does not list the same files of documents and of sentences")


def _check_presence(folder: Folder, path: str) -> None:
    if not folder.info(path).is_file:
        raise folder.damaged(path, "is missing")


def _check_file(table: Table, file: DataFile) -> None:
    rows = table.read_file(file.name)
    # `forget` takes rows out of a file before it can say so in the snapshots.
    if len(rows) > file.rows:
        raise table.folder.damaged(f"{table.name}/{file.name}", "is not the file that was committed")
    if "vector" in rows.column_names and len(rows) and not np.isfinite(as_matrix(rows["vector"])).all():
        raise table.folder.damaged(f"{table.name}/{file.name}", "holds a vector that is not finite")


def _check_usages(snapshot: Snapshot, file: DataFile) -> None:
    usages, folder = snapshot.table("usages"), snapshot.folder
    rows = usages.read_file(file.name)
    for part in rows["part"].unique().to_pylist():
        own = rows.filter(pc.equal(rows["part"], part))
        stored = Parts(snapshot).sentences.take(part, own["sentence_row"].to_numpy(), ["sentence"])
        if not stored["sentence"].equals(own["sentence"]):
            raise folder.damaged(f"usages/{file.name}", "points at the wrong sentences")
    if "encode" in snapshot.manifest.stages:
        for model, share in by_model(
            samples_in(snapshot.table("samples").read(), file), snapshot.manifest.models
        ):
            if lacking := len(without_vectors(snapshot.vectors(model), scored_usages(usages, share))):
                raise folder.damaged(f"usages/{file.name}", f"has {lacking} usages without a vector")


def _check_shard(folder: Folder, shard: Shard) -> None:
    if folder.info(shard.file).is_file and not index.is_whole(folder, shard):
        raise folder.damaged(shard.file, "is damaged")
