"""Figures that follow from the measurements. Each is None if what it needs was not measured."""

import statistics

# What a sampled usage brings with it. `indexed` and `index` are the index's table and its files.
USAGE_PARTS = ("usages", "samples", "means", "vectors", "indexed", "index")
USAGE_PARTS += ("extra_usages", "extra_samples", "promises", "senses", "novelties")


def measured(work, corpus, step, name, field):
    """Return one figure of one measurement."""
    return work.results(step, corpus).get(name, {}).get(field)


def microseconds_a_word(work, corpus):
    """Return the build's time for each word of the archive."""
    return ratio(measured(work, corpus, "build", "build", "seconds"), corpus.millions)


def bytes_a_usage(work, corpus):
    """Return the bytes that the built store takes for each sampled usage."""
    built = work.results("build", corpus).get("build")
    if not built:
        return None
    return (
        sum(part["bytes"] for name, part in built["parts"].items() if name in USAGE_PARTS) / built["usages"]
    )


def series_mean(work, corpus, field):
    """Return the mean over a whole series of nights."""
    nights = list(work.results("series", corpus).values())
    if not nights or len(nights) < work.nights:
        return None
    return statistics.mean(night[field] for night in nights)


def compactions(work, corpus):
    """Return the numbers of the series' nights that compacted."""
    nights = work.results("series", corpus).values()
    return [number for number, night in enumerate(nights, 1) if night["compacted"]]


def ratio(larger, smaller):
    """Return one figure as a multiple of another."""
    return None if larger is None or smaller is None else larger / smaller
