"""The commands that date texts by their language."""

import argparse
from typing import Any

from xllexeme import dating
from xllexeme.archive.options import ReadOptions
from xllexeme.cli.output import add_format, print_record, print_rows
from xllexeme.cli.stages import add_setting
from xllexeme.dating.options import FIELDS, MIN_YEARS, THRESHOLD

_SUMMARY = "date undated texts by their language, and find wrongly dated ones"
_CHUNKING = ("language", "chunk_sentences", "seed")
_ACTIONS = {
    "train": ("learn to date texts from a dated archive", ("method", "periods", "unit", *_CHUNKING)),
    "predict": ("give each document a year, a 90%% interval, and whether they are reliable", ("periods",)),
    "evaluate": ("score a model, or cross-validate a method", ("periods", "unit", *_CHUNKING)),
    "audit": ("list the documents whose language disagrees with their date", ("unit", "seed")),
    "features": ("show the ten words of the paper's method by period", ("periods", *_CHUNKING)),
    "control": ("predict a chunk's document with the paper's method", _CHUNKING),
}
_SUSPECT = ("document", "date", "year", "year_low", "year_high", "reliable", "gap", "score", "words")


def add_commands(commands: Any) -> None:
    actions = commands.add_parser("date", help=_SUMMARY, description=_SUMMARY).add_subparsers(
        dest="action", required=True, metavar="ACTION"
    )
    add = {}
    for name, (summary, settings) in _ACTIONS.items():
        parser = actions.add_parser(name, help=summary, description=summary.replace("%%", "%"))
        add[name] = parser.add_argument
        metavar = "PATH" if name == "predict" else "ARCHIVE"
        parser.add_argument("archive", metavar=metavar, help="a folder, a file or an s3:// location")
        add_format(parser)
        for setting in settings:
            add_setting(parser, FIELDS[setting])
        reading = parser.add_argument_group("reading")
        for field in ReadOptions.options().values():
            add_setting(reading, field)
        parser.set_defaults(handler=_handle)
    add["train"]("--out", required=True, metavar="MODEL", help="the model's file")
    add["predict"]("--model", required=True, help="a file from `date train`")
    add["evaluate"]("--model", help="score this model, in place of cross-validating")
    add["evaluate"]("--method", action="append", default=[], metavar="NAMES", help="of default, paper, bayes")
    add["evaluate"](
        "--split",
        action="append",
        default=[],
        metavar="KINDS",
        help="of document, author and the paper's chunk (default: document,author)",
    )
    add["audit"]("--model", help="judge with this model of other documents, in place of cross-validating")
    add["audit"](
        "--threshold", type=float, default=THRESHOLD, metavar="X", help=f"least score (default: {THRESHOLD})"
    )
    add["audit"](
        "--min-years", type=int, default=MIN_YEARS, metavar="N", help=f"least gap (default: {MIN_YEARS})"
    )
    add["features"]("--plot", metavar="FILE", help="also draw them, as .svg, .png or .pdf")


def _handle(arguments: argparse.Namespace) -> None:
    options = dict(vars(arguments))
    action, archive, format, *_ = map(options.pop, ("action", "archive", "format", "command", "handler"))
    if action == "train":
        dater = dating.train(archive, **options)
        periods = [period.label for period in dater.periods]
        counts = {
            "documents": dater.documents,
            "sampled": len(dater.seen),
            "words": len(dater.model.vocabulary),
        }
        print_record({"model": options["out"], **counts, "periods": periods}, format)
    elif action == "predict":
        print_rows(dating.Dater.load(options.pop("model")).predict(archive, **options), format)
    else:
        rows = getattr(dating, action)(archive, **options)
        print_rows(rows, format, _SUSPECT if action == "audit" else None)
