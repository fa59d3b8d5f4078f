"""`Curator`, which is `Store.curate`."""

import weakref
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

import pyarrow as pa

from xllexeme.common.checks import checked_texts, one_or_several
from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location
from xllexeme.common.progress import log
from xllexeme.queries.any_word import senses_of
from xllexeme.queries.curate import exchange, steps
from xllexeme.queries.curate.addresses import Sense, Usage
from xllexeme.queries.curate.anchoring import View
from xllexeme.queries.curate.listing import STEPS, step_rows
from xllexeme.queries.curate.recording import record, record_undo
from xllexeme.queries.shown_senses import ShownSenses, with_history
from xllexeme.queries.stored_model import StoredModels
from xllexeme.queries.word_lookup import checked_word, find_any_word
from xllexeme.store.curation.history import History, Step
from xllexeme.store.curation.log import CurationLog
from xllexeme.store.locks import pin
from xllexeme.store.snapshots import Snapshot

Row = dict[str, Any]


class Curator:
    """A curator names and corrects senses as one snapshot shows them. Its steps hold in all snapshots.

    A sense is given by its id or its name. A usage is given by its row of `Store.usages`, or by its
    document's id, as `DOCUMENT:START` or as `DOCUMENT@N` for the Nth there. `text`, a part of its sentence,
    picks among several. Each step returns its row of `list`.
    """

    def __init__(self, models: StoredModels) -> None:
        self._opened = models
        self._folder = models.snapshot.folder
        # It may outlive the `Store` that it came from.
        if pinned := pin(models.snapshot):
            weakref.finalize(self, pinned.close)

    @property
    def _models(self) -> StoredModels:
        """The snapshot is read again if `forget` has rewritten it."""
        snapshot = self._opened.snapshot
        if snapshot.was_rewritten():
            self._opened = copy(self._opened)
            self._opened.snapshot = Snapshot(self._folder, snapshot.manifest.number)
        return self._opened

    @property
    def _snapshot(self) -> Snapshot:
        return self._models.snapshot

    def name(self, word: str, sense: Sense, name: str) -> Row:
        """Give a sense a name, or another one."""
        name = steps.checked_name(name)
        view = self._view(word)
        return self._take(view, steps.step_on(view, "name", [sense], name=name))

    def merge(self, word: str, *senses: Sense) -> Row:
        """Make several senses one, which has the id of the first."""
        view = self._view(word)
        return self._take(view, steps.step_on(view, "merge", senses))

    def split(self, word: str, sense: Sense, *like: Usage, into: int = 2, text: str | None = None) -> Row:
        """Divide a sense `into` so many, or take out of it the usages that are `like` these."""
        view = self._view(word)
        return self._take(view, steps.splitting(view, sense, into, like, text))

    def move(self, word: str, usages: Usage | Sequence[Usage], sense: Sense, text: str | None = None) -> Row:
        """Move one usage or several, sampled or not, to a sense. The sense "new" is made for them."""
        view = self._view(word)
        given = [usages] if isinstance(usages, Mapping) else one_or_several(usages)
        return self._take(view, steps.moving(view, given, sense, text))

    def dismiss(self, word: str, *senses: Sense) -> Row:
        """Keep senses out of `emerging`."""
        view = self._view(word)
        return self._take(view, steps.step_on(view, "dismiss", senses))

    def accept(self, word: str, sense: Sense, usage: Usage, text: str | None = None) -> Row:
        """Make a usage the first attestation of a sense, and so one of its usages."""
        view = self._view(word)
        return self._take(
            view, steps.step_on(view, "accept", [sense], steps.find_usages(view, [usage], text))
        )

    def reject(self, word: str, sense: Sense, usage: Usage, text: str | None = None) -> Row:
        """Rule a usage out as the first attestation of a sense."""
        view = self._view(word)
        return self._take(
            view, steps.step_on(view, "reject", [sense], steps.find_usages(view, [usage], text))
        )

    def undo(self, word: str, step: int | None = None) -> Row:
        """Take back a word's last step that is in force, or the one of this number."""
        history, undone = record_undo(self._folder, self._curated_word(word), step)
        return self._row_of(history, undone, "")

    def export(self, out: Location, words: Sequence[str] | str = ()) -> Row:
        """Write the curation of all words or of these to a file, and return what it holds."""
        histories = self._histories(words)
        exchange.write_export(histories, out)
        return {"file": str(out), "words": len(histories), "steps": sum(len(one.steps) for one in histories)}

    def import_(self, file: Location) -> Row:
        """Add the steps of an export that the store lacks, and count them. They come after its own."""
        histories = exchange.read_export(file)
        added = exchange.add_histories(self._folder, histories)
        ours = CurationLog(self._folder).histories(history.word for history in histories).values()
        unplaced = sum(row["status"] == "unplaced" for history in ours for row in self._rows(history))
        if unplaced:
            log.warning("some steps are kept and cannot be placed: `xllexeme curate list` says why")
        total = sum(len(history.steps) for history in histories)
        return {"words": len(histories), "steps": total, "added": added, "unplaced": unplaced}

    def list(self, words: Sequence[str] | str = (), all: bool = False) -> pa.Table:
        """Return the steps on all words or on these, with those that were undone only for `all`."""
        rows = [row for history in self._histories(words) for row in self._rows(history)]
        return pa.Table.from_pylist([row for row in rows if all or row["status"] != "undone"], STEPS)

    def _view(self, word: str) -> View:
        return View(self._snapshot, senses_of(self._models, find_any_word(self._snapshot, word)))

    def _take(self, view: View, step: Step) -> Row:
        shown = view.shown
        history = record(
            self._folder, shown.word.word, lambda current: current.extended([step], view.anchors)
        )
        if not history.steps:
            raise UserError(f"the usages of {shown.word.word!r} have just been forgotten")
        return self._row_of(history, step, with_history(self._models, shown.as_computed, history))

    def _row_of(self, history: History, step: Step, shown: ShownSenses | str) -> Row:
        rows = step_rows(self._snapshot, history, shown)
        return next(row for row in rows if row["step"] == history.number_of(step))

    def _rows(self, history: History) -> Sequence[Row]:
        if not history.standing:
            return step_rows(self._snapshot, history, "")
        try:
            shown = senses_of(self._models, history.word)
        except UserError as error:
            return step_rows(self._snapshot, history, str(error))
        return step_rows(self._snapshot, shown.curation.history if shown.curation else history, shown)

    def _histories(self, words: Sequence[str] | str) -> Sequence[History]:
        wanted = [self._curated_word(word) for word in checked_texts("a word", words)]
        histories = CurationLog(self._folder).histories(wanted or None)
        return [histories[word] for word in sorted(histories)]

    def _curated_word(self, given: str) -> str:
        """Return the word that is meant, which may have left the archive since it was curated."""
        word = checked_word(given)
        return word if CurationLog(self._folder).history(word).steps else find_any_word(self._snapshot, word)
