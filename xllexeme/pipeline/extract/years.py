"""Counting documents by the years in which they may lie."""

from collections import Counter

import numpy as np
import pyarrow as pa

# Documents by their first and last years.
YearCounts = Counter[tuple[int, int]]


def count_years(documents: pa.Table) -> YearCounts:
    """Count the rows of a table of documents by their first and last years."""
    return Counter(zip(documents["first_year"].to_pylist(), documents["last_year"].to_pylist(), strict=True))


def first_and_last_years(counts: YearCounts) -> tuple[np.ndarray, np.ndarray]:
    """Return the two years of each entry, as two arrays in the order of the entries."""
    firsts, lasts = np.array(list(counts)).T
    return firsts, lasts
