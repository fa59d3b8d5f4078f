"""The user's cache, for what is slow to make and can always be made again."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import xxhash

from xllexeme.common.output_files import written_whole

_CHECKSUM_BYTES = 16


def cache_root() -> Path:
    """Return XLLEXEME_CACHE, or else our folder in the user's usual cache."""
    general = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return Path(os.environ.get("XLLEXEME_CACHE") or general / "xllexeme")


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """Return what `make` gives, which the name must determine. It is kept if the cache can be written."""
    file = cache_root() / name
    with suppress(OSError), file.open("rb") as stream:
        checksum = stream.read(_CHECKSUM_BYTES)
        content = stream.read()
        if xxhash.xxh3_128_digest(content) == checksum:
            return content
    content = make()
    with suppress(OSError), written_whole(file) as unfinished, unfinished.open("wb") as output:
        output.write(xxhash.xxh3_128_digest(content))
        output.write(content)
    return content
