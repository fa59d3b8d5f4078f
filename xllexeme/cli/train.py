"""This command trains a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xllexeme.cli.declared import declared_flags
from xllexeme.cli.flags import format_flag
from xllexeme.cli.output import print_rows
from xllexeme.cli.parsing.command import command
from xllexeme.cli.parsing.parameters import flag, positional
from xllexeme.cli.parsing.values import FILE, Location
from xllexeme.training.recipe import Recipe
from xllexeme.training.recipe_file import read_recipe

# The recipe's `data` is given by position.
_RECIPE_FLAGS = [option for option in Recipe.options().values() if option.name != "data"]


@command(
    "xllexeme train --development my-wug/ --base small --kind one-pass --lora-rank 8 --out my-model",
    "xllexeme train --config conf/xl-lexeme.toml --data-folder data/ --out xl-lexeme-again",
)
@positional(
    "data",
    "DATA",
    type=FILE,
    nargs=-1,
    help="WiC, XL-WiC, MCL-WiC, AM2iCo, SemCor or WUG files or folders, in place of the recipe's",
)
@flag(
    "--out",
    type=Location(folder=True, as_path=True),
    required=True,
    metavar="DIR",
    help="a new folder for the model",
)
@flag("--config", type=FILE, metavar="FILE.toml", help="a recipe, which flags override")
@format_flag
@declared_flags(_RECIPE_FLAGS, heading="Recipe", several=["development"])
def train(data: Sequence[str], out: Path, config: str | None, format: str, **flags: Any) -> None:
    """Train a model on annotated usages; the same command resumes an interrupted run.

    The recipe's defaults are those of the XL-LEXEME paper.
    """
    if data:
        flags["data"] = data
    recipe = read_recipe(config, flags)
    # A mistake in the recipe is named before the wait for torch.
    from xllexeme.training.runner import train as train_model

    print_rows(train_model(recipe, out.expanduser()), format)
