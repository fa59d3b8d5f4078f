"""The `similarity` commands: score, search, align, train and evaluate."""

import argparse
import math
from collections.abc import Callable
from typing import Any

from xllexeme.cli.output import add_format, print_record, print_rows
from xllexeme.cli.senses import add_lexicon
from xllexeme.cli.stages import add_store
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.settings import Settings
from xllexeme.similarity import options

_SUMMARY = "compare sentences across languages, and find a passage's translations and reprints"
_READING = ("model", "vectors", "keep_function_words", "senses", "wordnet", "omw", "device", "precision")
_DATA = "NTREX, STS or IndicMT Eval data, or a file of translations or of pairs with a rating"


def add_commands(commands: Any) -> None:
    group = commands.add_parser("similarity", help=_SUMMARY, description=_SUMMARY)
    actions = group.add_subparsers(dest="action", required=True, metavar="COMMAND")

    def add(name: str, summary: str, handler: Any) -> argparse.ArgumentParser:
        parser = actions.add_parser(name, help=summary, description=summary)
        parser.add_argument("--encoding", default="utf-8", metavar="NAME", help="default: utf-8")
        add_format(parser)
        parser.set_defaults(handler=handler)
        return parser

    score = add("score", "score each pair of sentences in a file", _score)
    score.add_argument("file", metavar="FILE", help="two tab-separated sentences a line; - is standard input")
    search = add("search", "find the passages of a store that are closest to a given one", _search)
    _add_search(search)
    _add_align(add("align", "map one language's word vectors onto another's", _align))
    train = add("train", "train the paper's CNN and its fusion with word order", _train)
    train.add_argument("--out", required=True, metavar="DIR", help="a new folder")
    train.add_argument("--epochs", type=_count(1), default=options.EPOCHS, help="default: %(default)s")
    train.add_argument("--seed", type=_count(0), default=0, metavar="N")
    evaluate = add("evaluate", "measure methods on translations or on rated pairs", _evaluate)
    for parser, split in ((train, "train"), (evaluate, "test")):
        parser.add_argument("data", nargs="+", metavar="DATA", help=_DATA)
        parser.add_argument(
            "--split", choices=options.SPLITS, default=split, help=f"of NTREX (default: {split})"
        )
    for parser in (score, evaluate):
        form: dict[str, Any] = {"type": str.lower, "action": "append", "default": []}
        parser.add_argument("--method", choices=options.METHODS, help="default: encoder", **form)
        parser.add_argument("--trained", metavar="DIR", help="what `train` wrote; implies --method paper")
        parser.add_argument(
            "--order", type=str.lower, choices=options.ORDERS, help="the paper's (default: dtw)"
        )
    for parser in (score, train, evaluate):
        _add_reading(parser)
    for parser in (score, search, train, evaluate):
        for name in ("device", "precision"):
            parser.add_argument(
                f"--{name}", type=str.lower, default="auto", help=Settings.options()[name].declared.help
            )


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", action="append", default=[], help="a sentence encoder; repeat it for the mean of several")
    add("--vectors", nargs="+", default=[], metavar="PATH", help="`align`'s folder, or aligned .vec files")
    add("--keep-function-words", action="store_true", help="do not drop words such as the and of")
    add("--senses", action="store_true", help="disambiguate the English words with WordNet")
    add_lexicon(parser)


def _add_search(parser: argparse.ArgumentParser) -> None:
    asked, add = parser.add_mutually_exclusive_group(required=True), parser.add_argument
    asked.add_argument("passage", nargs="?", metavar="PASSAGE", help="one or more sentences, in any language")
    asked.add_argument("--file", metavar="FILE", help="one passage a line; - is standard input")
    add_store(parser)
    add("-n", type=_count(1), default=10, help="matches for each passage (default: 10)")
    add("--where", action="append", default=[], metavar="FIELD=VALUE", help="only such documents")
    add("--snapshot", type=int, metavar="N", help="read an earlier snapshot")
    add("--model", default=options.TRANSLATION_MODEL, help="default: %(default)s")


def _add_align(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE.vec", help="word vectors in fastText's text format")
    add("target", metavar="TARGET.vec")
    add("--out", metavar="DIR", help="a new folder for the aligned vectors (default: only measure)")
    add("--method", type=str.lower, choices=options.ALIGNMENTS, default="supervised")
    add("--dictionary", metavar="FILE", help="source words with their translations")
    add("--test", metavar="FILE", help="the dictionary to measure with (default: held-out entries)")
    add("--held-out", type=_count(0), metavar="N", help="default: a fifth of the entries, at most 1,500")
    add("--entries", type=_count(1), metavar="N", help="learn from only this many (default: all)")
    add(
        "--words", type=_count(2), default=options.MOST_WORDS, metavar="N", help="default: %(default)s a file"
    )
    add(
        "--steps", type=_count(1), default=options.ADVERSARIAL_STEPS, metavar="N", help="default: %(default)s"
    )
    add("--seed", type=_count(0), default=0, metavar="N")


def _count(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return number


def _chosen(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def _scorers(arguments: argparse.Namespace) -> list[Any]:
    from xllexeme.similarity.loading import Setup

    return Setup(**_chosen(arguments, *_READING, "trained", "order")).scorers(arguments.method)


def _score(arguments: argparse.Namespace) -> None:
    from xllexeme.similarity.files import read_pairs

    if len(arguments.method) > 1:
        raise UserError("`score` takes one --method")
    pairs = read_pairs(arguments.file, arguments.encoding)
    columns = _scorers(arguments)[0].columns((pair.first, pair.second) for pair in pairs)
    scores = zip(*(column.round(6).tolist() for column in columns.values()), strict=True)
    rows = [
        {"line": pair.line}
        | {name: None if math.isnan(value) else value for name, value in zip(columns, own, strict=True)}
        | {"first": pair.first, "second": pair.second}
        for pair, own in zip(pairs, scores, strict=True)
    ]
    if lacking := [row["line"] for row in rows if row["score"] is None]:
        log.warning(
            "no score for %d pairs, as on line %d: no word of a sentence has a vector",
            len(lacking),
            lacking[0],
        )
    print_rows(rows, arguments.format)


def _search(arguments: argparse.Namespace) -> None:
    from xllexeme.similarity.files import read_passages

    passages = read_passages(arguments.file, arguments.encoding) if arguments.file else {1: arguments.passage}
    from xllexeme.similarity.search import PassageSearch

    search = PassageSearch(**_chosen(arguments, "store", "model", "snapshot", "device", "precision"))
    found, lines = search.find(list(passages.values()), arguments.n, arguments.where), list(passages)
    rows = [row | {"query": lines[row["query"] - 1]} for row in found.to_pylist()]
    shown = ["query"] * bool(arguments.file) + ["score", "date", "document", "text"]
    print_rows(rows, arguments.format, shown if arguments.format == "table" else found.column_names)


def _align(arguments: argparse.Namespace) -> None:
    from xllexeme.similarity.alignment import align
    from xllexeme.similarity.files import read_dictionary

    given = _chosen(
        arguments, "source", "target", "out", "method", "held_out", "entries", "words", "steps", "seed"
    )
    for name, path in _chosen(arguments, "dictionary", "test").items():
        given[name] = read_dictionary(path, arguments.encoding) if path else None
    print_record(align(**given), arguments.format)


def _datasets(arguments: argparse.Namespace) -> list[Any]:
    from xllexeme.similarity.datasets import read_datasets

    return [
        own for path in arguments.data for own in read_datasets(path, arguments.split, arguments.encoding)
    ]


def _train(arguments: argparse.Namespace) -> None:
    datasets = _datasets(arguments)
    if len({dataset.is_rated for dataset in datasets}) > 1:
        raise UserError("train on translations or on rated pairs, not on both")
    from xllexeme.similarity.training import train

    pairs = [pair for dataset in datasets for pair in dataset.pairs]
    ratings = [pair.rating for pair in pairs] if datasets[0].is_rated else None
    given = _chosen(arguments, *_READING, "epochs", "seed")
    print_record(
        train([(p.first, p.second) for p in pairs], arguments.out, ratings, **given), arguments.format
    )


def _evaluate(arguments: argparse.Namespace) -> None:
    datasets = _datasets(arguments)
    from xllexeme.similarity.evaluation import evaluate

    print_rows(evaluate(datasets, _scorers(arguments)), arguments.format)
