"""What becomes of the stored documents when their files are read again, or are gone.

A document follows its file: it is replaced when it comes again, and dropped when it does not. There are two
exceptions. One that a feed has overwritten is `retained` for good. One that may be missing by accident is
held, and its file is named, until the user confirms.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from xllexeme.archive.listing.walking import Walk
from xllexeme.pipeline.extract.ingest.changed_files import ChangedFiles, held_back
from xllexeme.pipeline.extract.ingest.doubts import Doubts, cut_short
from xllexeme.pipeline.extract.ingest.ledger import LEDGER, Ledgers, files_of, in_files
from xllexeme.pipeline.extract.ingest.listing import is_from_elsewhere
from xllexeme.pipeline.extract.ingest.pairing import Pairing, Pairs
from xllexeme.pipeline.extract.ingest.reader import Harvest, Rejected
from xllexeme.pipeline.extract.years import YearCounts, count_years
from xllexeme.pipeline.job import Job, Work


@dataclass
class Fates:
    """Fates name the ledger rows to leave out of their parts or to mark as retained, and what follows."""

    dropped: pa.Table = field(default_factory=LEDGER.empty_table)
    retained: pa.Table = field(default_factory=LEDGER.empty_table)
    held: list[Rejected] = field(default_factory=list)
    # The files of which a document is now stored under another file, and must return if that one goes.
    to_read_again: set[str] = field(default_factory=set)
    work: Work = field(default_factory=Work)
    # Of the documents that are added to a store which had some.
    new_years: YearCounts = field(default_factory=Counter)


def decide(job: Job, changed: ChangedFiles, harvest: Harvest, ledgers: Ledgers) -> Fates:
    """Settle the fate of every document in the two ledgers."""
    stored, read = ledgers
    pairing = Pairing(stored, read)
    rules = _Rules(job, changed, Doubts(job, changed, harvest), stored, read)
    is_touched = in_files(stored, changed.touched)
    was_retained = stored["retained"].to_numpy()

    # First find the documents that came again: as they were, moved, or in a new version.
    in_place = pairing.pair("same_here")
    pairing.pair("same", among=is_touched | was_retained | rules.is_unreachable())
    repeated = pairing.pair("same", among=bool(changed.listing.prefix))
    edited = pairing.pair("name")
    reinterpreted = pairing.pair("origin")
    came_again = ~pairing.stored_is_free

    # What was just read takes their place, with two exceptions. A text that was cut off does not. And the
    # archive keeps what a feed only repeats, so that deleting it from the archive still removes it.
    cut = rules.cut_off(edited)
    ignored = np.concatenate([repeated.read, cut.read])
    is_superseded = came_again.copy()
    is_superseded[repeated.stored] = False
    is_superseded[cut.stored] = False

    # Each document that did not come again is retained, held or removed.
    is_missing = is_touched & ~came_again & ~was_retained
    is_retained = rules.overwritten_by_feeds(is_missing)
    causes = rules.causes_for_holding(is_missing, came_again)
    is_held = is_missing & ~is_retained & in_files(stored, causes)
    is_removed = is_missing & ~is_retained & ~is_held
    is_held[cut.stored] = True
    causes = dict.fromkeys(files_of(stored, cut.stored), "is cut short") | causes

    # The weaker keys keep one document from counting as removed and added.
    pairing.pair("renamed", among=is_removed)
    by_id = pairing.pair("id", among=is_removed)
    by_place = pairing.pair("place", among=is_removed)
    is_lost = is_removed & pairing.stored_is_free
    if job.append and not job.confirm:
        # An append deletes nothing, not even what only its new settings reject.
        causes = (
            dict.fromkeys(files_of(stored, is_lost), "gives fewer documents with these settings") | causes
        )
        is_held |= is_lost
        is_removed &= ~is_lost
    new_versions = edited.size - cut.size + reinterpreted.size + by_id.size + by_place.size
    added = read.filter(pairing.read_is_free)
    return Fates(
        dropped=pa.concat_tables([stored.filter(is_superseded | is_removed), read.take(ignored)]),
        retained=stored.filter(is_retained),
        held=_name_held_files(stored.filter(is_held), causes),
        to_read_again=files_of(stored, is_superseded & ~is_touched) | files_of(read, repeated.read),
        work=Work(
            added=len(added),
            replaced=new_versions + _count_new_metadata(ledgers, in_place),
            removed=int((is_removed & is_lost).sum()),
        ),
        new_years=count_years(added),
    )


@dataclass
class _Rules:
    """The rules answer the questions that keys alone cannot. Their masks are over the stored ledger."""

    job: Job
    changed: ChangedFiles
    doubts: Doubts
    stored: pa.Table
    read: pa.Table

    def is_unreachable(self) -> np.ndarray:
        """Mark what came from elsewhere, and from files of the archive that an append did not see go."""
        files = set(self.stored["file"].unique().to_pylist()) - self.changed.touched
        unreachable = set(filter(is_from_elsewhere, files))
        if self.job.append and not self.changed.listing.prefix:
            archive = Walk(self.changed.listing.root)
            unreachable |= {file for file in files - unreachable if archive.kind(file) is None}
        return in_files(self.stored, unreachable)

    def cut_off(self, edited: Pairs) -> Pairs:
        """Return the edits that leave only the beginning of a whole file, unless the user confirms them."""
        is_suspect = in_files(self.stored, self._untrusted_files(edited.stored))
        is_suspect &= self.stored["fills_file"].to_numpy()
        is_suspect &= not self.job.confirm
        suspects = edited.only(is_suspect[edited.stored])
        is_cut = cut_short(self.job, self.stored.take(suspects.stored), self.read.take(suspects.read))
        return suspects.only(is_cut)

    def overwritten_by_feeds(self, is_missing: np.ndarray) -> np.ndarray:
        """Mark the missing documents that a later night of their feed has overwritten."""
        feeds = self._feeds_of_earlier_releases()
        if self.job.append:
            feeds |= self._untrusted_files(is_missing)
        return is_missing & in_files(self.stored, feeds) & ~self.doubts.is_rejected(self.stored)

    def causes_for_holding(self, is_missing: np.ndarray, came_again: np.ndarray) -> dict[str, str]:
        """Return, for each file that may have lost its missing documents by accident, why it seems so."""
        if self.job.confirm:
            return {}
        continued = files_of(self.stored, came_again)
        files = self._untrusted_files(is_missing) - self.changed.gone
        causes = {file: self.doubts.cause(file, file in continued) for file in files}
        return {file: cause for file, cause in causes.items() if cause}

    def _untrusted_files(self, rows: np.ndarray) -> set[str]:
        return {file for file in files_of(self.stored, rows) if not self.doubts.is_trusted(file)}

    def _feeds_of_earlier_releases(self) -> set[str]:
        """Find the feeds of 0.2.0, which marked none: more is stored of them than they last held."""
        feeds = set()
        for file, documents in Counter(self.stored["file"].to_pylist()).items():
            known = self.changed.stored.get(file)
            if known and known.fed is None and documents > known.documents:
                feeds.add(file)
        return feeds


def _count_new_metadata(ledgers: Ledgers, pairs: Pairs) -> int:
    before = ledgers.stored["file_metadata"].to_numpy()[pairs.stored]
    after = ledgers.read["file_metadata"].to_numpy()[pairs.read]
    return int((before != after).sum())


def _name_held_files(held: pa.Table, causes: dict[str, str]) -> list[Rejected]:
    counts = Counter(held["file"].to_pylist())
    return [Rejected(file, held_back(file, causes[file], count)) for file, count in counts.items()]
