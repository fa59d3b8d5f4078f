"""The commands that write files from a store: report and export."""

import argparse
from dataclasses import fields
from typing import Any

from xllexeme.cli.output import print_record
from xllexeme.cli.queries import add_between, add_query, open_store
from xllexeme.cli.senses import add_lexicon
from xllexeme.common.errors import UserError
from xllexeme.report.options import ReportOptions


def add_commands(commands: Any) -> None:
    report = add_query(
        commands, "report", "write a site that shows what changed, and opens from disk", _report
    )
    add_between(report)
    for name, help in {
        "pages": "words that get a page, from the top",
        "quote-words": "words that a quotation keeps on each side; 0 leaves quotations out",
        "glosses": "words whose senses get a dictionary's gloss, if there is a lexicon",
    }.items():
        usual = getattr(ReportOptions, name.replace("-", "_"))
        report.add_argument(
            f"--{name}", type=int, default=usual, metavar="N", help=f"{help} (default: {usual})"
        )
    add_lexicon(report)
    export = add_query(commands, "export", "write scores, usages or vectors for other tools", _export)
    export.add_argument(
        "kinds", nargs="*", default=["matrices"], metavar="KIND", help="matrices (default), usages or vectors"
    )
    chosen = export.add_mutually_exclusive_group()
    chosen.add_argument("--words", metavar="A,B,C", help="only these words, or those of a file")
    chosen.add_argument("-n", type=int, help="only the N most changed words")
    export.add_argument(
        "--no-text", dest="quoting", action="store_false", help="leave out sentences, phrases and metadata"
    )
    for parser in (report, export):
        parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write into")


def _report(arguments: argparse.Namespace) -> None:
    options = {field.name: getattr(arguments, field.name) for field in fields(ReportOptions)}
    print_record(open_store(arguments).report(arguments.out, **options), arguments.format)


def _export(arguments: argparse.Namespace) -> None:
    from xllexeme.settings import Settings

    store, words = open_store(arguments), None
    if arguments.words is not None:
        settings = Settings.of(
            {"words": arguments.words, "encoding": store.snapshot.manifest.settings.encoding}
        )
        if not (words := settings.listed(settings.words)):
            raise UserError("--words names no word")
    elif arguments.n is not None:
        words = store.top(arguments.n)["word"].to_pylist()
    print_record(store.export(arguments.out, arguments.kinds, words, arguments.quoting), arguments.format)
