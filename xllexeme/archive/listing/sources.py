"""An archive as a list of sources: the files to read, each with a stamp that tells when it changed."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry
from xllexeme.archive.io.kinds import READABLE, is_hidden, kind_of
from xllexeme.archive.io.streams import Meter, open_location
from xllexeme.archive.listing.metadata_tables import Shelf
from xllexeme.archive.listing.sorting import select
from xllexeme.archive.listing.walking import STORE_MARKER, Walk
from xllexeme.archive.metadata.catalog import Fields, first_row
from xllexeme.archive.options import ReadOptions
from xllexeme.common.errors import UserError
from xllexeme.common.hashing import hash_data


class Source(NamedTuple):
    """A file to read. `stamp` changes whenever reading it again could give something else."""

    path: str
    size: int
    stamp: str
    # Its row of a metadata table; and, if it holds many documents, the location and stamp of each table.
    row: Fields | None = None
    tables: tuple[tuple[str, str], ...] = ()
    pages: tuple[str, ...] = ()
    # Whether the archive is this one file, and not a folder.
    alone: bool = False


def list_sources(
    archive: str, options: ReadOptions, only: Sequence[str] | None = None
) -> tuple[list[Source], list[Rejection]]:
    """The sources of an archive in order of path, or of `only` some of its files and folders."""
    kind = Walk(archive).kind()
    if kind is None:
        raise UserError(f"{archive}: no such file or folder")
    alone = kind == "file"
    walk = Walk(posixpath.dirname(archive) if alone else archive)
    only = [posixpath.basename(archive)] if alone else only
    wanted = None if only is None else _add_only(walk, only, alone)
    if only is None:
        walk.add()

    def read(path: str) -> bytes:
        return Entry(path, lambda p: open_location(f"{walk.root}/{p}"), options, Meter(1)).read()

    selection = select(sorted(walk.files), read)
    shelf = Shelf(walk, selection.tables, options, beside=not alone)
    sources = []
    for path, format in selection.formats.items():
        pages = tuple(selection.pages.get(path, ()))
        if wanted is not None and wanted.isdisjoint((path, *pages)):
            continue
        size, stamp = walk.files[path]
        if not (pages or shelf.tables):
            sources.append(Source(path, size, stamp, alone=alone))
        elif f"{walk.root}/{path}" != options.metadata:
            tables, catalogs = shelf.above(path)
            row = first_row(catalogs, f"{walk.root}/{path}")
            tables = () if format == "text" or (format == "xml" and row) else tables
            stamps = [(page, walk.files[page][1]) for page in pages]
            if row or tables or pages:
                stamp = f"{hash_data(stamp, row, [table[1] for table in tables], stamps):x}"
            size += sum(walk.files[page][0] for page in pages)
            sources.append(Source(path, size, stamp, row, tables, pages, alone))
    if not sources and (only is None or alone):
        raise UserError(f"{archive} has no files to read: expected {READABLE}")
    if options.metadata and only is None and not any(source.row or source.tables for source in sources):
        raise UserError(
            f"no row of {options.metadata} names a file such as {sources[0].path}: "
            "name the column of file names with --id-field"
        )
    rejections = walk.rejections + selection.rejections
    return sources, sorted({r for r in rejections if only is None or _is_within(r.file, only)})


def _is_within(path: str, only: Sequence[str]) -> bool:
    return any(f"{path}/".startswith(posixpath.normpath(top) + "/") or top in ("", ".") for top in only)


def _add_only(walk: Walk, only: Sequence[str], alone: bool) -> set[str]:
    """Add the named paths, which are returned, and the tables and METS files that may describe them."""
    paths = {posixpath.normpath(path) for path in only}
    if outside := [path for path in paths if path.startswith(("/", "../")) or path == ".."]:
        raise UserError(f"{outside[0]} is not a path within the archive")
    paths = {"" if path == "." else path for path in paths}
    folders = {"/".join(path.split("/")[:depth]) for path in paths for depth in range(path.count("/") + 1)}
    stores = tuple(f"{f}/" for f in folders if f and walk.kind(f"{f}/{STORE_MARKER}"))
    for path in paths:
        if alone or not (path.startswith(stores) or any(map(is_hidden, path.split("/")))):
            walk.add(path)
    wanted = set(walk.files)
    for folder in folders:
        walk.add_tables(folder)
    # An issue's METS file lies with its pages or one folder above them.
    with_xml = {posixpath.dirname(path) for path in wanted | paths if kind_of(path).format == "xml"}
    for folder in with_xml | {posixpath.dirname(folder) for folder in with_xml}:
        walk.add(folder, recursive=False)
    for folder in with_xml:
        for pages in ("alto", "ALTO", "text", "ocr", "page"):
            walk.add(posixpath.join(folder, pages), recursive=False)
    return wanted
