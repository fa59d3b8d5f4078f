"""What becomes of the stored documents when their files are read again, or are gone.

A document follows its file: it is replaced when it comes again, and dropped when it does not. There are two
exceptions. One that a feed has overwritten is `retained` for good. One that may be missing by accident is
held, and its file is named, until the user confirms.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from xllexeme.archive.documents import Rejection
from xllexeme.archive.listing.walking import Walk
from xllexeme.common.columns import positions_in
from xllexeme.pipeline.extract.ingest.changed_files import Changes, held_back, is_from_elsewhere
from xllexeme.pipeline.extract.ingest.doubts import Doubts, cut_short
from xllexeme.pipeline.extract.ingest.ledger import LEDGER, Pairing
from xllexeme.pipeline.extract.ingest.reader import Harvest
from xllexeme.pipeline.job import Job, Work


@dataclass
class Fates:
    """Ledger rows to leave out of their parts or to mark as retained, and what follows for their files."""

    dropped: pa.Table = field(default_factory=LEDGER.empty_table)
    retained: pa.Table = field(default_factory=LEDGER.empty_table)
    held: list[tuple[str, Rejection]] = field(default_factory=list)
    # The files of which a document is now stored under another file, and must return if that one goes.
    to_read_again: set[str] = field(default_factory=set)
    work: Work = field(default_factory=Work)
    # The first and last years of the documents that are added to a store which had some.
    new_years: Counter[tuple[int, int]] = field(default_factory=Counter)


def decide(job: Job, changes: Changes, harvest: Harvest, stored: pa.Table, read: pa.Table) -> Fates:
    """Compare two ledgers. `stored` has the documents of touched files, and the copies of those `read`."""
    pairing = Pairing(stored, read)
    touched = _in_files(stored, changes.touched)
    was_retained = stored["retained"].to_numpy()
    adrift = touched | was_retained | _in_files(stored, _unreachable_files(job, changes, stored))

    pairing.pair("same_here")
    pairing.pair("same", among=adrift)
    # The archive keeps what a feed only repeats, so that deleting it from the archive still removes it.
    kept, repeated = pairing.pair("same", among=bool(changes.prefix))
    edited, edits = pairing.pair("name")
    replaced = len(edited) + len(pairing.pair("origin")[0])

    suspect = stored["fills_file"].to_numpy()[edited] & (not job.confirm)
    doubts = Doubts(job, changes, harvest)
    suspect &= np.array(
        [not doubts.is_trusted(file) for file in stored["file"].take(edited).to_pylist()], bool
    )
    is_cut = cut_short(job, stored.take(edited[suspect]), read.take(edits[suspect]))
    whole, cut = edited[suspect][is_cut], edits[suspect][is_cut]

    dropped = ~pairing.stored_is_free
    dropped[kept] = dropped[whole] = False
    missing = pairing.stored_is_free & touched & ~was_retained
    retained, causes = _spare(job, changes, doubts, stored, missing, ~pairing.stored_is_free)
    held = missing & ~retained & _in_files(stored, set(causes))
    removed = missing & ~retained & ~held
    held[whole] = True
    causes = dict.fromkeys(stored["file"].take(whole).to_pylist(), "is cut short") | causes
    counts = Counter(stored["file"].filter(held).to_pylist())

    pairing.pair("renamed", among=removed)
    replaced += sum(len(pairing.pair(key, among=removed)[0]) for key in ("id", "place"))
    added = read.filter(pairing.read_is_free)
    return Fates(
        dropped=pa.concat_tables([stored.filter(dropped | removed), read.take(repeated), read.take(cut)]),
        retained=stored.filter(retained),
        held=[(file, held_back(file, causes[file], count)) for file, count in counts.items()],
        to_read_again={
            *stored["file"].filter(dropped & ~touched).to_pylist(),
            *read["file"].take(repeated).to_pylist(),
        },
        work=Work(
            added=len(added),
            replaced=replaced - len(cut),
            removed=int((removed & pairing.stored_is_free).sum()),
        ),
        new_years=Counter(zip(added["first_year"].to_pylist(), added["last_year"].to_pylist(), strict=True)),
    )


def _spare(
    job: Job, changes: Changes, doubts: Doubts, stored: pa.Table, missing: np.ndarray, came_again: np.ndarray
) -> tuple[np.ndarray, dict[str, str]]:
    """Which missing documents are retained, and why the others of some files are held."""
    files = set(stored["file"].filter(missing).to_pylist())
    changed = {file for file in files if not doubts.is_trusted(file)}
    feeds = (changed if job.append else set()) | _feeds_of_earlier_releases(changes, stored)
    retained = missing & _in_files(stored, feeds) & ~doubts.rejected_whole(stored)
    if job.confirm:
        return retained, {}
    continued = set(stored["file"].filter(came_again).unique().to_pylist())
    causes = {file: doubts.cause(file, file in continued) for file in changed - changes.gone}
    return retained, {file: cause for file, cause in causes.items() if cause}


def _feeds_of_earlier_releases(changes: Changes, stored: pa.Table) -> set[str]:
    """0.2.0 marked no document as retained, but such a file has more stored than its last reading gave."""
    return {
        entry["values"]
        for entry in stored["file"].value_counts().to_pylist()
        if (known := changes.stored.get(entry["values"]))
        and known.fed is None
        and entry["counts"] > known.documents
    }


def _unreachable_files(job: Job, changes: Changes, stored: pa.Table) -> set[str]:
    """Feeds from elsewhere, and the files of the archive that an append did not notice to be gone."""
    files = set(stored["file"].unique().to_pylist()) - changes.touched
    feeds = set(filter(is_from_elsewhere, files))
    if not job.append or changes.prefix:
        return feeds
    return feeds | {file for file in files - feeds if Walk(changes.root).kind(file) is None}


def _in_files(ledger: pa.Table, files: set[str]) -> np.ndarray:
    return positions_in(ledger["file"], list(files)) >= 0
