"""A snapshot's file: what it holds, and how damage to it is seen."""

from dataclasses import asdict, dataclass, field
from typing import Any

from xllexeme.hashing import hash_data
from xllexeme.store.folder import Folder

# Every release has written these.
_REQUIRED = {"number", "archive", "settings", "stages", "tables", "files", "periods", "models", "index"}
_FILE_ENTRY = [(str,), (int,), (int,), (str, type(None)), (str, type(None))]


@dataclass
class Manifest:
    """A snapshot's file. docs/store.md describes the fields."""

    number: int = 0
    created: str = ""
    archive: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    # A hash of the settings and versions under which the stored sentences were analysed.
    reading: int = 0
    # For each finished stage, a hash of the inputs that it was run on.
    stages: dict[str, int] = field(default_factory=dict)
    tables: dict[str, int] = field(default_factory=dict)
    # The files of those versions, so that a query's time does not grow with Delta's log.
    files: dict[str, list[list[Any]]] = field(default_factory=dict)
    periods: dict[str, int] = field(default_factory=dict)
    # The running words of each period, without repeated sentences.
    tokens: dict[str, int] = field(default_factory=dict)
    left_out: dict[str, int] = field(default_factory=dict)
    models: list[dict[str, Any]] = field(default_factory=list)
    index: dict[str, Any] = field(default_factory=dict)
    forgotten: list[int] = field(default_factory=list)
    # A hash of all the other fields, or 0 in a snapshot of 0.2.0 or earlier.
    checksum: int = 0

    @classmethod
    def read(cls, folder: Folder, name: str) -> "Manifest":
        """Read one, or raise a UserError if it is not as a run wrote it."""
        content = folder.read_json(name)
        if not _is_well_formed(content) or content.get("checksum", 0) not in (0, _checksum(content)):
            raise folder.damaged(name, "is damaged")
        return cls(**content)

    def write(self, folder: Folder, name: str) -> None:
        """Write it whole, with a new checksum."""
        self.checksum = _checksum(asdict(self))
        folder.write_json(name, asdict(self))


def _checksum(content: dict[str, Any]) -> int:
    return hash_data({name: value for name, value in content.items() if name != "checksum"})


def _is_well_formed(content: Any) -> bool:
    blank = vars(Manifest())
    if not isinstance(content, dict) or not _REQUIRED <= content.keys() <= blank.keys():
        return False
    if any(type(value) is not type(blank[name]) for name, value in content.items()):
        return False
    lists = content["files"].values()
    return content["files"].keys() == content["tables"].keys() and all(
        isinstance(files, list) and all(map(_is_file_entry, files)) for files in lists
    )


def _is_file_entry(entry: Any) -> bool:
    if not isinstance(entry, list) or len(entry) != len(_FILE_ENTRY):
        return False
    return all(map(isinstance, entry, _FILE_ENTRY))
