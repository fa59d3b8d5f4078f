"""Long work in batches."""

from collections.abc import Iterator
from typing import TypeVar

from xllexeme.common.progress import progress

Item = TypeVar("Item")


def in_batches(label: str, items: list[Item], size: int) -> Iterator[list[Item]]:
    """Shows progress only if there are several batches."""
    if len(items) <= size:
        yield from [items] if items else []
        return
    with progress(label, len(items)) as done:
        for begin in range(0, len(items), size):
            done(begin)
            yield items[begin : begin + size]
