"""Small operations on arrays and sparse tables that both methods use."""

import numpy as np
from scipy import sparse


def summing(labels: np.ndarray, size: int) -> sparse.csr_array:
    """Return the matrix that adds up the rows with each label, for labels below `size`."""
    ones = np.ones(len(labels), np.float32)
    rows = np.arange(len(labels), dtype=np.int32)
    return sparse.csr_array((ones, (labels.astype(np.int32), rows)), (size, len(labels)))


def for_each_cell(by_row: np.ndarray, table: sparse.csr_array) -> np.ndarray:
    """Repeat each row's value for each of the row's stored cells, so that it lines up with `table.data`."""
    return np.repeat(by_row, np.diff(table.indptr))


def with_cells(table: sparse.csr_array, cells: np.ndarray) -> sparse.csr_array:
    """Return a table with other values in the same stored cells."""
    return sparse.csr_array((cells, table.indices, table.indptr), shape=table.shape)


def nearest(values: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """Return for each value the position of the nearest point of a grid."""
    return np.abs(values[:, None] - grid).argmin(axis=1)
