"""Which files have changed since the last snapshot."""

from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Rejection
from xllexeme.archive.listing.sources import Source
from xllexeme.archive.problems import HELD_BACK
from xllexeme.pipeline.extract.ingest.listing import Listing, is_from_elsewhere, lies_in, path_within
from xllexeme.pipeline.job import Job
from xllexeme.store.identity import hidden_name
from xllexeme.store.snapshots import Snapshot


class StoredFile(NamedTuple):
    """A stored file is a row of the files table. Up to 0.2.0, its last two fields were None."""

    stamp: str
    documents: int
    # The key of the settings and versions under which it was read.
    reading: int | None
    # Whether it has ever come by --append.
    fed: bool | None


@dataclass
class ChangedFiles:
    """The changed files are the difference between a listing and the files table, by the store's names."""

    listing: Listing
    # Of an append, only the rows of the files that it lists.
    stored: dict[str, StoredFile]
    to_read: dict[str, Source]
    gone: set[str]
    # The files that an earlier run held back.
    held: set[str]
    # The files that the store knows by a hash, since they hold only forgotten documents.
    hidden: set[str]
    # The listing's rejections, and one for each of those that hides stored files.
    unlisted: list[Rejection]
    # Where the store's archive was, if this run names another place.
    former_archive: str | None

    @property
    def touched(self) -> set[str]:
        """The touched files are the stored ones that are gone or are read again."""
        return self.gone | (self.to_read.keys() & self.stored.keys())

    def is_unchanged(self, file: str) -> bool:
        """Say whether a file is read again only because the settings or the libraries are new."""
        return (
            file in self.to_read
            and file in self.stored
            and file not in self.held
            and self.stored[file].stamp == self.to_read[file].stamp
        )


def find_changed_files(job: Job, listing: Listing, read_key: int) -> ChangedFiles:
    """Compare a listing of the archive or of a feed with the files table."""
    stored, hidden = _stored_files(job, listing)
    held = held_files(job.snapshot)

    def must_be_read(name: str, source: Source) -> bool:
        if name not in stored or (job.confirm and name in held):
            return True
        return stored[name].stamp != source.stamp or stored[name].reading != read_key

    to_read = {name: source for name, source in listing.sources.items() if must_be_read(name, source)}
    absent = set() if job.append else stored.keys() - listing.sources
    # A file appended from elsewhere is never in the archive's listing, so its absence there says nothing.
    gone = {name for name in absent if not is_from_elsewhere(name)}
    changed = ChangedFiles(
        listing, stored, to_read, gone, held, hidden, list(listing.rejections), _former_archive(job)
    )
    if gone and not job.confirm:
        _spare_unlisted(changed)
    return changed


def held_back(file: str, cause: str, documents: int) -> Rejection:
    """Return the rejection that names a file whose stored documents are kept in doubt."""
    kept = "its stored document stays" if documents == 1 else f"{documents:,} of its stored documents stay"
    return Rejection(file, HELD_BACK, f"{cause}, so {kept}: add --confirm if this is meant")


def _spare_unlisted(changed: ChangedFiles) -> None:
    """Hold back the files that only seem to be gone, because they or their folders could not be listed."""
    for fault in changed.listing.rejections:
        unseen = {name for name in changed.gone if lies_in(name, fault.file.rstrip("/"))}
        if unseen:
            changed.gone -= unseen
            documents = sum(changed.stored[name].documents for name in unseen)
            changed.unlisted.append(held_back(fault.file, "cannot be read", documents))


def _former_archive(job: Job) -> str | None:
    archive = job.snapshot.manifest.archive
    if not archive or job.append or path_within(job.archive, archive) == "":
        return None
    return archive


def files_in(rows: pa.Table) -> dict[str, StoredFile]:
    """Return some rows of the files table by their names."""
    columns = rows.to_pydict()
    stored = map(StoredFile, *(columns[name] for name in StoredFile._fields))
    return dict(zip(columns["file"], stored, strict=True))


def _stored_files(job: Job, listing: Listing) -> tuple[dict[str, StoredFile], set[str]]:
    """Return the files table, and the hidden files whose names the listing has given back to it."""
    snapshot = job.snapshot
    table = snapshot.table("files")
    if job.append:
        hidden_names = map(hidden_name, listing.sources) if snapshot.manifest.forgotten else ()
        stored = files_in(table.lookup([*listing.sources, *hidden_names], ordered=False))
    else:
        stored = files_in(table.read(ordered=False))
    unknown = listing.sources.keys() - stored if snapshot.manifest.forgotten else ()
    hidden = {name for name in unknown if hidden_name(name) in stored}
    for name in hidden:
        stored[name] = stored.pop(hidden_name(name))
    return stored, hidden


def held_files(snapshot: Snapshot) -> set[str]:
    """Return the files that an earlier run held back."""
    held = snapshot.table("rejections").read().filter(pc.field("kind") == HELD_BACK)
    return set(held["source"].drop_null().to_pylist())
