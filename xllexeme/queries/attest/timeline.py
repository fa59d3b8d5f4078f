"""A word's occurrences in the whole archive, the earliest first, read only as far as they are asked for."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa

from xllexeme.contexts.periods import parse_period
from xllexeme.queries.all_usages import occurrences
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.period_sizes import counts_by_word

# The archive is read in stretches of years that have about so many usages.
_USAGES_READ = 5000
_FIRST_BATCH = 64
_LARGEST_BATCH = 1024


def in_order_of_time(concordance: Concordance) -> Iterator[pa.Table]:
    """Yield one word's cited occurrences in growing batches, with only the first copy of a sentence."""
    seen: set[tuple[str, int]] = set()
    size = _FIRST_BATCH
    for after, until in pairwise([-np.inf, *_last_years(concordance), np.inf]):
        found = occurrences(concordance, wanted=partial(_ends_within, after, until))
        while found:
            batch = found[:size]
            found = found[size:]
            size = min(2 * size, _LARGEST_BATCH)
            firsts = []
            for row, spot in enumerate(
                zip(batch["text"].to_pylist(), batch["start"].to_pylist(), strict=True)
            ):
                if spot not in seen:
                    seen.add(spot)
                    firsts.append(row)
            if firsts:
                yield batch.take(firsts)


def _last_years(concordance: Concordance) -> list[int]:
    """Return the years with which the stretches end, as if each period's usages were spread evenly."""
    [counts] = counts_by_word(concordance.snapshot, concordance.words.to_pylist()).values()
    years = []
    total = 0.0
    for period in sorted(map(parse_period, counts)):
        for year in range(period.first, period.last + 1):
            total += counts[period.label] / (period.last - period.first + 1)
            if total >= _USAGES_READ:
                years.append(year)
                total = 0
    return years


def _ends_within(after: float, until: float, documents: pa.Table) -> np.ndarray:
    years = documents["last_year"].to_numpy()
    return (after < years) & (years <= until)
