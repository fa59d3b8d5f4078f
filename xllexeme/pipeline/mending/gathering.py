"""Choosing among copies those documents that a damaged part held, each once."""

from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np

from xllexeme.common.columns import is_among
from xllexeme.contexts.analysis import Analysis
from xllexeme.pipeline.extract.ingest.changed_files import StoredFile
from xllexeme.pipeline.extract.ingest.part_writer import PartWriter
from xllexeme.pipeline.extract.ingest.revising import without_rows
from xllexeme.pipeline.mending.missing import Missing, Row
from xllexeme.store.identity import identified_documents
from xllexeme.store.parts import Part, is_present

_COLUMNS = ["document", "id", "file", "date", "content", "retained"]
_FILES_NAMED = 5


class Gathering:
    """A gathering begins with the sound parts, and adds the missing documents that it is shown."""

    def __init__(
        self, writer: PartWriter, missing: Missing, files: dict[str, StoredFile], sound: list[Part]
    ) -> None:
        self.writer = writer
        self.missing = missing
        self.files = files
        self.parts = list(sound)
        # These three describe what is held of the files concerned.
        self._copies: Counter[tuple[str, int]] = Counter()
        self._places: set[tuple[str, str, str]] = set()
        self._current: Counter[str] = Counter()
        # By file, the documents that were taken although nothing was left to recognise them by.
        self._unrecognised: Counter[str] = Counter()
        self._read_unchanged: set[str] = set()
        for part in sound:
            for _, row in self._rows(part):
                self._hold(row, bool(row["retained"]))

    def take_stored(self, parts: list[Part], outdated: Analysis | None = None) -> None:
        """Take from parts of the store. They are analysed again if their analysis is `outdated`."""
        seen: Counter[tuple[str, int]] = Counter()
        for part in parts:
            taken = {}
            for number, row in self._rows(part):
                file = row["file"]
                # A file that was read under new rules has given the same documents with other hashes.
                if self._unrecognised[file] and _place(row) in self._places:
                    continue
                is_new = self._is_new(row, seen)
                if self.missing.claims_exactly(row):
                    taken[number] = (file, row["document"]) in self.missing.retained
                elif is_new and self.missing.claims(row):
                    # The file did not give it again, so a feed may have overwritten it.
                    taken[number] = self._may_be_feed(file)
                else:
                    continue
                self._hold(row, taken[number])
            self._add(part, taken, outdated)

    def take_read(self, parts: list[Part], unchanged: Collection[str], read_key: int) -> None:
        """Take from parts that were just read. All that an `unchanged` file gives was in the store."""
        self._read_unchanged.update(unchanged)
        seen: Counter[tuple[str, int]] = Counter()
        for part in parts:
            taken = {}
            for number, row in self._rows(part):
                file = row["file"]
                is_new = self._is_new(row, seen)
                if not (self.missing.claims_exactly(row) or (is_new and self.missing.claims(row))):
                    is_same = file in unchanged and self.files[file].reading == read_key
                    may_count = file in unchanged or self.missing.is_unknown
                    if not (is_new and may_count and (is_same or _place(row) not in self._places)):
                        continue
                    self._unrecognised[file] += 1
                taken[number] = (file, row["document"]) in self.missing.retained
                self._hold(row, taken[number])
            self._add(part, taken, None)

    def uncertain_files(self) -> set[str]:
        """Return the files whose documents may now differ from what reading them would give."""
        concerned = self.files.keys() if self.missing.files is None else self.missing.files
        return concerned - self._read_unchanged

    def lost(self) -> Counter[str]:
        """Count by file the documents that are still missing."""
        suspects = self.uncertain_files() | set(filter(self._may_be_feed, self._read_unchanged))
        named = self.missing.by_file()
        lost = (
            Counter({file: count for file, count in named.items() if file in suspects}) - self._unrecognised
        )
        others = self.missing.total - named.total() - (self._unrecognised - named).total()
        # A file has lost at least what it lacks of its recorded number.
        for file in sorted(suspects & self.files.keys()):
            lacking = min(self.files[file].documents - self._current[file] - lost[file], others)
            if lacking > 0:
                lost[file] += lacking
                others -= lacking
        if others > 0 and (suspects or not self.files):
            likely = sorted(filter(self._may_be_feed, suspects)) or sorted(suspects)
            lost[" or ".join(likely) if 0 < len(likely) <= _FILES_NAMED else "unknown files"] += others
        return lost

    def _may_be_feed(self, file: str) -> bool:
        return file not in self.files or self.files[file].fed is not False

    def _rows(self, part: Part) -> Iterator[tuple[int, Row]]:
        """Yield the number and the row of each of a part's documents that is of a file concerned."""
        documents = identified_documents(self.writer.parts, part.name)
        is_wanted = is_present(documents)
        if self.missing.files is not None:
            is_wanted = is_wanted & is_among(documents["file"], list(self.missing.files))
        numbers = np.flatnonzero(is_wanted)
        return zip(numbers.tolist(), documents.select(_COLUMNS).take(numbers).to_pylist(), strict=True)

    def _is_new(self, row: Row, seen: Counter[tuple[str, int]]) -> bool:
        """Count a document as seen in one source, and say whether that has more copies than are held."""
        key = (row["file"], row["document"])
        seen[key] += 1
        return seen[key] > self._copies[key]

    def _hold(self, row: Row, is_retained: bool) -> None:
        self._copies[row["file"], row["document"]] += 1
        if not is_retained:
            self._places.add(_place(row))
            self._current[row["file"]] += 1

    def _add(self, part: Part, taken: dict[int, bool], outdated: Analysis | None) -> None:
        """Add these rows of a part, each of which says whether it is retained."""
        if taken:
            dropped = [number for number in range(part.documents.rows) if number not in taken]
            retained = [number for number, is_retained in taken.items() if is_retained]
            self.parts += without_rows(self.writer, part, dropped, retained, outdated)


def _place(row: Row) -> tuple[str, str, str]:
    return row["file"], row["id"], row["date"]
