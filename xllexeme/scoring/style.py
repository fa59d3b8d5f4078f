"""The flag `style`. It depends on the whole vocabulary, so it is derived from the means when it is shown."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change import style
from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.common.columns import batches, is_among, positions_in, with_column
from xllexeme.common.hashing import hash_text
from xllexeme.common.schemas import STYLES
from xllexeme.scoring.coverage import TEST_ALL_UP_TO
from xllexeme.scoring.means import Means, mean_vectors
from xllexeme.scoring.score_columns import rows_by_pair
from xllexeme.store.cells import cell_names
from xllexeme.store.codes import HALF
from xllexeme.store.samples import Pair
from xllexeme.store.snapshots import Snapshot

# A period's style is read off so many words, its anchors, which are chosen by hash.
_ANCHORS = 256
# With fewer, no style is known.
_LEAST_ANCHORS = 100
# Anchors are first taken from the words that span this share of the most periods that any word spans.
_WIDE_SHARE = 0.8
_MEANS_AT_ONCE = 20_000


def anchors_of(samples: pa.Table) -> pa.Table:
    """Return the rows of some words that span many periods, or of none. `samples` is the whole table."""
    counted = pc.value_counts(samples["word"])
    words = counted.field("values")
    spans = counted.field("counts").to_numpy()
    if len(words) < _LEAST_ANCHORS:
        return samples[:0]
    hashes = np.array([hash_text(word) for word in words.to_pylist()])
    chosen = np.lexsort([hashes, spans < spans.max() * _WIDE_SHARE])[:_ANCHORS]
    return samples.filter(is_among(samples["word"], words.take(chosen)))


def styles_from(means: pa.Table, pairs: Collection[Pair]) -> dict[Pair, np.ndarray]:
    """Return how the anchors' means move between each pair of periods that enough of them are in."""
    if not len(means):
        return {}
    means = means.filter(is_among(means["period"], list({period for pair in pairs for period in pair})))
    # Taking rows would join the chunks anew for each pair.
    means = means.combine_chunks()
    words = means["word"].unique().sort()
    periods = means["period"].unique().to_pylist()
    places = np.full((len(periods), len(words)), -1)
    places[positions_in(means["period"], periods), positions_in(means["word"], words)] = np.arange(len(means))
    places_by_period = dict(zip(periods, places, strict=True))
    styles = {}
    for a, b in pairs:
        if a in places_by_period and b in places_by_period:
            in_both = np.minimum(places_by_period[a], places_by_period[b]) >= 0
            if in_both.sum() >= _LEAST_ANCHORS:
                earlier, later = (
                    mean_vectors(means.take(places_by_period[side][in_both])) for side in (a, b)
                )
                # Rounded as the styles table holds it, so that a stored style equals a computed one.
                styles[a, b] = (later - earlier).mean(axis=0).astype(HALF).astype(np.float32)
    return styles


def as_rows(styles: dict[Pair, np.ndarray]) -> pa.Table:
    """Return the rows of the styles table."""
    rows = [
        {"period_a": a, "period_b": b, "vector": styles[a, b].astype(HALF).tobytes()}
        for a, b in sorted(styles)
    ]
    return pa.Table.from_pylist(rows, STYLES.schema)


def with_style_flags(snapshot: Snapshot, scores: pa.Table, tested_by_run: bool = True) -> pa.Table:
    """Flag the rows that have moved, have no other flag, and are explained by their periods' style.

    The run has kept the style of each pair that it tested, if that is known. Any other must be worked out.
    """
    suspects = np.flatnonzero(_is_suspect(snapshot, scores))
    if not len(suspects):
        return scores
    rows = scores.select(["word", "period_a", "period_b", "shift"]).take(suspects)
    styles = _styles(snapshot, () if tested_by_run and snapshot.has("styles") else rows_by_pair(rows).keys())
    if not styles:
        return scores
    words = rows["word"].unique().sort().to_pylist()
    means = Means.of(snapshot)
    is_styled = np.zeros(len(scores), bool)
    for batch in batches(words, max(_MEANS_AT_ONCE // len(snapshot.manifest.periods), 1)):
        in_batch = np.flatnonzero(is_among(rows["word"], batch))
        is_styled[suspects[in_batch]] = _explained(rows.take(in_batch), means.of_words(batch), styles)
    scores = with_column(scores, "flag", pc.if_else(is_styled, style.FLAG, scores["flag"]))
    return with_column(scores, "reason", pc.if_else(is_styled, style.REASON, scores["reason"]))


def _is_suspect(snapshot: Snapshot, scores: pa.Table) -> np.ndarray:
    """Mark the rows that a flag is looked for in. The style is known only for the first model."""
    manifest = snapshot.manifest
    has_moved = (scores["shift"].to_numpy() > 0) & ~(scores["p"].to_numpy() >= SIGNIFICANT)
    is_tested = scores["p"].is_valid().to_numpy() | (len(manifest.periods) <= TEST_ALL_UP_TO)
    is_of_first_model = is_among(scores["model"], [manifest.models[0].name])
    return has_moved & is_tested & is_of_first_model & scores["flag"].is_null().to_numpy()


def _styles(snapshot: Snapshot, pairs: Collection[Pair]) -> dict[Pair, np.ndarray]:
    """Return the styles that the run has kept, and work out those of these pairs that it has not."""
    styles = {}
    for row in snapshot.table("styles").read().to_pylist():
        styles[row["period_a"], row["period_b"]] = np.frombuffer(row["vector"], HALF).astype(np.float32)
    unknown = set(pairs) - styles.keys()
    if unknown:
        anchors = anchors_of(snapshot.table("samples").read(["word"], ordered=False))
        styles |= styles_from(Means.of(snapshot).of_words(anchors["word"].unique().to_pylist()), unknown)
    return styles


def _explained(rows: pa.Table, means: pa.Table, styles: dict[Pair, np.ndarray]) -> np.ndarray:
    is_explained = np.zeros(len(rows), bool)
    if not len(means):
        return is_explained
    vectors = mean_vectors(means)
    cells = cell_names(means)
    earlier, later = (
        positions_in(cell_names(rows, ("word", side)), cells) for side in ("period_a", "period_b")
    )
    shifts = rows["shift"].to_numpy()
    for pair, numbers in rows_by_pair(rows).items():
        numbers = numbers[np.minimum(earlier[numbers], later[numbers]) >= 0]
        if pair in styles:
            moves = vectors[later[numbers]] - vectors[earlier[numbers]]
            is_explained[numbers] = style.is_mere_style(shifts[numbers], moves, styles[pair])
    return is_explained
