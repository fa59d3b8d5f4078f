"""Using several cores for work that Arrow or FAISS does outside Python's lock."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
# Each may hold a whole part or shard.
_MOST_THREADS = 4


def side_by_side(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """Return what the work gives for each item, in their order."""
    with ThreadPoolExecutor(min(pa.cpu_count(), _MOST_THREADS)) as threads:
        return list(threads.map(work, items))
