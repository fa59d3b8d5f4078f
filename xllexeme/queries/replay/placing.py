"""Placing a word's anchors in a snapshot: in its sample, or by their vectors beside it."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.reading import read_usage
from xllexeme.queries.replay.extent import FEWEST
from xllexeme.queries.replay.matching import CitedUsages
from xllexeme.queries.replay.points import Points
from xllexeme.queries.similar import lexicon_of
from xllexeme.queries.stored_model import StoredModels, as_directions
from xllexeme.scoring.words import Word
from xllexeme.store.citations import cite
from xllexeme.store.curation.anchors import Anchor, VectorKey
from xllexeme.store.curation.history import History
from xllexeme.store.manifest import Model
from xllexeme.store.parts import Parts
from xllexeme.store.samples import scoring_model
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.vectors import as_read, load_vectors, without_vectors

# Of a seen sense with fewer vectors in the store, the query encodes usages until it has so many.
_ENOUGH_VECTORS = 32


def place(models: StoredModels, word: Word, history: History) -> Points:
    """Return the word's usages with the anchors of the standing steps."""
    keys = sorted({key for step in history.standing for key in step.keys})
    anchors = {key: history.anchors[key] for key in keys}
    singled_out = {key for step in history.standing for key in step.usages}
    places = _rows_in_sample(models.snapshot, word, anchors, singled_out)

    outside = {key: anchor for key, anchor in anchors.items() if key not in places}
    by_spot: dict[int, int] = {}
    for key, anchor in outside.items():
        places[key] = [len(word.usages) + by_spot.setdefault(anchor.spot, len(by_spot))]
    directions = np.pad(word.change.directions, [(0, len(by_spot)), (0, 0)])
    if outside:
        model = scoring_model(models.snapshot, word.word)
        vectors = _stored_vectors(models.snapshot, model, outside)
        needed = _needed(history, outside.keys() - vectors.keys())
        vectors |= _encoded(models, model, word.word, {key: outside[key] for key in needed})
        for key, vector in vectors.items():
            directions[places[key]] = as_directions(vector[None].astype(np.float32))
    return Points(directions, len(word.usages), places)


def keys_of_vectors(usages: pa.Table) -> list[VectorKey]:
    """Return the key of the vector of each row of usages."""
    return [VectorKey(**row) for row in as_read(usages).to_pylist()]


def _rows_in_sample(
    snapshot: Snapshot, word: Word, anchors: Mapping[str, Anchor], singled_out: set[str]
) -> dict[str, list[int]]:
    """Find anchors by their vectors' keys, and the rest by their text, which takes reading the sentences."""
    by_vector: dict[VectorKey | None, list[int]] = {}
    for row, vector in enumerate(keys_of_vectors(word.usages)):
        by_vector.setdefault(vector, []).append(row)
    places = {key: by_vector[anchor.vector] for key, anchor in anchors.items() if anchor.vector in by_vector}
    unmatched = np.setdiff1d(np.arange(len(word.usages)), [row for rows in places.values() for row in rows])
    if len(places) == len(anchors) or not len(unmatched):
        return places
    cited = CitedUsages(cite(Parts(snapshot), word.usages.take(unmatched)))
    documents = word.usages["document"].to_numpy()[unmatched]
    for key in anchors.keys() - places.keys():
        anchor = anchors[key]
        rows = cited.repeats_of(anchor)
        if not rows and key in singled_out:
            rows = [row for row in cited.edits_of(anchor) if documents[row] != anchor.source.document]
        if rows:
            places[key] = unmatched[rows].tolist()
    return places


def _stored_vectors(snapshot: Snapshot, model: Model, anchors: Mapping[str, Anchor]) -> dict[str, np.ndarray]:
    """Return the vectors that the store still has from when these usages were in the sample."""
    rows = [{"key": key, **anchor.vector._asdict()} for key, anchor in anchors.items() if anchor.vector]
    if not rows:
        return {}
    table = snapshot.vectors(model)
    lacking = set(without_vectors(table, pa.Table.from_pylist(rows))["key"].to_pylist())
    stored = pa.Table.from_pylist([row for row in rows if row["key"] not in lacking])
    if not len(stored):
        return {}
    return dict(zip(stored["key"].to_pylist(), load_vectors(table, stored), strict=True))


def _needed(history: History, lacking: set[str]) -> list[str]:
    """Choose among the anchors that lack a vector those without which a sense would have too few."""
    groups = [sense.usages for step in history.standing for sense in (*step.senses, *step.others)]
    moved = tuple(key for step in history.standing if step.kind == "move" for key in step.usages)
    if len(moved) >= FEWEST:
        groups.append(moved)
    needed: set[str] = set()
    for keys in groups:
        without = sorted(lacking.intersection(keys) - needed)
        at_hand = len(keys) - len(without)
        needed.update(without[: max(_ENOUGH_VECTORS - at_hand, 0)])
    return sorted(needed)


def _encoded(
    models: StoredModels, model: Model, word: str, anchors: Mapping[str, Anchor]
) -> dict[str, np.ndarray]:
    if not anchors:
        return {}
    try:
        encoder = models.encoder(model)
    except UserError as error:
        log.warning("curated usages of %r that have left the sample do not count, because %s", word, error)
        return {}
    lexicon = lexicon_of(models.snapshot)
    readings = [read_usage(anchor.text, anchor.start, anchor.end, lexicon) for anchor in anchors.values()]
    return dict(zip(anchors, encoder.encode(readings), strict=True))
