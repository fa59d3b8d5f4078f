"""The note of a rewriting of all snapshots. It stays in the store until that is finished."""

from dataclasses import asdict, dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import is_among
from xllexeme.store.folder import Folder

NOTE = "unfinished.json"


@dataclass
class Removal:
    """What is to be forgotten. An empty one only clears orphaned vectors and mends the Delta logs."""

    # As the user named the document.
    request: str = ""
    # The hashes that are added to every snapshot's `forgotten`.
    marks: list[int] = field(default_factory=list)
    # The rows of the documents, by part.
    rows: dict[str, list[int]] = field(default_factory=dict)
    # The ids that the documents' records state, and whose rejections must go too.
    own_ids: list[str] = field(default_factory=list)
    # The files that are one of the documents, and whose names must go too.
    files: list[str] = field(default_factory=list)

    @classmethod
    def unfinished(cls, folder: Folder) -> "Removal | None":
        """Return the one that was interrupted, if any was."""
        if not folder.info(NOTE).is_file:
            return None
        try:
            return cls(**folder.read_json(NOTE))
        except TypeError as error:
            raise folder.damaged(NOTE, "is damaged") from error

    def begin(self, folder: Folder) -> None:
        """Leave the note, so that the next writer finishes the work if this one cannot."""
        folder.write_json(NOTE, asdict(self))

    def end(self, folder: Folder) -> None:
        """Take the note away."""
        folder.delete(NOTE)

    def mask(self, part: str, documents: int) -> np.ndarray:
        """Mark the documents of a part that are to go."""
        return np.isin(np.arange(documents), self.rows.get(part, []))

    def usage_mask(self, usages: pa.Table) -> np.ndarray:
        """Mark the usages that come from the documents that are to go."""
        gone = np.zeros(len(usages), bool)
        for part, rows in self.rows.items():
            in_part = pc.equal(usages["part"], part).to_numpy()
            gone |= in_part & is_among(usages["document_row"], rows)
        return gone
