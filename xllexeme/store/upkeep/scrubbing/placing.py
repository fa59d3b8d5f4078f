"""Where a snapshot counts each document, and which sentences of a removal it counts."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.contexts import metadata
from xllexeme.contexts.periods import OUTSIDE, SPANNING, parse_period, place
from xllexeme.store.parts import Parts, document_rows, is_present, parts_of
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.removal import Removal

# Like OUTSIDE and SPANNING, it stands in place of a period's number.
FILTERED_OUT = -3
LEFT_OUT = {OUTSIDE: "outside_periods", SPANNING: "spanning_periods", FILTERED_OUT: "filtered_out"}


def periods_of(snapshot: Snapshot, documents: pa.Table) -> np.ndarray:
    """Return the number of each document's period, or a negative one that says why it has none."""
    periods = [parse_period(label) for label in snapshot.manifest.periods]
    placed = place(documents["first_year"].to_numpy(), documents["last_year"].to_numpy(), periods)
    where = metadata.parse_where(snapshot.manifest.settings.where)
    return np.where(metadata.matches(documents, where), placed, FILTERED_OUT)


def ceases_to_count(snapshot: Snapshot, removal: Removal, sentences: pa.Table) -> np.ndarray:
    """Mark one sentence for each wording and `period`, unless a document that stays has it there too."""
    seen = _held_by_others(snapshot, removal, sentences["wording"].unique())
    is_first = []
    for key in zip(sentences["wording"].to_pylist(), sentences["period"].to_pylist(), strict=True):
        is_first.append(key not in seen)
        seen.add(key)
    return np.array(is_first, bool)


def _held_by_others(snapshot: Snapshot, removal: Removal, wordings: pa.Array) -> set[tuple[int, int]]:
    """Return the pairs of one of these wordings and a period in which a document that stays has it."""
    parts = Parts(snapshot)
    held: set[tuple[int, int]] = set()
    for part in parts_of(snapshot):
        stored = parts.sentences.read_file(part.name, ["wording"])["wording"]
        shared = is_among(stored, wordings)
        if not shared.any():
            continue
        documents = parts.documents.read_file(part.name)
        owner = document_rows(documents)
        stays = is_present(documents) & ~removal.mask(part.name, len(documents))
        shared &= stays[owner]
        periods = periods_of(snapshot, documents)[owner]
        held.update(zip(stored.filter(shared).to_pylist(), periods[shared].tolist(), strict=True))
    return held
