"""A walk that lists a small archive whole, and folders from all over a large one."""

import heapq
import os
from collections import defaultdict
from typing import NamedTuple
from zlib import crc32

from xllexeme.archive.listing.twins import without_format_words
from xllexeme.archive.listing.walking import STORE_MARKER, Folder, Walk
from xllexeme.inspection.sampling.coverage import Coverage
from xllexeme.inspection.sampling.order import spread

MOST_FILES = 30_000
_FEWEST_FILES = 1000
# Of a folder with more than MOST_FILES entries, about this many of each extension are kept.
_KEPT_OF_EACH = 3000
# Choosing among a folder's XML files means reading its METS file, which costs as much as listing this many.
_XML_FOLDER_COST = 100
_MOST_PARTS = 6


class _Visit(NamedTuple):
    """A folder is visited at its `turn`, the deepest first, and then has one in every `step` turns."""

    turn: int
    height: int
    step: int
    folder: Folder


class SampledWalk(Walk):
    """A sampled walk stops when it has enough files or no more time. An object store is listed whole."""

    def __init__(self, root: str, coverage: Coverage) -> None:
        super().__init__(root)
        self._coverage = coverage
        self._cost = 0

    def add_tree(self, top: Folder) -> None:
        """Go down to one folder in each branch before a second in any."""
        waiting = [_Visit(turn=0, height=0, step=1, folder=top)]
        while waiting and not self._has_enough():
            visit = heapq.heappop(waiting)
            subfolders = list(spread(sorted(self._add_with_parts(visit.folder))))
            step = visit.step * len(subfolders)
            for number, folder in enumerate(subfolders):
                turn = visit.turn + number * visit.step
                heapq.heappush(waiting, _Visit(turn, visit.height - 1, step, folder))
        if waiting:
            self._note_gap()

    def entries_in(self, location: str) -> dict[str, os.DirEntry[str]]:
        """Return a folder's entries or, if they are too many, some of each extension."""
        entries = {}
        with os.scandir(location) as scan:
            for number, entry in enumerate(scan, 1):
                entries[entry.name] = entry
                if number % MOST_FILES == 0 and self._coverage.seconds_left < 0:
                    self._note_gap()
                    break
        if len(entries) > MOST_FILES:
            self._note_gap()
            entries = {name: entries[name] for name in _some_of(list(entries))}
        has_xml = any(name.lower().endswith(".xml") for name in entries)
        self._cost += len(entries) + (_XML_FOLDER_COST if has_xml else 0)
        return entries

    def _add_with_parts(self, folder: Folder) -> list[Folder]:
        """Add a folder with those of its subfolders, such as alto/, that belong to the same issue."""
        subfolders = self.add_level(folder)
        if len(subfolders) > _MOST_PARTS:
            return subfolders
        others = []
        for subfolder in subfolders:
            if without_format_words(subfolder.path.removeprefix(folder.path)):
                others.append(subfolder)
            else:
                others += self.add_level(subfolder)
        return others

    def _has_enough(self) -> bool:
        is_late = self._cost > _FEWEST_FILES and self._coverage.seconds_left < 0
        return bool(self.files) and (is_late or self._cost > MOST_FILES)

    def _note_gap(self) -> None:
        self._coverage.is_sampled = True
        self._coverage.is_listed_whole = False


def _some_of(names: list[str]) -> list[str]:
    by_extension = defaultdict(list)
    for name in names:
        by_extension[name.partition(".")[2].rpartition(".")[2]].append(name)
    kept = [STORE_MARKER] if STORE_MARKER in names else []
    # The rarest come first, so that a metadata table is never cut off.
    for alike in sorted(by_extension.values(), key=len):
        # Going by the stem keeps all formats of one page together.
        limit = (1 << 32) * _KEPT_OF_EACH // len(alike)
        kept += [name for name in alike if crc32(name.partition(".")[0].encode(errors="replace")) < limit]
    return kept[:MOST_FILES]
