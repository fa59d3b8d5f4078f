"""The site's rankings, its new senses, and its words that appear or disappear."""

from itertools import pairwise
from typing import Any

from xllexeme.queries.arguments import main_pair
from xllexeme.queries.comparability import periods_with_documents
from xllexeme.queries.earliest import earliest_usages
from xllexeme.queries.emerging import emerging
from xllexeme.queries.omissions import on_other_pairs
from xllexeme.queries.ranker import Ranker
from xllexeme.queries.ranking import Between, Ranking, ranking
from xllexeme.queries.turnover.listing import find_turnover
from xllexeme.report.publishing import public_scores
from xllexeme.report.quotes import quoted
from xllexeme.store.extra_samples import has_senses
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

# The site lists so many words that appear, and as many that disappear.
_TURNOVER = 500
_EMERGING = 200
_OF_A_SENSE = ("word", "sense", "name", "label", "kind", "period", "n_before", "n", "share", "q", "flag")


def rankings(ranker: Ranker, between: Pair | None, quoting: bool) -> dict[str, Ranking]:
    """Return the rankings by title: that of `top`, then with over two periods those of other pairs."""
    manifest = ranker.snapshot.manifest
    pair = between or main_pair(ranker.coverage)
    first = ranking(ranker, between)
    first_title = _title(pair)
    if on_other_pairs(first.rows, pair):
        first_title += ", or other periods"
    found = {first_title: first}
    for title, choice in _other_choices(periods_with_documents(manifest), pair).items():
        if title != first_title:
            other = ranking(ranker, choice)
            if len(other.rows):
                found[title] = other
    return {
        title: Ranking(public_scores(rows, manifest, quoting), notes)
        for title, (rows, notes) in found.items()
    }


def turnover_list(snapshot: Snapshot, pair: Pair, other_pairs: bool, quote_words: int) -> dict[str, Any]:
    """Return the `rows` with their earliest usages, the `pair` that most are about, and `notes`."""
    first, total, notes = find_turnover(snapshot, pair, _TURNOVER, other_pairs)
    rows = first.to_pylist()
    if len(rows) < total:
        notes.append(f"{total - len(rows):,} more words are left out: `turnover --all` lists them")
    earliest = earliest_usages(snapshot, [row["word"] for row in rows])
    for row in rows:
        row["earliest"] = quoted(earliest.get(row["word"]), quote_words)
    return {"rows": rows, "pair": pair, "notes": notes}


def emerging_list(snapshot: Snapshot, quote_words: int) -> dict[str, Any]:
    """Return the first `rows` of `emerging` with their quotations, and `notes`."""
    if not has_senses(snapshot):
        # Finding them would take every word's vectors, however few pages are asked for.
        return {"rows": [], "notes": ["this snapshot stores no senses: `xllexeme emerging` finds them"]}
    found = emerging(snapshot, _EMERGING + 1).to_pylist()
    rows = []
    for row in found[:_EMERGING]:
        reason = row["reason"] if quote_words else None
        rows.append(
            {name: row[name] for name in _OF_A_SENSE} | {"reason": reason, "usage": quoted(row, quote_words)}
        )
    notes = ["more senses are left out: `emerging --all` lists them"] if len(found) > len(rows) else []
    return {"rows": rows, "notes": notes}


def _other_choices(periods: list[str], first_pair: Pair) -> dict[str, Between]:
    """Return by title each word's strongest pair, the first ranking's pair, and the neighbouring ones."""
    if len(periods) <= 2:
        return {}
    choices: dict[str, Between] = {"each word's strongest pair": "any"}
    for pair in (first_pair, *pairwise(periods)):
        choices[_title(pair)] = pair
    return choices


def _title(pair: Pair) -> str:
    return " to ".join(pair)
