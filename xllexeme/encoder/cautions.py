"""What is known against using a model on a language."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from xllexeme.encoder.model_files import TRAINING_RECORD

_XL_LEXEME_SHAPE = {"vocab_size": 250004, "num_hidden_layers": 24}
_LABSE = "sentence-transformers/LaBSE"
# From its model card, with our codes for Norwegian and Serbo-Croatian.
_LABSE_LANGUAGES = """
af am ar as az be bg bn bo bs ca ceb co cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha haw hbs he
hi hmn hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms mt my nb ne nl
nn no ny or pa pl pt ro ru rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tl tr tt ug uk ur uz vi wo
xh yi yo zh zu
"""
_CHECK_FIRST = "check it on annotated words with `xllexeme evaluate` before you trust the ranking"


class Lineage(NamedTuple):
    """A model's lineage runs from it, through any adapters, to the whole model at the root."""

    name: str
    # The model's folder, then that of its base, and so on.
    folders: list[Path]
    root_name: str
    read_root_config: Callable[[], dict[str, Any]]


def cautions(lineage: Lineage, language: str) -> list[str]:
    """Return a warning for each known reason to distrust a model's rankings in this language."""
    found = []
    if not any(_has_training_record(folder) or _has_markers(folder) for folder in lineage.folders):
        found.append(
            f"{lineage.name} shows no sign of training for word meaning, and such models rank change "
            "badly: use --model small, or train it with `xllexeme train`"
        )
    if language == "la" and _is_xl_lexeme(lineage):
        found.append(
            "XL-LEXEME is known to fail on Latin (its paper reports a Spearman correlation of -.06): "
            + _CHECK_FIRST
        )
    if lineage.root_name == _LABSE and language not in _LABSE_LANGUAGES.split():
        found.append(f"{lineage.name} was not trained on the language {language!r}: {_CHECK_FIRST}")
    return found


def _has_training_record(folder: Path) -> bool:
    return (folder / TRAINING_RECORD).is_file()


def _has_markers(folder: Path) -> bool:
    files = (folder / name for name in ("added_tokens.json", "tokenizer.json"))
    return any(file.is_file() and b'"</t>"' in file.read_bytes() for file in files)


def _is_xl_lexeme(lineage: Lineage) -> bool:
    """Know the root by its shape as well as its name, because users keep copies in folders."""
    has_shape = _XL_LEXEME_SHAPE.items() <= lineage.read_root_config().items()
    has_name = lineage.root_name.rstrip("/").lower().endswith("xl-lexeme")
    return (has_shape or has_name) and not _has_training_record(lineage.folders[-1])
