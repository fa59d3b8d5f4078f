"""The command that trains a model."""

import argparse
from pathlib import Path
from typing import Any

from xllexeme.cli.output import add_format, print_rows
from xllexeme.common.options import flag
from xllexeme.training.recipe_file import FIELDS, read_recipe

_SUMMARY = "train a model on annotated usages; the same command resumes an interrupted run"


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("train", help=_SUMMARY, description=_SUMMARY)
    parser.add_argument(
        "data",
        nargs="*",
        metavar="DATA",
        help="WiC, XL-WiC, MCL-WiC, AM2iCo, SemCor or WUG files or folders, in place of the recipe's",
    )
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="a new folder for the model")
    parser.add_argument("--config", metavar="FILE.toml", help="a recipe, which flags override")
    add_format(parser)
    group = parser.add_argument_group("recipe", "The defaults are those of the XL-LEXEME paper.")
    for name, field in FIELDS.items():
        usual = ",".join(field.default) if isinstance(field.default, tuple) else field.default
        help = field.metadata["declaration"].help + (f" (default: {usual})" if usual else "")
        form: dict[str, Any] = {"metavar": field.metadata["declaration"].metavar}
        if field.type is bool:
            form = {"action": argparse.BooleanOptionalAction}
        elif name == "development":
            form |= {"action": "extend", "nargs": "+"}
        if name != "data":
            group.add_argument(flag(name), default=argparse.SUPPRESS, help=help, **form)
    parser.set_defaults(handler=_handle)


def _handle(arguments: argparse.Namespace) -> None:
    flags = {name: value for name, value in vars(arguments).items() if name in FIELDS and value != []}
    recipe = read_recipe(arguments.config, flags)
    from xllexeme.training.runner import train

    print_rows(train(recipe, arguments.out.expanduser()), arguments.format)
