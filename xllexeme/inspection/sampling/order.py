"""Orders in which any beginning is a fair sample of the whole."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
AT_ONCE = 32
_ITEMS_IN_TURN = 50
_SECONDS_IN_TURN = 0.05
# Steps of this share of a circle fall evenly around it, however few they are.
_GOLDEN = (5**0.5 - 1) / 2


def spread(items: Sequence[Item]) -> list[Item]:
    """Return all items in an order that jumps across the sequence, beginning with the first."""
    count = len(items)
    step = round(count * _GOLDEN)
    while math.gcd(step, count) > 1:
        step += 1
    return [items[number * step % count] for number in range(count)]


def spread_by_kind(items: Sequence[Item], kind: Callable[[Item], str]) -> list[Item]:
    """Return the items as `spread` does, but with one of each kind first, so that rare ones show."""
    firsts: dict[str, Item] = {}
    others = []
    for item in spread(items):
        if firsts.setdefault(kind(item), item) is not item:
            others.append(item)
    return [*firsts.values(), *others]


def in_turns(streams: Iterable[Generator[Item, None, None]]) -> Generator[Item, None, None]:
    """Yield the items of all streams, a few from each in turn. Only some are open at a time."""
    waiting = iter(streams)
    active = deque(islice(waiting, AT_ONCE))
    try:
        while active:
            end = time.monotonic() + _SECONDS_IN_TURN
            for number, item in enumerate(active[0], 1):
                yield item
                if number == _ITEMS_IN_TURN or time.monotonic() > end:
                    active.rotate(-1)
                    break
            else:
                active.popleft()
                active.extend(islice(waiting, 1))
    finally:
        for stream in active:
            stream.close()
