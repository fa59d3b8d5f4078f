"""Zip and tar files, read like folders: their members are selected, and described by their own tables."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import IO

from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry
from xllexeme.archive.formats.members import Contents, Member
from xllexeme.archive.io.file_names import is_hidden
from xllexeme.archive.listing.metadata_tables import read_catalog, tables_above
from xllexeme.archive.listing.selection import select
from xllexeme.archive.metadata.catalog import first_row
from xllexeme.archive.problems import printable, rejection


def unpack(entry: Entry, contents: Contents) -> Iterator[Entry | Rejection]:
    """Yield the entries in a container's range of members, each valid until the next is asked for."""
    members = contents.members
    numbers = {}
    for number, member in enumerate(members):
        if name := _visible_name(member):
            # A name given twice is an update: the later member holds, as it does for tar itself.
            numbers[f"{entry.path}/{name}"] = number
    stop = entry.stop or len(members)
    in_range = {path for path, number in numbers.items() if entry.start <= number < stop}

    @contextmanager
    def opener(path: str) -> Iterator[IO[bytes]]:
        member = members[numbers[path]]
        with member.open() as stream:
            yield entry.meter.watch(stream) if member.expands else stream

    inner = replace(entry, opener=opener, start=0, stop=None)
    selection = select(numbers, inner.read)
    yield from (rejected for rejected in selection.rejections if rejected.file in in_range)

    by_table = {}
    for table in chain.from_iterable(selection.tables.values()):
        try:
            with inner.open(table) as stream:
                by_table[table] = read_catalog(stream, table, entry.options)
        except Exception as error:
            if table in in_range:
                yield rejection(table, error)

    for path in selection.formats:
        if path in in_range:
            inside = [by_table[table] for table in tables_above(path, selection.tables) if table in by_table]
            catalogs = [*entry.catalogs, *inside]
            row = first_row(catalogs, path) or entry.row
            yield replace(inner, path=path, row=row, catalogs=catalogs, pages=selection.pages.get(path, ()))
    if contents.fault and entry.stop is None:
        yield rejection(entry.path, contents.fault, f"after {len(members)} files")


def _visible_name(member: Member) -> str:
    """Return a member's name with forward slashes, or nothing if it is hidden."""
    name = posixpath.normpath(member.name.replace("\\", "/"))
    name = printable(name.lstrip("/"))
    if any(is_hidden(part) and part != ".." for part in name.split("/")):
        return ""
    return name
