"""The documents that curation quotes. It may hold versions of them that no snapshot has any more."""

from dataclasses import replace

from xllexeme.common.errors import UserError
from xllexeme.store.curation.anchors import Anchor, Source
from xllexeme.store.curation.log import CurationLog
from xllexeme.store.identity import marks, squeezed
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.takedown.catalogue import Catalogue, Entry
from xllexeme.store.upkeep.takedown.request import Request


class Quoted:
    """These are the anchors of all words, beside the documents of all snapshots."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        histories = CurationLog(catalogue.parts.documents.folder).histories().values()
        self._anchors = [anchor for history in histories for anchor in history.anchors.values()]

    def request(self, id: str, confirm: bool) -> Request | None:
        """Return the request for an id that only curation still knows, or None if this is no such id."""
        sources = self._only_quoted(id)
        if not sources:
            return None
        places = sorted({f"{source.file}, {source.date}" for source in sources})
        if len(places) > 1 and not confirm:
            raise UserError(
                f"{id!r} names {len(places):,} documents that only curation still quotes: "
                f"{'; '.join(places)}. Add --confirm to forget them all"
            )
        # It may have stayed in the store under another id.
        entries = self._catalogue.having("content", {source.content for source in sources})
        return Request(id, [entry for entry in entries if entry.current] or entries[:1], [])

    def completed(self, removal: Removal, request: Request) -> Removal:
        """Add the marks of all quoted versions of the documents that are to go."""
        named = self._only_quoted(request.text)
        found = {mark for source in named for mark in marks(source._asdict())}
        found.update(anchor.source.quotation_mark for anchor in self._of_versions(removal, request.documents))
        return replace(removal, marks=sorted({*removal.marks, *found}))

    def _only_quoted(self, id: str) -> set[Source]:
        if self._catalogue.having("id", [id]):
            return set()
        return {anchor.source for anchor in self._anchors if anchor.source.id == id}

    def _of_versions(self, removal: Removal, meant: list[Entry]) -> list[Anchor]:
        """Return an anchor of each version, which is known as in `earlier_versions`."""
        held = self._catalogue.having("content", {anchor.source.content for anchor in self._anchors})
        going = {entry.content for entry in held if entry.row in removal.rows.get(entry.part, ())}
        known = {entry.content for entry in held}
        former = [anchor for anchor in self._anchors if anchor.source.content not in known]
        places = {(entry.file, entry.id, entry.date) for entry in meant}
        texts = [self._text_of(entry) for entry in meant] if former else []

        def is_earlier_version(anchor: Anchor) -> bool:
            source = anchor.source
            sentence = squeezed(anchor.text)
            return (source.file, source.id, source.date) in places or any(sentence in text for text in texts)

        of_held = [anchor for anchor in self._anchors if anchor.source.content in going]
        return [*of_held, *filter(is_earlier_version, former)]

    def _text_of(self, entry: Entry) -> str:
        [text] = self._catalogue.parts.texts(entry.part, [entry.row])
        return squeezed(text)
