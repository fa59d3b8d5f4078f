"""The folder of fetched packages and of the databases that are made from a lexicon."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from xllexeme.common.cache import cache_root
from xllexeme.common.errors import UserError
from xllexeme.common.hashing import hash_data
from xllexeme.common.output_files import written_whole
from xllexeme.common.progress import log

FORMAT = 1


def cache_folder() -> Path:
    """Return the folder `senses` in the user's cache."""
    return cache_root() / "senses"


@contextmanager
def cache_faults(file: Path) -> Iterator[None]:
    """Report a database that SQLite cannot use, with its name and the remedy."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise UserError(f"cannot use {file} ({error}): delete it, or set XLLEXEME_CACHE") from error


def stamp(files: list[Path]) -> str:
    """Return a name that is different whenever one of the files is, without reading them."""
    states = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return f"{hash_data(*states) % (1 << 64):016x}"


def cached_database(name: str, label: str, build: Callable[[sqlite3.Connection], None]) -> sqlite3.Connection:
    """Open a read-only database in the cache, which `build` fills the first time."""
    file = cache_folder() / f"{name}.v{FORMAT}.sqlite"
    with cache_faults(file):
        if not file.exists():
            log.info("indexing %s, which is done once", label)
            with written_whole(file) as unfinished, closing(sqlite3.connect(unfinished)) as new:
                build(new)
                new.commit()
        uri = f"{file.absolute().as_uri()}?immutable=1"
        database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        # A damaged file fails only at the first query.
        database.execute("SELECT * FROM sqlite_master")
    return database
