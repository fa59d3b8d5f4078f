"""A store and its archive, driven through the public commands."""

import json
from pathlib import Path

import pyarrow.parquet as pq

from tests import corpus
from xllexeme import Store

# Every usage is sampled, so the usages of `plane` show every document.
FLAGS = ["--periods", corpus.PERIODS, "--min-count", "1", "--sample", "1000"]


def row(word, year=1990, **fields):
    """A record whose one sentence with `plane` holds a word that no other record has."""
    return {"date": str(year), "text": text(word), **fields}


def text(word):
    return f"The old plane landed near {word} today. The children saw horses by {word} water."


def brief_rows(word):
    """A record in each period, with so few words that a run adds a layer and rewrites no table."""
    return [{"date": year, "text": f"Another {word} plane."} for year in ("1850", "1950")]


def put(path, content):
    """Write a text, some bytes, or rows as JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(record) + "\n" for record in content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def everything_in(folder):
    """All bytes under a folder in lower case, with Parquet files unpacked."""
    pieces = []
    for file in filter(Path.is_file, Path(folder).rglob("*")):
        pieces += [file.name, file.read_bytes().decode("latin-1")]
        if file.suffix == ".parquet":
            rows = pq.read_table(file)
            pieces.append(str(rows.drop_columns({"vector"} & set(rows.column_names)).to_pydict()))
    return "\n".join(pieces).lower()


class Keeper:
    def __init__(self, folder, cli):
        self.folder = folder
        self.archive = folder / "archive"
        self.store = folder / "store"
        self._cli = cli
        self.said = ""

    def attempt(self, *arguments):
        """Give a command's exit status and its result. Its messages go to `said`."""
        status, output, self.said = self._cli(*arguments, "--store", self.store, "--format", "json")
        return status, json.loads(output) if output else None

    def do(self, *arguments):
        status, result = self.attempt(*arguments)
        assert status == 0, self.said
        return result

    def refuse(self, *arguments):
        """Give the messages of a command that must fail."""
        assert self.attempt(*arguments)[0] == 2, self.said
        return self.said

    def extract(self, location=None, *flags):
        """The stage that settles a store's documents is much quicker than a whole run."""
        return self.do("extract", location or self.archive, *flags)

    def append(self, location, *flags):
        return self.extract(location, "--append", *flags)

    def planes(self):
        """The usages of `plane` in the newest snapshot."""
        newest = Store.open(self.store).status()["snapshots"][-1]["snapshot"]
        return Store.open(self.store, newest).usages("plane").to_pylist()

    def words(self):
        """The words of the stored records that `row` made."""
        return sorted(usage["text"].split()[5] for usage in self.planes() if " near " in usage["text"])

    def traces(self, *words):
        held = everything_in(self.store)
        return [word for word in words if word.lower() in held]


def tally(summary):
    return [summary[name] for name in ("documents", "added", "replaced", "removed")]


def held(summary):
    return [rejection["file"] for rejection in summary["rejected"] if rejection["kind"] == "held_back"]
