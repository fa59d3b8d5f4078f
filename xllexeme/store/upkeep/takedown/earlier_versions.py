"""Finding what a document was before it was edited, in the snapshots that still hold that."""

from collections import defaultdict

import numpy as np

from xllexeme.store.parts import Parts, document_rows
from xllexeme.store.upkeep.takedown.catalogue import Catalogue, Entry, Position


def earlier_versions(catalogue: Catalogue, meant: list[Entry]) -> list[Entry]:
    """Return the documents that have left the store and are taken for versions of the meant ones.

    Such a one had the same file, id and date, or shares a sentence with them that no staying document has.
    """
    former = catalogue.former()
    if not (former and meant):
        return []
    shared = _shared_wordings(catalogue, meant)
    current = {position for position in shared if position.part in catalogue.current_parts}
    commonplace: set[int] = set()
    for position in current - {entry.position for entry in meant}:
        commonplace |= shared[position]
    places = {_place(entry) for entry in meant}
    return [entry for entry in former if _place(entry) in places or shared[entry.position] - commonplace]


def _place(entry: Entry) -> tuple[str, str, str]:
    return entry.file, entry.id, entry.date


def _shared_wordings(catalogue: Catalogue, meant: list[Entry]) -> defaultdict[Position, set[int]]:
    """Return, for each document of any part, the wordings that it has in common with the meant ones."""
    wanted = []
    for entry in meant:
        wordings, owner = _wordings_and_owners(catalogue.parts, entry.part)
        wanted.append(wordings[owner == entry.row])
    all_wanted = np.concatenate(wanted)

    shared = defaultdict(set)
    for part in catalogue.part_names:
        wordings, owner = _wordings_and_owners(catalogue.parts, part)
        is_shared = np.isin(wordings, all_wanted)
        for row, wording in zip(owner[is_shared].tolist(), wordings[is_shared].tolist(), strict=True):
            shared[Position(part, row)].add(wording)
    return shared


def _wordings_and_owners(parts: Parts, name: str) -> tuple[np.ndarray, np.ndarray]:
    wordings = parts.sentences.read_file(name, ["wording"])["wording"].to_numpy()
    return wordings, document_rows(parts.documents.read_file(name, ["sentences"]))
