"""A store's sentence vectors.

They are rows of an ordinary `vectors-FINGERPRINT` table with an empty `form`, saved as an interrupted run
saves its own. So the next run adopts them, `verify` checks them, and `forget` removes them with their text.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.errors import UserError, first_line
from xllexeme.common.progress import log
from xllexeme.store.codes import as_matrix
from xllexeme.store.folder import Folder
from xllexeme.store.locks import writer_lock
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.vectors import adopt_vectors, save_vectors


class Block(NamedTuple):
    """A block has some sentences' keys, and a normalised half-precision vector for each."""

    keys: np.ndarray
    vectors: np.ndarray


class StoredVectors:
    """These are one model's vectors, by sentence key. What the store cannot take is kept in memory."""

    def __init__(self, folder: Folder, fingerprint: str) -> None:
        self._folder = folder
        self._name = f"vectors-{fingerprint}"
        self._forgotten: list[int] = []
        self._unsaved: list[Block] = []
        self._has_warned = False

    def catch_up(self) -> None:
        """Drop the unsaved vectors if a `forget` has run. Call this before sentences are read.

        Those that were read before a `forget` may be gone, and must never be saved.
        """
        forgotten = Snapshot.newest(self._folder).manifest.forgotten
        if forgotten != self._forgotten:
            self._forgotten = forgotten
            self._unsaved = []

    def keys(self) -> np.ndarray:
        """Return the key of every sentence that has a vector, whether saved or not."""
        stored = self._table().lookup([""], ["sentence"], ordered=False)["sentence"].to_numpy()
        return np.concatenate([stored, *(block.keys for block in self._unsaved)])

    def blocks(self) -> Iterator[Block]:
        """Yield a few thousand vectors at a time, so that a search needs no memory for all of them."""
        for rows in self._table().blocks([""], ["sentence", "vector"]):
            yield Block(rows["sentence"].to_numpy(), as_matrix(rows["vector"]))
        yield from self._unsaved

    def add(self, keys: np.ndarray, vectors: np.ndarray) -> None:
        """Save new vectors in the store. If it cannot take them, warn once and keep them in memory."""
        self._unsaved.append(Block(keys, vectors.astype(np.float16)))
        try:
            # The lock is held only to write, since a nightly run that found it taken would fail.
            with writer_lock(self._folder):
                self._save(Snapshot.newest(self._folder))
        except (UserError, OSError) as error:
            if not self._has_warned:
                log.warning(
                    "the sentences' vectors cannot be kept for the next search: %s", first_line(error)
                )
            self._has_warned = True

    def _save(self, newest: Snapshot) -> None:
        if newest.manifest.forgotten != self._forgotten:
            raise UserError("a document was forgotten meanwhile")
        while self._unsaved:
            keys, vectors = self._unsaved[-1]
            zeros = np.zeros(len(keys), np.int32)
            rows = pa.table({"form": [""] * len(keys), "sentence": keys, "start": zeros, "end": zeros})
            save_vectors(newest.table(self._name), rows, vectors, newest.manifest.number)
            self._unsaved.pop()

    def _table(self) -> Table:
        newest = Snapshot.newest(self._folder)
        adopt_vectors(newest)
        return newest.table(self._name)
