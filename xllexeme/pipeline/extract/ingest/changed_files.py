"""Which files have changed since the last snapshot."""

import os
import posixpath
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Rejection
from xllexeme.archive.listing.sources import Source, list_sources
from xllexeme.archive.problems import HELD_BACK
from xllexeme.common.errors import UserError
from xllexeme.common.locations import is_remote
from xllexeme.pipeline.job import Job
from xllexeme.store.identity import hidden_name


class StoredFile(NamedTuple):
    """A row of the files table. `reading` and `fed` are None in one that 0.2.0 or earlier wrote."""

    stamp: str
    documents: int
    reading: int | None
    fed: bool | None


@dataclass
class Changes:
    """Sources are read from `root`, and the store names each by `prefix` and its path."""

    root: str
    prefix: str
    stored: dict[str, StoredFile]
    # By their names in the store.
    to_read: dict[str, Source]
    gone: set[str]
    # The files that an earlier run held back.
    held: set[str]
    # The files that the store knows by a hash, since they hold only forgotten documents.
    hidden: set[str]
    unlisted: list[Rejection]
    # Where the store's archive was, if this run names another place.
    former_archive: str | None

    @property
    def touched(self) -> set[str]:
        """The stored files that are gone or are read again."""
        return self.gone | (self.to_read.keys() & self.stored.keys())

    def is_unchanged(self, file: str) -> bool:
        """Say whether a file is read again only because the settings or the libraries are new."""
        return (
            file in self.to_read
            and file in self.stored
            and file not in self.held
            and self.stored[file].stamp == self.to_read[file].stamp
        )


def is_from_elsewhere(file: str) -> bool:
    """Say whether a stored file was appended from outside the archive."""
    return file.startswith("/") or is_remote(file)


def find_changes(job: Job, reading: int) -> Changes:
    """List the archive or the feed, and compare it with the files table."""
    manifest = job.snapshot.manifest
    appending = job.append and bool(manifest.archive)
    inside = _path_within(job.archive, manifest.archive) if manifest.archive else None
    if appending and inside is not None:
        root, only = manifest.archive, [inside] if inside else None
    else:
        root, only = job.archive, None
    sources, unlisted = list_sources(root, job.settings, only)
    if not sources:
        raise UserError(f"{job.archive} has no files to read")
    prefix = ""
    if appending and inside is None:
        # Named in full, so that today.jsonl from two folders stays two files.
        prefix = (posixpath.dirname(root) if sources[0].alone else root) + "/"
    former_archive = manifest.archive if manifest.archive and not appending and inside != "" else None
    if not appending:
        manifest.archive = root

    listed = {prefix + source.path: source for source in sources}
    stored, hidden = _stored_files(job, listed)
    held = _held_files(job.snapshot.table("rejections").read())
    to_read = {
        name: source
        for name, source in listed.items()
        if (known := stored.get(name)) is None
        or (known.stamp, known.reading) != (source.stamp, reading)
        or (job.confirm and name in held)
    }
    # A file appended from elsewhere is never in the archive's listing, so its absence there says nothing.
    gone = set() if appending else {name for name in stored.keys() - listed if not is_from_elsewhere(name)}
    if gone and not job.confirm:
        for fault in list(unlisted):
            if unseen := {name for name in gone if f"{name}/".startswith(fault.file.rstrip("/") + "/")}:
                gone -= unseen
                unlisted.append(
                    held_back(fault.file, "cannot be read", sum(stored[n].documents for n in unseen))
                )
    return Changes(root, prefix, stored, to_read, gone, held, hidden, unlisted, former_archive)


def held_back(file: str, cause: str, documents: int) -> Rejection:
    """Return the rejection that names a file whose stored documents are kept in doubt."""
    kept = "its stored document stays" if documents == 1 else f"{documents:,} of its stored documents stay"
    return Rejection(file, HELD_BACK, f"{cause}, so {kept}: add --confirm if this is meant")


def _path_within(location: str, archive: str) -> str | None:
    """The path of a location within the archive, "" for the archive itself, or None. Links are followed."""
    spellings = [(location, archive)]
    if not (is_remote(location) or is_remote(archive)):
        spellings.append((os.path.realpath(location), os.path.realpath(archive)))
    for inner, outer in spellings:
        if f"{inner}/".startswith(f"{outer}/"):
            return inner.removeprefix(outer).removeprefix("/")
    return None


def _stored_files(job: Job, listed: dict[str, Source]) -> tuple[dict[str, StoredFile], set[str]]:
    columns = job.snapshot.table("files").read().to_pydict()
    rows = map(StoredFile, *(columns[name] for name in StoredFile._fields))
    stored = dict(zip(columns["file"], rows, strict=True))
    unknown = listed.keys() - stored if job.snapshot.manifest.forgotten else ()
    hidden = {name for name in unknown if hidden_name(name) in stored}
    for name in hidden:
        stored[name] = stored.pop(hidden_name(name))
    return stored, hidden


def _held_files(rejections: pa.Table) -> set[str]:
    return set(rejections.filter(pc.field("kind") == HELD_BACK)["source"].drop_null().to_pylist())
