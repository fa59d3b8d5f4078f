"""The `similarity` commands compare sentences: score, search, train and evaluate."""

import math
import sys
from collections.abc import Sequence
from typing import Any

from xllexeme.cli.align import align
from xllexeme.cli.flags import (
    encoding_flag,
    format_flag,
    lexicon_flags,
    machine_flags,
    snapshot_flag,
    store_flag,
    where_flag,
)
from xllexeme.cli.output import print_record, print_rows
from xllexeme.cli.parsing.command import Group, command
from xllexeme.cli.parsing.parameters import Decorator, flag, positional, switch, together
from xllexeme.cli.parsing.values import FILE, FOLDER, FREE_TEXT, SEED, Choice, Whole
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.similarity.options import EPOCHS, METHODS, ORDERS, SPLITS, TRANSLATION_MODEL

_file_flags = together(encoding_flag, format_flag)
_method_flags = together(
    flag(
        "--method",
        type=Choice(METHODS),
        multiple=True,
        group="Method",
        help="how to score (default: encoder)",
    ),
    flag(
        "--trained",
        type=FOLDER,
        metavar="DIR",
        group="Method",
        help="what `train` wrote; implies --method paper",
    ),
    flag("--order", type=Choice(ORDERS), group="Method", help="the paper's word order (default: dtw)"),
)
# These decide how sentences and their words become vectors.
_vector_flags = together(
    flag(
        "--model",
        type=FILE,
        multiple=True,
        metavar="MODEL",
        group="Vectors",
        help="a sentence encoder; repeat it for the mean of several",
    ),
    flag(
        "--vectors",
        type=FILE,
        several=True,
        metavar="PATH",
        group="Vectors",
        help="`align`'s folder, or aligned .vec files",
    ),
    switch("--keep-function-words", group="Vectors", help="do not drop words such as the and of"),
    switch("--senses", group="Vectors", help="disambiguate the English words with WordNet"),
    lexicon_flags,
    machine_flags,
)


def _data_arguments(split: str) -> Decorator:
    """Return the arguments that name data sets, of which `split` is used by default."""
    kinds = "NTREX, STS or IndicMT Eval data, or a file of translations or of pairs with a rating"
    return together(
        positional("data", "DATA", type=FILE, nargs=-1, required=True, help=kinds),
        flag("--split", type=Choice(SPLITS), default=split, help="the part of NTREX to use"),
    )


@command("xllexeme similarity score pairs.tsv", "xllexeme similarity score pairs.tsv --trained paper/")
@positional("file", "FILE", type=FILE, help="two tab-separated sentences a line; - is standard input")
@_file_flags
@_method_flags
@_vector_flags
def score(file: str, encoding: str, format: str, method: Sequence[str], **setup: Any) -> None:
    """Score each pair of sentences in a file."""
    from xllexeme.similarity.files import read_pairs

    if len(method) > 1:
        raise UserError("`score` takes one --method")
    pairs = read_pairs(file, encoding)
    (scorer,) = _scorers(method, **setup)
    columns = scorer.columns((pair.first, pair.second) for pair in pairs)
    rows: list[dict[str, Any]] = [{"line": pair.line} for pair in pairs]
    for name, column in columns.items():
        for row, value in zip(rows, column.round(6).tolist(), strict=True):
            row[name] = None if math.isnan(value) else value
    for row, pair in zip(rows, pairs, strict=True):
        row.update(first=pair.first, second=pair.second)
    unscored = [row["line"] for row in rows if row["score"] is None]
    if unscored:
        message = "no score for %d pairs, as on line %d: no word of a sentence has a vector"
        log.warning(message, len(unscored), unscored[0])
    print_rows(rows, format)


@command(
    'xllexeme similarity search "It is raining today." --store store/',
    "xllexeme similarity search --file passages.txt --store store/ -n 3",
)
@positional(
    "passage", "PASSAGE", type=FREE_TEXT, required=False, help="one or more sentences, in any language"
)
@flag("--file", type=FILE, metavar="FILE", excludes="passage", help="one passage a line; - is standard input")
@store_flag
@snapshot_flag
@flag("-n", type=Whole(1, sys.maxsize), default=10, help="matches for each passage")
@where_flag
@flag("--model", type=FILE, default=TRANSLATION_MODEL, metavar="MODEL", help="the sentence encoder")
@_file_flags
@machine_flags
def search(
    passage: str | None,
    file: str | None,
    n: int,
    where: Sequence[str],
    encoding: str,
    format: str,
    **options: Any,
) -> None:
    """Find the passages of a store that are closest to a given one."""
    from xllexeme.similarity.files import read_passages

    if file:
        passages = read_passages(file, encoding)
    elif passage is not None:
        passages = {1: passage}
    else:
        raise UserError("PASSAGE or --file is required (see xllexeme similarity search --help)")
    # A mistake in the file is named before the wait for torch.
    from xllexeme.similarity.search import PassageSearch

    found = PassageSearch(**options).find(list(passages.values()), n, where)
    lines = list(passages)
    rows = [row | {"query": lines[row["query"] - 1]} for row in found.to_pylist()]
    columns = found.column_names
    if format == "table":
        columns = ["score", "date", "document", "text"]
        if file:
            columns.insert(0, "query")
    print_rows(rows, format, columns)


@command("xllexeme similarity train translations.tsv --vectors aligned/ --out paper/")
@_data_arguments("train")
@flag("--out", type=FOLDER, required=True, metavar="DIR", help="a new folder")
@flag("--epochs", type=Whole(1), default=EPOCHS, help="passes over the pairs")
@flag("--seed", type=SEED, default=0, help="seed of every random draw")
@_file_flags
@_vector_flags
def train(data: Sequence[str], split: str, out: str, encoding: str, format: str, **options: Any) -> None:
    """Train the paper's CNN and its fusion with word order."""
    datasets = _datasets(data, split, encoding)
    if len({dataset.is_rated for dataset in datasets}) > 1:
        raise UserError("train on translations or on rated pairs, not on both")
    from xllexeme.similarity.training import train as train_model

    pairs = [pair for dataset in datasets for pair in dataset.pairs]
    sentences = [(pair.first, pair.second) for pair in pairs]
    ratings = [pair.rating for pair in pairs] if datasets[0].is_rated else None
    print_record(train_model(sentences, out, ratings, **options), format)


@command("xllexeme similarity evaluate sts2017/ --method encoder --method dtw")
@_data_arguments("test")
@_file_flags
@_method_flags
@_vector_flags
def evaluate(
    data: Sequence[str], split: str, encoding: str, format: str, method: Sequence[str], **setup: Any
) -> None:
    """Measure methods on translations or on rated pairs."""
    datasets = _datasets(data, split, encoding)
    from xllexeme.similarity.evaluation import evaluate as evaluate_scorers

    print_rows(evaluate_scorers(datasets, _scorers(method, **setup)), format)


def _scorers(methods: Sequence[str], **setup: Any) -> list[Any]:
    from xllexeme.similarity.loading import Setup

    return Setup(**setup).scorers(methods)


def _datasets(paths: Sequence[str], split: str, encoding: str) -> list[Any]:
    from xllexeme.similarity.datasets import read_datasets

    datasets = []
    for path in paths:
        datasets += read_datasets(path, split, encoding)
    return datasets


similarity = Group(
    "similarity",
    {"Compare sentences": [score, search], "Build and measure methods": [align, train, evaluate]},
    help="Compare sentences across languages, and find a passage's translations and reprints.",
    examples=["xllexeme similarity score pairs.tsv"],
)
