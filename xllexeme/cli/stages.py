"""The commands that run Spark: run, the four stages, and plan."""

import argparse
from collections.abc import Iterable
from typing import Any

from xllexeme.cli.output import add_format, print_record
from xllexeme.common.options import Option, flag
from xllexeme.settings import Settings

FIELDS = Settings.options()
MACHINE = [name for name, option in FIELDS.items() if option.declared.step is None]
ENCODING = [name for name, option in FIELDS.items() if option.declared.step == "encode"]

_COMMANDS = {
    "run": ("run every stage; running it again refreshes the store", FIELDS),
    "extract": ("read the archive, count its words and sample their usages", FIELDS),
    "encode": ("encode the sampled usages that have no vector yet", (*ENCODING, *MACHINE)),
    "index": ("index the vectors for `similar`", MACHINE),
    "score": ("score every word between every pair of periods", MACHINE),
    "plan": ("say what a run would read and encode, and how long it would take", FIELDS),
}


def add_commands(commands: Any) -> None:
    for name, (summary, settings) in _COMMANDS.items():
        parser = commands.add_parser(name, help=summary, description=summary)
        if settings is FIELDS:
            parser.add_argument("archive", metavar="ARCHIVE", help="a folder, a file or an s3:// location")
        if name != "plan":
            add_store(parser)
        if name in ("run", "extract"):
            parser.add_argument("--append", action="store_true", help="add these files and delete nothing")
            parser.add_argument(
                "--confirm", action="store_true", help="go on though most files are gone or bad"
            )
        parser.add_argument("--config", metavar="FILE.toml", help="settings, which flags override")
        parser.add_argument("--verbose", action="store_true", help="show Spark's log")
        add_format(parser)
        _add_settings(parser, settings)
        parser.set_defaults(handler=_handle)


def add_store(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", required=True, metavar="DIR", help="a folder or an s3:// location")


def print_summary(summary: dict[str, Any], format: str) -> None:
    if format == "table":
        summary = {name: value for name, value in summary.items() if value != {}} | {
            "rejected": len(summary["rejected"])
        }
    print_record(summary, format)


def _add_settings(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    group = parser.add_argument_group("settings", 'The store remembers them; "" restores a default.')
    for name in sorted(names, key=lambda name: list(FIELDS).index(name) < list(FIELDS).index("language")):
        add_setting(group, FIELDS[name])


def add_setting(group: Any, field: Option) -> None:
    default = f" (default: {field.default})" if field.default or field.name == "seed" else ""
    group.add_argument(
        flag(field.name),
        action="append" if field.name == "where" else "store",
        default=argparse.SUPPRESS,
        metavar=field.declared.metavar,
        help=field.declared.help + default,
    )


def _handle(arguments: argparse.Namespace) -> None:
    options = dict(vars(arguments))
    command, format, _ = (options.pop(name) for name in ("command", "format", "handler"))
    if command == "plan":
        from xllexeme.pipeline.plan import plan

        print_summary(plan(**options), format)
        return
    from xllexeme.pipeline.run import run

    if command != "run":
        options["stages"] = [command]
    print_summary(run(options.pop("archive", None), **options), format)
