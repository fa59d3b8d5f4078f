"""Long work in batches."""

from collections.abc import Iterator
from typing import TypeVar

from xllexeme.common.progress import progress

Item = TypeVar("Item")


def in_batches(label: str, items: list[Item], size: int) -> Iterator[list[Item]]:
    """Yield the items a batch at a time, and show progress if there are several batches."""
    if not items:
        return
    if len(items) <= size:
        yield items
        return
    with progress(label, len(items)) as advance:
        for begin in range(0, len(items), size):
            advance(begin)
            yield items[begin : begin + size]
