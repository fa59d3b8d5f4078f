"""Hashes of a model's files. That of large ones is remembered, since every worker asks for it."""

import time
from pathlib import Path

import xxhash

from xllexeme.common.cache import cached

_BYTES_WORTH_REMEMBERING = 64 << 20
# A file that has only just changed could change again within one tick of its clock.
_SETTLED_SECONDS = 5


def digest_of(files: list[Path], seed: str = "") -> str:
    """Return a hash of the files' names and contents."""
    states = [file.stat() for file in files]
    is_settled = all(time.time() - state.st_ctime > _SETTLED_SECONDS for state in states)
    if not is_settled or sum(state.st_size for state in states) < _BYTES_WORTH_REMEMBERING:
        return _read_digest(files, seed)
    stamps = [(state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns) for state in states]
    name = xxhash.xxh3_128_hexdigest(repr((seed, [file.absolute() for file in files], stamps)).encode())
    return cached(f"digests/{name}", lambda: _read_digest(files, seed).encode()).decode()


def _read_digest(files: list[Path], seed: str) -> str:
    digest = xxhash.xxh3_128(seed.encode())
    for file in files:
        digest.update(file.name.encode())
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
