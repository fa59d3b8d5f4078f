"""Telling the user what has changed when the same text is read by a new release's rules."""

import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.common.progress import log
from xllexeme.queries.omissions import some_of
from xllexeme.store.tables import Table


def tell_of_new_words(before: Table, after: Table) -> None:
    """Name the words that have left the samples table and those that have come, the most frequent first."""
    old = _by_frequency(before)
    new = _by_frequency(after)
    log.info("the stored text was analysed again, since this release has new rules for words")
    for words, others, fate in ((old, new, "no longer sampled"), (new, old, "newly sampled")):
        changed = words.filter(~is_among(words, others))
        if len(changed):
            log.info("%s: %s", fate, some_of(changed.to_pylist()))


def _by_frequency(samples: Table) -> pa.ChunkedArray:
    sums = samples.read(["word", "count"], ordered=False).group_by("word").aggregate([("count", "sum")])
    return sums.sort_by([("count_sum", "descending"), ("word", "ascending")])["word"]
