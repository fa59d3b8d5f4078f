"""The command that removes a document for good."""

import os
from collections import Counter

from xllexeme.store.folder import Folder
from xllexeme.store.locks import writer_lock
from xllexeme.store.snapshots import all_snapshots, snapshot_numbers
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.rewriting import rewrite
from xllexeme.store.upkeep.takedown.catalogue import Catalogue
from xllexeme.store.upkeep.takedown.planning import plan_removal
from xllexeme.store.upkeep.takedown.quoted import Quoted
from xllexeme.store.upkeep.takedown.request import resolve_request
from xllexeme.store.upkeep.verify import refuse_damage


def forget(store: str | os.PathLike[str], document: str, confirm: bool = False) -> dict[str, int]:
    """Remove a document from every snapshot and from curation, and keep later runs from reading it again.

    `document` is its id, or the key under which it is listed when that id names several.
    """
    folder = Folder.existing(store)
    with writer_lock(folder):
        refuse_damage(folder, snapshot_numbers(folder))
        interrupted = Removal.unfinished(folder)
        removed = rewrite(folder, interrupted) if interrupted else Counter()
        is_done = interrupted is not None and interrupted.request == document
        if not is_done:
            removed = _remove(folder, document, confirm)
    return {name: removed[name] for name in ("documents", "sentences", "usages", "vectors")}


def _remove(folder: Folder, document: str, confirm: bool) -> Counter[str]:
    catalogue = Catalogue(all_snapshots(folder))
    quoted = Quoted(catalogue)
    only_quoted = quoted.request(document, confirm)
    request = only_quoted or resolve_request(catalogue, document, confirm)
    removed = rewrite(folder, quoted.completed(plan_removal(catalogue, request), request))
    removed["documents"] = len(request.documents) or int(only_quoted is not None)
    removed["sentences"] = sum(meant.sentences for meant in request.documents)
    return removed
