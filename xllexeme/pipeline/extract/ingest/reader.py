"""An executor's portion of reading: pieces of files in, parts out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from xllexeme.archive.documents import Document, Rejection
from xllexeme.archive.listing.sources import Source
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.problems import IO_ERROR
from xllexeme.archive.reading import Piece, file_of, read
from xllexeme.archive.skips import COPY, Skips
from xllexeme.contexts.admission import language_or_rejection
from xllexeme.inspection.tally import Tally
from xllexeme.pipeline.extract.ingest.part_writer import FiledDocument, PartWriter
from xllexeme.pipeline.extract.ingest.takedowns import Takedowns
from xllexeme.store.identity import content_key
from xllexeme.store.parts import Part

if TYPE_CHECKING:
    from xllexeme.dating.placing import Placer


class Rejected(NamedTuple):
    """A rejection goes with the store's name for its source, which for a zip's member is the zip."""

    source: str
    why: Rejection


@dataclass
class Harvest:
    """A harvest is all that reading gave. It counts the kept and the forgotten documents by file."""

    parts: list[Part] = field(default_factory=list)
    documents: Counter[str] = field(default_factory=Counter)
    forgotten: Counter[str] = field(default_factory=Counter)
    rejections: list[Rejected] = field(default_factory=list)
    # New marks of what is forgotten, under the made-up id of 0.2.0 that they replace, or else under None.
    better_marks: dict[int | None, set[int]] = field(default_factory=dict)
    tally: Tally = field(default_factory=Tally)
    # The files that were skipped because another format of them is read.
    copies: set[str] = field(default_factory=set)

    @classmethod
    def joined(cls, harvests: Iterable["Harvest"]) -> "Harvest":
        """Add up the harvests of several tasks."""
        whole = cls()
        for harvest in harvests:
            whole.parts += harvest.parts
            whole.documents.update(harvest.documents)
            whole.forgotten.update(harvest.forgotten)
            whole.rejections += harvest.rejections
            whole.add_marks(harvest.better_marks)
            whole.tally.update(harvest.tally)
            whole.copies |= harvest.copies
        return whole

    def add_marks(self, better_marks: Mapping[int | None, set[int]]) -> None:
        """Take in more marks. The parts of one file may be found by several tasks."""
        for replaced, marks in better_marks.items():
            self.better_marks.setdefault(replaced, set()).update(marks)

    def undelivered_files(self) -> set[str]:
        """Return the files that the system failed to deliver, for which another try may succeed."""
        return {source for source, why in self.rejections if why.kind == IO_ERROR}


@dataclass
class Reader:
    """A reader is sent to the executors. It reads from `root`, and names a file by `prefix` and its path."""

    root: str
    prefix: str
    options: ReadOptions
    writer: PartWriter
    forgotten: frozenset[int]
    placer: "Placer | None" = None
    # The files that held only forgotten documents when they were last read, and have not changed since.
    as_forgotten: frozenset[str] = frozenset()

    def __call__(self, pieces: Sequence[Piece]) -> Harvest:
        """Read these pieces, and write their documents as parts."""
        harvest = Harvest()
        harvest.parts = self.writer.write(filed for piece in pieces for filed in self.kept(piece, harvest))
        return harvest

    def kept(self, piece: Piece, harvest: Harvest) -> Iterator[FiledDocument]:
        """Yield the documents to store, and note all that is found in the harvest."""
        file = self.prefix + piece.source.path
        skips = harvest.tally.skips
        copies_before = skips.counts[COPY]
        takedowns = self._takedowns(file, piece.source)
        for found in self._read(piece, skips):
            if isinstance(found, Rejection):
                if takedowns and takedowns.bar_rejection(found):
                    harvest.forgotten[file] += 1
                else:
                    harvest.rejections.append(Rejected(file, found))
                continue
            columns = {
                "file": file,
                "named_by": found.named_by,
                "record": found.record,
                "content": content_key(found),
                "retained": False,
            }
            if takedowns and takedowns.bar_document(found, columns):
                harvest.forgotten[file] += 1
                continue
            language = language_or_rejection(found, file, self.writer.analysis)
            if isinstance(language, Rejection):
                harvest.rejections.append(Rejected(file, language))
                continue
            harvest.documents[file] += 1
            harvest.tally.add(found)
            yield FiledDocument(found, language, columns)
        if takedowns:
            harvest.add_marks(takedowns.better_marks)
        if piece.source.originals and skips.counts[COPY] > copies_before:
            harvest.copies.add(file)

    def _read(self, piece: Piece, skips: Skips) -> Iterator[Document | Rejection]:
        if self.placer is None:
            return read(self.root, piece, self.options, skips=skips)
        return self.placer(piece.source.path, read(self.root, piece, self.options, ["no_date"], skips))

    def _takedowns(self, file: str, source: Source) -> Takedowns | None:
        if not self.forgotten:
            return None
        # Only its bytes are needed, and not the tables that describe it.
        entry = file_of(self.root, source._replace(tables=(), originals=()), self.options).entry
        return Takedowns(self.forgotten, file, entry, source.size, file in self.as_forgotten)
