"""Train a student of a one-pass model. The same command resumes an interrupted run."""

import argparse
import logging
import sys
from pathlib import Path

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.training.distilling.recipe import read_recipe
from xllexeme.training.distilling.runner import distil


def main(arguments: list[str] | None = None) -> None:
    """Run the command, and exit with one line if its input is at fault."""
    parser = argparse.ArgumentParser("python -m xllexeme.training.distilling", description=__doc__)
    parser.add_argument("recipe", type=Path, help="a TOML file, such as conf/fast.toml")
    parser.add_argument("--data-folder", type=Path, default=Path(), help="where the recipe's paths start")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the teacher's vectors")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the model")
    given = parser.parse_args(arguments)
    try:
        training, texts = read_recipe(given.recipe)
        record = distil(training, texts, given.data_folder, given.work, given.out)
    except (OSError, UserError) as error:
        sys.exit(f"error: {error}")
    print(f"{given.out}: the loss fell from {record['first_loss']:.4f} to {record['last_loss']:.4f}")


if __name__ == "__main__":
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    main()
