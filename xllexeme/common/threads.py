"""Using several cores for work that Arrow or FAISS does outside Python's lock."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread
from typing import TypeVar

import pyarrow as pa

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
# Each may hold a whole part or shard.
_MOST_THREADS = 4
_THREAD_NAME = "side-by-side"


def side_by_side(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """Return what the work gives for each item, in their order."""
    items = list(items)
    count = min(pa.cpu_count(), _MOST_THREADS, len(items))
    if count < 2 or not works_alone():
        return list(map(work, items))
    with ThreadPoolExecutor(count, _THREAD_NAME) as threads:
        return list(threads.map(work, items))


def works_alone() -> bool:
    """Say whether this is no thread of `side_by_side`, which keeps the cores busy without Arrow's threads."""
    return not current_thread().name.startswith(_THREAD_NAME)
