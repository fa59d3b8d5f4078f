"""The row groups of some keys are those that a pass over all of them finds."""

import random

import pytest

from xllexeme.store.key_ranges import Group, GroupRanges


@pytest.mark.parametrize("is_sorted", [True, False])
@pytest.mark.parametrize("count", [1, 5, 100])
def test_the_groups_that_can_hold_some_keys(is_sorted, count):
    chance = random.Random(count)
    edges = sorted(chance.choices(range(200), k=80))
    groups = [Group(low, high, 1) for low, high in zip(edges[::2], edges[1::2], strict=True)]
    if not is_sorted:
        chance.shuffle(groups)
    for _ in range(20):
        keys = sorted(chance.sample(range(-5, 205), count))
        holding = [n for n, group in enumerate(groups) if any(group.low <= key <= group.high for key in keys)]
        assert GroupRanges(groups).holding(keys) == holding
