"""An archive's files through the ordinary readers, in turns, until all are read or the time is up."""

import math
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from functools import partial

from xllexeme.archive import twin_containers
from xllexeme.archive.documents import BY_POSITION, Document
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.files import File, format_of
from xllexeme.archive.formats.members import Contents
from xllexeme.archive.kinds import kind_of
from xllexeme.archive.listing.sources import NothingToRead, Source, list_sources
from xllexeme.archive.options import MEGABYTE, ReadOptions
from xllexeme.archive.problems import Skip, rejection
from xllexeme.archive.reading import Piece, file_of, is_copy, read_file, split, unpacked_size
from xllexeme.archive.skips import COPY, Skips, skipped_file
from xllexeme.inspection.sampling.coverage import Coverage
from xllexeme.inspection.sampling.members import tar_sample, zip_sample
from xllexeme.inspection.sampling.order import AT_ONCE, in_turns, spread_by_kind
from xllexeme.inspection.sampling.streams import can_be_thinned, thinned
from xllexeme.inspection.sampling.walking import SampledWalk

# Starting, finding words and telling the language take the rest of ten seconds.
_LISTING_SECONDS = 2.0
READING_SECONDS = 3.0
# This much is read whole, however slow the machine.
_SMALL_BYTES = MEGABYTE
MOST_DOCUMENTS = 200_000
# A file that unpacks to more is not read from its start to its end.
LARGE_BYTES = 32 * MEGABYTE
_CONTAINERS = {"zip": zip_sample, "tar": tar_sample}
_PLACE = re.compile(r"^(?:line|row|byte|record) \d+:? ?")

Stream = Generator[Found, None, None]


def read_sample(
    archive: str, options: ReadOptions, forgiven: Sequence[str], skips: Skips, coverage: Coverage
) -> Iterator[tuple[str, Found]]:
    """Yield what is found, each with its source's path. The listing's skips are only counted, in `skips`."""
    coverage.allow(_LISTING_SECONDS)
    try:
        walk = partial(SampledWalk, coverage=coverage)
        sources, rejections = list_sources(archive, options, skips=skips, start_walk=walk)
    except NothingToRead as error:
        sources = []
        rejections = error.rejections
    yield from ((why.file, why) for why in rejections)
    coverage.listed = len(sources)
    is_small = sum(unpacked_size(source.path, source.size) for source in sources) <= _SMALL_BYTES
    coverage.allow(math.inf if is_small else READING_SECONDS + max(coverage.seconds_left, 0))

    def of_source(source: Source) -> Generator[tuple[str, Found], None, None]:
        coverage.opened.add(source.path)
        file = file_of(archive, source, options, forgiven)
        parts = [file]
        if source.size > LARGE_BYTES and _format(source.path) == "parquet":
            piece_bytes = unpacked_size(source.path, source.size) * len(sources) // AT_ONCE
            parts = [_part_of(file, piece) for piece in split(archive, source, options, piece_bytes)]
        with closing(in_turns(_read(part, coverage) for part in parts)) as stream:
            yield from ((source.path, found) for found in stream)

    documents = 0
    with closing(
        in_turns(map(of_source, spread_by_kind(sources, lambda source: _format(source.path))))
    ) as stream:
        for path, found in stream:
            if not _is_caused_by_sampling(found, path, coverage):
                yield path, found
            if not isinstance(found, Skip):
                documents += 1
            if documents > MOST_DOCUMENTS or coverage.seconds_left < 0:
                coverage.is_sampled = True
                return


def _part_of(file: File, piece: Piece) -> File:
    return file._replace(entry=replace(file.entry, start=piece.start, stop=piece.stop))


def _read(file: File, coverage: Coverage, depth: int = 0) -> Stream:
    entry = file.entry
    size = unpacked_size(entry.path, file.size)
    try:
        format = format_of(entry)
        if format in _CONTAINERS and not depth:
            yield from _read_members(file, coverage)
            return
    except ImportError:
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        yield rejection(entry.path, error)
        return
    if size > LARGE_BYTES and can_be_thinned(entry, format):
        found = _read_thinned(file, format, size, coverage, depth)
    else:
        found = read_file(file, depth)
    for number, item in enumerate(found):
        if number == 1 and not (entry.start or entry.stop):
            coverage.only_begun.add(entry.path)
        yield item
    if coverage.seconds_left >= 0:
        coverage.only_begun.discard(entry.path)


def _read_members(file: File, coverage: Coverage) -> Stream:
    def sample_of(entry: Entry) -> AbstractContextManager[Contents]:
        return _CONTAINERS[format_of(entry)](entry, coverage)

    with twin_containers.opened(file, sample_of) as unpacked:
        contents = list(unpacked)
        if not contents:
            yield skipped_file(file.entry.path, "no_documents")
        members = []
        for member in contents:
            if isinstance(member, File):
                members.append(member)
            else:
                yield member
        in_order = spread_by_kind(members, lambda member: _format(member.entry.path))
        yield from in_turns(_read(member, coverage, depth=1) for member in in_order)


def _read_thinned(file: File, format: str, size: int, coverage: Coverage, depth: int) -> Iterator[Found]:
    """Yield records from all over a file, without their places in it, which the gaps make wrong."""
    path = file.entry.path
    if is_copy(file, depth):
        yield skipped_file(path, COPY)
        return
    coverage.is_sampled = True
    for found in read_file(File(thinned(file.entry, format, size, coverage), size), depth):
        if not isinstance(found, Document):
            yield found._replace(file=path, reason=_PLACE.sub("", found.reason))
        else:
            yield replace(found, id=path) if found.named_by == BY_POSITION else found


def _is_caused_by_sampling(found: Found, source: str, coverage: Coverage) -> bool:
    """Say whether a rejection is of something that is only missing from the sample."""
    if isinstance(found, Document):
        return False
    if found.kind == "missing_page":
        return coverage.is_sampled
    return found.kind == "unreadable" and source in coverage.partly_listed


def _format(path: str) -> str:
    return kind_of(path).format
