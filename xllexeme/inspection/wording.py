"""An inspection in lines for people: all of it, or the short form that a run prints."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from xllexeme.common.terminal import plain_line
from xllexeme.contexts.periods import Period
from xllexeme.inspection.naming import LINES, rejection_line

Facts = Mapping[str, Any]
_MOST_YEARS = 24
_MOST_YEARS_IN_SHORT = 6
_MOST_NAMED = 8
_WIDTHS = (5, 10, 25, 50, 100, 500, 1000)


def short_form(facts: Facts) -> list[str]:
    """Return a few lines about the documents that a run has just read. Its warnings are not among them."""
    first_lines = facts["first_lines"]
    return _aligned(
        [
            *_counts(facts, "read", _MOST_YEARS_IN_SHORT),
            *_openings(first_lines[:1] + first_lines[1:][-1:]),
            ("rejected", _counted(facts["rejected_by_kind"])),
            ("skipped", _counted({row["kind"]: row["count"] for row in facts["skipped"]})),
        ]
    )


def long_form(facts: Facts) -> list[str]:
    """Return the lines that `xllexeme inspect` prints."""
    rejected = sum(facts["rejected_by_kind"].values())
    rows = [
        ("sampled", facts["sample"] or ""),
        ("files", f"{facts['files_read']:,}"),
        *_counts(facts, "documents", _MOST_YEARS),
        ("other fields", ", ".join(facts["other_fields"])),
        ("periods", _counted(facts["periods"], most=None)),
        ("left out", _counted({name: count for name, count in facts["left_out"].items() if count})),
        ("words", _counted(facts["words"], most=None)),
        ("content words", _counted(facts["content_words"], most=None)),
        *_openings(facts["first_lines"]),
        ("rejected", f"{rejected:,} ({_counted(facts['rejected_by_kind'])})" if rejected else "0"),
    ]
    rows += [("", rejection_line(row).removeprefix("rejected ")) for row in facts["rejected"][:LINES]]
    if rejected > LINES:
        rows.append(("", f"and {rejected - LINES:,} more: see --json"))
    rows.append(("skipped", f"{sum(row['count'] for row in facts['skipped']):,}"))
    rows += [("", f"{row['reason']}: {row['count']:,}, such as {row['example']}") for row in facts["skipped"]]
    rows += [("warning", warning) for warning in facts["warnings"]]
    return _aligned(rows)


def _counts(facts: Facts, heading: str, most_years: int) -> list[tuple[str, str]]:
    formats = _counted(facts["formats"])
    rows = [
        (heading, f"{facts['documents']:,} ({formats})" if formats else "0"),
        ("years", _years(facts["years"], most_years)),
        ("dated by", _counted(facts["date_sources"])),
    ]
    for role, names in facts["fields"].items():
        others = f" (other candidates: {', '.join(names['candidates'])})" if names["candidates"] else ""
        rows.append((f"{role} field", _counted(names["chosen"]) + others))
    if facts["documents"]:
        rows.append(("language", _languages(facts["languages"])))
    return rows


def _openings(first_lines: Sequence[Mapping[str, str]]) -> list[tuple[str, str]]:
    texts = [f"{line['id']} ({line['date']}): {line['text']}" for line in first_lines]
    return [("" if number else "first lines", text) for number, text in enumerate(texts)]


def _languages(languages: Mapping[str, int]) -> str:
    if len(languages) > 1:
        return f"{_counted(languages)} (of the excerpts tried)"
    return next(iter(languages), "cannot be told")


def _years(years: Mapping[str, int], most: int) -> str:
    """List the years or, if they are many, their whole range and the counts for wider spans."""
    if len(years) <= most:
        return _counted(years, most=None)
    firsts: Counter[int] = Counter()
    for label, count in years.items():
        firsts[int(label.partition("/")[0])] += count
    width = next((width for width in _WIDTHS if len({year // width for year in firsts}) <= most), _WIDTHS[-1])
    spans: Counter[str] = Counter()
    for year, count in firsts.items():
        first = year // width * width
        spans[Period(first, first + width - 1).label] += count
    last = max(int(label.rpartition("/")[2]) for label in years)
    return f"{min(firsts)} to {last} ({_counted(spans, most=None)})"


def _counted(counts: Mapping[str, int], most: int | None = _MOST_NAMED) -> str:
    named = [f"{name}: {count:,}" for name, count in islice(counts.items(), most)]
    if len(counts) > len(named):
        named.append(f"and {len(counts) - len(named):,} more")
    return ", ".join(named)


def _aligned(rows: list[tuple[str, str]]) -> list[str]:
    """Return the rows that say something, with their headings in one column."""
    rows = [(heading, text) for heading, text in rows if text]
    width = max(len(heading) for heading, _ in rows)
    return [plain_line(f"{heading:<{width}}  {text}") for heading, text in rows]
