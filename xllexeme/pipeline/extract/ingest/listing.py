"""Listing an archive or a feed under the names that the store has for its files."""

import os
import posixpath
from typing import NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.listing.sources import Source, list_sources
from xllexeme.common.errors import UserError
from xllexeme.common.locations import is_remote
from xllexeme.pipeline.job import Job


class Listing(NamedTuple):
    """A listing's sources are read from `root`, and the store names each by `prefix` and its path."""

    root: str
    # Empty unless this is a feed from outside the archive.
    prefix: str
    # By their names in the store.
    sources: dict[str, Source]
    # The files and folders that could not be listed.
    rejections: list[Rejection]


def list_files(job: Job) -> Listing:
    """List the location that a run names, which is the archive or a feed."""
    archive = job.snapshot.manifest.archive
    is_feed = job.append and bool(archive)
    inner_path = path_within(job.archive, archive) if is_feed else None
    root = job.archive if inner_path is None else archive
    sources, rejections = list_sources(root, job.settings, [inner_path] if inner_path else None)
    if not sources:
        raise UserError(f"{job.archive} has no files to read")
    prefix = ""
    if is_feed and inner_path is None:
        # Named in full, so that today.jsonl from two folders stays two files.
        folder = posixpath.dirname(root) if sources[0].alone else root
        prefix = f"{folder}/"
    return Listing(root, prefix, {prefix + source.path: source for source in sources}, rejections)


def is_from_elsewhere(file: str) -> bool:
    """Say whether a stored file was appended from outside the archive."""
    return file.startswith("/") or is_remote(file)


def path_within(location: str, archive: str) -> str | None:
    """Return a location's path within the archive, "" for the archive itself, or None. Links are followed."""
    spellings = [(location, archive)]
    if not (is_remote(location) or is_remote(archive)):
        spellings.append((os.path.realpath(location), os.path.realpath(archive)))
    for inner, outer in spellings:
        if f"{inner}/".startswith(f"{outer}/"):
            return inner.removeprefix(outer).removeprefix("/")
    return None
