"""What is new in a snapshot since the one before, from stored counts and senses alone."""

from typing import Any, NamedTuple

import pyarrow.compute as pc

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.queries.arguments import main_pair
from xllexeme.queries.new_senses import new_senses
from xllexeme.queries.turnover.listing import find_turnover
from xllexeme.scoring.coverage import Coverage
from xllexeme.store.extra_samples import has_senses
from xllexeme.store.snapshots import Snapshot, readable_snapshots, snapshot_numbers

_MOST_NAMED = 100
_OF_A_SENSE = ["word", "sense", "name", "kind", "period", "q", "flag"]


class Digest(NamedTuple):
    """A digest has the first rows of `turnover` and of `emerging` since a snapshot, if there is one."""

    since: int | None
    new_words: list[str]
    new_senses: list[dict[str, Any]]

    @classmethod
    def empty(cls) -> "Digest":
        """Return the digest of a run that has nothing to compare."""
        return cls(None, [], [])


def digest_of(snapshot: Snapshot) -> Digest:
    """Compare a scored snapshot with the last such before it. A run must not fail for want of this."""
    numbers = [number for number in snapshot_numbers(snapshot.folder) if number < snapshot.manifest.number]
    before = readable_snapshots(snapshot.folder, reversed(numbers))
    earlier = next((one for one in before if "score" in one.manifest.stages), None)
    if earlier is None:
        return Digest.empty()
    try:
        return Digest(earlier.manifest.number, _new_words(snapshot, earlier), _new_senses(snapshot, earlier))
    except UserError as error:
        log.warning("cannot say what is new since snapshot %d: %s", earlier.manifest.number, error)
        return Digest.empty()


def _new_words(snapshot: Snapshot, earlier: Snapshot) -> list[str]:
    rows = find_turnover(snapshot, main_pair(Coverage.of(snapshot)), _MOST_NAMED, True, earlier).rows
    return rows["word"].filter(pc.equal(rows["trend"], "appears")).to_pylist()


def _new_senses(snapshot: Snapshot, earlier: Snapshot) -> list[dict[str, Any]]:
    if not (has_senses(snapshot) and has_senses(earlier)):
        # Finding them would cost as much as the stage that stores them.
        log.info(
            "the digest has no senses, since a snapshot stores none: `emerging --since %d` finds them",
            earlier.manifest.number,
        )
        return []
    return new_senses(snapshot, earlier).select(_OF_A_SENSE)[:_MOST_NAMED].to_pylist()
