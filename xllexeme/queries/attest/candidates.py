"""The candidates for each sense's first attestation, with what users have decided about them."""

from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.common.checks import check_whole
from xllexeme.common.columns import is_among
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.queries.all_usages import occurrences
from xllexeme.queries.any_word import senses_of
from xllexeme.queries.attest.timeline import in_order_of_time
from xllexeme.queries.attest.weighing import Weigher
from xllexeme.queries.concordance import Concordance
from xllexeme.queries.curate.addresses import find_sense
from xllexeme.queries.shown_senses import Decision, ShownSenses
from xllexeme.queries.stored_model import StoredModels
from xllexeme.queries.word_lookup import find_any_word

Row = dict[str, Any]

_CITED = ["period", "document", "date", "text", "start", "end", "file"]
ATTESTATIONS = pa.schema(
    {"word": pa.string(), "sense": pa.int64(), "name": pa.string(), "certainty": pa.float64()}
    | {"decision": pa.string(), "usage": pa.string()}
    | {name: pa.int32() if name in ("start", "end") else pa.string() for name in _CITED}
)
# From this certainty a usage that is not offered is worth a note.
_DOUBTFUL = 0.2


def attest(models: StoredModels, word: str, sense: int | str | None, n: int, certainty: float) -> pa.Table:
    """Return each sense's earliest `n` usages that are so certain. `Store.attest` has the arguments."""
    check_whole("-n", n, 1)
    if not isinstance(certainty, Real) or not 0 <= certainty <= 1:
        raise UserError("--certainty must be a number from 0 to 1")
    shown = senses_of(models, find_any_word(models.snapshot, word))
    senses = _chosen_senses(shown, sense)
    concordance = Concordance(models.snapshot, [shown.word.word])
    decisions = shown.decisions()
    searches = [_Search.of(concordance, one, decisions, n, certainty) for one in senses]
    weigher = Weigher(models, shown, senses)
    for batch in in_order_of_time(concordance) if searches else ():
        weighed = weigher.weighed(batch)
        for search in searches:
            search.consider(weighed)
        if all(search.is_done for search in searches):
            break
    rows = []
    for search in searches:
        search.log_omissions()
        rows += [row | {"name": shown.names.get(search.sense)} for row in search.accepted + search.found]
    rows = [row | {"usage": f"{row['document']}:{row['start']}"} for row in rows]
    return pa.Table.from_pylist(rows, ATTESTATIONS)


def _chosen_senses(shown: ShownSenses, given: int | str | None) -> list[int]:
    senses = np.unique(shown.senses).tolist()
    if given is None:
        return [sense for sense in senses if sense not in shown.dismissed]
    sense = find_sense(shown, given)
    if sense not in senses:
        raise UserError(f"sense {sense} has no sampled usage, with which others could be compared")
    return [sense]


@dataclass
class _Search:
    """A search gathers one sense's candidates. After a user has accepted one, only earlier ones count."""

    sense: int
    n: int
    certainty: float
    decisions: list[Decision]
    accepted: list[Row]
    found: list[Row] = field(default_factory=list)
    doubtful: int = 0
    is_done: bool = False

    @classmethod
    def of(
        cls, concordance: Concordance, sense: int, decisions: list[Decision], n: int, certainty: float
    ) -> "_Search":
        """Begin with the accepted usage, if the archive still has it."""
        decisions = [decision for decision in decisions if decision.sense == sense]
        accepted = [row for one in decisions if one.accepted for row in _accepted_rows(concordance, one)]
        return cls(sense, n, certainty, decisions, accepted)

    def consider(self, weighed: pa.Table) -> None:
        """Take in the next occurrences in order of time."""
        if self.is_done:
            return
        is_open = weighed["sense"].to_numpy() == self.sense
        for decision in self.decisions:
            is_open[decision.rows_in(weighed)] = False
        for row in self.accepted:
            is_earlier = weighed["last_day"].to_numpy() < row["last_day"]
            is_open &= is_earlier
            self.is_done = not is_earlier.all()
        for row in weighed.filter(is_open).select(["word", "sense", "certainty", *_CITED]).to_pylist():
            if row["certainty"] >= self.certainty:
                self.found.append(row)
            elif row["certainty"] >= _DOUBTFUL and not self.found:
                self.doubtful += 1
            if len(self.found) == self.n:
                self.is_done = True
                return

    def log_omissions(self) -> None:
        """Say if a lower bar would give earlier candidates, or any."""
        if self.doubtful:
            log.info(
                "sense %d has earlier usages that are less sure (%d): see --certainty %s",
                self.sense,
                self.doubtful,
                _DOUBTFUL,
            )
        elif not self.found and not self.accepted:
            log.info("sense %d has no usage that is so sure: lower --certainty", self.sense)


def _accepted_rows(concordance: Concordance, decision: Decision) -> list[Row]:
    """Return the accepted usage as the archive has it now, or nothing if it has left."""
    source = decision.anchor.source
    cited = occurrences(
        concordance,
        wanted=lambda documents: (
            is_among(documents["id"], [source.id]) | is_among(documents["date"], [source.date])
        ),
    )
    rows = decision.rows_in(cited) if cited else []
    if not cited or not rows:
        log.warning(
            "the accepted attestation of sense %d, in %s, has left the archive", decision.sense, source.id
        )
        return []
    [row] = cited.select(["word", "last_day", *_CITED]).slice(rows[0], 1).to_pylist()
    return [row | {"sense": decision.sense, "certainty": 1.0, "decision": "accepted"}]
