"""An archive as a list of sources: the files to read, each with a stamp that tells when it changed."""

import posixpath
from collections.abc import Sequence
from typing import IO, NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry
from xllexeme.archive.formats.registry import readable_formats
from xllexeme.archive.io.file_names import is_hidden
from xllexeme.archive.io.streams import Meter, open_location
from xllexeme.archive.kinds import kind_of
from xllexeme.archive.listing.metadata_tables import MetadataTables, TableFile
from xllexeme.archive.listing.selection import select
from xllexeme.archive.listing.walking import STORE_MARKER, Walk
from xllexeme.archive.metadata.catalog import first_row
from xllexeme.archive.metadata.fields import Fields
from xllexeme.archive.options import ReadOptions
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


def list_sources(
    archive: str, options: ReadOptions, only: Sequence[str] | None = None
) -> tuple[list[Source], list[Rejection]]:
    """Return the sources of an archive in order of path, or of `only` some of its files and folders."""
    kind = Walk(archive).kind()
    if kind is None:
        raise UserError(f"{archive}: no such file or folder")
    alone = kind == "file"
    walk = Walk(posixpath.dirname(archive) if alone else archive)
    if alone:
        only = [posixpath.basename(archive)]
    wanted = None
    if only is None:
        walk.add()
    else:
        wanted = _add_only(walk, only, alone)

    def opener(path: str) -> IO[bytes]:
        return open_location(f"{walk.root}/{path}")

    def read(path: str) -> bytes:
        return Entry(path, opener, options, Meter(ratio=1)).read()

    selection = select(sorted(walk.files), read)
    tables = MetadataTables(walk, selection.tables, options, look_beside=not alone)
    sources = []
    for path, format in selection.formats.items():
        pages = tuple(selection.pages.get(path, ()))
        if wanted is not None and wanted.isdisjoint((path, *pages)):
            continue
        size, stamp = walk.files[path]
        source = Source(path, size, stamp, pages=pages, alone=alone)
        if not (pages or tables.catalogs):
            sources.append(source)
        elif f"{walk.root}/{path}" != options.metadata:
            sources.append(_described(source, format, walk, tables))
    if not sources and (only is None or alone):
        raise UserError(f"{archive} has no files to read: expected {readable_formats()}")
    if options.metadata and only is None and not any(source.row or source.tables for source in sources):
        raise UserError(
            f"no row of {options.metadata} names a file such as {sources[0].path}: "
            "name the column of file names with --id-field"
        )
    rejections = walk.rejections + selection.rejections
    if only is not None:
        rejections = [rejected for rejected in rejections if _is_within(rejected.file, only)]
    return sources, sorted(set(rejections))


def _described(source: Source, format: str, walk: Walk, tables: MetadataTables) -> Source:
    """Return a source with its row and tables, and with a size and a stamp that cover its pages too."""
    path = source.path
    pages = source.pages
    above = tables.above(path)
    row = first_row((tables.catalogs[table] for table in above), f"{walk.root}/{path}")
    # A file that is one document needs only its row, and is not read again when other rows change.
    if format == "text" or (format == "xml" and row):
        above = ()
    stamp = source.stamp
    if row or above or pages:
        table_stamps = [table.stamp for table in above]
        page_stamps = [(page, walk.files[page].stamp) for page in pages]
        stamp = f"{hash_data(stamp, row, table_stamps, page_stamps):x}"
    size = source.size + sum(walk.files[page].size for page in pages)
    return Source(path, size, stamp, row, above, pages, source.alone)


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


def _folders_above(path: str) -> list[str]:
    """Return "", `a` and `a/b` for `a/b/c`."""
    names = path.split("/")
    return ["/".join(names[:depth]) for depth in range(len(names))]
