"""What a store shows of a word's senses."""

from xllexeme import Store
from xllexeme.queries.shown_senses import shown_senses
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts


def shown(store, word="plane"):
    [found] = shown_senses(Store.open(store).snapshot, [word])
    return found


def usages(store, word="plane"):
    """The rows of all usages that have a sense."""
    found = shown(store, word)
    cited = cite(Parts(Store.open(store).snapshot), found.word.usages).drop_columns("metadata")
    return cited.append_column("sense", [found.senses]).to_pylist()


def state(store, word="plane"):
    """The sense of each sentence, the names, and the dismissed senses."""
    found = shown(store, word)
    return {row["text"]: row["sense"] for row in usages(store, word)}, found.names, found.dismissed


def members(store, sense, word="plane"):
    return {row["text"] for row in usages(store, word) if row["sense"] == sense}


def log_bytes(store):
    return {path.name: path.read_bytes() for path in (store / "curation").glob("*json*")}
