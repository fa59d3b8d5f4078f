"""Which of a table's first rows is its header, below any titles."""

from collections import Counter
from typing import NamedTuple

from xllexeme.archive.io.cells import plain

_LONGEST_NAME = 80


class Header(NamedTuple):
    """A header is a row's number, with the evidence for it. Of rival headers, the greater evidence wins."""

    row: int
    known_names: int
    # With known names, the header's width and then how many rows have the usual width. Without, that
    # number of rows and then the usual width.
    tie_breakers: tuple[int, int]

    @property
    def evidence(self) -> tuple[int, ...]:
        """The key by which rival headers are compared."""
        return self.known_names, *self.tie_breakers


def find_header(rows: list[list[str]], names: set[str]) -> Header:
    """Return the first row with known `names`, or else the first of the usual width."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    known = [_known_names(row, names) for row in rows]
    commonest = Counter(width for width in widths if width > 1).most_common(1)
    usual_width, usual_rows = commonest[0] if commonest else (1, 0)
    if any(known):
        # Of two rows that know as many names, a narrow one is a title, such as "Date: 3 May".
        best = max(range(len(rows)), key=lambda row: (known[row], widths[row] >= usual_width))
        return Header(best, known[best], (widths[best], usual_rows))
    first = next((row for row, width in enumerate(widths) if width >= usual_width), 0)
    return Header(first, 0, (usual_rows, usual_width))


def _known_names(row: list[str], names: set[str]) -> int:
    """Count up to two, which make a header. A row with a number in it is data, whatever else it says."""
    cells = {plain(cell) for cell in row if len(cell) < _LONGEST_NAME}
    if any(map(str.isdigit, cells)):
        return 0
    return min(len(cells & names), 2)
