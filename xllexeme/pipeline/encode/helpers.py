"""The threads that work beside a task's network."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Helpers:
    """Helpers map functions over items, in order, on a thread for each core. With one core there is none."""

    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._threads = ThreadPoolExecutor(cores)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown()

    def ahead(self, function: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
        """Keep results ready for the caller. This suits items that cost nothing to get."""
        return self._map(function, items, is_prompt=False)

    def behind(self, function: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
        """Pass each result on as soon as it is ready. This suits items that are slow to come."""
        return self._map(function, items, is_prompt=True)

    def _map(
        self, function: Callable[[_Item], _Result], items: Iterable[_Item], is_prompt: bool
    ) -> Iterator[_Result]:
        if self._cores == 1:
            yield from map(function, items)
            return
        coming: deque[Future[_Result]] = deque()
        for item in items:
            coming.append(self._threads.submit(function, item))
            while len(coming) > self._cores or (is_prompt and coming and coming[0].done()):
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
