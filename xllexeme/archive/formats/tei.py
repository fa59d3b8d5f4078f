"""TEI P5 and P4: the <text> of each <TEI>, or each of its dated parts, with any lemmas that it has."""

from collections.abc import Iterator
from typing import Any

from xllexeme.archive.documents import Document, Rejection
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats.markup import XML, Element
from xllexeme.archive.formats.tei_dates import CREATION, DATELINE, Dating, date_of_work
from xllexeme.archive.formats.tei_header import describe
from xllexeme.archive.formats.tei_omissions import Omissions
from xllexeme.archive.formats.tei_parts import Part, dated_parts
from xllexeme.archive.formats.tei_text import Writer
from xllexeme.archive.metadata.fields import Fields

ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")


def read(entry: Entry, root: Element) -> Iterator[Found]:
    """Yield the documents of each work in the file."""
    works = list(root.iter("{*}TEI", "{*}TEI.2"))
    if not works:
        yield entry.reject("empty", "is a corpus header with no texts of its own")
    of_corpus = Dating() if root in works else date_of_work(root)
    language = describe(root).get("language", "")
    for number, work in enumerate(works, 1):
        place = f"text {number}" if len(works) > 1 else ""
        dating = date_of_work(work)
        parts = dated_parts(work, dating)
        if len(parts) == 1:
            dating = Dating(parts[0].date, DATELINE)
        elif not any(dating):
            dating = of_corpus
        reader = _Work(entry, work, place, describe(work, language))
        if len(parts) > 1:
            yield from reader.divided(parts, dating)
        else:
            yield reader.undivided(dating)


class _Work:
    """A work is one <TEI>, at a `place` in its file if that has others."""

    def __init__(self, entry: Entry, element: Element, place: str, header: Fields) -> None:
        self.entry = entry
        self.place = place
        self.id = element.get(f"{XML}id", "") if place else ""
        self.texts = element.findall("{*}text")
        self.header = header
        self.omissions = Omissions(element)

    def undivided(self, dating: Dating) -> Found:
        """Return the work as one document."""
        content = _content(Writer(self.omissions), self.texts)
        return self._document(dating, id=self.id, place=self.place, **content)

    def divided(self, parts: list[Part], dating: Dating) -> Iterator[Found]:
        """Yield a document for each part, and one for what stands around them, such as a preface."""
        whole = self.undivided(dating).record
        for number, part in enumerate(parts, 1):
            if part.date:
                own = Dating(part.date, DATELINE)
            else:
                # A collection's imprint does not date its letters.
                own = dating if dating.source == CREATION else Dating(edition=dating.value or dating.edition)
            content = _content(Writer(self.omissions), [part.element])
            place = f"{self.place} part {number}".strip()
            yield self._document(own, fields=part.describe(), place=place, whole=whole, **content)
        rest = _content(Writer(self.omissions, {part.element for part in parts}), self.texts)
        if rest["text"]:
            yield self._document(dating, place=f"{self.place} rest".strip(), whole=whole, **rest)

    def _document(self, dating: Dating, **details: Any) -> Found:
        header = self.header | {"date": dating.value} if dating.value else self.header
        found = self.entry.document(
            header=header, use_path=not dating.edition, date_source=dating.source, **details
        )
        if isinstance(found, Rejection) and found.kind == "no_date" and dating.edition:
            reason = (
                f"its only date, {dating.edition}, is that of a later edition and not of the work: "
                "date it in a --metadata table"
            )
            return found._replace(reason=self.entry.reject("no_date", reason, details["place"]).reason)
        if isinstance(found, Document) and found.whole is not None:
            found.whole_id = self.id
        return found


def _content(writer: Writer, elements: list[Element]) -> dict[str, Any]:
    """Return the elements' text, sentences and words, as keywords of `Entry.document`."""
    for element in elements:
        writer.write(element)
    text = writer.finish()
    builder = writer.builder
    # A few tagged words, as in a glossary, must not hide all the others.
    is_tagged = sum(word.end - word.start for word in builder.tokens) > len(text) / 2
    return {
        "text": text,
        "sentences": builder.sentences if is_tagged and writer.has_sentences else None,
        "tokens": builder.tokens if is_tagged and builder.has_lemmas else None,
    }
