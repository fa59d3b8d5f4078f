"""Keeping what is left of lost documents, where no clean-up deletes it. Only `forget` does."""

from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np

from xllexeme.common.columns import is_among
from xllexeme.common.errors import UserError
from xllexeme.common.locations import is_remote
from xllexeme.common.progress import log
from xllexeme.store.folder import Folder
from xllexeme.store.parts import PART_TABLES, Parts, is_present
from xllexeme.store.snapshots import Snapshot, snapshot_numbers
from xllexeme.store.upkeep.fallback import sound_snapshots

REMAINS = "damaged"


def keep(folder: Folder, paths: Iterable[str]) -> None:
    """Copy both files of the parts that these paths belong to, as far as they are there."""
    names = sorted({path.rpartition("/")[2] for path in paths})
    for name in names:
        for table in PART_TABLES:
            if folder.info(f"{table}/{name}").is_file:
                content = folder.read(f"{table}/{name}")
                with folder.writing(f"{REMAINS}/{table}-{name}") as sink:
                    sink.write(content)
    if names:
        log.warning(
            "what is left of the missing documents stays in %s until you delete it or use `forget`",
            folder.uri(REMAINS),
        )


def discard(folder: Folder) -> None:
    """Delete all remains. They cannot be searched for a document that is to be forgotten."""
    entries = [entry for entry in folder.entries(REMAINS) if entry.base_name.startswith(PART_TABLES)]
    for entry in entries:
        folder.delete(f"{REMAINS}/{entry.base_name}")
    if entries:
        log.warning("deleted the damaged files in %s, which may have held it too", folder.uri(REMAINS))


def stray_parts(folder: Folder) -> list[str]:
    """Return the names of the parts that no sound snapshot has."""
    names = {entry.base_name for entry in folder.entries("documents") if entry.extension == "parquet"}
    for snapshot in sound_snapshots(folder, snapshot_numbers(folder)):
        names -= {file.name for file in snapshot.table("documents").files}
    return sorted(names)


def keep_strays(snapshot: Snapshot, names: Collection[str]) -> Counter[str]:
    """Keep those of these parts that have documents which the snapshot lacks.

    Count by file those among them that no run would read again.
    """
    if not names:
        return Counter()
    held = snapshot.table("documents").read(["document"])["document"].unique()
    kept = []
    lost = set()
    for name in names:
        try:
            documents = Parts(snapshot).documents.read_file(name, ["id", "file", "document", "retained"])
        except UserError:
            kept.append(name)
            continue
        lacking = np.flatnonzero(is_present(documents) & ~is_among(documents["document"], held))
        if len(lacking):
            kept.append(name)
        for row in documents.take(lacking).to_pylist():
            if row["retained"] or row["file"].startswith("/") or is_remote(row["file"]):
                lost.add((row["file"], row["document"]))
    keep(snapshot.folder, kept)
    return Counter(file for file, _ in lost)
