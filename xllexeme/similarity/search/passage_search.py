"""Search a store for the passages that are closest to a given one, in any language."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext

import numpy as np
import pyarrow as pa
import torch

from xllexeme.common.checks import check_text, check_whole
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log, progress
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.reading import read
from xllexeme.contexts.splitting import reading_spans
from xllexeme.queries.similar import lexicon_of
from xllexeme.similarity.options import TRANSLATION_MODEL
from xllexeme.similarity.search.passages import Match, best_passages
from xllexeme.similarity.search.store_sentences import StoreSentences
from xllexeme.similarity.search.stored_vectors import StoredVectors
from xllexeme.similarity.sentence_encoder import SentenceEncoder
from xllexeme.store.folder import Folder
from xllexeme.store.locks import pin
from xllexeme.store.snapshots import Snapshot

COLUMNS = pa.schema(
    {
        "query": pa.int64(),
        "score": pa.float64(),
        "document": pa.string(),
        "date": pa.string(),
        "text": pa.string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "file": pa.string(),
    }
)
LONGEST_PASSAGE = 100
# An interrupted search loses at most this many sentences' work.
_SAVED_AT_ONCE = 4096
_SCORES_AT_ONCE = 1 << 25


class PassageSearch:
    """This search is exact. The first call encodes the store's sentences, and later ones only the new."""

    def __init__(
        self,
        store: str | os.PathLike[str],
        model: str | os.PathLike[str] = TRANSLATION_MODEL,
        snapshot: int | None = None,
        device: str = "auto",
        precision: str = "auto",
    ) -> None:
        self._folder = Folder.existing(store)
        self._snapshot_number = snapshot
        self._encoder = SentenceEncoder(model, device, precision)
        self._vectors = StoredVectors(self._folder, self._encoder.fingerprint())
        # The number of the store's sentences that it has had to encode.
        self.encoded = 0

    def find(self, passages: str | Sequence[str], n: int = 10, where: Iterable[str] | str = ()) -> pa.Table:
        """Return the `n` best matches of each passage, best first. `query` counts the passages from 1."""
        if n < 1:
            raise UserError(f"-n must be at least 1, not {n}")
        if isinstance(passages, str):
            passages = [passages]
        # Opened anew, so that a searcher that lives long sees what a refresh or `forget` has removed.
        self._vectors.catch_up()
        snapshot = self._open_snapshot()
        with pin(snapshot) or nullcontext():
            lexicon = lexicon_of(snapshot)
            queries = [_split_passage(passage, lexicon) for passage in passages]
            # A `forget` may have run since the snapshot was read.
            if snapshot.was_rewritten():
                snapshot = Snapshot(snapshot.folder, snapshot.manifest.number)
            return self._search(queries, StoreSentences(snapshot, where), n)

    def _open_snapshot(self) -> Snapshot:
        if self._snapshot_number is not None:
            check_whole("the snapshot", self._snapshot_number)
        return Snapshot.for_reading(Folder.existing(self._folder.location), self._snapshot_number)

    def _search(self, queries: list[list[str]], sentences: StoreSentences, n: int) -> pa.Table:
        # Sentences with the same text have one key, and so one vector.
        keys, first_numbers = np.unique(sentences.keys, return_index=True)
        self._encode_missing(sentences, keys, first_numbers)
        columns = np.searchsorted(keys, sentences.keys)

        rows = []
        matches: list[Match] = []
        for query, cosines in enumerate(self._cosines_by_query(queries, keys), 1):
            for match in best_passages(cosines[:, columns], sentences.owners, n):
                rows.append({"query": query, "score": match.score})
                matches.append(match)
        for row, citation in zip(rows, sentences.cite(matches), strict=True):
            row.update(citation)
        return pa.Table.from_pylist(rows, COLUMNS)

    def _encode_missing(self, sentences: StoreSentences, keys: np.ndarray, numbers: np.ndarray) -> None:
        """Encode and save what has no vector yet. `numbers` has a sentence for each key."""
        missing = np.sort(numbers[~np.isin(keys, self._vectors.keys())])
        if not len(missing):
            return
        log.info("encoding %s of the store's sentences with %s", f"{len(missing):,}", self._encoder.name)
        with progress("encoding sentences", len(missing)) as update:
            for begin in range(0, len(missing), _SAVED_AT_ONCE):
                batch = missing[begin : begin + _SAVED_AT_ONCE]
                vectors = self._encoder.encode(sentences.readings(batch))
                self._vectors.add(sentences.keys[batch], vectors)
                self.encoded += len(batch)
                update(begin + len(batch))

    def _cosines_by_query(self, queries: list[list[str]], keys: np.ndarray) -> Iterator[np.ndarray]:
        """Yield for each query its sentences' cosines with those of the sorted `keys`."""
        if not len(keys):
            return
        sizes = np.array([len(query) for query in queries])
        batch_of_query = np.cumsum(sizes) * len(keys) // _SCORES_AT_ONCE
        for batch in np.unique(batch_of_query):
            members = np.flatnonzero(batch_of_query == batch)
            texts = [sentence for member in members for sentence in queries[member]]
            cosines = self._cosines(self._encoder.encode(texts), keys)
            yield from np.split(cosines, np.cumsum(sizes[members])[:-1])

    def _cosines(self, asked: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """Return a row for each asked vector and a column for each key, in one pass over the stored ones."""
        cosines = np.full((len(keys), len(asked)), np.nan, np.float32)
        for block in self._vectors.blocks():
            places = np.minimum(np.searchsorted(keys, block.keys), len(keys) - 1)
            wanted = keys[places] == block.keys
            # NumPy widens half precision many times more slowly than torch.
            vectors = torch.from_numpy(block.vectors[wanted]).float().numpy()
            cosines[places[wanted]] = vectors @ asked.T
        if np.isnan(cosines[:, 0]).any():
            raise UserError("vectors were removed from the store during the search: search again")
        return np.ascontiguousarray(cosines.T).clip(-1, 1)


def _split_passage(passage: str, lexicon: Lexicon) -> list[str]:
    """Read and split a passage as the archive was, so that a reprint has the very same sentences."""
    check_text("the passage", passage)
    reading = read([passage], lexicon).text
    spans = reading_spans(reading, lexicon.language)
    if not spans:
        raise UserError("the passage to search for is empty")
    if len(spans) > LONGEST_PASSAGE:
        raise UserError(f"a passage may have {LONGEST_PASSAGE} sentences, not {len(spans):,}: split it")
    return [reading[start:end] for start, end in spans]
