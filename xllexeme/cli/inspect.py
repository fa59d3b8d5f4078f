"""This command shows what a run would make of an archive."""

from typing import Any

from xllexeme.cli.declared import declared_flags
from xllexeme.cli.flags import archive_argument, config_flag, format_flag
from xllexeme.cli.output import print_record
from xllexeme.cli.parsing.command import command
from xllexeme.cli.parsing.parameters import switch
from xllexeme.settings import Settings


@command("xllexeme inspect archive/", "xllexeme inspect posts.jsonl.zst --text-field body --json")
@archive_argument
@config_flag
@format_flag
@switch("--json", help="the same as --format json")
@declared_flags(Settings.options().values(), heading="Settings of the machine", any_seed=True)
def inspect(archive: str, format: str, json: bool, **options: Any) -> None:
    """Show in seconds what a run would make of the files.

    It takes all of a run's settings, and needs no Spark and no model. A large archive is sampled.
    """
    from xllexeme.inspection.survey import inspect as inspect_archive
    from xllexeme.inspection.wording import long_form

    facts = inspect_archive(archive, **options)
    if json or format != "table":
        print_record(facts, "json" if json else format)
    else:
        print("\n".join(long_form(facts)))
