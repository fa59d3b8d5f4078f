"""An XML file goes to the reader that its root element names."""

from collections.abc import Iterator
from dataclasses import replace

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import mets, ocr, tei
from xllexeme.archive.formats.markup import name_of, parse
from xllexeme.archive.layouts import as_page
from xllexeme.archive.problems import Unreadable, rejection


def read(entry: Entry) -> Iterator[Found]:
    """Yield the documents of a TEI, METS, ALTO or PAGE file, and reject any other XML."""
    try:
        root = parse(entry)
    except Unreadable as problem:
        yield rejection(entry.path, problem)
        # The pages of a broken METS file are still worth reading on their own.
        for path in entry.pages:
            yield from read(replace(entry, path=path, pages=()))
        return
    name = name_of(root)
    if name in tei.ROOTS:
        yield from tei.read(entry, root)
    elif name == "mets":
        yield from mets.read(entry, root)
    elif name in mets.PAGE_READERS:
        page = mets.PAGE_READERS[name](root, entry.options.min_ocr_confidence)
        header = {"language": page.language} if page.language else {}
        yield as_page(ocr.document(entry, page.words, header=header), entry.path)
    else:
        yield entry.reject("unsupported", f"its root is <{name}>, not that of TEI, ALTO, METS or PAGE")
