"""Choosing and running the checks of some snapshots."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial

from xllexeme.common.progress import progress
from xllexeme.store import delta
from xllexeme.store.folder import Folder
from xllexeme.store.locks import pin
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep import checks
from xllexeme.store.upkeep.checks import Check, complaints

# It says of a path within the store whether that file is to be read in full.
FileChoice = Callable[[str], bool]


def snapshot_problems(
    folder: Folder, numbers: Iterable[int], logs: bool, to_read: FileChoice | None = None
) -> list[str]:
    """Check these snapshots, with or without the Delta `logs`, and return each problem once.

    With `to_read`, the files that it turns down need only be there, and no usage is followed.
    """
    # By what each one looks at, so that what several snapshots share is checked once.
    planned: dict[Hashable, Check] = {}
    with ExitStack() as pins:

        def plan(number: int) -> None:
            snapshot = Snapshot(folder, number)
            pinned = pin(snapshot)
            if pinned:
                pins.enter_context(pinned)
            planned.update(_checks_of(snapshot, logs, to_read))

        problems = complaints(*(partial(plan, number) for number in numbers))
        with progress("verifying", len(planned)) as update:
            for done, check in enumerate(planned.values()):
                problems += complaints(check)
                update(done)
    return list(dict.fromkeys(problems))


def _checks_of(
    snapshot: Snapshot, logs: bool, to_read: FileChoice | None
) -> Iterator[tuple[Hashable, Check]]:
    manifest = snapshot.manifest
    folder = snapshot.folder
    is_thorough = to_read is None
    # A checksum already vouches for a snapshot's list of files, so only `verify` needs the logs then.
    needs_logs = logs and (is_thorough or not manifest.checksum)

    def is_read(path: str) -> bool:
        return to_read is None or to_read(path)

    yield ("parts", manifest.number), partial(checks.check_parts, snapshot)
    for path in snapshot.data_files():
        yield ("presence", path), partial(checks.check_presence, folder, path)
    for name, version in manifest.tables.items():
        table = snapshot.table(name)
        for file in table.files:
            if is_read(table.path(file.name)):
                yield ("file", name, file), partial(checks.check_file, table, file)
        if needs_logs:
            yield ("log", name), partial(delta.check_log, table)
            yield ("version", name, version, *table.files), partial(delta.check_version, table, version)
    for shard in manifest.shards:
        if is_read(shard.file):
            yield ("shard", shard.file), partial(checks.check_shard, folder, shard)
    if is_thorough:
        reachable = _reachable_files(snapshot)
        for file in snapshot.table("usages").files:
            yield ("usages", file.name, reachable), partial(checks.check_usages, snapshot, file)


def _reachable_files(snapshot: Snapshot) -> frozenset[str]:
    """Return a set of files that is the same for two snapshots only if their usages lead to the same rows."""
    unreachable = ("files/", "rejections/", "index/")
    return frozenset(path for path in snapshot.data_files() if not path.startswith(unreachable))
