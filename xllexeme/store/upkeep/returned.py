"""Forgotten text in a snapshot's parts: from a backup, a recovered copy or an interrupted `forget`."""

from dataclasses import replace

import numpy as np

from xllexeme.common.columns import is_among
from xllexeme.store.identity import identified_documents
from xllexeme.store.parts import Parts, is_present, parts_of
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.removal import Removal


def returned_text(snapshot: Snapshot, interrupted: Removal | None) -> Removal | None:
    """Return the removal that takes it out and finishes the interrupted one, or None if there is none."""
    removal = interrupted or Removal()
    known = [*snapshot.manifest.forgotten, *removal.marks]
    if not known:
        return None
    marks = set(removal.marks)
    rows = {}
    for part in parts_of(snapshot):
        documents = identified_documents(Parts(snapshot), part.name)
        is_meant = removal.mask(part.name, len(documents))
        for name in ("content", "record"):
            is_marked = is_among(documents[name], known) & is_present(documents)
            marks.update(documents[name].filter(is_marked).to_pylist())
            is_meant |= is_marked
        if (is_meant & is_present(documents)).any():
            rows[part.name] = np.flatnonzero(is_meant).tolist()
    return replace(removal, marks=sorted(marks), rows=removal.rows | rows) if rows else None
