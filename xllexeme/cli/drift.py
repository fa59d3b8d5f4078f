"""The commands that show one word: drift and profile."""

import argparse
from typing import TYPE_CHECKING, Any

from xllexeme.change.measures import MEASURES
from xllexeme.cli.output import in_context, print_record, print_rows
from xllexeme.cli.queries import add_between, add_query, open_store, print_scores
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log

if TYPE_CHECKING:
    import pyarrow as pa

    from xllexeme.api import Store

_CONTEXT, _NEIGHBOURS = 35, 5


def add_commands(commands: Any) -> None:
    drift = add_query(commands, "drift", "one word's change between every pair of periods", _drift)
    drift.add_argument("--by", type=str.lower, choices=MEASURES, default="shift", help="the matrix's score")
    drift.add_argument("--beside", metavar="WORD", help="also show this word, such as a translation")
    drift.add_argument("--beside-store", metavar="DIR", help="the store of that word, if it is another")
    profile = add_query(commands, "profile", "one word's senses, intervals and nearest words", _profile)
    add_between(profile)
    for parser in (drift, profile):
        parser.add_argument("word", metavar="WORD")


def _drift(arguments: argparse.Namespace) -> None:
    import pyarrow as pa

    store = open_store(arguments)
    sides = [(store, arguments.word)]
    if arguments.beside:
        sides.append(
            (store.open(arguments.beside_store) if arguments.beside_store else store, arguments.beside)
        )
    elif arguments.beside_store:
        raise UserError("--beside-store needs --beside, the word to show from it")
    tables = [own.drift(word, arguments.by) for own, word in sides]
    rows = pa.concat_tables(tables)
    if arguments.beside:
        from xllexeme.queries.translations import with_distances

        rows = with_distances(rows, *((own.snapshot, word) for own, word in sides))
    if len(rows) and rows["p"].null_count == len(rows):
        log.warning("too few documents to test: p, q and change are null")
    if arguments.format == "table":
        for (own, word), scores in zip(sides, tables, strict=True):
            _print_matrix(own, word, scores, arguments.by)
    print_scores(store, rows, arguments.format)
    if arguments.format == "table":
        for (own, word), scores in zip(sides, tables, strict=True):
            if len(scores):
                _print_senses(own.profile(word, nearest=False))


def _print_matrix(store: "Store", word: str, scores: "pa.Table", by: str) -> None:
    cells = {frozenset((row["period_a"], row["period_b"])): row[by] for row in scores.to_pylist()}
    matrix = [
        {by: a, "usages": count} | {b: cells.get(frozenset((a, b))) for b in store.periods}
        for a, count in store.frequencies(word).items()
    ]
    print_rows(matrix, "table")
    print()


def _profile(arguments: argparse.Namespace) -> None:
    profile = open_store(arguments).profile(arguments.word, arguments.between)
    if arguments.format != "table":
        print_record(profile, arguments.format)
        return
    scores = profile["scores"]
    print_rows(profile["periods"], "table")
    print()
    bounds = {name: scores["intervals"].get(name, (None, None)) for name in MEASURES}
    rows = [
        {"score": name, "value": scores[name], "low": low, "high": high}
        for name, (low, high) in bounds.items()
    ]
    print_rows(rows, "table")
    _print_senses(profile)


def _print_senses(profile: dict[str, Any]) -> None:
    scores, rows = profile["scores"], []
    for sense in profile["senses"]:
        shares = {
            own["period"]: None if share is None else f"{share:.0%}"
            for own, share in zip(profile["periods"], sense["shares"], strict=True)
        }
        near = {
            "near": sense["neighbours"][:_NEIGHBOURS],
            "example": in_context(sense["examples"][0], _CONTEXT),
        }
        rows.append({"sense": sense["sense"]} | shares | near)
    print()
    print_rows(rows, "table")
    earliest = profile["earliest"]
    facts = {
        "verdict": scores["summary"],
        "look-alike": scores["flag"] and f"{scores['flag']}: {scores['reason']}",
        "turned": len(profile["periods"]) > 2 and profile["turned"],
        "earliest": earliest
        and [earliest["date"], earliest["document"], in_context(earliest, _CONTEXT).strip()],
    }
    print()
    print_record({name: fact for name, fact in facts.items() if fact}, "table")
