"""Models from the Hugging Face hub, downloaded once. Its client is slow to import, so it is imported late.

Other tools share the cache, and fetch only the files that they read. A copy is therefore checked against the
list of its commit's files, which the cache keeps too, and completed from that same commit.
"""

import os
import tempfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from xllexeme.common.errors import first_line
from xllexeme.common.progress import log
from xllexeme.encoder.model_files import (
    ADAPTER_SETTINGS,
    SETTINGS_PATTERNS,
    WEIGHT_PATTERNS,
    cannot_load,
    weight_files,
)


def download(name: str, revision: str | None) -> Path:
    """Return a model's folder, cached if possible: a nightly run neither needs nor follows the hub."""
    from huggingface_hub import errors

    if name.startswith(("/", ".", "~")) or name.count("/") > 1:
        raise cannot_load(name, "there is no such folder")
    usable = None
    try:
        for cache in _caches():
            # The cache names a model's folder after its commit.
            copy = _cached_folder(name, usable.name if usable else revision, cache)
            if copy and _is_whole(name, copy):
                return copy
            usable = usable or copy
        return _fetch(name, usable.name if usable else revision, cache)
    except (OSError, ValueError, errors.HfHubHTTPError, errors.CachedRepoTreeNotFoundError) as error:
        if usable is None:
            raise cannot_load(name, f"the Hugging Face hub did not serve it ({first_line(error)})") from error
    log.warning(
        "the cached copy of %s may lack files, and the hub did not answer: it is used as it is, "
        "and may count as another model than a whole copy",
        name,
    )
    return usable


def _caches() -> Iterator[Path]:
    """Yield the user's cache, and then one to download to if that cannot be written, as under YARN."""
    from huggingface_hub import constants

    usual = Path(constants.HF_HUB_CACHE).absolute()
    yield usual
    nearest = next(folder for folder in (usual, *usual.parents) if os.path.exists(folder))
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return
    spare = Path(tempfile.gettempdir()) / f"xllexeme-hub-{os.getuid()}"
    spare.mkdir(mode=0o700, exist_ok=True)
    if spare.lstat().st_uid != os.getuid():
        raise PermissionError(f"{usual} cannot be written and {spare} is another user's: set HF_HOME")
    # The client's downloader keeps files of its own under HOME.
    os.environ.setdefault("HF_XET_CACHE", str(spare / "xet"))
    yield spare


def _cached_folder(name: str, revision: str | None, cache: Path) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    # A whole model needs its tokenizer too, and an adapter may use that of its base.
    for settings, also_needed in (("config.json", "tokenizer*"), (ADAPTER_SETTINGS, "*")):
        path = try_to_load_from_cache(name, settings, cache_dir=cache, revision=revision)
        if isinstance(path, str):
            folder = Path(path).parent
            if weight_files(folder) and any(folder.glob(also_needed)):
                return folder
    return None


def _is_whole(name: str, folder: Path) -> bool:
    from huggingface_hub import errors

    try:
        return all((folder / file).is_file() for file in _needed_files(name, folder))
    except errors.CachedRepoTreeNotFoundError:
        return False


def _needed_files(name: str, folder: Path) -> list[str]:
    """Return the settings of a cached commit, and its weights in the one format that is loaded."""
    from huggingface_hub import get_cached_repo_tree

    cache = folder.parents[2]
    listed = get_cached_repo_tree(name, revision=folder.name, cache_dir=cache)
    files = [file.path for file in listed if "/" not in file.path]
    settings = [file for file in files if any(fnmatch(file, pattern) for pattern in SETTINGS_PATTERNS)]
    formats = ([file for file in files if fnmatch(file, pattern)] for pattern in WEIGHT_PATTERNS)
    weights: list[str] = next(filter(None, formats), [])
    return settings + weights


def _fetch(name: str, revision: str | None, cache: Path) -> Path:
    from huggingface_hub import snapshot_download

    # The first request brings the list of files.
    settings = list(SETTINGS_PATTERNS)
    folder = Path(snapshot_download(name, revision=revision, cache_dir=cache, allow_patterns=settings))
    snapshot_download(name, revision=folder.name, cache_dir=cache, allow_patterns=_needed_files(name, folder))
    return folder
