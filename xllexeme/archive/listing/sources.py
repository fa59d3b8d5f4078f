"""An archive as a list of sources: the files to read, each with a stamp that tells when it changed."""

import posixpath
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import IO, NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry
from xllexeme.archive.formats.registry import FORMATS, readable_formats
from xllexeme.archive.io.file_names import is_hidden
from xllexeme.archive.io.streams import Meter, open_location
from xllexeme.archive.kinds import METADATA, kind_of, without_extensions
from xllexeme.archive.listing.companions import usual_companions
from xllexeme.archive.listing.metadata_tables import MetadataTables, TableFile
from xllexeme.archive.listing.selection import Selection, select
from xllexeme.archive.listing.twins import may_have_twins
from xllexeme.archive.listing.walking import STORE_MARKER, Walk
from xllexeme.archive.metadata.fields import Fields
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.skips import Skips
from xllexeme.common.errors import UserError
from xllexeme.common.hashing import hash_data


class Source(NamedTuple):
    """A source is a file to read. `stamp` changes whenever reading it again could give something else."""

    path: str
    size: int
    stamp: str
    # Its row of a metadata table; and, if it holds many documents, the location and stamp of each table.
    row: Fields | None = None
    tables: tuple[TableFile, ...] = ()
    pages: tuple[str, ...] = ()
    # Whether the archive is this one file, and not a folder.
    alone: bool = False
    # The files that it may be a copy of, and whether it is itself a page that a METS file reads.
    originals: tuple["Source", ...] = ()
    in_issue: bool = False
    # Whether the last number in its path only counts files.
    is_numbered: bool = False


class NothingToRead(UserError):
    """This error says that an archive has no source, and carries the rejections that may explain it."""

    def __init__(self, archive: str, rejections: list[Rejection]) -> None:
        super().__init__(f"{archive} has no files to read: expected {readable_formats()}")
        self.rejections = rejections


def list_sources(
    archive: str,
    options: ReadOptions,
    only: Sequence[str] | None = None,
    skips: Skips | None = None,
    start_walk: Callable[[str], Walk] = Walk,
) -> tuple[list[Source], list[Rejection]]:
    """Return the sources of an archive in order of path, or of `only` some of its files and folders.

    What is left out on purpose is counted in `skips`. An archive without a source raises NothingToRead.
    """
    kind = Walk(archive).kind()
    if kind is None:
        raise UserError(f"{archive}: no such file or folder")
    alone = kind == "file"
    walk = Walk(posixpath.dirname(archive)) if alone else start_walk(archive)
    if alone:
        only = [posixpath.basename(archive)]
    wanted = None
    if only is None:
        walk.add()
    else:
        wanted = _add_only(walk, only, alone)

    def opener(path: str) -> IO[bytes]:
        return open_location(f"{walk.root}/{path}")

    selection = select(sorted(walk.files), Entry("", opener, options, Meter(options.max_unpack_ratio)))
    rejections = sorted(set(walk.rejections + selection.rejections))
    if only is not None:
        rejections = [rejected for rejected in rejections if _is_within(rejected.file, only)]
    if skips is not None:
        _count_skips(skips, walk, selection, wanted)
    tables = MetadataTables(walk, selection.tables, options, look_beside=not alone)

    def source_at(path: str) -> Source:
        size, stamp = walk.files[path]
        pages = tuple(selection.pages.get(path, ()))
        source = Source(path, size, stamp, pages=pages, alone=alone)
        if path in selection.numbered:
            source = source._replace(stamp=f"{stamp} numbered", is_numbered=True)
        if pages or tables.exist:
            return _described(source, selection.formats.get(path, "xml"), walk, tables)
        return source

    sources = []
    for path in selection.formats:
        if wanted is not None and wanted.isdisjoint((path, *selection.pages.get(path, ()))):
            continue
        if options.metadata and f"{walk.root}/{path}" == options.metadata:
            if skips is not None:
                skips.add_files([path], METADATA)
        elif path in selection.twins:
            twins = selection.twins[path]
            originals = [source_at(twin)._replace(in_issue=twin not in selection.formats) for twin in twins]
            sources.append(_with_originals(source_at(path), originals))
        else:
            sources.append(source_at(path))
    if not sources and (only is None or alone):
        raise NothingToRead(archive, rejections)
    if options.metadata and only is None and not any(source.row or source.tables for source in sources):
        raise UserError(
            f"no row of {options.metadata} names a file such as {sources[0].path}: "
            "name the column of file names with --id-field"
        )
    if skips is not None and only is None and tables.exist:
        for skipped in tables.unmatched_rows(selection.formats):
            skips.add(skipped)
    return sources, rejections


def _count_skips(skips: Skips, walk: Walk, selection: Selection, wanted: set[str] | None) -> None:
    skips.update(walk.skips)
    for kind, paths in selection.skipped.items():
        skips.add_files(paths if wanted is None else list(wanted.intersection(paths)), kind)


def _with_originals(source: Source, originals: list[Source]) -> Source:
    """Return a source that is read again whenever a file that it may be a copy of comes, changes or goes."""
    stamps = [(original.path, original.stamp, original.in_issue) for original in originals]
    return source._replace(stamp=f"{hash_data(source.stamp, stamps):x}", originals=tuple(originals))


def _described(source: Source, format: str, walk: Walk, tables: MetadataTables) -> Source:
    """Return a source with its row and tables, and with a size and a stamp that cover its pages too."""
    path = source.path
    pages = source.pages
    row, above = tables.describing(path, format)
    stamp = source.stamp
    if row or above or pages:
        table_stamps = [table.stamp for table in above]
        page_stamps = [(page, walk.files[page].stamp) for page in pages]
        stamp = f"{hash_data(stamp, row, table_stamps, page_stamps):x}"
    size = source.size + sum(walk.files[page].size for page in pages)
    return source._replace(size=size, stamp=stamp, row=row, tables=above)


def _is_within(path: str, only: Sequence[str]) -> bool:
    return any(part in ("", ".") or f"{path}/".startswith(posixpath.normpath(part) + "/") for part in only)


def _add_only(walk: Walk, only: Sequence[str], alone: bool) -> set[str]:
    """Add the named paths, which are returned, and the tables and METS files that may describe them."""
    paths = {posixpath.normpath(path) for path in only}
    if outside := [path for path in paths if path.startswith(("/", "../")) or path == ".."]:
        raise UserError(f"{outside[0]} is not a path within the archive")
    paths = {"" if path == "." else path for path in paths}
    folders = {folder for path in paths for folder in _folders_above(path)}
    stores = tuple(f"{folder}/" for folder in folders if folder and walk.kind(f"{folder}/{STORE_MARKER}"))
    for path in paths:
        if alone or not (path.startswith(stores) or any(map(is_hidden, path.split("/")))):
            walk.add(path)
    wanted = set(walk.files)
    # What follows only looks around, and its skips are not those of the named paths.
    skips = deepcopy(walk.skips)
    if not alone:
        _add_other_formats(walk, wanted & paths)
    for path in wanted & paths:
        for table in usual_companions(path):
            walk.add(table, recursive=False)
    for folder in folders:
        walk.add_tables(folder)
    # An issue's METS file lies with its pages or one folder above them.
    with_xml = {posixpath.dirname(path) for path in wanted | paths if kind_of(path).format == "xml"}
    for folder in with_xml | {posixpath.dirname(folder) for folder in with_xml}:
        walk.add(folder, recursive=False)
    for folder in with_xml:
        for pages in ("alto", "ALTO", "text", "ocr", "page"):
            walk.add(posixpath.join(folder, pages), recursive=False)
    walk.skips = skips
    return wanted


def _add_other_formats(walk: Walk, paths: set[str]) -> None:
    """Add the files of the same name in other formats, which these may be copies of."""
    for path in paths:
        if may_have_twins(kind_of(path).format):
            for key in filter(may_have_twins, FORMATS):
                walk.add(f"{without_extensions(path)}.{FORMATS[key].extensions[0]}", recursive=False)


def _folders_above(path: str) -> list[str]:
    """Return "", `a` and `a/b` for `a/b/c`."""
    names = path.split("/")
    return ["/".join(names[:depth]) for depth in range(len(names))]
