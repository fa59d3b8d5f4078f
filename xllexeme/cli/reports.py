"""These commands write files from a store: report and export."""

from collections.abc import Sequence
from typing import Any

from xllexeme.cli.flags import between_flag, lexicon_flags, open_store, query_flags
from xllexeme.cli.output import print_record
from xllexeme.cli.parsing.command import command
from xllexeme.cli.parsing.parameters import flag, positional, switch
from xllexeme.cli.parsing.values import FILE, FOLDER, ROWS, WHOLE, Suggested
from xllexeme.common.errors import UserError
from xllexeme.report.options import ReportOptions
from xllexeme.settings import Settings

_out_flag = flag("--out", type=FOLDER, required=True, metavar="DIR", help="the folder to write into")


@command("xllexeme report --store store/ --out report/")
@_out_flag
@query_flags
@between_flag
@flag(
    "--pages",
    type=WHOLE,
    default=ReportOptions.pages,
    group="Content",
    help="words that get a page, from the top",
)
@flag(
    "--quote-words",
    type=WHOLE,
    default=ReportOptions.quote_words,
    group="Content",
    help="words that a quotation keeps on each side; 0 leaves quotations out",
)
@flag(
    "--glosses",
    type=WHOLE,
    default=ReportOptions.glosses,
    group="Content",
    help="words whose senses get a dictionary's gloss, if there is a lexicon",
)
@lexicon_flags
def report(out: str, store: str, snapshot: int | None, format: str, **options: Any) -> None:
    """Write a site that shows what changed, and opens from disk."""
    print_record(open_store(store, snapshot).report(out, **options), format)


@command(
    "xllexeme export --store store/ --out export/",
    "xllexeme export usages vectors --store store/ --out export/ -n 50",
)
@positional(
    "kinds",
    "KIND",
    type=Suggested(["matrices", "senses", "usages", "vectors"]),
    nargs=-1,
    help="matrices (default), senses, usages or vectors",
)
@_out_flag
@query_flags
@flag("--words", type=FILE, metavar="A,B,C", group="Content", help="only these words, or those of a file")
@flag("-n", type=ROWS, excludes="words", group="Content", help="only the N most changed words")
@switch("--no-text", group="Content", help="leave out sentences, phrases and metadata")
def export(
    kinds: Sequence[str],
    out: str,
    store: str,
    snapshot: int | None,
    format: str,
    words: str | None,
    n: int | None,
    no_text: bool,
) -> None:
    """Write scores, senses, usages or vectors for other tools."""
    opened = open_store(store, snapshot)
    chosen = None
    if words is not None:
        settings = Settings.of({"words": words, "encoding": opened.snapshot.manifest.settings.encoding})
        chosen = settings.listed(settings.words)
        if not chosen:
            raise UserError("--words names no word")
    elif n is not None:
        chosen = opened.top(n)["word"].to_pylist()
    print_record(opened.export(out, kinds or ["matrices"], chosen, text=not no_text), format)
