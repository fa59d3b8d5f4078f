"""How to make a student: its texts, its sizes and its training, as a TOML file states them."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from xllexeme.common.errors import UserError
from xllexeme.common.options import Options, option
from xllexeme.encoder.precisions import PRECISIONS


@dataclass(frozen=True, kw_only=True)
class Text(Options):
    """A text is a source of sentences, and one `[[text]]` table of a recipe."""

    path: str = option("", "files or a wildcard, which may lead into a tar or zip file")
    sentences: int = option(10_000, "how many sentences to draw, at most", least=1)
    annotated: bool = option(False, "the files are in a format that `xllexeme train` reads")
    skip: str = option("", "a regular expression for the names of files to leave out")
    passage: str = option(".+", "a regular expression for the passages of a plain file")
    markup: str = option("", "a regular expression for what to remove from a passage")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.path:
            raise UserError("each [[text]] needs a path")
        for pattern in (self.skip, self.passage, self.markup):
            try:
                re.compile(pattern)
            except re.error as error:
                raise UserError(f"{pattern!r} is no regular expression: {error}") from error


@dataclass(frozen=True, kw_only=True)
class Training(Options):
    """These are the student's sizes and the hyperparameters of its training."""

    teacher: str = option("small", "the one-pass model to learn from")
    teacher_precision: str = option("fp32", "that of the teacher's products", choices=PRECISIONS)
    width: int = option(256, "the width of the layers", least=1)
    layers: int = option(3, "the number of layers", least=1)
    heads: int = option(4, "the attention heads of a layer", least=1)
    feed_forward: int = option(512, "the width of each feed-forward but the last", least=1)
    last_feed_forward: int = option(1536, "that of the last, which runs on wanted words only", least=1)
    reach: int = option(32, "the farthest distance in pieces with a bias of its own", least=1)
    dimension: int = option(256, "the width of the vectors", least=2)
    sentences: int | None = option(None, "how many of all the drawn sentences to use", least=1)
    common_share: float = option(1e-3, "words with a larger share of the text are sampled", above=0)
    steps: int = option(1000, "the number of steps", least=1)
    batch_tokens: int = option(4096, "the tokens of a step", least=1)
    learning_rate: float = option(4e-3, "the peak learning rate", above=0)
    weight_decay: float = option(0.05, "the decay of the matrices", least=0)
    forgiven: float = option(0.5, "the share of a word's standing error that costs nothing", least=0, most=1)
    precision: str = option("fp32", "that of the student's products", choices=("fp32", "bf16"))
    seed: int = option(0, "the seed of all that is drawn", least=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width % self.heads:
            raise UserError(f"a width of {self.width} cannot be divided among {self.heads} heads")


def read_recipe(file: Path) -> tuple[Training, list[Text]]:
    """Return the settings and the texts of a recipe file."""
    try:
        written = tomllib.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read the recipe {file}: {error}") from error
    tables = written.pop("text", None)
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise UserError(f"the recipe {file} needs one or more [[text]] tables")
    return Training.of(written), [Text.of(table) for table in tables]
