"""Documents that a store holds more than once, with the same id, date and text."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.threads import side_by_side
from xllexeme.store.parts import Parts, parts_of
from xllexeme.store.snapshots import Snapshot


class Copies(NamedTuple):
    """These are the keys that several documents have, and the parts that hold those."""

    keys: np.ndarray
    parts: list[str]

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Copies":
        """Find the copies by the one column of the documents' keys."""
        table = Parts(snapshot).documents
        names = [part.name for part in parts_of(snapshot)] if _may_have_copies(snapshot) else []
        by_part = side_by_side(lambda name: table.read_file(name, ["document"])["document"].to_numpy(), names)
        keys = np.concatenate([np.empty(0, np.int64), *by_part])
        ordered = np.sort(keys)
        repeated = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
        holders = np.repeat(np.arange(len(names)), list(map(len, by_part)))[np.isin(keys, repeated)]
        return cls(repeated, [names[number] for number in np.unique(holders)])

    def among(self, documents: pa.Table) -> np.ndarray:
        """Mark the documents that have a copy."""
        return np.isin(documents["document"].to_numpy(), self.keys)


def _may_have_copies(snapshot: Snapshot) -> bool:
    if not snapshot.has("remarks"):
        return True
    counts = snapshot.table("remarks").read(["repeated_documents"], ordered=False)["repeated_documents"]
    return any(count != 0 for count in counts.to_pylist())
