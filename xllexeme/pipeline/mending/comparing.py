"""Finding out which of the archive's files still give exactly the documents that are stored."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from xllexeme.archive.reading import Piece
from xllexeme.common.hashing import hash_data
from xllexeme.pipeline.extract.ingest.changed_files import StoredFile
from xllexeme.pipeline.extract.ingest.listing import list_files
from xllexeme.pipeline.extract.ingest.part_writer import PartWriter
from xllexeme.pipeline.extract.ingest.reader import Harvest, Reader, Rejected
from xllexeme.pipeline.extract.ingest.update import placer_of, read_key_of, reading_tasks
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.store.parts import Parts, is_present, parts_of


@dataclass
class Stock:
    """A stock has by file the number of its stored documents that are not retained, and a sum of hashes."""

    documents: Counter[str] = field(default_factory=Counter)
    digests: Counter[str] = field(default_factory=Counter)
    with_retained: set[str] = field(default_factory=set)
    # The files with rows of 0.2.0 or earlier, which do not say whether they are retained.
    unmarked: set[str] = field(default_factory=set)


class Agreement(NamedTuple):
    """An agreement has the rows of the files that are as stored, their rejections, and the listing's."""

    files: dict[str, StoredFile]
    rejections: list[Rejected]


def take_stock(job: Job) -> Stock:
    """Go through the stored documents."""
    table = Parts(job.snapshot).documents

    def of_part(name: str) -> Stock:
        stock = Stock()
        documents = table.read_file(name)
        for row in documents.filter(is_present(documents)).to_pylist():
            if row["retained"] is None:
                stock.unmarked.add(row["file"])
            elif row["retained"]:
                stock.with_retained.add(row["file"])
            else:
                stock.documents[row["file"]] += 1
                stock.digests[row["file"]] += _digest(row)
        return stock

    whole = Stock()
    names = [part.name for part in parts_of(job.snapshot)]
    for stock in collect("listing documents", spread(job.spark, names).map(of_part)):
        whole.documents.update(stock.documents)
        whole.digests.update(stock.digests)
        whole.with_retained |= stock.with_retained
        whole.unmarked |= stock.unmarked
    return whole


def compare_archive(job: Job, stock: Stock) -> Agreement:
    """Read the archive without storing anything. The files' rows do not say whether they were fed."""
    [listing] = list_files(job)
    analysis = job.settings.analysis()
    placer = placer_of(job.settings)
    forgotten = frozenset(job.snapshot.manifest.forgotten)
    writer = PartWriter(Parts(job.snapshot), analysis)
    reader = Reader(listing.root, listing.prefix, job.settings, writer, forgotten, placer)

    def of_pieces(pieces: Sequence[Piece]) -> tuple[Harvest, Counter[str]]:
        harvest = Harvest()
        digests: Counter[str] = Counter()
        for piece in pieces:
            for document, _, columns in reader.kept(piece, harvest):
                stated = {
                    "id": document.id,
                    "date": document.date.label,
                    "metadata": document.metadata.items(),
                }
                digests[piece.source.path] += _digest({**columns, **stated})
        return harvest, digests

    read = collect("reading", reading_tasks(job, listing.root, listing.sources.values()).map(of_pieces))
    harvest = Harvest.joined(harvest for harvest, _ in read)
    digests: Counter[str] = Counter()
    for _, more in read:
        digests.update(more)
    # The name of a file that holds only forgotten documents must not be stored.
    candidates = (harvest.documents.keys() | {found.source for found in harvest.rejections}) - stock.unmarked
    read_key = read_key_of(job.settings, analysis, placer)
    files = {
        name: StoredFile(listing.sources[name].stamp, harvest.documents[name], read_key, None)
        for name in candidates - harvest.undelivered_files()
        if digests[name] == stock.digests[name]
    }
    rejections = [found for found in harvest.rejections if found.source in files]
    return Agreement(files, rejections + [Rejected("", why) for why in listing.rejections])


def _digest(row: Mapping[str, Any]) -> int:
    return hash_data(row["id"], row["date"], row["content"], row["record"], sorted(row["metadata"]))
