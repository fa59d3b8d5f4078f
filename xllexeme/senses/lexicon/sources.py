"""Where the lexicon's files are: in a copy that the user names, or in one that is fetched once."""

import os
import shutil
import zipfile
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from xllexeme.common.errors import UserError, first_line
from xllexeme.common.locations import Location
from xllexeme.common.output_files import written_whole
from xllexeme.common.progress import log
from xllexeme.contexts.languages import language_code
from xllexeme.senses.lexicon.cache import cache_folder

# NLTK's copies of WordNet 3.0 and of the Open Multilingual Wordnet, whose German is in the extension.
_PACKAGES = {"wordnet": ("wordnet.zip",), "omw": ("omw-1.4.zip", "extended_omw.zip")}
_DEFAULT_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_TIMEOUT_SECONDS = 30


def lexicon_available(
    wordnet: Location | None = None, omw: Location | None = None, language: str = "en"
) -> bool:
    """Tell whether the lexicon of a language is named or was fetched before. This uses no network."""
    if not (wordnet or _is_fetched("wordnet")):
        return False
    return bool(omw) or _is_fetched("omw") or language_code(language) == "en"


def locate(kind: str, named: Location | None) -> Path:
    """Return the named copy of "wordnet" or "omw", or else the one in the cache, fetching it if need be."""
    if named:
        path = Path(named).expanduser().absolute()
        if not path.exists():
            raise UserError(f"--{kind} {named}: no such folder")
        return path
    folder = cache_folder() / kind
    for package in _PACKAGES[kind]:
        if not (folder / package).exists():
            _fetch(kind, folder / package)
    return folder


def _is_fetched(kind: str) -> bool:
    return all((cache_folder() / kind / package).exists() for package in _PACKAGES[kind])


def _fetch(kind: str, package: Path) -> None:
    mirror = os.environ.get("XLLEXEME_LEXICON_URL") or _DEFAULT_URL
    url = f"{mirror.rstrip('/')}/{package.name}"
    log.info("fetching %s", url)
    with written_whole(package) as unfinished:
        try:
            with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, unfinished.open("wb") as file:
                shutil.copyfileobj(response, file)
            # A cut-off download, or a proxy's page, must not be kept as the lexicon.
            zipfile.ZipFile(unfinished).close()
        except (OSError, ValueError, HTTPException, zipfile.BadZipFile) as error:
            raise UserError(
                f"cannot fetch {url} ({first_line(error)}): put {' and '.join(_PACKAGES[kind])} "
                f"from there in a folder, and name it with --{kind} DIR"
            ) from error
