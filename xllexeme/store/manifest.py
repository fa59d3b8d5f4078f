"""A snapshot's file: what it holds, and how damage to it is seen.

`describe/snapshot.py` explains each field, and a new one must be added there too.
"""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple

from xllexeme.common.hashing import hash_data
from xllexeme.settings import Settings
from xllexeme.store.data_files import DataFile
from xllexeme.store.folder import Folder
from xllexeme.store.tables import VECTORS_PREFIX

# Every release has written these.
REQUIRED_FIELDS = {"number", "archive", "settings", "stages", "tables", "files", "periods", "models", "index"}
# Formats 1 and 2 lack the last, which is the layer.
_FILE_ENTRY = (str, int, int, str | int | None, str | int | None, int)
# What a snapshot means by lacking a setting, where that is not today's default.
_EARLIER_SETTINGS = {"vector_bits": "16", "deepen": 0}
# The kinds of arithmetic. All floats count as one, and each way of rounding a model has a name of its own.
FLOAT = "float"
INT8 = "int8v1"


@dataclass(frozen=True)
class Model:
    """A model as the user named it, and the hash of its content that names its table of vectors."""

    name: str
    fingerprint: str
    # Those of each number in its stored vectors.
    bits: int = 16
    arithmetic: str = FLOAT

    @property
    def identity(self) -> str:
        """Two models have the same identity if their vectors may be compared."""
        return self.fingerprint if self.arithmetic == FLOAT else f"{self.fingerprint}-{self.arithmetic}"

    def precision(self, of_floats: str = "auto") -> str:
        """Return the precision in which to load it, given the one that is wanted if it runs in floats."""
        return of_floats if self.arithmetic == FLOAT else "int8"

    @property
    def table(self) -> str:
        """The name of its table of vectors."""
        return VECTORS_PREFIX + self.identity + ("-8" if self.bits == 8 else "")


@dataclass(frozen=True)
class Shard:
    """A file of the index. It holds the codes of the `vectors` numbers from `first` on, dead ones too."""

    first: int
    vectors: int
    file: str
    checksum: str
    # Formats 1 and 2 number the scored usages of each period apart, by word and rank.
    period: str | None = None


class Quantiser(NamedTuple):
    """The trained, empty index that all shards share, and the size of store that it was made for."""

    file: str
    vectors: int
    # Formats 1 and 2 lack it.
    checksum: str | None = None


@dataclass(frozen=True)
class Index:
    """The index behind `similar`. A small one is flat, and has no quantiser."""

    # A hash of the versions and of the model that it holds for, or 0 in formats 1 and 2.
    basis: int = 0
    # The usages that it holds, without dead codes.
    vectors: int = 0
    recall: float = 1.0
    # For ten neighbours, the lists that a query probes and the hits that it rescores.
    probes: int = 1
    shortlist: int = 25
    quantiser: Quantiser | None = None
    shards: list[Shard] = field(default_factory=list)

    @property
    def is_by_period(self) -> bool:
        """Whether it is of format 1 or 2, where the samples table says which usage a code stands for."""
        return not self.basis

    @property
    def kind(self) -> str:
        """The kind of FAISS index."""
        if not self.quantiser:
            return "flat"
        return "IVF,SQ8" if self.is_by_period else "PCA,IVF,SQ4"


@dataclass
class Manifest:
    """All that makes up one state of a store."""

    number: int = 0
    created: str = ""
    archive: str = ""
    settings: Settings = field(default_factory=Settings)
    # A hash of the settings and versions under which the stored sentences were analysed.
    reading: int = 0
    # The version of the rules that named their words, or 0 for those of 0.2.0 or earlier.
    word_rules: int = 0
    # For each finished stage, a hash of the inputs that it was run on.
    stages: dict[str, int] = field(default_factory=dict)
    # For each stage whose tables can be updated by additions, a hash of the settings that they hold for.
    bases: dict[str, int] = field(default_factory=dict)
    # The Delta version of each table that is plain.
    tables: dict[str, int] = field(default_factory=dict)
    # The files of every table, so that a query's time does not grow with Delta's log.
    files: dict[str, list[DataFile]] = field(default_factory=dict)
    periods: dict[str, int] = field(default_factory=dict)
    # The running words of each period, without repeated sentences.
    tokens: dict[str, int] = field(default_factory=dict)
    left_out: dict[str, int] = field(default_factory=dict)
    # The documents that --where keeps, as lists of a first year, a last year and their number.
    years: list[list[int]] = field(default_factory=list)
    # How many of them belong to a unit that may have other documents too.
    in_shared_units: int = 0
    # Whether lower layers and shards may still hold what was derived from documents that are gone.
    holds_traces: bool = False
    # The snapshots that may be the last to hold some sentences, whose vectors must go when they do.
    last_holders: list[int] = field(default_factory=list)
    # The model that scores every word, then the one that confirms its candidates, if there are two.
    models: list[Model] = field(default_factory=list)
    index: Index | None = None
    forgotten: list[int] = field(default_factory=list)
    # A hash of all the other fields, or 0 in a snapshot of 0.2.0 or earlier.
    checksum: int = 0

    @classmethod
    def read(cls, folder: Folder, name: str) -> "Manifest":
        """Read a snapshot's file, or raise a UserError if it is not as a run wrote it."""
        content = folder.read_json(name)
        try:
            return cls._from_json(content)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise folder.damaged(name, "is damaged") from error

    def write(self, folder: Folder, name: str) -> None:
        """Write a snapshot's file whole, with a new checksum."""
        content = self._as_json()
        self.checksum = _checksum(content)
        folder.write_json(name, content | {"checksum": self.checksum})

    @property
    def shards(self) -> list[Shard]:
        """The shards of the index, if there is one."""
        return self.index.shards if self.index else []

    @property
    def has_former_words(self) -> bool:
        """Whether the stored words have the names that 0.2.0 or earlier gave them."""
        return not self.word_rules

    def drop_index(self) -> None:
        """Leave the snapshot without an index, which the next run builds from the vectors."""
        self.index = None
        self.stages.pop("index", None)
        self.files.pop("indexed", None)

    @classmethod
    def _from_json(cls, content: dict[str, Any]) -> "Manifest":
        if REQUIRED_FIELDS - content.keys():
            raise ValueError("a field is missing")
        blank = cls()._as_json()
        if any(type(value) is not type(blank[name]) for name, value in content.items()):
            raise TypeError("a field is of the wrong type")
        if content["tables"].keys() - content["files"].keys():
            raise ValueError("a table lacks its files")
        if content.get("checksum", 0) not in (0, _checksum(content)):
            raise ValueError("the checksum differs")
        typed: dict[str, Any] = {
            "settings": Settings.from_remembered(_EARLIER_SETTINGS | content["settings"]),
            "files": {name: list(map(_data_file, files)) for name, files in content["files"].items()},
            "models": [Model(**model) for model in content["models"]],
            "index": _index_from_json(content["index"]) if content["index"] else None,
        }
        # Formats 1 and 2 kept no record of it, so any earlier snapshot may be one.
        assumed: dict[str, Any] = (
            {} if "last_holders" in content else {"last_holders": [*range(content["number"])]}
        )
        return cls(**content | assumed | typed)

    def _as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "settings": self.settings.remembered(),
            "models": list(map(asdict, self.models)),
            "index": _index_as_json(self.index) if self.index else {},
        }


def _checksum(content: dict[str, Any]) -> int:
    return hash_data({name: value for name, value in content.items() if name != "checksum"})


def _data_file(entry: list[Any]) -> DataFile:
    if len(entry) < len(_FILE_ENTRY) - 1:
        raise ValueError("a file's entry is too short")
    if not all(isinstance(value, kind) for value, kind in zip(entry, _FILE_ENTRY, strict=False)):
        raise TypeError("a file's entry is of the wrong type")
    return DataFile(*entry)


def _index_from_json(content: dict[str, Any]) -> Index:
    stored = content["quantiser"]
    quantiser = Quantiser(stored["file"], stored["for"], stored.get("checksum")) if stored else None
    shards = [Shard(**_fields_of(Shard, shard)) for shard in content["shards"]]
    return Index(**_fields_of(Index, content | {"quantiser": quantiser, "shards": shards}))


def _fields_of(kind: type, content: dict[str, Any]) -> dict[str, Any]:
    """Leave out what is only written for other readers, or was written by an earlier release."""
    return {known.name: content[known.name] for known in fields(kind) if known.name in content}


def _index_as_json(index: Index) -> dict[str, Any]:
    quantiser = (
        dict(zip(("file", "for", "checksum"), index.quantiser, strict=True)) if index.quantiser else None
    )
    return {"kind": index.kind} | asdict(index) | {"quantiser": quantiser}
