"""The scores after some samples have shrunk."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import is_among, with_column
from xllexeme.store.cells import cell_names

_QUOTATION = re.compile("“.*”")


class ScoreScrubber:
    """A revision that drops the scores of emptied samples, and flags that may quote a forgotten document."""

    def __init__(self, samples_before: pa.Table, samples_after: pa.Table) -> None:
        self._remaining_cells = cell_names(samples_after)
        # The rows that these samples had before. An emptied one has shrunk too.
        self.shrunk = samples_before.filter(~is_among(samples_before["digest"], samples_after["digest"]))
        self._shrunk_cells = cell_names(self.shrunk)
        self.emptied = self.shrunk.filter(~is_among(self._shrunk_cells, self._remaining_cells))
        gone_words = set(self.emptied["word"].to_pylist()) - set(samples_after["word"].to_pylist())
        self._quoted_gone_words = {f"“{word}”" for word in gone_words}

    def __call__(self, scores: pa.Table) -> pa.Table:
        """Return what is left of these rows of the scores table."""
        earlier = cell_names(scores, ("word", "period_a"))
        later = cell_names(scores, ("word", "period_b"))
        remains = is_among(earlier, self._remaining_cells) & is_among(later, self._remaining_cells)
        has_shrunk = is_among(earlier, self._shrunk_cells) | is_among(later, self._shrunk_cells)

        quotations = [_QUOTATION.findall(reason or "") for reason in scores["reason"].to_pylist()]
        quotes_anything = np.array([bool(quoted) for quoted in quotations], bool)
        quotes_gone_word = np.array(
            [not self._quoted_gone_words.isdisjoint(quoted) for quoted in quotations], bool
        )
        loses_flag = (has_shrunk & quotes_anything) | quotes_gone_word
        for name in ("flag", "reason"):
            scores = with_column(scores, name, pc.if_else(loses_flag, None, scores[name]))
        # Without its digest, the next run scores a row again.
        scores = with_column(scores, "digest", pc.if_else(has_shrunk | loses_flag, 0, scores["digest"]))
        return scores.filter(remains)
