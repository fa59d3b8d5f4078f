"""Single checks of a store's files. Each raises a UserError that names what is wrong."""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from xllexeme.common.errors import UserError
from xllexeme.store import shards
from xllexeme.store.codes import as_matrix
from xllexeme.store.data_files import DataFile
from xllexeme.store.folder import SEE_VERIFY, Folder
from xllexeme.store.manifest import Manifest, Shard
from xllexeme.store.parts import Parts
from xllexeme.store.samples import by_model, scored_usages
from xllexeme.store.snapshots import SPARE_COPY, Snapshot, manifest_name
from xllexeme.store.tables import Table
from xllexeme.store.vectors import bits_of, without_vectors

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
    """Read all of a table's file, against the checksums of its pages."""
    rows = table.read_file(file.name)
    # `forget` takes rows out of a file before it can say so in the snapshots.
    if len(rows) > file.rows:
        raise table.folder.damaged(table.path(file.name), "is not the file that was committed")
    has_vectors = "vector" in rows.column_names and len(rows) > 0
    if has_vectors and not np.isfinite(as_matrix(rows["vector"], bits_of(table))).all():
        raise table.folder.damaged(table.path(file.name), "holds a vector that is not finite")


def check_shard(folder: Folder, shard: Shard) -> None:
    """Read a shard against its checksum. A missing one is left to `check_presence`."""
    if folder.info(shard.file).is_file and not shards.is_whole(folder, shard):
        raise folder.damaged(shard.file, "is damaged")


def check_usages(snapshot: Snapshot, file: DataFile) -> None:
    """Follow the usages of one file to their sentences, and the scored ones to their vectors."""
    _check_sentences(snapshot, file)
    if "encode" in snapshot.manifest.stages:
        _check_vectors(snapshot, file)


def _check_sentences(snapshot: Snapshot, file: DataFile) -> None:
    table = snapshot.table("usages")
    usages = table.read_file(file.name, ["part", "sentence_row", "sentence"])
    sentences = Parts(snapshot).sentences
    for part in usages["part"].unique().to_pylist():
        in_part = usages.filter(pc.equal(usages["part"], part))
        stored = sentences.take(part, in_part["sentence_row"].to_numpy(), ["sentence"])
        if not stored["sentence"].equals(in_part["sentence"]):
            raise snapshot.folder.damaged(table.path(file.name), "points at the wrong sentences")


def _check_vectors(snapshot: Snapshot, file: DataFile) -> None:
    usages = snapshot.table("usages")
    samples = snapshot.table("samples").lookup(usages.read_file(file.name, ["word"])["word"].to_pylist())
    for model, portion in by_model(samples, snapshot.manifest.models):
        lacking = len(without_vectors(snapshot.vectors(model), scored_usages(usages, portion)))
        if lacking:
            raise snapshot.folder.damaged(usages.path(file.name), f"has {lacking} usages without a vector")
