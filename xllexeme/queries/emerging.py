"""The senses that a period has and all earlier ones all but lack, each with a label and a quotation."""

from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain

import pyarrow as pa

from xllexeme.common.columns import batches, is_among
from xllexeme.common.progress import log
from xllexeme.contexts.function_words import PRONOUNS
from xllexeme.queries.arguments import Period, check_count, chosen_periods
from xllexeme.queries.new_senses import new_senses
from xllexeme.queries.profile.collocates import Collocates
from xllexeme.queries.since import Since, earlier_snapshot
from xllexeme.queries.typical_usages import typical_usages
from xllexeme.store.citations import cite
from xllexeme.store.locks import pin
from xllexeme.store.parts import Parts
from xllexeme.store.snapshots import Snapshot

_EVIDENCE = ["kind", "period", "n_before", "n", "share_before", "share", "units", "score", "p", "q"]
_QUOTED = ["document", "date", "text", "start", "end", "file"]
_LABEL_WORDS = 4
_SENSES_AT_ONCE = 500


def emerging(
    snapshot: Snapshot, n: int | None = 20, period: Period | None = None, since: Since | None = None
) -> pa.Table:
    """Return the first `n` new or grown senses, or all. `Store.emerging` has the arguments."""
    check_count(n)
    snapshot.require("score")
    periods = chosen_periods(snapshot, period)
    earlier = None if since is None else earlier_snapshot(snapshot, since)
    with (earlier and pin(earlier)) or nullcontext():
        if earlier:
            earlier.require("score")
        rows = new_senses(snapshot, earlier)
    _log_limits(snapshot, periods)
    rows = rows.filter(is_among(rows["period"], periods))[:n]
    shown = list(_shown(snapshot, rows))
    return pa.concat_tables(shown) if shown else _laid_out(rows[:0], [], _no_quotations(snapshot))


def _log_limits(snapshot: Snapshot, periods: list[str]) -> None:
    if periods == list(snapshot.manifest.periods)[:1]:
        log.info("no period comes before %s, so no sense is new in it", periods[0])
    elif not snapshot.manifest.settings.uses_extra_samples:
        log.info(
            "words that were rare before are left out and no sample is deepened: "
            "that takes a run with --deepen, and without --top and --screen"
        )


def _shown(snapshot: Snapshot, rows: pa.Table) -> Iterator[pa.Table]:
    """Yield the rows in batches, with their labels and quotations."""
    if not len(rows):
        return
    collocates = Collocates(snapshot)
    for batch in batches(list(range(len(rows))), _SENSES_AT_ONCE):
        senses = rows.take(batch)
        typical = typical_usages(snapshot, senses)
        # `forget` may have taken them all.
        senses = senses.filter([len(usages) > 0 for usages in typical])
        typical = [usages for usages in typical if len(usages)]
        if not typical:
            continue
        contexts = iter(collocates.contexts(pa.concat_tables(typical)))
        labels = [_label(collocates, [next(contexts) for _ in range(len(usages))]) for usages in typical]
        quotations = cite(Parts(snapshot), pa.concat_tables(_quoted(snapshot, usages) for usages in typical))
        yield _laid_out(senses, labels, quotations)


def _quoted(snapshot: Snapshot, typical: pa.Table) -> pa.Table:
    """Return the most typical usage, if possible of those that `usages` lists."""
    is_listed = typical["rank"].to_numpy() < snapshot.manifest.settings.sample
    return typical.slice(int(is_listed.argmax()), 1)


def _label(collocates: Collocates, contexts: list[set[str]]) -> str:
    """Name the words that are far commoner near a sense than elsewhere, or failing any its commonest."""
    contexts = [{word for word in context if word.lower() not in PRONOUNS} for context in contexts]
    [words] = collocates.telling([contexts])
    if not words:
        counts = Counter(chain.from_iterable(contexts))
        words = sorted(counts, key=lambda word: (-counts[word], word))
    return ", ".join(words[:_LABEL_WORDS])


def _no_quotations(snapshot: Snapshot) -> pa.Table:
    return cite(Parts(snapshot), snapshot.table("usages").empty())


def _laid_out(senses: pa.Table, labels: list[str], quotations: pa.Table) -> pa.Table:
    columns = {name: senses[name] for name in ("word", "sense", "name")}
    columns["label"] = pa.array(labels, pa.string())
    columns |= {name: senses[name] for name in (*_EVIDENCE, "flag", "reason")}
    return pa.table(columns | {name: quotations[name] for name in _QUOTED})
