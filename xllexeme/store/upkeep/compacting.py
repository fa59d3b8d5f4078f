"""Folding the layers of kept snapshots, so that no row of a deleted text is left under a newer one."""

from collections.abc import Hashable

from xllexeme.common.progress import log
from xllexeme.store.compaction import Compaction, plan_compactions
from xllexeme.store.folder import Folder
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import VECTORS_PREFIX, Table
from xllexeme.store.upkeep.derived import LOOKUPS, drop_lookups, drop_outdated_scores
from xllexeme.store.upkeep.flattening import Flattener
from xllexeme.store.upkeep.rewriting import lacks_version, save
from xllexeme.store.upkeep.scrubbing.index import RevisedShards, drop_dead_codes
from xllexeme.store.upkeep.scrubbing.senses import prune_senses
from xllexeme.store.upkeep.unused_vectors import drop_unused_vectors
from xllexeme.store.vectors import adopt_vectors


class Compactor:
    """One vacuum's compactions. What several snapshots share is compacted once."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._results: dict[Hashable, Table] = {}
        self._revised_shards: RevisedShards = {}

    def renew(self, whole: bool, drop_vectors: bool) -> bool:
        """Publish a compacted copy of the newest snapshot, and say whether there was any need to."""
        newest = Snapshot.newest(self._folder)
        manifest = newest.manifest
        held_traces = manifest.holds_traces
        adopt_vectors(newest)
        if newest.has_changed_tables:
            # An interrupted run saved them, perhaps for sentences that never come.
            manifest.last_holders.append(manifest.number + 1)
        if drop_vectors:
            drop_unused_vectors(newest)
        if whole:
            self._apply(newest, plan_compactions(newest, whole=True), clears_traces=held_traces)
            drop_dead_codes(newest, self._revised_shards)
            for name in [name for name in manifest.files if lacks_version(newest, name)]:
                newest.put(newest.table(name))
        elif held_traces:
            self._apply(newest, _against_traces(newest), clears_traces=True)
        self._apply(newest, plan_compactions(newest))
        if not (newest.has_changed_tables or held_traces):
            return False
        newest.publish()
        return True

    def clear_traces(self, snapshot: Snapshot) -> None:
        """Compact an earlier snapshot in its place. It gives the same answers as before."""
        compactions = _against_traces(snapshot)
        # They are the largest tables, and not worth a copy of their own in a snapshot that no run builds on.
        if any(each.kept.name in LOOKUPS and not self._is_known(snapshot, each) for each in compactions):
            drop_lookups(snapshot)
        self._apply(snapshot, compactions, clears_traces=True)
        save(snapshot)

    def _apply(self, snapshot: Snapshot, compactions: list[Compaction], clears_traces: bool = False) -> None:
        if clears_traces:
            drop_outdated_scores(snapshot)
        for compaction in compactions:
            name = compaction.kept.name
            if not snapshot.has(name):
                continue
            key = _key(snapshot, compaction)
            if not self._is_known(snapshot, compaction):
                log.debug("compacting %s", name)
                self._results[key] = compaction.result(
                    file for fold in compaction.folds for file in fold.write()
                )
            snapshot.put(self._results[key])
            snapshot.manifest.tables.pop(name, None)
        if clears_traces:
            if "score" not in snapshot.manifest.stages:
                prune_senses(snapshot, Flattener())
            drop_dead_codes(snapshot, self._revised_shards)
            snapshot.manifest.holds_traces = False

    def _is_known(self, snapshot: Snapshot, compaction: Compaction) -> bool:
        result = self._results.get(_key(snapshot, compaction))
        # A result that a later step replaced has been swept away since.
        return result is not None and all(
            self._folder.info(result.path(file.name)).is_file for file in result.files
        )


def _against_traces(snapshot: Snapshot) -> list[Compaction]:
    """Plan to fold every table but the vectors, in which no layer hides another."""
    planned = plan_compactions(snapshot, whole=True)
    return [compaction for compaction in planned if not compaction.kept.name.startswith(VECTORS_PREFIX)]


def _key(snapshot: Snapshot, compaction: Compaction) -> Hashable:
    table = snapshot.table(compaction.kept.name)
    return table.name, tuple(table.files), tuple(compaction.folds[0].parts or ())
