"""The passages of a store that are closest to a given one, in any language."""

import os
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import torch
from scipy.ndimage import maximum_filter1d

from xllexeme.api import Store
from xllexeme.common.checks import check_text
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log, progress
from xllexeme.contexts.lexicon import Lexicon
from xllexeme.contexts.reading import read
from xllexeme.contexts.splitting import reading_spans
from xllexeme.queries.similar import lexicon_of
from xllexeme.similarity.archive import Archive
from xllexeme.similarity.options import TRANSLATION_MODEL
from xllexeme.similarity.sentences import SentenceEncoder
from xllexeme.similarity.stored import StoredVectors
from xllexeme.store.folder import Folder

COLUMNS = pa.schema(
    {"query": pa.int64(), "score": pa.float64(), "document": pa.string(), "date": pa.string()}
    | {"text": pa.string(), "start": pa.int64(), "end": pa.int64(), "file": pa.string()}
)
LONGEST_PASSAGE = 100
# An interrupted search loses at most this many sentences' work.
_SAVED_AT_ONCE = 4096
_SCORES_AT_ONCE = 1 << 25


class PassageSearch:
    """Exact search. The first one encodes the store's sentences, and later ones only those that are new."""

    def __init__(
        self,
        store: str | os.PathLike[str],
        model: str | os.PathLike[str] = TRANSLATION_MODEL,
        snapshot: int | None = None,
        device: str = "auto",
        precision: str = "auto",
    ) -> None:
        self._folder, self._snapshot = Folder.existing(store), snapshot
        self._encoder = SentenceEncoder(model, device, precision)
        self._vectors = StoredVectors(self._folder, self._encoder.fingerprint())
        self.encoded = 0

    def find(self, passages: str | Sequence[str], n: int = 10, where: Iterable[str] | str = ()) -> pa.Table:
        """The `n` best matches of each passage, best first. `query` counts the passages from 1."""
        if n < 1:
            raise UserError(f"-n must be at least 1, not {n}")
        # Opened anew, so that a searcher that lives long sees what a refresh or `forget` has removed.
        self._vectors.catch_up()
        store = Store.open(self._folder.location, self._snapshot)
        lexicon = lexicon_of(store.snapshot)
        queries = [
            _sentences(own, lexicon) for own in ([passages] if isinstance(passages, str) else passages)
        ]
        archive = Archive(store.snapshot, where)
        keys, places = np.unique(archive.keys, return_index=True)
        self._encode_missing(archive, keys, places)
        columns, found = np.searchsorted(keys, archive.keys), []
        for number, scores in enumerate(self._scores(queries, keys), 1):
            found += [(number, *match) for match in best_passages(scores[:, columns], archive.owners, n)]
        cited = archive.cite([(first, stop) for _, _, first, stop in found])
        rows = [{"query": own[0], "score": own[1], **row} for own, row in zip(found, cited, strict=True)]
        return pa.Table.from_pylist(rows, COLUMNS)

    def _encode_missing(self, archive: Archive, keys: np.ndarray, places: np.ndarray) -> None:
        missing = np.sort(places[~np.isin(keys, self._vectors.keys())])
        if not len(missing):
            return
        log.info("encoding %s of the store's sentences with %s", f"{len(missing):,}", self._encoder.name)
        with progress("encoding sentences", len(missing)) as update:
            for begin in range(0, len(missing), _SAVED_AT_ONCE):
                chunk = missing[begin : begin + _SAVED_AT_ONCE]
                texts = archive.readings(chunk)
                self._vectors.add(archive.keys[chunk], self._encoder.encode(texts))
                self.encoded += len(chunk)
                update(begin + len(chunk))

    def _scores(self, queries: list[list[str]], keys: np.ndarray) -> Iterator[np.ndarray]:
        """For each query, its sentences' cosines with those of the sorted `keys`."""
        sizes = np.array([len(query) for query in queries])
        groups = np.cumsum(sizes) * len(keys) // _SCORES_AT_ONCE
        for members in (np.flatnonzero(groups == group) for group in np.unique(groups) if len(keys)):
            asked = self._encoder.encode([sentence for member in members for sentence in queries[member]])
            scores = np.full((len(keys), len(asked)), np.nan, np.float32)
            for stored, vectors in self._vectors.blocks():
                places = np.minimum(np.searchsorted(keys, stored), len(keys) - 1)
                wanted = keys[places] == stored
                # NumPy widens half precision many times more slowly than torch.
                scores[places[wanted]] = torch.from_numpy(vectors[wanted]).float().numpy() @ asked.T
            if np.isnan(scores[:, 0]).any():
                raise UserError("vectors were removed from the store during the search: search again")
            yield from np.split(np.ascontiguousarray(scores.T).clip(-1, 1), np.cumsum(sizes[members])[:-1])


def _sentences(passage: str, lexicon: Lexicon) -> list[str]:
    """Read and split as the archive was, so that a reprint has the very same sentences."""
    check_text("the passage", passage)
    passage = read([passage], lexicon).text
    spans = reading_spans(passage, lexicon.language)
    if not spans:
        raise UserError("the passage to search for is empty")
    if len(spans) > LONGEST_PASSAGE:
        raise UserError(f"a passage may have {LONGEST_PASSAGE} sentences, not {len(spans):,}: split it")
    return [passage[start:end] for start, end in spans]


def best_passages(scores: np.ndarray, owners: np.ndarray, n: int) -> list[tuple[float, int, int]]:
    """(score, first, stop) of the best runs of sentences, which overlap nowhere and stay in one document.

    `scores` has a row for each sentence of the query. A run is at most as long as the query, and scores the
    mean of each query sentence's best match in it, so a translator may join or reorder sentences.
    """
    size, count = scores.shape
    # A gap between documents keeps a window from reaching into the next.
    spaced = np.arange(count) + (size - 1) * np.cumsum(np.diff(owners, prepend=owners[0]) != 0)
    row, means = np.full(spaced[-1] + size, -1, np.float32), np.zeros(count, np.float32)
    for own in scores:
        row[spaced] = own
        means += maximum_filter1d(row, size, origin=-(size // 2))[spaced] / size
    # A run rules out fewer than twice its length in others, so the best n are among these.
    most = min(2 * size * n, count)
    candidates = np.flatnonzero(means >= np.partition(means, -most)[-most])
    taken, found = np.zeros(count, bool), []
    for begin in candidates[np.argsort(-means[candidates], kind="stable")].tolist():
        matched = begin + scores[:, begin : np.searchsorted(spaced, spaced[begin] + size)].argmax(1)
        first, stop = int(matched.min()), int(matched.max()) + 1
        if not taken[first:stop].any():
            taken[first:stop] = True
            found.append((min(float(means[begin]), 1.0), first, stop))
            if len(found) == n:
                break
    return found
