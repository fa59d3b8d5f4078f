"""The site's rankings, and its words that appear or disappear."""

from itertools import pairwise
from typing import Any

from xllexeme.queries.concordance import Concordance
from xllexeme.queries.omissions import on_other_pairs
from xllexeme.queries.ranking import Ranker
from xllexeme.queries.top import Between, Ranking, main_pair, ranking
from xllexeme.queries.turnover import first_of_each_trend, turnover
from xllexeme.report.publishing import public_scores
from xllexeme.report.quotes import quoted
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

_TURNOVER = 500


def rankings(ranker: Ranker, between: Pair | None, quoting: bool) -> dict[str, Ranking]:
    """By their titles: that of `top`, and with more periods the strongest pairs and the neighbouring ones."""
    pair, manifest = between or main_pair(ranker.coverage), ranker.snapshot.manifest
    first = ranking(ranker, between)
    title = " to ".join(pair)
    found = {f"{title}, or other periods" if on_other_pairs(first.rows, pair) else title: first}
    held = [period for period, documents in manifest.periods.items() if documents]
    if len(held) > 2:
        others: dict[str, Between] = {"each word's strongest pair": "any"}
        others |= {f"{a} to {b}": (a, b) for a, b in [pair, *pairwise(held)]}
        further = {name: ranking(ranker, choice) for name, choice in others.items() if name not in found}
        found |= {name: own for name, own in further.items() if len(own.rows)}
    return {
        name: own._replace(rows=public_scores(own.rows, manifest, quoting)) for name, own in found.items()
    }


def turnover_list(snapshot: Snapshot, pair: Pair, own_pairs: bool, quote_words: int) -> dict[str, Any]:
    """The `rows` with their earliest usages, the `pair` that most are about, and `notes` on the rest."""
    every = turnover(snapshot, pair, own_pairs)
    rows, notes = first_of_each_trend(every, _TURNOVER).to_pylist(), on_other_pairs(every, pair)
    if len(rows) < len(every):
        notes.append(f"{len(every) - len(rows):,} more words are left out: `turnover --all` lists them")
    earliest = Concordance(snapshot).earliest([row["word"] for row in rows])
    rows = [row | {"earliest": quoted(earliest.get(row["word"]), quote_words)} for row in rows]
    return {"rows": rows, "pair": pair, "notes": notes}
