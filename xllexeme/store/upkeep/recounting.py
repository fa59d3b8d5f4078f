"""What some documents add to a snapshot's counts, so that it can be taken off again."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in
from xllexeme.contexts import metadata
from xllexeme.contexts.occurrences import find_occurrences, parse_targets
from xllexeme.contexts.periods import OUTSIDE, SPANNING, parse_period, place
from xllexeme.store.parts import Parts, is_present, owners, parts_of
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.removal import Removal

_FILTERED_OUT = -3
_LEFT_OUT = {OUTSIDE: "outside_periods", SPANNING: "spanning_periods", _FILTERED_OUT: "filtered_out"}


@dataclass
class Contribution:
    """Documents are counted by period or by why they are left out, and usages by word and period."""

    documents: Counter[str] = field(default_factory=Counter)
    tokens: Counter[str] = field(default_factory=Counter)
    usages: Counter[tuple[str, str]] = field(default_factory=Counter)


def contribution(snapshot: Snapshot, removal: Removal) -> Contribution:
    """Count the removal's documents as the snapshot did, without the sentences that others repeat."""
    parts = Parts(snapshot)
    labels = dict(enumerate(snapshot.manifest.periods))
    counted = Contribution()
    blocks = []
    for name in (part.name for part in parts_of(snapshot) if part.name in removal.rows):
        documents = parts.documents.read_file(name)
        gone = removal.mask(name, len(documents))
        periods = _periods(snapshot, documents)
        counted.documents.update((labels | _LEFT_OUT)[number] for number in periods[gone].tolist())
        rows = parts.sentences.read_file(name).append_column("period", [periods[owners(documents)]])
        blocks.append(rows.filter((gone & (periods >= 0))[owners(documents)]))
    if not sum(map(len, blocks)):
        return counted

    sentences = pa.concat_tables(blocks)
    seen = _held_by_others(snapshot, removal, sentences["wording"].unique())
    firsts = []
    for row, key in enumerate(
        zip(sentences["wording"].to_pylist(), sentences["period"].to_pylist(), strict=True)
    ):
        if key not in seen:
            seen.add(key)
            firsts.append(row)
    if not firsts:
        return counted
    sentences = sentences.take(firsts)
    periods_named = [labels[number] for number in sentences["period"].to_pylist()]
    for period, length in zip(
        periods_named, pc.list_value_length(sentences["words"]).to_pylist(), strict=True
    ):
        counted.tokens[period] += length
    counted.usages.update((word, periods_named[row]) for word, row in _occurrences(snapshot, sentences))
    return counted


def _periods(snapshot: Snapshot, documents: pa.Table) -> np.ndarray:
    periods = [parse_period(label) for label in snapshot.manifest.periods]
    placed = place(documents["first_year"].to_numpy(), documents["last_year"].to_numpy(), periods)
    where = metadata.parse_where(snapshot.manifest.settings.where)
    return np.where(metadata.matches(documents, where), placed, _FILTERED_OUT)


def _held_by_others(snapshot: Snapshot, removal: Removal, wordings: pa.Array) -> set[tuple[int, int]]:
    """The pairs of one of these wordings and a period in which a document that stays has it."""
    parts = Parts(snapshot)
    held: set[tuple[int, int]] = set()
    for part in parts_of(snapshot):
        stored = parts.sentences.read_file(part.name, ["wording"])["wording"]
        shared = positions_in(stored, wordings) >= 0
        if shared.any():
            documents = parts.documents.read_file(part.name)
            stays = is_present(documents) & ~removal.mask(part.name, len(documents))
            shared &= stays[owners(documents)]
            periods = _periods(snapshot, documents)[owners(documents)]
            held.update(zip(stored.filter(shared).to_pylist(), periods[shared].tolist(), strict=True))
    return held


def _occurrences(snapshot: Snapshot, sentences: pa.Table) -> list[tuple[str, int]]:
    """Each counted word with its sentence's row. No file that the settings name is needed for a takedown."""
    settings = replace(snapshot.manifest.settings, spellings=None)
    targets = None
    if settings.words:
        listed = snapshot.table("frequencies").read(["word"])["word"].unique().to_pylist()
        if not listed:
            return []
        targets = parse_targets(listed, settings.analysis())
    found = find_occurrences(sentences, targets)
    return list(zip(found.names.take(found.codes).to_pylist(), found.rows.tolist(), strict=True))
