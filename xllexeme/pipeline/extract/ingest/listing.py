"""Listing an archive or a feed under the names that the store has for its files."""

import os
import posixpath
from typing import NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.listing.sources import NothingToRead, Source, list_sources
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


def list_files(job: Job) -> list[Listing]:
    """List the location that a run names. A feed that holds the archive gives a listing for each."""
    archive = job.snapshot.manifest.archive
    if not (job.append and archive):
        return [_list(job, job.archive)]
    feed_in_archive = path_within(job.archive, archive)
    if feed_in_archive is not None:
        return [_list(job, archive, only=feed_in_archive)]
    feed = _from_elsewhere(_list(job, job.archive))
    archive_in_feed = path_within(archive, job.archive)
    rest = _without(feed, archive_in_feed) if archive_in_feed else feed
    if len(rest.sources) == len(feed.sources):
        return [feed]
    # The archive's files keep their names, or an edit to one of them would be stored beside the original.
    return [_list(job, archive), rest] if rest.sources else [_list(job, archive)]


def is_from_elsewhere(file: str) -> bool:
    """Say whether a stored file was appended from outside the archive."""
    return file.startswith("/") or is_remote(file)


def path_within(location: str, archive: str) -> str | None:
    """Return a location's path within the archive, "" for the archive itself, or None. Links are followed."""
    spellings = [(location, archive)]
    if not (is_remote(location) or is_remote(archive)):
        spellings.append((os.path.realpath(location), os.path.realpath(archive)))
    for inner, outer in spellings:
        if lies_in(inner, outer):
            return inner.removeprefix(outer).removeprefix("/")
    return None


def lies_in(path: str, folder: str) -> bool:
    """Say whether a path names this folder or something within it."""
    return f"{path}/".startswith(f"{folder}/")


def _list(job: Job, root: str, only: str = "") -> Listing:
    findings = job.findings
    try:
        sources, rejections = list_sources(root, job.settings, [only] if only else None, findings.tally.skips)
    except NothingToRead as error:
        findings.rejections += error.rejections
        raise
    findings.rejections += rejections
    if not sources:
        raise UserError(f"{job.archive} has no files to read")
    return Listing(root, "", {source.path: source for source in sources}, rejections)


def _from_elsewhere(feed: Listing) -> Listing:
    """Name a feed's files in full, so that today.jsonl from two folders stays two files."""
    is_one_file = any(source.alone for source in feed.sources.values())
    folder = posixpath.dirname(feed.root) if is_one_file else feed.root
    sources = {f"{folder}/{path}": source for path, source in feed.sources.items()}
    return feed._replace(prefix=f"{folder}/", sources=sources)


def _without(listing: Listing, path: str) -> Listing:
    sources = {name: source for name, source in listing.sources.items() if not lies_in(source.path, path)}
    rejections = [why for why in listing.rejections if not lies_in(why.file, path)]
    return listing._replace(sources=sources, rejections=rejections)
