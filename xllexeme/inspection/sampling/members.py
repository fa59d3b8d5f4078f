"""All members of a small zip or tar file, and runs of members from all over a large one."""

import io
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from typing import IO

from xllexeme.archive.entries import Entry
from xllexeme.archive.formats.members import Contents, Member, copy_until_fault, open_zip, tar_members
from xllexeme.archive.kinds import METADATA, kind_of
from xllexeme.archive.options import MEGABYTE
from xllexeme.inspection.sampling.coverage import Coverage
from xllexeme.inspection.sampling.streams import BLOCK, Blocks

MOST_MEMBERS = 12_000
# Members are taken in runs, since an issue's METS file and its pages lie together.
_RUNS = 100
_RUN_LENGTH = 50
_MAGIC = b"ustar"
_MAGIC_OFFSET = 257


@contextmanager
def zip_sample(entry: Entry, coverage: Coverage) -> Iterator[Contents]:
    """Yield a zip file's members or, if they are too many, some runs of them and its tables."""
    with open_zip(entry) as contents:
        members = contents.members
        if len(members) > MOST_MEMBERS:
            coverage.is_sampled = True
            step = max(len(members) // _RUNS, _RUN_LENGTH)
            members = [
                each for number, each in enumerate(members) if number % step < _RUN_LENGTH or _is_table(each)
            ]
        yield Contents(members)


@contextmanager
def tar_sample(entry: Entry, coverage: Coverage) -> Iterator[Contents]:
    """Yield a tar file's members, or some of them. A compressed one is unpacked as far as time allows."""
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
            some = [*members[:_RUN_LENGTH], *filter(_is_table, members), *_runs(stream)]
            members = list({member.name: member for member in some}.values())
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
    """Yield the members that follow evenly spaced places, and the last ones, where a table often is."""
    blocks = stream.seek(0, io.SEEK_END) // tarfile.BLOCKSIZE
    starts = [blocks * number // _RUNS for number in range(1, _RUNS)]
    starts += [blocks - (1 << power) for power in range(5, 18) if 1 << power < blocks]
    for start in starts:
        if not _seek_header(stream, start * tarfile.BLOCKSIZE):
            continue
        with suppress(tarfile.TarError):
            for number, member in enumerate(islice(tar_members(stream), _RUN_LENGTH)):
                # The first may have lost the header before it, which holds a long name.
                if number or _is_table(member):
                    yield member


def _seek_header(stream: IO[bytes], offset: int) -> bool:
    """Go to the first member's header within a megabyte of `offset`, and say whether there is one."""
    stream.seek(offset)
    data = stream.read(MEGABYTE)
    for start in range(0, len(data), tarfile.BLOCKSIZE):
        if data.startswith(_MAGIC, start + _MAGIC_OFFSET):
            stream.seek(offset + start)
            return True
    return False


def _is_table(member: Member) -> bool:
    return "meta" in member.name.lower() and kind_of(member.name).format == METADATA
