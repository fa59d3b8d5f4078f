"""These commands list what a store holds: top, emerging, turnover, usages, similar and status."""

from collections import Counter
from typing import Any

from xllexeme.change.measures import MEASURES
from xllexeme.cli.flags import (
    between_flag,
    model_flag,
    open_store,
    period_flag,
    query_flags,
    sense_flag,
    since_flag,
    where_flag,
    word_argument,
)
from xllexeme.cli.output import print_rows, print_scores, print_summary, print_usages
from xllexeme.cli.parsing.command import command
from xllexeme.cli.parsing.parameters import flag, positional, switch
from xllexeme.cli.parsing.values import FREE_TEXT, ROWS, Choice, Suggested

_USAGE_COLUMNS = ("similarity", "word", "period", "sense", "pos", "date", "document", "text")
_EMERGING_COLUMNS = (
    "word",
    "sense",
    "name",
    "kind",
    "flag",
    "period",
    "n_before",
    "n",
    "share",
    "q",
    "label",
    "date",
    "text",
)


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


@command("xllexeme emerging --store store/ -n 50", "xllexeme emerging --store store/ --since yesterday")
@query_flags
@period_flag
@since_flag("only the senses that new text has brought since then")
@flag("-n", type=ROWS, default=20, help="senses to list")
@switch("--all", excludes="n", help="list every such sense")
def emerging(store: str, snapshot: int | None, format: str, n: int, all: bool, **options: Any) -> None:
    """List the senses that are new, or have grown greatly."""
    rows = open_store(store, snapshot).emerging(None if all else n, **options)
    print_usages(rows, format, _EMERGING_COLUMNS)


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
    "xllexeme usages address --store store/ --sense 2 --pos VERB",
    "xllexeme usages zeppelin --store store/ --all --format csv",
)
@word_argument
@query_flags
@period_flag
@where_flag
@sense_flag
@flag("--pos", metavar="TAG", help="only this part of speech, such as NOUN, or several with commas")
@switch("--all", help="list every occurrence in the archive; with --sense or --pos, this encodes them")
@model_flag
def usages(
    word: str,
    store: str,
    snapshot: int | None,
    format: str,
    model: str | None,
    all: bool,
    **filters: Any,
) -> None:
    """List the sample of any word, or all its usages."""
    opened = open_store(store, snapshot, model)
    rows = opened.usages(word, all=all, **filters)
    print_usages(rows, format, _USAGE_COLUMNS)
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
    print_usages(open_store(store, snapshot, model).similar(text, **options), format, _USAGE_COLUMNS)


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
