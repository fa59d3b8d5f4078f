"""The commands that list what a store holds: top, turnover, usages, similar and status."""

import argparse
from collections import Counter
from typing import TYPE_CHECKING, Any

from xllexeme.change.measures import MEASURES
from xllexeme.cli.output import add_format, in_context, print_rows
from xllexeme.cli.stages import add_store, print_summary

if TYPE_CHECKING:
    import pyarrow as pa

    from xllexeme.api import Store

_CONTEXT = 45


def add_commands(commands: Any) -> None:
    top = add_query(commands, "top", "rank words by how much they changed", _top)
    top.add_argument(
        "--between",
        nargs="+",
        metavar="P",
        help="two periods, or `any` for each word's strongest pair (default: the main pair)",
    )
    top.add_argument("--by", type=str.lower, choices=MEASURES, default="change")
    top.add_argument(
        "--keep-look-alikes", action="store_true", help="rank flagged words by their whole score"
    )
    top.add_argument("--since", type=int, metavar="SNAPSHOT", help="add each word's rank and score back then")
    turnover = add_query(commands, "turnover", "the words that appear or disappear", _turnover)
    add_between(turnover)
    for parser, everything in ((top, "every scored word and pair"), (turnover, "every such word")):
        amount = parser.add_mutually_exclusive_group()
        amount.add_argument("-n", type=int, default=20, help="default: 20")
        amount.add_argument("--all", action="store_true", help=everything)
    usages = add_query(commands, "usages", "the scored sample of one word", _usages)
    usages.add_argument("word", metavar="WORD")
    similar = add_query(commands, "similar", "the stored usages nearest to a new one", _similar)
    similar.add_argument("text", metavar="SENTENCE", help='as in "a <t>plane</t> landed"')
    similar.add_argument("-n", type=int, default=10, help="default: 10")
    similar.add_argument("--language", metavar="CODE", help="only usages in this language of a mixed archive")
    similar.add_argument("--model", help="where the store's model is, if it has moved")
    for parser in (usages, similar):
        parser.add_argument("--period", metavar="P", help="only this period, by its range or a year in it")
        parser.add_argument("--where", action="append", default=[], metavar="FIELD=VALUE")
    add_query(commands, "status", "what a store holds, and its snapshots", _status)


def add_query(commands: Any, name: str, summary: str, handler: Any) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    add_store(parser)
    parser.add_argument("--snapshot", type=int, metavar="N", help="read an earlier snapshot")
    add_format(parser)
    parser.set_defaults(handler=handler)
    return parser


def add_between(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--between", nargs=2, metavar=("P", "Q"), help="default: the main pair, as in `top`")


def open_store(arguments: argparse.Namespace) -> "Store":
    from xllexeme.api import Store

    return Store.open(arguments.store, arguments.snapshot, getattr(arguments, "model", None))


def _top(arguments: argparse.Namespace) -> None:
    store = open_store(arguments)
    options = (arguments.between, arguments.by, arguments.all, arguments.since, arguments.keep_look_alikes)
    print_scores(store, store.top(arguments.n, *options), arguments.format)


def print_scores(store: "Store", rows: "pa.Table", format: str) -> None:
    if format == "table":
        unflagged = rows["flag"].null_count == len(rows)
        one_model = len(store.snapshot.manifest.models) == 1
        rows = rows.drop_columns(["model"] * one_model + ["flag", "reason"] * unflagged)
    print_rows(rows.to_pylist(), format, rows.column_names)


def _turnover(arguments: argparse.Namespace) -> None:
    rows = open_store(arguments).turnover(None if arguments.all else arguments.n, arguments.between)
    print_rows(rows.to_pylist(), arguments.format, rows.column_names)


def _usages(arguments: argparse.Namespace) -> None:
    store = open_store(arguments)
    rows = store.usages(arguments.word, arguments.period, arguments.where)
    _print_usages(rows, arguments.format)
    if arguments.format == "table":
        totals, shown = store.frequencies(arguments.word), Counter(rows["period"].to_pylist())
        print(
            "\n" + "; ".join(f"{period}: {count:,} of {totals[period]:,}" for period, count in shown.items())
        )


def _similar(arguments: argparse.Namespace) -> None:
    filters = (arguments.period, arguments.where, arguments.language)
    found = open_store(arguments).similar(arguments.text, arguments.n, *filters)
    _print_usages(found, arguments.format)


def _print_usages(usages: "pa.Table", format: str) -> None:
    rows, columns = usages.to_pylist(maps_as_pydicts="lossy"), usages.column_names
    if format == "table":
        columns = [
            name for name in ("similarity", "word", "period", "date", "document", "text") if name in columns
        ]
        rows = [row | {"text": in_context(row, _CONTEXT)} for row in rows]
    print_rows(rows, format, columns)


def _status(arguments: argparse.Namespace) -> None:
    status = open_store(arguments).status()
    if arguments.format != "table":
        print_summary(status, arguments.format)
        return
    snapshots = status.pop("snapshots")
    status["settings"] = {
        name: value for name, value in status["settings"].items() if value or name == "seed"
    }
    print_summary(status, "table")
    print()
    print_rows(snapshots, "table")
