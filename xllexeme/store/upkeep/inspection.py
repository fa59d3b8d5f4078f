"""Choosing and running the checks of some snapshots."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from xllexeme.common.progress import progress
from xllexeme.store import delta
from xllexeme.store.extra_samples import EXTRA, SCORED
from xllexeme.store.folder import Folder
from xllexeme.store.locks import pin
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.upkeep import checks, following
from xllexeme.store.upkeep.checks import Check, complaints

# It says of a path within the store whether that file is to be read in full.
FileChoice = Callable[[str], bool]


class Fault(NamedTuple):
    """A fault's `subject` is a table, `index`, `log` or `snapshot`, and its `path` any file to blame."""

    subject: str
    path: str | None
    problem: str


class _Planned(NamedTuple):
    subject: str
    path: str | None
    # Two checks of one subject and path that have the same basis give the same result.
    basis: Hashable
    check: Check


class Inspector:
    """An inspector checks snapshots with or without the Delta `logs`, and what several share only once.

    With `to_read`, the files that it turns down need only be there, and no usage is followed.
    """

    def __init__(self, logs: bool, to_read: FileChoice | None = None) -> None:
        self._logs = logs
        self._to_read = to_read
        self._results: dict[Hashable, list[str]] = {}

    def faults(self, snapshots: Sequence[Snapshot]) -> list[Fault]:
        """Return each fault of these snapshots once."""
        faults = self._run(planned for snapshot in snapshots for planned in self._of_files(snapshot))
        if self._to_read is None:
            unreadable = {fault.path for fault in faults}
            faults += self._run(
                planned for snapshot in snapshots for planned in _of_usages(snapshot, unreadable)
            )
        return faults

    def _run(self, plan: Iterable[_Planned]) -> list[Fault]:
        distinct = {(planned.subject, planned.path, planned.basis): planned for planned in plan}
        faults = []
        with progress("verifying", len(distinct)) as update:
            for done, (key, planned) in enumerate(distinct.items()):
                if key not in self._results:
                    self._results[key] = complaints(planned.check)
                faults += [Fault(planned.subject, planned.path, problem) for problem in self._results[key]]
                update(done)
        return faults

    def _of_files(self, snapshot: Snapshot) -> Iterator[_Planned]:
        manifest = snapshot.manifest
        folder = snapshot.folder
        yield _Planned("snapshot", None, manifest.number, partial(checks.check_parts, snapshot))
        for table in map(snapshot.table, manifest.files):
            for file in table.files:
                check = partial(checks.check_file, table, file)
                yield self._of_file(folder, table.name, table.path(file.name), file.rows, check)
        for shard in manifest.shards:
            yield self._of_file(folder, "index", shard.file, None, partial(checks.check_shard, folder, shard))
        if manifest.index and (quantiser := manifest.index.quantiser):
            check = partial(checks.check_quantiser, folder, quantiser)
            yield self._of_file(folder, "index", quantiser.file, None, check)
        # A checksum already vouches for a snapshot's list of files, so only `verify` needs the logs then.
        if self._logs and (self._to_read is None or not manifest.checksum):
            for name, version in manifest.tables.items():
                table = snapshot.table(name)
                yield _Planned("log", None, name, partial(delta.check_log, table))
                yield _Planned(
                    "log", None, (version, _files(table)), partial(delta.check_version, table, version)
                )

    def _of_file(self, folder: Folder, subject: str, path: str, basis: Hashable, reading: Check) -> _Planned:
        def check() -> None:
            checks.check_presence(folder, path)
            if self._to_read is None or self._to_read(path):
                reading()

        return _Planned(subject, path, basis, check)


def snapshot_problems(
    folder: Folder, numbers: Iterable[int], logs: bool, to_read: FileChoice | None = None
) -> list[str]:
    """Pin and check these snapshots as an Inspector does, and return each problem once."""
    snapshots = []
    with ExitStack() as pins:

        def open_pinned(number: int) -> None:
            snapshot = Snapshot(folder, number)
            pinned = pin(snapshot)
            if pinned:
                pins.enter_context(pinned)
            snapshots.append(snapshot)

        problems = complaints(*(partial(open_pinned, number) for number in numbers))
        problems += [fault.problem for fault in Inspector(logs, to_read).faults(snapshots)]
    return list(dict.fromkeys(problems))


def _of_usages(snapshot: Snapshot, unreadable: set[str | None]) -> Iterator[_Planned]:
    """Plan to follow the usages, as far as the files on the way can be read."""
    sampled: frozenset[str] = frozenset()
    for tables in (SCORED, EXTRA):
        its_files = _files(snapshot.table(tables.samples)) | _files(snapshot.table(tables.usages))
        sampled |= its_files
        on_the_way = its_files | _files(snapshot.table("sentences"))
        if unreadable.isdisjoint(on_the_way):
            yield _Planned(
                tables.usages, None, on_the_way, partial(following.check_sentences, snapshot, tables)
            )
    for model in snapshot.manifest.models if "encode" in snapshot.manifest.stages else []:
        on_the_way = sampled | _files(snapshot.vectors(model))
        if unreadable.isdisjoint(on_the_way):
            yield _Planned(model.table, None, on_the_way, partial(following.check_vectors, snapshot, model))


def _files(table: Table) -> frozenset[str]:
    return frozenset(table.path(file.name) for file in table.files)
