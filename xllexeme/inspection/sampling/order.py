"""Orders in which any beginning is a fair sample of the whole."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
AT_ONCE = 32
_ITEMS_IN_TURN = 50
_SECONDS_IN_TURN = 0.05
# Steps of this share of a circle fall evenly around it, however few they are.
_GOLDEN = (5**0.5 - 1) / 2


def spread(items: Sequence[Item], kind: Callable[[Item], str]) -> Iterator[Item]:
    """Yield all items, jumping across the sequence. One of each kind comes first, so that rare ones show."""
    count = len(items)
    step = round(count * _GOLDEN)
    while math.gcd(step, count) > 1:
        step += 1
    order = [number * step % count for number in range(count)]
    firsts = {kind(items[number]): number for number in reversed(order)}
    for number in dict.fromkeys([*firsts.values(), *order]):
        yield items[number]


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
