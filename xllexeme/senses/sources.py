"""Where the lexicon's files are: in a copy that the user names, or in one that is fetched once."""

import os
import sqlite3
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

from xllexeme.common.errors import UserError, first_line
from xllexeme.common.output_files import written_whole
from xllexeme.common.progress import log

Location = str | os.PathLike[str] | None
# NLTK's copies of WordNet 3.0 and of the Open Multilingual Wordnet, whose German is in the extension.
_PACKAGES = {"wordnet": ("wordnet.zip",), "omw": ("omw-1.4.zip", "extended_omw.zip")}
_DEFAULT_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_PACKED = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
# As deep as nltk_data/corpora/omw-1.4/fra/.
_MAX_DEPTH = 4
_MAX_FILE_BYTES = 200 << 20
_TIMEOUT_SECONDS = 30


def cache_folder() -> Path:
    general = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("XLLEXEME_CACHE") or general / "xllexeme") / "senses"


def lexicon_available(wordnet: Location = None, omw: Location = None, language: str = "en") -> bool:
    """Whether the lexicon of a language is named or was fetched before. Uses no network."""
    from xllexeme.contexts.languages import language_code

    if not (wordnet or _is_fetched("wordnet")):
        return False
    return bool(omw) or _is_fetched("omw") or language_code(language) == "en"


def locate(kind: str, named: Location) -> Path:
    """The named copy of `wordnet` or `omw`, or else the fetched one."""
    if named:
        path = Path(named).expanduser().absolute()
        if not path.exists():
            raise UserError(f"--{kind} {named}: no such folder")
        return path
    for package in _PACKAGES[kind]:
        if not (target := cache_folder() / kind / package).exists():
            _fetch(kind, target)
    return cache_folder() / kind


def holders(source: Path, is_wanted: Callable[[str], bool]) -> list[Path]:
    """The wanted files in or near the top of a folder or, if it has none, the archives there."""
    depths = ("/".join("*" * depth) for depth in range(1, _MAX_DEPTH + 1))
    files = (
        [source] if source.is_file() else [file for depth in depths for file in sorted(source.glob(depth))]
    )
    loose = [file for file in files if is_wanted(file.name)]
    return loose or [file for file in files if file.name.lower().endswith(_PACKED)]


def contents(files: list[Path], is_wanted: Callable[[str], bool]) -> Iterator[tuple[PurePosixPath, bytes]]:
    """The path and bytes of each wanted file, whether it is one of `files` or packed in one."""
    for file in files:
        try:
            for name, size, read in _members(file):
                if is_wanted((path := PurePosixPath(file, name)).name):
                    if size > _MAX_FILE_BYTES:
                        raise ValueError(f"{path.name} is over {_MAX_FILE_BYTES >> 20} MB")
                    yield path, read()
        except Exception as error:  # Each way of packing raises errors of its own.
            raise UserError(f"cannot read {file}: {first_line(error)}") from error


def _members(file: Path) -> Iterator[tuple[str, int, Callable[[], bytes]]]:
    if not file.name.lower().endswith(_PACKED):
        yield "", file.stat().st_size, file.read_bytes
    elif file.suffix.lower() == ".zip":
        with zipfile.ZipFile(file) as zipped:
            yield from ((m.filename, m.file_size, partial(zipped.read, m)) for m in zipped.infolist())
    else:
        with tarfile.open(file, "r|*") as packed:
            for member in packed:
                if member.isfile() and (stream := packed.extractfile(member)):
                    yield member.name, member.size, stream.read


@contextmanager
def cache_faults(file: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise UserError(f"cannot use {file} ({error}): delete it, or set XLLEXEME_CACHE") from error


def _is_fetched(kind: str) -> bool:
    return all((cache_folder() / kind / package).exists() for package in _PACKAGES[kind])


def _fetch(kind: str, target: Path) -> None:
    from http.client import HTTPException
    from shutil import copyfileobj
    from urllib.request import urlopen

    url = f"{(os.environ.get('XLLEXEME_LEXICON_URL') or _DEFAULT_URL).rstrip('/')}/{target.name}"
    log.info("fetching %s", url)
    with written_whole(target) as unfinished:
        try:
            with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, unfinished.open("wb") as file:
                copyfileobj(response, file)
            # A cut-off download, or a proxy's page, must not be kept as the lexicon.
            zipfile.ZipFile(unfinished).close()
        except (OSError, ValueError, HTTPException, zipfile.BadZipFile) as error:
            raise UserError(
                f"cannot fetch {url} ({first_line(error)}): put {' and '.join(_PACKAGES[kind])} "
                f"from there in a folder, and name it with --{kind} DIR"
            ) from error
