"""TEI P5 and P4: the <text> of each <TEI>, with its lemmas if its words have them."""

from collections.abc import Iterator

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.builder import LINE, PARAGRAPH, SPACE, Builder
from xllexeme.archive.formats.markup import Element, name_of
from xllexeme.archive.formats.tei_header import XML, describe

ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
_BLOCKS = (
    "p ab div head lg sp u item list row table trailer opener closer byline dateline salute signed stage"
)
_GAPS = (
    dict.fromkeys([*_BLOCKS.split(), "speaker", "titlePart", "docImprint", "epigraph", "text"], PARAGRAPH)
    | dict.fromkeys(("l", "lb", "pb", "cb"), LINE)
    | dict.fromkeys(("cell", "s", "label", "space"), SPACE)
)
# Running heads, struck-out words, and what editors wrote about the text.
_LEFT_OUT = {"fw", "del", "figDesc", "desc", "teiHeader", "rdg", "index", "linkGrp", "spanGrp", "fs"}
_PREFERRED = ("corr", "reg", "expan", "lem")
_HYPHENS = ("-", "\xad", "¬", "⸗")


def read(entry: Entry, root: Element) -> Iterator[Found]:
    """Yield a document for each work in the file."""
    works = list(root.iter("{*}TEI", "{*}TEI.2"))
    if not works:
        yield entry.reject("empty", "is a corpus header with no texts of its own")
    for number, work in enumerate(works, 1):
        writer = _Writer()
        for text in work.iterfind("{*}text"):
            writer.write(text)
        # Notes follow the text, so as not to cut into its sentences.
        for note in writer.notes:
            writer.builder.separate(PARAGRAPH)
            writer.write_content(note)
        builder = writer.builder
        text = builder.finish()
        # A few tagged words, as in a glossary, must not hide all the others.
        is_tagged = sum(word.end - word.start for word in builder.tokens) > len(text) / 2
        is_part = len(works) > 1
        yield entry.document(
            text,
            id=work.get(f"{XML}id", "") if is_part else "",
            place=f"text {number}" if is_part else "",
            header=describe(work),
            sentences=builder.sentences if is_tagged and writer.has_sentences else None,
            tokens=builder.tokens if is_tagged and builder.has_lemmas else None,
        )


class _Writer:
    """A writer puts the running text of elements into a builder, and sets their notes aside."""

    def __init__(self) -> None:
        self.builder = Builder()
        self.notes: list[Element] = []
        self.has_sentences = False

    def write(self, element: Element) -> None:
        name = name_of(element)
        if name in _LEFT_OUT:
            return
        if name == "note":
            if not (element.get("resp") or element.get("type", "").startswith("edit")):
                self.notes.append(element)
        elif name in ("choice", "app") and len(element):
            preferred = (child for child in element if name_of(child) in _PREFERRED)
            self.write_content(next(preferred, element[0]))
        elif element.get("break") == "no":
            self._join_broken_word()
        elif name in ("w", "pc"):
            self._write_word(element, name)
        else:
            self._boundary(name)
            self.write_content(element)
            self._boundary(name)

    def write_content(self, element: Element) -> None:
        self._write_text(element.text)
        for child in element:
            self.write(child)
            self._write_text(child.tail)

    def _join_broken_word(self) -> None:
        builder = self.builder
        if builder.parts and builder.parts[-1].endswith(_HYPHENS) and not builder.tokens:
            builder.parts[-1] = builder.parts[-1][:-1]
            builder.length -= 1
        builder.gap = None

    def _boundary(self, name: str) -> None:
        if gap := _GAPS.get(name):
            self.builder.separate(gap)
            if name == "s":
                self.has_sentences = True
            if name == "s" or gap == PARAGRAPH:
                self.builder.end_sentence()

    def _write_text(self, text: str | None) -> None:
        if not text:
            return
        if text[0].isspace():
            self.builder.separate(SPACE)
        if words := text.split():
            self.builder.add(" ".join(words))
            self.builder.gap = SPACE if text[-1].isspace() else ""

    def _write_word(self, element: Element, name: str) -> None:
        builder = self.builder
        inner = _Writer()
        inner.write_content(element)
        form = "".join(inner.builder.parts)
        join = element.get("join")
        previous = element.getprevious()
        if join in ("left", "both"):
            builder.gap = None
        elif name == "w" and previous is not None and name_of(previous) == "w" and not previous.tail:
            builder.separate(SPACE)
        if form:
            start = builder.add(form)
            if name == "w":
                pos = element.get("pos") or element.get("type", "")
                builder.mark(start, form, element.get("lemma", ""), pos)
        if join in ("right", "both"):
            builder.gap = None
