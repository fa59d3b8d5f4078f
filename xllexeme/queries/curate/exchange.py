"""Curation as a file, for a colleague's store or for safe keeping."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from xllexeme.common.checks import checked_location
from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location, is_remote
from xllexeme.common.output_files import check_local, written_whole
from xllexeme.queries.curate.recording import record
from xllexeme.store.curation.file_format import Unreadable, from_bytes, to_bytes
from xllexeme.store.curation.history import History
from xllexeme.store.curation.log import CurationLog
from xllexeme.store.folder import Folder


def write_export(histories: Sequence[History], out: Location) -> None:
    """Write the histories to a file on this machine. It replaces no file but an earlier export."""
    check_local(checked_location("the file", out))
    path = Path(out)
    if path.is_dir() or (path.is_file() and path.stat().st_size and not _is_export(path)):
        raise UserError(f"{path} is no export of curation, and is not overwritten: choose another file")
    with written_whole(path) as partial:
        partial.write_bytes(to_bytes(histories))


def read_export(file: Location) -> list[History]:
    """Return the histories in a file, or raise a UserError unless all of it is as it was exported."""
    name = checked_location("the file", file)
    if is_remote(name):
        raise UserError(f"the file must be on this machine, not {name}")
    try:
        return from_bytes(Path(name).read_bytes())
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}") from error
    except Unreadable as error:
        raise UserError(f"nothing was imported, because {name} {error}: export it again") from error


def add_histories(folder: Folder, histories: Sequence[History]) -> int:
    """Add the steps that the store lacks after its own, and return how many they are."""
    # This finds damage before anything is changed.
    own = CurationLog(folder).histories(history.word for history in histories)
    return sum(_add(folder, history, own.get(history.word, History(history.word))) for history in histories)


def _add(folder: Folder, theirs: History, before: History) -> int:
    steps = [replace(step, imported=True) for step in theirs.steps]
    after = record(folder, theirs.word, lambda current: current.extended(steps, theirs.anchors))
    added = {step.id for step in after.steps} - {step.id for step in before.steps}
    return len(added.intersection(step.id for step in steps))


def _is_export(path: Path) -> bool:
    try:
        from_bytes(path.read_bytes())
    except Unreadable:
        return False
    return True
