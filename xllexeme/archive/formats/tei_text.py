"""The running text of TEI elements."""

from collections.abc import Collection

from xllexeme.archive.formats.builder import LINE, PARAGRAPH, SPACE
from xllexeme.archive.formats.markup import Element, each, name_of, type_of
from xllexeme.archive.formats.tei_joints import GAP_ATTRIBUTES, Joiner, cuts_a_word
from xllexeme.archive.formats.tei_omissions import Omissions
from xllexeme.archive.formats.tei_words import words_of

_BLOCKS = (
    *("p", "ab", "div", "head", "lg", "sp", "u", "item", "list", "row", "table", "trailer", "opener"),
    *("closer", "byline", "dateline", "salute", "signed", "stage", "titlePart", "docImprint", "epigraph"),
    *("text", "post", "castItem"),
)
_GAPS = (
    dict.fromkeys(_BLOCKS, PARAGRAPH)
    | dict.fromkeys(("l", "lb", "pb", "cb"), LINE)
    | dict.fromkeys(("cell", "s", "label", "space"), SPACE)
)
_BREAKS = ("lb", "pb", "cb")
_MAY_GO_ON = ("p", "ab", "s")
_PREFERRED = ("corr", "reg", "expan", "lem")
_WITHIN_WORD = ("inword", "worddiv", "nobreak")


class Writer:
    """A writer puts the running text of elements into a builder, and their notes after it."""

    def __init__(self, omissions: Omissions, passed_over: Collection[Element] = ()) -> None:
        self.builder = Joiner()
        self.has_sentences = False
        self._omissions = omissions
        self._passed_over = passed_over
        self._notes: list[Element] = []

    def write(self, element: Element) -> None:
        """Write an element, without the text that follows it."""
        name = name_of(element)
        if self._omissions.include(element, name) or element in self._passed_over:
            return
        if name == "note" or (name == "figure" and self.builder.ends_in_broken_word()):
            self._notes.append(element)
        elif name in ("choice", "app") and len(element):
            preferred = (child for child in element if name_of(child) in _PREFERRED)
            self._write_content(next(preferred, element[0]))
        elif _is_within_word(element, name):
            self.builder.join_broken_word()
        elif name in ("w", "pc"):
            self._write_word(element, name)
        elif name == "gap":
            self._write_gap(element)
        elif name in _GAPS:
            self._write_block(element, name)
        else:
            if name == "seg" and name_of(element.getparent()) == "u":
                self.builder.end_word(SPACE)
            self._write_content(element)

    def finish(self) -> str:
        """Return the text. Notes follow it, so as not to cut into its sentences."""
        for note in self._notes:
            self.builder.end_word(PARAGRAPH)
            self.builder.end_sentence()
            self._write_content(note)
        return self.builder.finish()

    def _write_content(self, element: Element) -> None:
        self.builder.write(element.text)
        for child in element:
            self.write(child)
            self.builder.write(child.tail)

    def _write_gap(self, gap: Element) -> None:
        builder = self.builder
        is_between_letters = builder.last_character().isalnum() and (gap.tail or "")[:1].isalnum()
        # A word that merely touches a gap of no stated kind is as likely to be whole.
        is_described = any(gap.get(name) for name in GAP_ATTRIBUTES)
        if cuts_a_word(gap) and (is_described or (is_between_letters and not builder.gap)):
            builder.drop_scraps()
        elif is_between_letters:
            builder.separate(SPACE)

    def _write_block(self, element: Element, name: str) -> None:
        builder = self.builder
        gap = _GAPS[name]
        ends_sentence = name == "s" or gap == PARAGRAPH
        self.has_sentences |= name == "s"
        builder.end_word(gap)
        if ends_sentence:
            builder.end_sentence()
        if name in _MAY_GO_ON and element.attrib and builder.gap and _is_continuation(element):
            builder.gap = LINE
            builder.resume_sentence()
        self._write_content(element)
        builder.end_word(gap)
        if ends_sentence:
            builder.end_sentence()

    def _write_word(self, element: Element, name: str) -> None:
        builder = self.builder
        form = self._form(element)
        join = element.get("join")
        previous = element.getprevious()
        if join in ("left", "both"):
            builder.gap = None
        elif name == "w" and previous is not None and name_of(previous) == "w" and not previous.tail:
            builder.separate(SPACE)
        if name == "w" and builder.tokens and element.get("part") in ("M", "F"):
            builder.extend_word(form)
        elif form:
            start = builder.add(form)
            for word in words_of(element, form) if name == "w" else ():
                builder.mark(start, *word)
                start += len(word.form)
        if join in ("right", "both"):
            builder.gap = None

    def _form(self, word: Element) -> str:
        """Return a tagged word as it is written, or nothing if some of its letters are illegible."""
        if not len(word):
            return " ".join((word.text or "").split())
        if any(map(cuts_a_word, each(word, "gap"))):
            return ""
        inner = Writer(self._omissions)
        inner.builder.write(word.text)
        for child in word:
            if name_of(child) in _BREAKS:
                inner.builder.join_broken_word()
            elif name_of(child) == "w":
                inner.builder.write(self._form(child))
            else:
                inner.write(child)
            inner.builder.write(child.tail)
        return inner.builder.finish()


def _is_within_word(element: Element, name: str) -> bool:
    """Return whether an element marks a line end or a page end that parts no words."""
    if not element.attrib:
        return False
    if name == "g":
        return element.get("ref", "").startswith("char:EOL")
    if name in _BREAKS and (type_of(element) in _WITHIN_WORD or element.get("rend") == "hyphen"):
        return True
    return element.get("break") == "no"


def _is_continuation(element: Element) -> bool:
    """Return whether an element goes on where an earlier one broke off, as after a page."""
    return element.get("part") in ("M", "F") or "prev" in element.attrib
