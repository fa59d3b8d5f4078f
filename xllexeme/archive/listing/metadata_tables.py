"""The metadata tables of an archive's folders, and the one that the user named."""

import posixpath

from xllexeme.archive.listing.walking import Walk
from xllexeme.archive.metadata.catalog import Catalog, load_catalog, tables_above
from xllexeme.archive.metadata.fields import plain
from xllexeme.archive.options import ReadOptions
from xllexeme.common.errors import UserError

Stamped = tuple[tuple[str, str], ...]


class Shelf:
    """Loads each table once. A named table replaces those that would be found."""

    def __init__(
        self, walk: Walk, by_folder: dict[str, list[str]], options: ReadOptions, beside: bool
    ) -> None:
        self.root = walk.root
        self.by_folder = {} if options.metadata else by_folder
        self.stamps = {f"{walk.root}/{p}": walk.files[p][1] for ps in self.by_folder.values() for p in ps}
        outside = Walk(posixpath.dirname(options.metadata or walk.root))
        if options.metadata:
            if Walk(options.metadata).kind() != "file":
                raise UserError(f"--metadata {options.metadata}: no such file")
            outside.add(posixpath.basename(options.metadata))
        elif beside and "" not in by_folder and not outside.root.endswith(":"):
            outside.add_tables("")
            # Beside the archive, other-corpus_metadata.csv is somebody else's.
            owners = ("", *map(plain, walk.root.split("/")[-2:]))
            outside.files = {
                n: f for n, f in outside.files.items() if plain(n).partition("metadata")[0] in owners
            }
        self.outside = [f"{outside.root}/{name}" for name in sorted(outside.files)]
        self.stamps |= {f"{outside.root}/{name}": stamp for name, (_, stamp) in outside.files.items()}
        self.tables = {location: load_catalog(location, options) for location in self.stamps}
        self._cache: dict[str, tuple[Stamped, list[Catalog]]] = {}

    def above(self, path: str) -> tuple[Stamped, list[Catalog]]:
        """The tables that may describe a file, the nearest first: their locations and stamps, and rows."""
        folder = path.rpartition("/")[0]
        if folder not in self._cache:
            found = [f"{self.root}/{table}" for table in tables_above(path, self.by_folder)] + self.outside
            self._cache[folder] = tuple((t, self.stamps[t]) for t in found), [self.tables[t] for t in found]
        return self._cache[folder]
