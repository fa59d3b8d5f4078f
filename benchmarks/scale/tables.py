"""Print what has been measured, and each target as met or missed."""

from collections import Counter

from benchmarks.common import report
from benchmarks.scale import figures
from benchmarks.scale.model import WIDTH
from benchmarks.scale.targets import targets
from benchmarks.scale.work import Work


def measurements(work, step, *fields):
    """Return some fields of all that a step has measured."""
    results = (row for corpus in work.corpora for row in work.results(step, corpus).values())
    return [{field: row[field] for field in ("corpus", *fields)} for row in results]


def builds(work):
    """Yield a row for each build."""
    for corpus in work.corpora:
        for built in work.results("build", corpus).values():
            memory = ("driver_mb", "jvm_mb", "worker_mb", "worker_private_mb")
            fields = ("corpus", "usages", "seconds", "cpu_seconds", *memory)
            yield {field: built[field] for field in fields} | {
                "µs a word": figures.microseconds_a_word(work, corpus),
                "store MB": sum(part["bytes"] for part in built["parts"].values()) // 10**6,
                "bytes a usage": round(figures.bytes_a_usage(work, corpus)),
            }


def parts(work):
    """Yield a row for each table of each store, in the order in which the build finished them."""
    for built in measurements(work, "build", "usages", "parts"):
        written = {name: part for name, part in built["parts"].items() if part["bytes"]}
        for name, part in sorted(written.items(), key=lambda item: item[1]["written_at"]):
            yield {
                "corpus": built["corpus"],
                "table": name,
                "MB": part["bytes"] / 10**6,
                "bytes a usage": round(part["bytes"] / built["usages"]),
                "last written at second": round(part["written_at"]),
            }


def series(work):
    """Yield a row for each series of nights."""
    for corpus in work.sizes:
        if nights := work.results("series", corpus).values():
            yield {
                "corpus": corpus.name,
                "nights": len(nights),
                "mean seconds": figures.series_mean(work, corpus, "seconds"),
                "slowest": max(night["seconds"] for night in nights),
                "mean bytes": figures.series_mean(work, corpus, "bytes"),
                "most bytes": max(night["bytes"] for night in nights),
                "nights that compacted": figures.compactions(work, corpus),
            }


def main(work):
    """Print every table."""
    print(f"\nAll figures are with a stand-in for `small`: {WIDTH} wide, with random weights and no layers.")
    report("Builds", list(builds(work)))
    report("Tables", list(parts(work)))
    night_fields = ("way", "seconds", "cpu_seconds", "bytes", "files_read", "encoded", "compacted")
    report("The same night of 100,000 words", measurements(work, "night", *night_fields))
    report("Nights in a row, by `run` and `--append` in turn", list(series(work)))
    queries = measurements(work, "query", "name", "seconds", "slowest", "mb", "rows")
    report("Queries (median seconds)", sorted(queries, key=lambda row: row["name"]))
    judged = targets(work)
    report("Targets", judged)
    counts = Counter(row["verdict"].lower() for row in judged)
    print("\n" + ", ".join(f"{count} {verdict}" for verdict, count in counts.items()))


if __name__ == "__main__":
    main(Work.from_arguments(__doc__))
