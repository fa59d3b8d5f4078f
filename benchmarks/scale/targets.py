"""The targets of scale, each judged on the measurements."""

import operator
from itertools import pairwise

from benchmarks.scale import figures
from benchmarks.scale.figures import measured, ratio
from benchmarks.scale.nights import WAYS
from benchmarks.scale.queries import SIMILAR, commands
from benchmarks.scale.work import YEARLY

_COMPARISONS = {"at most": operator.le, "under": operator.lt, "at least": operator.ge}
_GROWTH = 1.5


def targets(work):
    """Return a row for each target."""
    return [*_of_builds(work), *_of_nights(work), *_of_series(work), *_of_queries(work)]


def _judged(target, value, comparison, limit):
    verdict = "NOT MEASURED"
    if value is not None:
        verdict = "met" if _COMPARISONS[comparison](value, limit) else "MISSED"
    return {"target": target, "measured": value, "limit": f"{comparison} {limit}", "verdict": verdict}


def _growth(target, sizes, values, limit=_GROWTH):
    """Judge each step from one size to the next."""
    for (smaller, larger), (before, after) in zip(pairwise(sizes), pairwise(values), strict=True):
        yield _judged(f"{target}, {larger.name} / {smaller.name}", ratio(after, before), "at most", limit)


def _of_builds(work):
    times = [figures.microseconds_a_word(work, corpus) for corpus in work.sizes]
    yield from _growth("build, time for a word", work.sizes, times, limit=1.2)
    for corpus in work.sizes:
        yield _judged(f"bytes a usage, {corpus.name}", figures.bytes_a_usage(work, corpus), "at most", 1100)


def _of_nights(work):
    for way in WAYS:
        for field in ("seconds", "bytes"):
            values = [measured(work, corpus, "night", way, field) for corpus in work.sizes]
            yield from _growth(f"night by {way}, {field}", work.sizes, values)


def _of_series(work):
    sizes = [corpus for corpus in work.sizes if corpus.millions <= work.nights_up_to]
    for field in ("seconds", "bytes"):
        means = [figures.series_mean(work, corpus, field) for corpus in sizes]
        yield from _growth(f"{work.nights} nights, mean {field}", sizes, means)
    for corpus in sizes:
        count = len(figures.compactions(work, corpus)) if work.results("series", corpus) else None
        yield _judged(f"{work.nights} nights, compactions, {corpus.name}", count, "at least", 1)


def _of_queries(work):
    limited = [*work.sizes[-1:], YEARLY] if work.yearly else work.sizes[-1:]
    for name in [*commands(YEARLY), SIMILAR]:
        for corpus in limited:
            seconds = measured(work, corpus, "query", name, "seconds")
            yield _judged(f"{name}, seconds, {corpus.name}", seconds, "under", 0.1 if name == SIMILAR else 2)
            if name != SIMILAR:
                megabytes = measured(work, corpus, "query", name, "mb")
                yield _judged(f"{name}, MB, {corpus.name}", megabytes, "under", 1000)
        times = [measured(work, corpus, "query", name, "seconds") for corpus in work.sizes]
        yield from _growth(f"{name}, seconds", work.sizes, times)
