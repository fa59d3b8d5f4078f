"""Giving occurrences their senses and their certainty, and encoding them where that takes it."""

import numpy as np
import pyarrow as pa

from xllexeme.common.progress import log
from xllexeme.contexts.periods import parse_period
from xllexeme.queries.attest.evidence import Evidence
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.shown_senses import ShownSenses
from xllexeme.queries.stored_model import MOST_ENCODED, StoredModels, as_directions
from xllexeme.queries.usage_rows import place_positions, rows_at


class Weigher:
    """A weigher judges one word's occurrences for some of its senses."""

    def __init__(self, models: StoredModels, shown: ShownSenses, senses: list[int]) -> None:
        self._models = models
        self._shown = shown
        self._concordance = Concordance(models.snapshot, [shown.word.word])
        self._evidence = {sense: Evidence(shown.word.change, shown.senses == sense) for sense in senses}
        self._first_years = [parse_period(label).first for label in shown.word.held]
        self._encoded = 0

    def weighed(self, occurrences: pa.Table) -> pa.Table:
        """Add each occurrence's `sense`, and its `certainty`, which is 0 for the other senses."""
        shown = self._shown
        places = place_positions(occurrences, shown.word.usages)
        if not self._may_encode(occurrences.filter(places < 0)):
            occurrences = occurrences.filter(places >= 0)
            places = places[places >= 0]
        directions = shown.word.change.directions[places]
        senses = shown.senses[places].astype(np.int64)
        is_new = places < 0
        if is_new.any():
            new = occurrences.filter(is_new)
            vectors = self._models.vectors(shown.word.word, rows_at(self._concordance, new))
            directions[is_new] = as_directions(vectors)
            senses[is_new] = shown.assign(new, directions[is_new]).senses
        # A usage outside the word's periods is judged as in the last before it, or else as in the first.
        years = occurrences["last_year"].to_numpy()
        periods = np.maximum(np.searchsorted(self._first_years, years, "right") - 1, 0)
        certainty = np.zeros(len(senses))
        for sense, evidence in self._evidence.items():
            members = senses == sense
            certainty[members] = evidence.certainty(directions[members], periods[members])
        return occurrences.append_column("sense", [senses]).append_column("certainty", [certainty])

    def _may_encode(self, new: pa.Table) -> bool:
        """Count these occurrences against the limit, and warn when they are the first to pass it."""
        was_within = self._encoded <= MOST_ENCODED
        self._encoded += len(new)
        if was_within and self._encoded > MOST_ENCODED:
            limit = f"{MOST_ENCODED:,}"
            log.warning(
                "a query encodes at most %s usages: from %s on, only sampled ones are judged",
                limit,
                new["date"][0],
            )
        return self._encoded <= MOST_ENCODED
