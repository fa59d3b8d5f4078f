"""Zip and tar files that hold the same works in different formats, such as X.tgz and X.ana.tgz."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import TypeGuard

from xllexeme.archive.containers import unpack
from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry
from xllexeme.archive.files import File
from xllexeme.archive.formats.members import Contents
from xllexeme.archive.kinds import kind_of
from xllexeme.archive.listing.twins import may_have_twins, work_of

OpenMembers = Callable[[Entry], AbstractContextManager[Contents]]
_MOST_ORIGINALS = 2


@contextmanager
def opened(file: File, open_members: OpenMembers) -> Iterator[Iterator[File | Rejection]]:
    """Yield what a container holds, each file with its namesakes in the containers preferred to this one."""
    with ExitStack() as stack:
        contents = stack.enter_context(open_members(file.entry))
        namesakes: dict[str, list[File]] = defaultdict(list)
        for original in file.originals[:_MOST_ORIGINALS]:
            with suppress(Exception):  # Its own reader names the fault.
                for member in unpack(original.entry, stack.enter_context(open_members(original.entry))):
                    if _is_one_work(member):
                        namesakes[_work_within(original, member)].append(member)
        yield (_with_namesakes(member, file, namesakes) for member in unpack(file.entry, contents))


def _with_namesakes(
    member: File | Rejection, file: File, namesakes: dict[str, list[File]]
) -> File | Rejection:
    if not (namesakes and _is_one_work(member)):
        return member
    return member._replace(originals=[*member.originals, *namesakes.get(_work_within(file, member), ())])


def _is_one_work(member: File | Rejection) -> TypeGuard[File]:
    return isinstance(member, File) and may_have_twins(kind_of(member.entry.path).format)


def _work_within(container: File, member: File) -> str:
    return work_of(member.entry.path.removeprefix(f"{container.entry.path}/"))
