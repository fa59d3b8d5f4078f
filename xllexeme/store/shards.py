"""The files of the index. A shard holds the codes of some usages under the ids 0, 1, 2 and so on.

They measure Euclidean distance, which orders normalised vectors as the cosine does. With inner products,
rounding along the direction that all of a model's vectors share would swamp the differences between them.
"""

from typing import Any
from uuid import uuid4

import faiss
import numpy as np
from xxhash import xxh3_64_hexdigest

from xllexeme.common.errors import first_line
from xllexeme.store.folder import Folder
from xllexeme.store.manifest import Quantiser, Shard

# Up to so many usages, the shards hold whole vectors and every search is exact.
FLAT_UP_TO = 50_000
# One task builds a shard of at most about this many.
SHARD_VECTORS = 100_000


def normalised_rows(vectors: np.ndarray) -> np.ndarray:
    """Return a normalised copy of the vectors, in the type and order that FAISS needs."""
    rows = np.array(vectors, np.float32, order="C")
    faiss.normalize_L2(rows)
    return rows


def keep_only(index: Any, rows: np.ndarray) -> Any:
    """Take all but these sorted rows out of a shard, and number those from zero."""
    index.remove_ids(np.setdiff1d(np.arange(index.ntotal), rows))
    # A flat index closes its gaps by itself.
    for number in range(getattr(index, "nlist", 0)):
        size = index.invlists.list_size(number)
        if size:
            ids = faiss.rev_swig_ptr(index.invlists.get_ids(number), size)
            ids[:] = np.searchsorted(rows, ids)
    return index


def new_name() -> str:
    """Return a path within the store for a new index."""
    return f"index/{uuid4().hex[:20]}.faiss"


def is_whole(folder: Folder, part: Shard | Quantiser) -> bool:
    """Say whether a file of the index is as it was written."""
    return folder.info(part.file).is_file and _checksum(folder.read(part.file)) == part.checksum


def save(folder: Folder, name: str, index: Any) -> str:
    """Write an index, and return its checksum."""
    content = faiss.serialize_index(index)
    with folder.writing(name) as sink:
        sink.write(content)
    return _checksum(content)


def _checksum(content: Any) -> str:
    return xxh3_64_hexdigest(content)


def load(folder: Folder, name: str, mapped: bool = False) -> Any:
    """Read an index. A `mapped` one opens at once and cannot be added to."""
    try:
        if mapped and not folder.remote:
            return faiss.read_index(folder.uri(name), faiss.IO_FLAG_MMAP_IFC)
        return faiss.deserialize_index(np.frombuffer(folder.read(name), np.uint8))
    except RuntimeError as error:
        # FAISS puts the place in its own source before the cause.
        cause = first_line(error).rpartition(": ")[2]
        raise folder.damaged(name, f"cannot be read ({cause})") from error
