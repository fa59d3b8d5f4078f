"""Gather items of unlike sizes into batches of about the same total size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")


def sized_batches(
    items: Iterable[_Item], size_of: Callable[[_Item], int], full: int
) -> Iterator[list[_Item]]:
    """Yield the items in order, and end each batch with the item that brings its size to `full`."""
    batch: list[_Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= full:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch
