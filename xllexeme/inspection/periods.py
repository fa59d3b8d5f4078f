"""The periods into which a run would sort the documents that --where keeps."""

from collections import Counter

import numpy as np
import pyarrow as pa

from xllexeme.archive.documents import Document
from xllexeme.common.schemas import DOCUMENTS
from xllexeme.contexts import metadata
from xllexeme.contexts.periods import OUTSIDE, SPANNING, choose_width, parse_periods, periods_for, place
from xllexeme.settings import Settings

_BATCH = 2000


class PeriodCounts:
    """Period counts take documents one by one. A mistake in --periods or --where is refused at once."""

    def __init__(self, settings: Settings) -> None:
        self._periods = settings.periods
        if self._periods:
            parse_periods(self._periods)
        self._where = metadata.parse_where(settings.where)
        self._waiting: list[dict[str, object]] = []
        self._years: Counter[tuple[int, int]] = Counter()
        self._filtered_out = 0

    def add(self, document: Document, file: str) -> None:
        """Count a document of this file."""
        date = document.date
        if not self._where:
            self._years[date.first_year, date.last_year] += 1
            return
        row = {"id": document.id, "file": file, "date": date.label, "metadata": document.metadata}
        self._waiting.append({**row, "first_year": date.first_year, "last_year": date.last_year})
        if len(self._waiting) == _BATCH:
            self._filter()

    def settle(self) -> tuple[dict[str, int], dict[str, int]]:
        """Return the documents in each period, and those that are left out, as a run reports them."""
        self._filter()
        placed: Counter[int] = Counter()
        periods = []
        if self._years:
            firsts, lasts = np.array(list(self._years)).T
            periods = periods_for(self._periods or [f"{choose_width(firsts.tolist())}y"], firsts.tolist())
            numbers = place(firsts, lasts, periods).tolist()
            for number, count in zip(numbers, self._years.values(), strict=True):
                placed[number] += count
        left_out = {
            "outside_periods": placed[OUTSIDE],
            "spanning_periods": placed[SPANNING],
            "filtered_out": self._filtered_out,
        }
        return {period.label: placed[number] for number, period in enumerate(periods)}, left_out

    def _filter(self) -> None:
        rows = pa.Table.from_pylist(self._waiting, DOCUMENTS.schema)
        kept = rows.filter(metadata.matches(rows, self._where))
        self._years.update(zip(kept["first_year"].to_pylist(), kept["last_year"].to_pylist(), strict=True))
        self._filtered_out += len(rows) - len(kept)
        self._waiting = []
