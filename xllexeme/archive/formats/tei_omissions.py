"""Which parts of a TEI text its author did not write."""

import re

from xllexeme.archive.formats.markup import Element, each, name_of, type_of
from xllexeme.archive.formats.tei_editions import has_modern_edition

_ELEMENTS = {
    *("fw", "del", "speaker", "rt", "rp"),  # running heads, struck-out words, speakers' labels, readings
    *("rdg", "wit", "witDetail", "listWit", "listApp"),  # the apparatus
    *("teiHeader", "figDesc", "desc", "index", "idno", "binaryObject"),
    *("linkGrp", "spanGrp", "interpGrp", "fs"),
}
_TYPES = {"speaker", "rt", "rp", "furigana", "apparatus"}
_EDITORS_NOTES = ("edit", "crit", "app", "textual", "textcrit", "variant", "transcri", "ruby")
# An edition has these around its text. In any other book they may be the author's.
_EDITORS_DIVISIONS = {"introduction", "intro", "commentary", "notes", "glossary", "index", "bibliography"}
# EpiDoc sets these beside the division of type "edition".
_BESIDE_EDITION = {"commentary", "translation", "bibliography"}
_AUTHOR = re.compile(r"(?<![a-z])aut(?:h|hor|horial|or|eur)?(?![a-z])", re.I)


class Omissions:
    """The omissions of one work depend on its kind: an edition or a transcript has more than a novel."""

    def __init__(self, work: Element) -> None:
        self._is_edited = has_modern_edition(work)
        self._is_transcript = next(each(work, "u"), None) is not None
        self._has_edition_division = work.find("{*}text/{*}body/{*}div[@type='edition']") is not None

    def include(self, element: Element, name: str) -> bool:
        """Return whether this element, of this name, is to be left out with all that it holds."""
        if name in _ELEMENTS:
            return True
        if name == "note":
            return self._is_anothers_note(element)
        if name == "label" and name_of(element.getparent()) in ("sp", "u"):
            return element.getprevious() is None
        if element.get("type") is None or name in ("w", "pc"):
            return False
        if name.startswith("div"):
            return self._is_editors_division(element)
        return type_of(element) in _TYPES

    def _is_anothers_note(self, note: Element) -> bool:
        kind = type_of(note)
        responsible = note.get("resp", "")
        if _AUTHOR.search(f"{kind} {responsible}"):
            return False
        if responsible or kind in _TYPES or kind.startswith(_EDITORS_NOTES):
            return True
        return self._is_edited or self._is_transcript

    def _is_editors_division(self, division: Element) -> bool:
        kind = type_of(division)
        if kind == "apparatus" or (self._has_edition_division and kind in _BESIDE_EDITION):
            return True
        is_outside_body = name_of(division.getparent()) in ("front", "back")
        return self._is_edited and is_outside_body and kind in _EDITORS_DIVISIONS
