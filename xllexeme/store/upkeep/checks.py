"""Single checks of a store's files. Each raises a UserError that names what is wrong."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from xllexeme.common.errors import UserError, first_line
from xllexeme.common.schemas import Layout
from xllexeme.store import shards
from xllexeme.store.codes import as_matrix
from xllexeme.store.data_files import DataFile
from xllexeme.store.folder import SEE_VERIFY, Folder
from xllexeme.store.key_ranges import stated_group
from xllexeme.store.manifest import Manifest, Quantiser, Shard
from xllexeme.store.parts import PART_TABLES
from xllexeme.store.snapshots import SPARE_COPY, Snapshot, manifest_name
from xllexeme.store.tables import VECTORS_PREFIX, Table
from xllexeme.store.vectors import bits_of

Check = Callable[[], object]


def complaints(*checks: Check) -> list[str]:
    """Run the checks, and return the message of each that fails."""
    found = []
    for check in checks:
        try:
            check()
        except UserError as error:
            found.append(str(error).removesuffix(SEE_VERIFY))
    return found


def passes(check: Check) -> bool:
    """Run a check, and say whether it found nothing wrong."""
    return not complaints(check)


def check_spare_copy(folder: Folder) -> None:
    """Check the copy of the newest snapshot, if the store has one."""
    if folder.info(SPARE_COPY).is_file:
        Manifest.read(folder, SPARE_COPY)


def check_parts(snapshot: Snapshot) -> None:
    """Check that a snapshot has documents, and a file of sentences for each file of them."""
    documents = [file.name for file in snapshot.table("documents").files]
    sentences = [file.name for file in snapshot.table("sentences").files]
    if not documents or documents != sentences:
        name = manifest_name(snapshot.manifest.number)
        raise snapshot.folder.damaged(name, "does not list the same files of documents and of sentences")


def check_presence(folder: Folder, path: str) -> None:
    """Check that a file is there, without reading it."""
    if not folder.info(path).is_file:
        raise folder.damaged(path, "is missing")


def check_file(table: Table, file: DataFile) -> None:
    """Read all of a table's file against the checksums of its pages, and its footer against those."""
    rows = _checked_rows(table, file.name)
    # `forget` takes rows out of a file before it can say so in the snapshots, and that of 0.2.0 never did.
    if rows > file.rows or (rows < file.rows and table.name in PART_TABLES):
        raise table.folder.damaged(table.path(file.name), "is not the file that was committed")


def check_saved_vectors(table: Table, name: str) -> None:
    """Check a file that an interrupted run has left for the next one."""
    _checked_rows(table, name)


def sound_blocks(table: Table, file: DataFile) -> Iterator[tuple[int, pa.Table]]:
    """Yield those row groups of a damaged file that can still be read, each after its first row's number."""
    try:
        with _opened(table, file.name) as opened:
            sizes = [opened.metadata.row_group(number).num_rows for number in range(opened.num_row_groups)]
    except UserError:
        return
    if sum(sizes) != file.rows:
        return
    for number, size in enumerate(sizes):
        try:
            with _opened(table, file.name) as opened:
                _check_group(table, opened, number)
            [rows] = table.read_groups(file.name, [number])
        except UserError:
            continue
        yield sum(sizes[: number + 1]) - size, rows


def check_shard(folder: Folder, shard: Shard) -> None:
    """Read a shard against its checksum."""
    if not shards.is_whole(folder, shard):
        raise folder.damaged(shard.file, "is damaged")


def check_quantiser(folder: Folder, quantiser: Quantiser) -> None:
    """Read the quantiser against its checksum. One that has none must at least load."""
    if quantiser.checksum is None:
        shards.load(folder, quantiser.file)
    elif not shards.is_whole(folder, quantiser):
        raise folder.damaged(quantiser.file, "is damaged")


def _checked_rows(table: Table, name: str) -> int:
    with _opened(table, name) as file:
        rows = sum(_check_group(table, file, number) for number in range(file.num_row_groups))
        if rows != file.metadata.num_rows:
            raise ValueError("its footer counts other rows")
    return rows


@contextmanager
def _opened(table: Table, name: str) -> Iterator[pq.ParquetFile]:
    """Open a file, and name it in any error. No checksum covers its footer, whose damage raises all kinds."""
    with table.folder.open(table.path(name)) as source:
        try:
            file = pq.ParquetFile(source, page_checksum_verification=True)
            _check_columns(table.layout, file.schema_arrow)
            yield file
        except (pa.ArrowException, OSError, ValueError, LookupError) as error:
            raise table.folder.damaged(table.path(name), f"cannot be read ({first_line(error)})") from error


def _check_columns(layout: Layout, schema: pa.Schema) -> None:
    """Check the names too, since a column whose name is damaged would read as null."""
    required = {column.name for column in layout.columns if not column.added_later}
    is_known = all(field in list(layout.stored_schema) for field in schema)
    if not (is_known and required <= set(schema.names)):
        raise ValueError("it has other columns")


def _check_group(table: Table, file: pq.ParquetFile, number: int) -> int:
    """Check one row group, and return how many rows it has."""
    group = file.metadata.row_group(number)
    rows = file.read_row_group(number)
    rows.validate(full=True)
    if len(rows) != group.num_rows:
        raise ValueError("its footer counts other rows")
    stated = stated_group(file, number) if table.layout.key and len(rows) else None
    if stated is not None:
        keys = pc.min_max(rows.column(0)).as_py()
        if (stated.low, stated.high) != (keys["min"], keys["max"]):
            raise ValueError("its footer names other keys")
    has_vectors = table.name.startswith(VECTORS_PREFIX) and len(rows) > 0
    if has_vectors and not np.isfinite(as_matrix(rows["vector"], bits_of(table))).all():
        raise ValueError("it holds a vector that is not finite")
    return len(rows)
