"""The arguments that commands of several groups share."""

from typing import TYPE_CHECKING

from xllexeme.cli.output import FORMATS
from xllexeme.cli.parsing.parameters import GENERAL, Decorator, flag, positional, together
from xllexeme.cli.parsing.values import FILE, FOLDER, FREE_TEXT, WHOLE, Choice, Suggested
from xllexeme.cli.without_pandas import keep_pandas_out
from xllexeme.settings import Settings

if TYPE_CHECKING:
    from xllexeme.api import Store

LOCATION_HELP = "a folder, a file or an s3:// location"

archive_argument = positional("archive", "ARCHIVE", type=FILE, help=LOCATION_HELP)
word_argument = positional("word", "WORD", help="in any letter case or inflected form")
format_flag = flag("--format", type=Choice(FORMATS), default="table", help="how to print the result")
config_flag = flag("--config", type=FILE, metavar="FILE.toml", help="settings, which flags override")
store_flag = flag("--store", type=FOLDER, required=True, metavar="DIR", help="a folder or an s3:// location")
snapshot_flag = flag("--snapshot", type=WHOLE, metavar="N", help="read an earlier snapshot")
query_flags = together(store_flag, snapshot_flag, format_flag)
between_flag = flag(
    "--between", nargs=2, metavar="P Q", help="two periods (default: the main pair, as in `top`)"
)
period_flag = flag("--period", metavar="P", help="only this period, by its range or a year in it")
where_flag = flag(
    "--where",
    type=FREE_TEXT,
    multiple=True,
    metavar="FIELD=VALUE",
    help="only documents with this metadata; may repeat",
)
sense_flag = flag(
    "--sense", type=FREE_TEXT, metavar="ID", help="only this sense, by its id in `profile` or its name"
)
model_flag = flag("--model", type=FILE, metavar="MODEL", help="where the store's model is, if it has moved")
encoding_flag = flag("--encoding", default="utf-8", metavar="NAME", help="encoding of text files")
lexicon_flags = together(
    flag(
        "--wordnet", type=FOLDER, metavar="DIR", group="Lexicon", help="a copy of WordNet 3.0, packed or not"
    ),
    flag(
        "--omw",
        type=FOLDER,
        metavar="DIR",
        group="Lexicon",
        help="a copy of the Open Multilingual Wordnet's .tab files",
    ),
)


def since_flag(effect: str, group: str = GENERAL) -> Decorator:
    """Return the flag that names an earlier snapshot, with what it does in one command."""
    return flag(
        "--since",
        type=Suggested(["yesterday"]),
        metavar="WHEN",
        group=group,
        help=f"{effect}: a snapshot's number, a date or `yesterday`",
    )


def _machine_flag(name: str) -> Decorator:
    """Return the flag of one of a run's settings, for a command that hands it straight to a model."""
    option = Settings.options()[name]
    return flag(
        f"--{name}",
        type=Suggested(option.declared.choices, any_case=True),
        default=option.default,
        metavar="|".join(option.declared.choices),
        group="Machine",
        help=option.declared.help,
    )


machine_flags = together(_machine_flag("device"), _machine_flag("precision"))


def open_store(store: str, snapshot: int | None, model: str | None = None) -> "Store":
    """Open the snapshot that `query_flags` name."""
    from xllexeme.api import Store

    keep_pandas_out()
    return Store.open(store, snapshot, model)
