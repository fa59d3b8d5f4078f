"""Zip and tar files, read like folders: their members are selected, and described by their own tables."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import IO

from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry
from xllexeme.archive.files import File
from xllexeme.archive.formats.members import Contents, Member
from xllexeme.archive.io.file_names import is_hidden
from xllexeme.archive.kinds import METADATA, kind_of
from xllexeme.archive.listing.metadata_tables import read_catalog, tables_above, unmatched_in_container
from xllexeme.archive.listing.selection import select
from xllexeme.archive.metadata.catalog import Catalog, first_row
from xllexeme.archive.problems import rejection
from xllexeme.archive.skips import skipped_file

# The code pages in which DOS and Windows have written names, the zip format's own first.
_CODE_PAGES = (
    *("cp437", "cp850", "cp852", "cp866", "cp737", "cp775", "cp857", "cp862", "cp720", "cp874"),
    *("gbk", "cp932", "cp949", "cp950", "cp1252", "cp1250", "cp1251", "cp1253", "koi8-r", "mac-roman"),
)
_NAMES_TRIED = 200


def unpack(entry: Entry, contents: Contents) -> Iterator[File | Rejection]:
    """Yield the files in a container's range of members, and what is rejected or skipped among them."""
    members = _with_decoded_names(entry, contents.members)
    paths = [f"{entry.path}/{_clean_name(member.name)}" for member in members]
    # A name given twice is an update: the later member holds, as it does for tar itself.
    numbers = {path: number for number, path in enumerate(paths) if not _is_hidden(members[number])}
    in_range = set()
    for number in range(entry.start, min(entry.stop or len(members), len(members))):
        path = paths[number]
        if path not in numbers:
            yield skipped_file(path, "hidden")
        elif numbers[path] != number:
            yield skipped_file(path, "superseded")
        elif members[number].is_special:
            yield skipped_file(path, "special")
        else:
            in_range.add(path)
    by_path = {path: members[number] for path, number in numbers.items() if not members[number].is_special}

    inner = _within(entry, by_path)
    selection = select(by_path, inner)
    yield from (rejected for rejected in selection.rejections if rejected.file in in_range)
    for kind, skipped in selection.skipped.items():
        yield from (skipped_file(path, kind) for path in skipped if path in in_range)

    by_table = {}
    for table in chain.from_iterable(selection.tables.values()):
        try:
            by_table[table] = _catalog(inner, table)
        except Exception as error:
            if table in in_range:
                yield rejection(table, error)

    if not entry.start and not entry.row:
        texts = [path for path, format in selection.formats.items() if format == "text"]
        yield from unmatched_in_container(entry.catalogs, texts)

    def file_at(path: str) -> File:
        inside = [by_table[table] for table in tables_above(path, selection.tables) if table in by_table]
        catalogs = [*entry.catalogs, *inside]
        row = first_row(catalogs, path) or entry.row
        member = replace(inner, path=path, row=row, catalogs=catalogs, pages=selection.pages.get(path, ()))
        member.is_numbered = path in selection.numbered
        return File(member, by_path[path].size, in_issue=path not in selection.formats)

    for path in selection.formats:
        if path in in_range:
            yield file_at(path)._replace(originals=list(map(file_at, selection.twins.get(path, ()))))
    if contents.fault and entry.stop is None:
        yield rejection(entry.path, contents.fault, f"after {len(members)} files")


def _within(entry: Entry, by_path: dict[str, Member]) -> Entry:
    """Return an entry that opens these members."""

    @contextmanager
    def opener(path: str) -> Iterator[IO[bytes]]:
        member = by_path[path]
        with member.open() as stream:
            yield entry.meter.watch(stream) if member.expands else stream

    return replace(entry, opener=opener, start=0, stop=None)


def _catalog(inner: Entry, table: str) -> Catalog:
    with inner.open(table) as stream:
        return read_catalog(stream, table, inner.options)


def _with_decoded_names(entry: Entry, members: list[Member]) -> list[Member]:
    """Read the names that are not UTF-8 in the code page under which the tables know most of them."""
    undecoded = [member.undecoded_name for member in members if member.undecoded_name]
    if not undecoded:
        return members
    catalogs = [*entry.catalogs, *_readable_catalogs(entry, members)]
    tried = undecoded[:: len(undecoded) // _NAMES_TRIED + 1]

    def rows_found(code_page: str) -> int:
        names = (_clean_name(name.decode(code_page, "replace")) for name in tried)
        return sum(first_row(catalogs, f"{entry.path}/{name}") is not None for name in names)

    code_page = max(_CODE_PAGES, key=rows_found)
    return [_decoded(member, code_page) for member in members]


def _decoded(member: Member, code_page: str) -> Member:
    if not member.undecoded_name:
        return member
    return member._replace(name=member.undecoded_name.decode(code_page, "backslashreplace"))


def _readable_catalogs(entry: Entry, members: Sequence[Member]) -> Iterator[Catalog]:
    tables = {member.name: member for member in members if kind_of(member.name).format == METADATA}
    inner = _within(entry, tables)
    for table in tables:
        try:
            yield _catalog(inner, table)
        except Exception:  # The fault is named when the table is put to use.
            continue


def _clean_name(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/")


def _is_hidden(member: Member) -> bool:
    return any(is_hidden(part) and part != ".." for part in _clean_name(member.name).split("/"))
