"""These commands list what a store holds: top, turnover, usages, similar and status."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from xllexeme.change.measures import MEASURES
from xllexeme.cli.flags import (
    between_flag,
    model_flag,
    open_store,
    period_flag,
    query_flags,
    since_flag,
    where_flag,
    word_argument,
)
from xllexeme.cli.output import in_context, print_rows, print_scores, print_summary
from xllexeme.cli.parsing.command import command
from xllexeme.cli.parsing.parameters import flag, positional, switch
from xllexeme.cli.parsing.values import FREE_TEXT, ROWS, Choice, Suggested

if TYPE_CHECKING:
    import pyarrow as pa

# Characters on each side of the word.
_CONTEXT = 45
_USAGE_COLUMNS = ("similarity", "word", "period", "date", "document", "text")


@command("xllexeme top --store store/ -n 50", "xllexeme top --store store/ --between 1850 1950 --by apd")
@query_flags
@flag(
    "--between",
    type=Suggested(["any"]),
    several=True,
    only_if_given=True,
    metavar="P",
    group="Ranking",
    help="two periods, or `any` for each word's strongest pair (default: the main pair)",
)
@flag("--by", type=Choice(MEASURES), default="change", group="Ranking", help="the score to rank by")
@switch("--keep-look-alikes", group="Ranking", help="rank flagged words by their whole score")
@since_flag("add each word's rank and score back then", "Ranking")
@flag("-n", type=ROWS, default=20, group="Ranking", help="words to list")
@switch("--all", excludes="n", group="Ranking", help="list every scored word and pair")
def top(store: str, snapshot: int | None, format: str, **options: Any) -> None:
    """Rank words by how much they changed."""
    opened = open_store(store, snapshot)
    print_scores(opened, opened.top(**options), format)


@command(
    "xllexeme turnover --store store/ --between 1850 1950",
    "xllexeme turnover --store store/ --since yesterday",
)
@query_flags
@between_flag
@since_flag("only the words that were not listed back then")
@flag("-n", type=ROWS, default=20, help="words to list of each kind")
@switch("--all", excludes="n", help="list every such word")
def turnover(store: str, snapshot: int | None, format: str, n: int, all: bool, **options: Any) -> None:
    """List the words that appear or disappear."""
    rows = open_store(store, snapshot).turnover(None if all else n, **options)
    print_rows(rows.to_pylist(), format, rows.column_names)


@command(
    "xllexeme usages plane --store store/ --period 1950 --where genre=news",
    "xllexeme usages zeppelin --store store/ --all --format csv",
)
@word_argument
@query_flags
@period_flag
@where_flag
@switch("--all", help="list every occurrence in the archive, sampled or not")
def usages(
    word: str,
    store: str,
    snapshot: int | None,
    format: str,
    period: str | None,
    where: Sequence[str],
    all: bool,
) -> None:
    """List the scored sample of one word, or all its usages."""
    opened = open_store(store, snapshot)
    rows = opened.usages(word, period, where, all)
    _print_usages(rows, format)
    if format == "table" and all:
        print()
        print(f"usages in all: {len(rows):,}")
    elif format == "table":
        totals = opened.frequencies(word)
        shown = Counter(rows["period"].to_pylist())
        print()
        print("; ".join(f"{label}: {count:,} of {totals[label]:,}" for label, count in shown.items()))


@command('xllexeme similar "a <t>plane</t> landed" --store store/')
@positional("text", "SENTENCE", type=FREE_TEXT, help='as in "a <t>plane</t> landed"')
@query_flags
@flag("-n", type=ROWS, default=10, help="usages to list")
@period_flag
@where_flag
@flag("--language", metavar="CODE", help="only usages in this language of a mixed archive")
@model_flag
def similar(
    text: str, store: str, snapshot: int | None, format: str, model: str | None, **options: Any
) -> None:
    """Find the stored usages nearest to a new one."""
    _print_usages(open_store(store, snapshot, model).similar(text, **options), format)


@command("xllexeme status --store store/")
@query_flags
def status(store: str, snapshot: int | None, format: str) -> None:
    """Say what a store holds, and list its snapshots."""
    facts = open_store(store, snapshot).status()
    if format != "table":
        print_summary(facts, format)
        return
    snapshots = facts.pop("snapshots")
    # A seed of 0 is a seed, whereas other settings are off at 0.
    facts["settings"] = {name: value for name, value in facts["settings"].items() if value or name == "seed"}
    print_summary(facts, "table")
    print()
    print_rows(snapshots, "table")


def _print_usages(found: "pa.Table", format: str) -> None:
    rows = found.to_pylist(maps_as_pydicts="lossy")
    columns = found.column_names
    if format == "table":
        columns = [name for name in _USAGE_COLUMNS if name in columns]
        rows = [row | {"text": in_context(row, _CONTEXT)} for row in rows]
    print_rows(rows, format, columns)
