"""The `date` commands date texts by their language."""

from typing import Any

from xllexeme import dating
from xllexeme.archive.options import ReadOptions
from xllexeme.cli.declared import declared_flags
from xllexeme.cli.flags import LOCATION_HELP, archive_argument, format_flag
from xllexeme.cli.output import print_record, print_rows
from xllexeme.cli.parsing.command import Group, command
from xllexeme.cli.parsing.parameters import Decorator, flag, positional, together
from xllexeme.cli.parsing.values import FILE, WHOLE, Real, Suggested
from xllexeme.dating.options import METHODS, MIN_YEARS, SPLITS, THRESHOLD, Options

_CHUNKING = ("language", "chunk_sentences", "seed")
_AUDIT_COLUMNS = ("document", "date", "year", "year_low", "year_high", "reliable", "gap", "score", "words")


def _dating_flags(*names: str) -> Decorator:
    """Return --format, the flags of these dating options, and those for reading files."""
    options = Options.options()
    return together(
        format_flag,
        declared_flags([options[name] for name in names], heading="Settings for dating"),
        declared_flags(ReadOptions.options().values()),
    )


@command("xllexeme date train archive/ --out dates.model")
@archive_argument
@flag("--out", type=FILE, required=True, metavar="MODEL", help="the model's file")
@_dating_flags("method", "periods", "unit", *_CHUNKING)
def train(archive: str, out: str, format: str, **settings: Any) -> None:
    """Learn to date texts from a dated archive."""
    dater = dating.train(archive, out, **settings)
    summary = {
        "model": out,
        "documents": dater.documents,
        "sampled": len(dater.seen),
        "words": len(dater.model.vocabulary),
        "periods": [period.label for period in dater.periods],
    }
    print_record(summary, format)


@command("xllexeme date predict letters/ --model dates.model")
@positional("archive", "PATH", type=FILE, help=LOCATION_HELP)
@flag("--model", type=FILE, required=True, metavar="MODEL", help="a file from `date train`")
@_dating_flags("periods")
def predict(archive: str, model: str, format: str, **settings: Any) -> None:
    """Give each document a year, a 90% interval, and whether they are reliable."""
    print_rows(dating.Dater.load(model).predict(archive, **settings), format)


@command(
    "xllexeme date evaluate archive/ --method default,paper --split author",
    "xllexeme date evaluate other-archive/ --model dates.model",
)
@archive_argument
@flag("--model", type=FILE, metavar="MODEL", help="score this model, in place of cross-validating")
@flag("--method", type=Suggested(METHODS), multiple=True, metavar="NAMES", help=f"of {', '.join(METHODS)}")
@flag(
    "--split",
    type=Suggested(SPLITS),
    multiple=True,
    metavar="KINDS",
    help="of document, author and the paper's chunk (default: document,author)",
)
@_dating_flags("periods", "unit", *_CHUNKING)
def evaluate(archive: str, format: str, **options: Any) -> None:
    """Score a model, or cross-validate a method."""
    print_rows(dating.evaluate(archive, **options), format)


@command("xllexeme date audit archive/ --min-years 30")
@archive_argument
@flag(
    "--model",
    type=FILE,
    metavar="MODEL",
    help="judge with this model of other documents, in place of cross-validating",
)
@flag("--threshold", type=Real(), default=THRESHOLD, help="least score")
@flag("--min-years", type=WHOLE, default=MIN_YEARS, help="least gap")
@_dating_flags("unit", "seed")
def audit(archive: str, format: str, **options: Any) -> None:
    """List the documents whose language disagrees with their date."""
    print_rows(dating.audit(archive, **options), format, _AUDIT_COLUMNS)


@command("xllexeme date features archive/ --plot features.svg")
@archive_argument
@flag("--plot", type=FILE, metavar="FILE", help="also draw them, as .svg, .png or .pdf")
@_dating_flags("periods", *_CHUNKING)
def features(archive: str, format: str, **options: Any) -> None:
    """Show the ten words of the paper's method by period."""
    print_rows(dating.features(archive, **options), format)


@command("xllexeme date control archive/")
@archive_argument
@_dating_flags(*_CHUNKING)
def control(archive: str, format: str, **settings: Any) -> None:
    """Predict a chunk's document with the paper's method."""
    print_rows(dating.control(archive, **settings), format)


date = Group(
    "date",
    {"Date texts": [train, predict, audit], "Measure the methods": [evaluate, features, control]},
    help="Date undated texts by their language, and find wrongly dated ones.",
    examples=[
        "xllexeme date train archive/ --out dates.model",
        "xllexeme date predict letters/ --model dates.model",
    ],
)
