"""From the documents that a user means to all that must go with them."""

from xllexeme.archive.documents import BY_FILE, BY_RECORD
from xllexeme.common.hashing import hash_text
from xllexeme.store.identity import copy_marks, marks
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.takedown.catalogue import Catalogue, Entry
from xllexeme.store.upkeep.takedown.earlier_versions import earlier_versions
from xllexeme.store.upkeep.takedown.request import Request, request_mark


def plan_removal(catalogue: Catalogue, request: Request) -> Removal:
    """Return the removal of the meant documents, their copies in all snapshots and their earlier versions."""
    meant = request.documents
    ids = _ids_to_bar(catalogue, meant)
    gone = catalogue.copies(meant) + catalogue.having("id", ids) + earlier_versions(catalogue, meant)
    if request.rejected_records:
        ids.add(request.text)
    rows: dict[str, list[int]] = {}
    for entry in gone:
        rows.setdefault(entry.part, []).append(entry.row)
    return Removal(
        request=request.text,
        marks=sorted(_marks(request, ids)),
        rows=rows,
        own_ids=sorted(ids),
        files=sorted({entry.file for entry in gone if _is_whole_file(entry)}),
    )


def _ids_to_bar(catalogue: Catalogue, meant: list[Entry]) -> set[str]:
    """Return the ids that the documents' records state, and that no document which stays has too."""
    stated = {entry.id for entry in meant if entry.named_by == BY_RECORD}
    # A document that was picked by its key leaves the others of its id alone.
    others = set(catalogue.having("id", stated)) - set(meant)
    return stated - {entry.id for entry in others if entry.current}


def _marks(request: Request, ids: set[str]) -> set[int]:
    """Return all by which later runs are to know what was forgotten."""
    found = {request_mark(request.text)}
    found.update(hash_text(id) for id in ids)
    found.update(record for record in request.rejected_records if record is not None)
    for entry in request.documents:
        # A stated id counts only if it is among `ids`.
        marks_of = copy_marks if entry.named_by == BY_RECORD else marks
        found.update(marks_of(entry._asdict()))
    return found


def _is_whole_file(entry: Entry) -> bool:
    """Say whether a document fills a file of the archive, and not only a member of one."""
    return entry.named_by == BY_FILE and entry.file.endswith(entry.id)
