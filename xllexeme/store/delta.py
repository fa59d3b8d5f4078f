"""Committing a table's files to Delta Lake, and checking its log."""

import errno
import json
import os
import re
import time
from collections.abc import Sequence

import pyarrow as pa
from deltalake import DeltaTable, Schema
from deltalake.exceptions import DeltaError
from deltalake.transaction import AddAction, RemoveAction, create_table_with_add_actions

from xllexeme.common.errors import UserError, first_line
from xllexeme.store.data_files import DataFile
from xllexeme.store.folder import SEE_VERIFY, Folder
from xllexeme.store.tables import Table

_LOG = "_delta_log"
_OUT_OF_ROOM = {errno.ENOSPC: "No space left", errno.EDQUOT: "quota exceeded"}
# Which files are still needed is for snapshots to say, so Delta's own clean-ups must never come due.
_PROPERTIES = {
    "delta.enableExpiredLogCleanup": "false",
    "delta.logRetentionDuration": "interval 36500 days",
    "delta.deletedFileRetentionDuration": "interval 36500 days",
    "delta.checkpointInterval": "10",
}


def commit(table: Table) -> int:
    """Make these files the table's newest version, whatever an interrupted run left there."""
    has_log = any(name.endswith(".json") for name in _log_files(table))
    try:
        return _add_version(table) if has_log else _begin_log(table)
    except (DeltaError, OSError) as error:
        uri = table.folder.uri(table.name)
        # deltalake gives the system's error as text only, in either kind of exception.
        for code, words in _OUT_OF_ROOM.items():
            if words in str(error):
                raise OSError(code, os.strerror(code), uri) from error
        if isinstance(error, OSError):
            raise
        raise UserError(f"cannot commit to {uri} ({first_line(error)}){SEE_VERIFY}") from error


def _begin_log(table: Table) -> int:
    create_table_with_add_actions(
        table.folder.uri(table.name),
        Schema.from_arrow(table.layout.stored_schema),
        [_add(file) for file in table.files],
        configuration=_PROPERTIES,
        storage_options=_storage_options(table.folder),
    )
    return 0


def _add_version(table: Table) -> int:
    delta = _open(table)
    schema = Schema.from_arrow(table.layout.stored_schema)
    known_columns = {field.name for field in delta.schema().fields}
    new_columns = [field for field in schema.fields if field.name not in known_columns]
    if new_columns:
        delta.alter.add_columns(new_columns)
    committed = _sizes(delta)
    wanted = {file.name for file in table.files}
    # A file of another size was rewritten by `forget`, and is added again.
    added = [_add(file) for file in table.files if committed.get(file.name) != file.size]
    removed = [_remove(name, size) for name, size in committed.items() if name not in wanted]
    if added or removed:
        delta.create_write_transaction([*added, *removed], "append", schema)
        delta.update_incremental()
    return delta.version()


def check_log(table: Table) -> None:
    """Raise a UserError unless the log's commits follow each other, and each is whole."""
    names = sorted(name for name in _log_files(table) if re.fullmatch(r"\d{20}\.json", name))
    for version, name in enumerate(names):
        path = _commit_path(table, version)
        try:
            actions = [json.loads(line) for line in table.folder.read(path).splitlines() if line]
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise table.folder.damaged(path, "is damaged") from error
        if not actions or not path.endswith(name):
            raise table.folder.damaged(path, "is damaged")


def check_version(table: Table, version: int) -> dict[str, int]:
    """Return the sizes of a version's files, or raise a UserError if they are not this table's files."""
    log = table.path(_LOG)
    try:
        sizes = _sizes(_open(table, version))
    except (DeltaError, OSError) as error:
        raise table.folder.damaged(log, f"cannot be read ({first_line(error)})") from error
    if sizes.keys() != {file.name for file in table.files}:
        raise table.folder.damaged(log, f"lists other files in version {version} than its snapshot does")
    return sizes


def is_sound(versions: Sequence[tuple[Table, int]]) -> bool:
    """Say whether one table's log is whole, and gives exactly these files for each of these versions."""
    first_table, _ = versions[0]
    try:
        check_log(first_table)
        for table, version in versions:
            if check_version(table, version) != {file.name: file.size for file in table.files}:
                return False
    except UserError:
        return False
    return True


def holds_keys(table: Table) -> bool:
    """Say whether the log was begun by 0.2.0 or earlier, which wrote words into its statistics."""
    first = _commit_path(table, 0)
    return table.folder.info(first).is_file and b"minValues" in table.folder.read(first)


def delete_log(table: Table) -> None:
    """Delete the whole log. Its first commit goes last, so that `holds_keys` stays true until then."""
    for name in sorted(_log_files(table), reverse=True):
        table.folder.delete(table.path(f"{_LOG}/{name}"))


def _commit_path(table: Table, version: int) -> str:
    return table.path(f"{_LOG}/{version:020}.json")


def _log_files(table: Table) -> list[str]:
    return [entry.base_name for entry in table.folder.entries(table.path(_LOG)) if entry.is_file]


def _open(table: Table, version: int | None = None) -> DeltaTable:
    return DeltaTable(table.folder.uri(table.name), version, _storage_options(table.folder))


def _sizes(delta: DeltaTable) -> dict[str, int]:
    committed = pa.table(delta.get_add_actions()).select(["path", "size_bytes"]).to_pydict()
    return dict(zip(committed["path"], committed["size_bytes"], strict=True))


def _add(file: DataFile) -> AddAction:
    # The statistics leave out the range of keys: a log is for ever, and a word must be able to go.
    statistics = json.dumps({"numRecords": file.rows})
    return AddAction(
        file.name,
        file.size,
        partition_values={},
        modification_time=_now(),
        data_change=True,
        stats=statistics,
    )


def _remove(name: str, size: int) -> RemoveAction:
    return RemoveAction(path=name, data_change=True, deletion_timestamp=_now(), size=size)


def _now() -> int:
    return time.time_ns() // 1_000_000


def _storage_options(folder: Folder) -> dict[str, str] | None:
    plain_http = folder.remote and os.environ.get("AWS_ENDPOINT_URL", "").startswith("http://")
    return {"allow_http": "true"} if plain_http else None
