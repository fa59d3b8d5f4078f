"""The `curate` commands keep what users make of a word's senses."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from xllexeme.cli.flags import model_flag, open_store, query_flags, word_argument
from xllexeme.cli.output import in_context, print_record, print_rows
from xllexeme.cli.parsing.command import Group, command
from xllexeme.cli.parsing.parameters import flag, positional, switch, together
from xllexeme.cli.parsing.values import FILE, FREE_TEXT, WHOLE
from xllexeme.common.errors import UserError

if TYPE_CHECKING:
    from xllexeme.queries.curate.curator import Curator

# Characters on each side of the word.
_CONTEXT = 30
_SENSE_HELP = "its number as `profile` shows it, or its name"
_USAGE_HELP = "its document as `usages` shows it, DOCUMENT:START, DOCUMENT@N, or its row as JSON"

_sense_argument = positional("sense", "SENSE", type=FREE_TEXT, help=_SENSE_HELP)
_senses_argument = positional("senses", "SENSE", type=FREE_TEXT, nargs=-1, required=True, help=_SENSE_HELP)
_text_flag = flag(
    "--text", type=FREE_TEXT, help="a part of the usage's sentence, if its document has several"
)
_store_flags = together(query_flags, model_flag)
_decision_arguments = together(
    word_argument,
    _sense_argument,
    positional("usage", "USAGE", type=FREE_TEXT, help=_USAGE_HELP),
    _text_flag,
    _store_flags,
)


@command("xllexeme curate name plane 2 aircraft --store store/")
@word_argument
@_sense_argument
@positional("name", "NAME", type=FREE_TEXT, nargs=-1, required=True, help="one word or several")
@_store_flags
def name(word: str, sense: str, name: Sequence[str], format: str, **place: Any) -> None:
    """Give a sense a name."""
    _print_step(_curator(**place).name(word, sense, " ".join(name)), format)


@command("xllexeme curate merge plane 2 3 --store store/")
@word_argument
@_senses_argument
@_store_flags
def merge(word: str, senses: Sequence[str], format: str, **place: Any) -> None:
    """Make several senses one, with the number of the first."""
    _print_step(_curator(**place).merge(word, *senses), format)


@command(
    "xllexeme curate split plane 2 --store store/", "xllexeme curate split plane 2 letter-17 --store store/"
)
@word_argument
@_sense_argument
@positional("like", "USAGE", type=FREE_TEXT, nargs=-1, help=f"an example of the new sense: {_USAGE_HELP}")
@flag("--into", type=WHOLE, default=2, help="senses to make of it, if there is no example")
@_text_flag
@_store_flags
def split(
    word: str, sense: str, like: Sequence[str], into: int, text: str | None, format: str, **place: Any
) -> None:
    """Divide a sense."""
    _print_step(_curator(**place).split(word, sense, *like, into=into, text=text), format)


@command(
    "xllexeme curate move plane letter-17 2 --store store/",
    'xllexeme curate move plane letter-17 new --text "a higher plane" --store store/',
)
@word_argument
@positional("usages", "USAGE", type=FREE_TEXT, nargs=-1, required=True, help=_USAGE_HELP)
@positional("sense", "SENSE", type=FREE_TEXT, help=f"{_SENSE_HELP}, or `new`")
@_text_flag
@_store_flags
def move(word: str, usages: Sequence[str], sense: str, text: str | None, format: str, **place: Any) -> None:
    """Move single usages to another sense."""
    _print_step(_curator(**place).move(word, usages, sense, text), format)


@command("xllexeme curate dismiss plane 2 --store store/")
@word_argument
@_senses_argument
@_store_flags
def dismiss(word: str, senses: Sequence[str], format: str, **place: Any) -> None:
    """Keep a sense out of `emerging`."""
    _print_step(_curator(**place).dismiss(word, *senses), format)


@command("xllexeme curate accept plane 2 letter-17 --store store/")
@_decision_arguments
def accept(word: str, sense: str, usage: str, text: str | None, format: str, **place: Any) -> None:
    """Make a usage the first attestation of a sense."""
    _print_step(_curator(**place).accept(word, sense, usage, text), format)


@command("xllexeme curate reject plane 2 letter-17 --store store/")
@_decision_arguments
def reject(word: str, sense: str, usage: str, text: str | None, format: str, **place: Any) -> None:
    """Rule a usage out as the first attestation of a sense."""
    _print_step(_curator(**place).reject(word, sense, usage, text), format)


@command("xllexeme curate undo plane --store store/", "xllexeme curate undo plane 3 --store store/")
@word_argument
@positional(
    "step", "STEP", type=WHOLE, required=False, help="its number in `curate list` (default: the last)"
)
@_store_flags
def undo(word: str, step: int | None, format: str, **place: Any) -> None:
    """Take back a word's last step."""
    _print_step(_curator(**place).undo(word, step), format)


@command("xllexeme curate list --store store/", "xllexeme curate list plane --all --store store/")
@positional("words", "WORD", nargs=-1, help="only these words")
@switch("--all", help="also list the steps that were undone")
@_store_flags
def list_(words: Sequence[str], all: bool, format: str, **place: Any) -> None:
    """List the steps, and say which cannot be placed."""
    steps = _curator(**place).list(words, all)
    _print_steps(steps.to_pylist(), format, steps.column_names)


@command("xllexeme curate export senses.json --store store/")
@positional("file", "FILE", type=FILE, required=False, help="the file to write")
@flag("--out", type=FILE, metavar="FILE", excludes="file", help="the same as FILE")
@flag("--word", "words", metavar="WORD", multiple=True, help="only this word; may repeat")
@_store_flags
def export(file: str | None, out: str | None, words: Sequence[str], format: str, **place: Any) -> None:
    """Write the curation to a file."""
    target = file or out
    if not target:
        raise UserError("FILE is required (see xllexeme curate export --help)")
    print_record(_curator(**place).export(target, words), format)


@command("xllexeme curate import senses.json --store store/")
@positional("file", "FILE", type=FILE, help="what `curate export` wrote")
@_store_flags
def import_(file: str, format: str, **place: Any) -> None:
    """Add the curation of an export."""
    print_record(_curator(**place).import_(file), format)


def _curator(store: str, snapshot: int | None, model: str | None) -> "Curator":
    return open_store(store, snapshot, model).curate


def _print_step(step: dict[str, Any], format: str) -> None:
    if format == "json":
        print_record(step, format)
    else:
        _print_steps([step], format, list(step))


def _print_steps(steps: list[dict[str, Any]], format: str, columns: list[str]) -> None:
    """Print rows of `list`. A table leaves out the columns that say nothing."""
    if format != "json":
        steps = [step | {"usages": "; ".join(map(_quoted, step["usages"])) or None} for step in steps]
    if format == "table" and steps:
        columns = [column for column in columns if any(step[column] is not None for step in steps)]
    print_rows(steps, format, columns)


def _quoted(usage: dict[str, Any]) -> str:
    return f"{usage['document']}: {in_context(usage, _CONTEXT).strip()}"


# Python has its own use for these names.
list_.name = "list"
import_.name = "import"

curate = Group(
    "curate",
    {
        "Senses": [name, merge, split, move, dismiss],
        "First attestations": [accept, reject],
        "The steps": [undo, list_, export, import_],
    },
    help="Name and correct a word's senses, for good.",
    examples=["xllexeme curate name plane 2 aircraft --store store/"],
)
