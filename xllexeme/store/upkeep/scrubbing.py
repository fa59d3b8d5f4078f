"""Taking forgotten documents out of all that a snapshot derived from them, without Spark or a model.

Samples shrink and are not refilled, and the scores that remain keep their values, until the next run.
"""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in, run_lengths, run_starts, with_column
from xllexeme.store.identity import hidden_name
from xllexeme.store.manifest import Shard
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import DataFile
from xllexeme.store.upkeep.recounting import contribution
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.shrinking import cell_names, shrink_index, shrunk_samples

_POINTERS = ["word", "period", "rank", "unit", "part", "document_row"]


class Scrubber:
    """It writes new files, and a file that several snapshots share is written once."""

    def __init__(self, removal: Removal) -> None:
        self._removal = removal
        self._revised: dict[tuple[str, str], DataFile] = {}
        self._shards: dict[str, Shard] = {}
        self._removed: set[tuple[int, int, int]] = set()

    @property
    def usages_removed(self) -> int:
        """The distinct usages that have been taken out of the snapshots so far."""
        return len(self._removed)

    def scrub(self, snapshot: Snapshot) -> None:
        """Change the snapshot in memory. Its earlier files stay as they are."""
        manifest = snapshot.manifest
        counted = contribution(snapshot, self._removal)
        for counts, less in [
            (manifest.periods, counted.documents),
            (manifest.left_out, counted.documents),
            (manifest.tokens, counted.tokens),
        ]:
            counts.update({name: max(count - less[name], 0) for name, count in counts.items()})
        self._revise(snapshot, "frequencies", lambda rows: _less(rows, counted.usages))
        self._revise(snapshot, "rejections", self._without_mentions)
        self._revise(snapshot, "files", self._with_hidden_names)

        usages = snapshot.table("usages")
        pointers = (usages.read_file(file.name, _POINTERS) for file in usages.files)
        kept = (rows.filter(~self._is_gone(rows)) for rows in pointers)
        before = snapshot.table("samples").read()
        after, numbers = shrunk_samples(before, kept)
        self._revise(snapshot, "usages", self._renumbered)
        self._revise(snapshot, "samples", lambda _: _less(after, counted.usages, least=1))
        shrink_index(snapshot, numbers, self._shards)
        if "score" in manifest.stages:
            self._revise(snapshot, "scores", _ScoreScrubber(before, after))
        else:
            # These scores are of an earlier sample, and were only kept to spare work.
            self._revise(snapshot, "scores", lambda rows: rows[:0])
        manifest.forgotten = sorted({*manifest.forgotten, *self._removal.marks})

    def _revise(self, snapshot: Snapshot, name: str, change: Callable[[pa.Table], pa.Table]) -> None:
        table = snapshot.table(name)
        files = []
        for file in table.files:
            if (name, file.name) not in self._revised:
                rows = table.read_file(file.name)
                changed = change(rows)
                same = changed.equals(rows)
                self._revised[name, file.name] = table.describe(file.name) if same else table.write(changed)
            files.append(self._revised[name, file.name])
        if table.files:
            snapshot.put(table.with_files(file for file in files if file.rows))

    def _is_gone(self, usages: pa.Table) -> np.ndarray:
        gone = np.zeros(len(usages), bool)
        for part, rows in self._removal.rows.items():
            gone |= pc.equal(usages["part"], part).to_numpy() & (
                positions_in(usages["document_row"], rows) >= 0
            )
        return gone

    def _renumbered(self, usages: pa.Table) -> pa.Table:
        gone = self._is_gone(usages)
        spans = usages.filter(gone).select(["sentence", "start", "end"]).to_pydict()
        self._removed.update(zip(*spans.values(), strict=True))
        usages = usages.filter(~gone)
        starts = run_starts(usages["word"], usages["period"])
        ranks = np.arange(len(usages)) - np.repeat(starts, run_lengths(starts, len(usages)))
        return with_column(usages, "rank", ranks)

    def _without_mentions(self, rejections: pa.Table) -> pa.Table:
        removal = self._removal
        named = positions_in(rejections["id"], removal.own_ids) >= 0
        named |= positions_in(rejections["record"], removal.marks) >= 0
        named |= positions_in(rejections["source"], removal.files) >= 0
        # Rejections of 0.2.0 or earlier have the id in their reason only.
        for id in removal.own_ids:
            mention = rf"^(?:\w+ \d+ \({re.escape(id[:80])}\)|{re.escape(id)}): "
            named |= np.array(
                [bool(re.match(mention, why)) for why in rejections["reason"].to_pylist()], bool
            )
        return rejections.filter(~named)

    def _with_hidden_names(self, files: pa.Table) -> pa.Table:
        secret = set(self._removal.files)
        names = [hidden_name(name) if name in secret else name for name in files["file"].to_pylist()]
        return with_column(files, "file", pa.array(names, pa.string()))


def _less(rows: pa.Table, usages: Counter[tuple[str, str]], least: int = 0) -> pa.Table:
    """Rows with a word, a period and a count, without these usages and without the rows left at zero."""
    cells = pa.table({"word": [word for word, _ in usages], "period": [period for _, period in usages]})
    amounts = np.array([*usages.values(), 0])
    places = positions_in(cell_names(rows), cell_names(cells))
    counts = np.maximum(rows["count"].to_numpy() - amounts[places], least)
    return with_column(rows, "count", counts).filter(counts > 0)


class _ScoreScrubber:
    """Drops the scores of emptied samples, and the flags that may quote a forgotten document."""

    def __init__(self, before: pa.Table, after: pa.Table) -> None:
        self._cells = cell_names(after)
        shrunk = before.filter(positions_in(before["digest"], after["digest"]) < 0)
        self._shrunk = cell_names(shrunk)
        self._gone = {
            f"“{word}”" for word in set(shrunk["word"].to_pylist()) - set(after["word"].to_pylist())
        }

    def __call__(self, scores: pa.Table) -> pa.Table:
        sides = [cell_names(scores, side) for side in ("period_a", "period_b")]
        remains = np.logical_and(*(positions_in(side, self._cells) >= 0 for side in sides))
        shrunk = np.logical_or(*(positions_in(side, self._shrunk) >= 0 for side in sides))
        quotes = [re.findall("“.*”", reason or "") for reason in scores["reason"].to_pylist()]
        quotes_any = np.array([bool(quoted) for quoted in quotes], bool)
        quotes_gone = np.array([not self._gone.isdisjoint(quoted) for quoted in quotes], bool)
        unflagged = (shrunk & quotes_any) | quotes_gone
        for name in ("flag", "reason"):
            scores = with_column(scores, name, pc.if_else(unflagged, None, scores[name]))
        # Without its digest, the next run scores a row again.
        scores = with_column(scores, "digest", pc.if_else(shrunk | unflagged, 0, scores["digest"]))
        return scores.filter(remains)
