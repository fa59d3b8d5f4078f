"""Adding steps to the log, never with the text of a forgotten document."""

from collections.abc import Callable
from dataclasses import replace

from xllexeme.common.checks import check_whole
from xllexeme.common.errors import UserError
from xllexeme.store.curation.history import History, Step
from xllexeme.store.curation.log import CurationLog
from xllexeme.store.folder import Folder
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.removal import Removal


def record(folder: Folder, word: str, change: Callable[[History], History]) -> History:
    """Store what `change` makes of a word's history, as `CurationLog.update` does."""
    curation = CurationLog(folder)
    known = _forgotten(folder)
    history = curation.update(word, lambda current: change(current).without_forgotten(known))
    # A `forget` that began meanwhile may have searched the log too early.
    forgotten = _forgotten(folder)
    if forgotten != known:
        return curation.update(word, lambda current: current.without_forgotten(forgotten))
    return history


def record_undo(folder: Folder, word: str, number: int | None) -> tuple[History, Step]:
    """Undo the step of this number, or else the last that stands, and return it with the history."""
    undo = Step("undo")

    def with_undo(history: History) -> History:
        if any(step.id == undo.id for step in history.steps):
            return history
        return history.extended([replace(undo, undoes=_to_undo(history, number).id)], {})

    history = record(folder, word, with_undo)
    by_id = {step.id: step for step in history.steps}
    return history, by_id[str(by_id[undo.id].undoes)]


def _to_undo(history: History, number: int | None) -> Step:
    standing = {history.number_of(step): step for step in history.standing}
    if not standing:
        raise UserError(f"{history.word!r} has no step of curation to undo")
    last = max(standing)
    if number is None:
        return standing[last]
    check_whole("a step", number)
    if number not in standing:
        raise UserError(f"{history.word!r} has no step {number} in force: `xllexeme curate list` shows them")
    step = standing[number]
    if number != last and step.kind in ("merge", "split", "move"):
        raise UserError(
            f"the later steps were taken on the senses that this {step.kind} made: undo step {last} first"
        )
    return step


def _forgotten(folder: Folder) -> set[int]:
    # The note is read first, since it goes only when the snapshots have its marks.
    try:
        removal = Removal.unfinished(folder)
    except UserError:
        # It may have gone while it was read.
        removal = Removal.unfinished(folder)
    return {*(removal.marks if removal else ()), *Snapshot.newest(folder).manifest.forgotten}
