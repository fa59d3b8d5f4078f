"""Which row groups of a Parquet file can hold some keys."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

Key = str | int


class Group(NamedTuple):
    """A row group's lowest and highest key, and its rows."""

    low: Key
    high: Key
    rows: int


class GroupRanges:
    """This finds the groups of a few keys without a pass over all groups."""

    def __init__(self, groups: list[Group]) -> None:
        self.groups = groups
        # Both rise even if the file is not sorted, as the files table of formats 1 and 2 need not be.
        self._highest_so_far: list[Any] = list(accumulate((group.high for group in groups), max))
        self._lowest_to_come: list[Any] = list(accumulate((group.low for group in groups[::-1]), min))[::-1]

    def holding(self, keys: Sequence[Key]) -> list[int]:
        """Return the numbers of the groups that can hold one of these sorted keys."""
        numbers: Sequence[int] = range(len(self.groups))
        if len(keys) < len(self.groups):
            numbers = sorted({number for key in keys for number in self._around(key)})
        groups = self.groups
        return [number for number in numbers if holds_any(groups[number].low, groups[number].high, keys)]

    def _around(self, key: Key) -> range:
        return range(bisect_left(self._highest_so_far, key), bisect_right(self._lowest_to_come, key))


def row_groups(file: pq.ParquetFile) -> list[Group]:
    """Describe each row group of a file that has a key, which is a table's first column."""
    groups = []
    for number in range(file.num_row_groups):
        stated = stated_group(file, number)
        if stated is None:
            # Formats 1 and 2 gave the files table no key.
            keys = file.read_row_group(number).column(0).to_pylist()
            groups.append(Group(min(keys), max(keys), len(keys)))
        else:
            groups.append(stated)
    return groups


def stated_group(file: pq.ParquetFile, number: int) -> Group | None:
    """Return what the footer says of a row group, or None if it names no keys."""
    group = file.metadata.row_group(number)
    keys = group.column(0)
    # Asked for the statistics of such a column, Arrow would abort the process.
    if keys.physical_type != file.schema.column(0).physical_type:
        raise pa.ArrowInvalid("its footer gives the keys two types")
    statistics = keys.statistics
    return None if statistics is None else Group(statistics.min, statistics.max, group.num_rows)


def holds_any(low: Any, high: Any, keys: Sequence[Any]) -> bool:
    """Say whether one of some sorted keys lies from `low` to `high`."""
    first = bisect_left(keys, low)
    return first < len(keys) and keys[first] <= high
