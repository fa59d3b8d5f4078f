"""All members of a small zip or tar file, and runs of members from all over a large one."""

import io
import re
import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from typing import IO

from xllexeme.archive.entries import Entry
from xllexeme.archive.formats.members import Contents, Member, copy_until_fault, open_zip, tar_members
from xllexeme.archive.kinds import METADATA, kind_of
from xllexeme.archive.options import MEGABYTE
from xllexeme.inspection.sampling.bzip2 import has_windows, windows
from xllexeme.inspection.sampling.coverage import Coverage
from xllexeme.inspection.sampling.streams import BLOCK, Blocks

MOST_MEMBERS = 12_000
# Members are taken in runs, since an issue's METS file and its pages lie together.
_RUNS = 100
_RUN_LENGTH = 50
# The last header is looked for in up to 2 to this power blocks before the end.
_LARGEST_TAIL_POWER = 19
_MAGIC = re.compile(rb"ustar(?:\x0000|  \x00)")
_MAGIC_OFFSET = 257


@contextmanager
def zip_sample(entry: Entry, coverage: Coverage) -> Iterator[Contents]:
    """Yield a zip file's members or, if they are too many, some runs of them and its tables."""
    with open_zip(entry) as contents:
        members = contents.members
        if len(members) > MOST_MEMBERS:
            coverage.is_sampled = True
            step = max(len(members) // _RUNS, _RUN_LENGTH)
            runs = [members[start : start + _RUN_LENGTH] for start in range(0, len(members), step)]
            members = _distinct(chain(*runs, filter(_is_table, members)))
        yield Contents(members)


@contextmanager
def tar_sample(entry: Entry, coverage: Coverage) -> Iterator[Contents]:
    """Yield a tar file's members, or some of them. A compressed one is unpacked as far as time allows."""
    if has_windows(entry):
        coverage.is_sampled = True
        coverage.partly_listed.add(entry.path)
        yield Contents(_distinct(_in_windows(entry, coverage)))
        return
    with ExitStack() as stack:
        stream = stack.enter_context(entry.open())
        fault = None
        if not stream.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            fault = copy_until_fault(io.BufferedReader(Blocks(_in_time(stream, entry, coverage))), copy)
            stream = copy
        members: list[Member] = []
        try:
            members.extend(islice(tar_members(stream), MOST_MEMBERS + 1))
        except tarfile.TarError as error:
            fault = fault or error
        if len(members) > MOST_MEMBERS:
            coverage.is_sampled = True
            coverage.partly_listed.add(entry.path)
            members = _distinct(chain(members[:_RUN_LENGTH], filter(_is_table, members), _runs(stream)))
        yield Contents(members, fault)


def _in_time(stream: IO[bytes], entry: Entry, coverage: Coverage) -> Iterator[bytes]:
    """Yield a stream's blocks for half of the time that is left."""
    reserve = coverage.seconds_left / 2
    while block := stream.read(BLOCK):
        yield block
        if coverage.seconds_left < reserve and stream.read(1):
            coverage.is_sampled = True
            coverage.only_begun.add(entry.path)
            coverage.partly_listed.add(entry.path)
            return


def _runs(stream: IO[bytes]) -> Iterator[Member]:
    """Yield the members that follow evenly spaced places, and any table at the end."""
    blocks = stream.seek(0, io.SEEK_END) // tarfile.BLOCKSIZE
    for number in range(1, _RUNS):
        yield from _run_after(stream, blocks * number // _RUNS * tarfile.BLOCKSIZE, _RUN_LENGTH)
    for power in range(5, min(blocks.bit_length(), _LARGEST_TAIL_POWER)):
        if last := list(_run_after(stream, (blocks - (1 << power)) * tarfile.BLOCKSIZE, MOST_MEMBERS)):
            yield from filter(_is_table, last)
            return


def _in_windows(entry: Entry, coverage: Coverage) -> Iterator[Member]:
    reserve = coverage.seconds_left / 2
    for window in windows(entry):
        yield from _run_after(io.BytesIO(window), 0, 4 * _RUN_LENGTH)
        if coverage.seconds_left < reserve:
            return


def _run_after(stream: IO[bytes], offset: int, most: int) -> Iterator[Member]:
    """Yield the members from the first header within a megabyte of `offset` on."""
    stream.seek(offset)
    magic = _MAGIC.search(stream.read(MEGABYTE), _MAGIC_OFFSET)
    if magic is None:
        return
    header = stream.seek(offset + magic.start() - _MAGIC_OFFSET)
    with suppress(tarfile.TarError):
        for number, member in enumerate(islice(tar_members(stream), most)):
            # The first may have lost the header before it, which holds a long name.
            if number or not header or _is_table(member):
                yield member


def _distinct(members: Iterable[Member]) -> list[Member]:
    return list({member.name: member for member in members}.values())


def _is_table(member: Member) -> bool:
    return "meta" in member.name.lower() and kind_of(member.name).format == METADATA
