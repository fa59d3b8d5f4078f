"""Word documents, as they read with all tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import works
from xllexeme.archive.formats.builder import LINE, PARAGRAPH, Builder
from xllexeme.archive.formats.markup import Element, name_of
from xllexeme.archive.io.packages import Package
from xllexeme.archive.metadata.fields import Fields
from xllexeme.archive.problems import Unreadable

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_OLE_MAGIC = b"\xd0\xcf\x11\xe0"
# Deleted and moved text, readings, formulas, properties, and a text box's copy for older programs.
_NOT_TEXT = frozenset(("del", "moveFrom", "rt", "oMath", "pPr", "rPr", "sdtPr", "Fallback"))
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_CONTENTS_STYLE = re.compile(r"TOC\d|Verzeichnis\d|TM\d|TDC\d")


def read(entry: Entry) -> Iterator[Found]:
    """Yield the body, with its text boxes and notes after it. Headers, footers and comments are left out."""
    package = _open(entry)
    is_usual = any(
        link.reltype.endswith("2006/relationships/officeDocument") for link in package.rels.values()
    )
    main = package.main_document_part if is_usual else None
    if main is None or not hasattr(main, "element"):
        raise Unreadable("unsupported", "is no ordinary Word document: save it again as .docx")
    builder = Builder()
    waiting = [main.element, *_notes(main)]
    # Each text box that is met joins the list, so that it cuts no sentence in two.
    for story in waiting:
        waiting += _add_story(story, builder)
    header = _header(package)
    yield works.document(entry, builder.finish(), header, works.only_made(header.get("file_made", "")))


def _header(package: Any) -> Fields:
    # python-docx would make up the properties of a file that has none.
    if not any(link.reltype.endswith("/core-properties") for link in package.rels.values()):
        return {}
    properties = package.core_properties
    made = f"{properties.created:%Y-%m-%d}" if properties.created else ""
    return {"title": properties.title, "author": properties.author, "file_made": made}


def _open(entry: Entry) -> Any:
    """Return python-docx's package, from a copy without pictures whose size has been checked."""
    from docx.package import Package as WordPackage

    data = entry.read()
    if data.startswith(_OLE_MAGIC):
        raise Unreadable("encrypted", "is locked with a password, or is an old .doc: save it as plain .docx")
    package = Package(data, entry.options.max_document_bytes, entry.meter)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as checked:
        for name in dict.fromkeys(package.names):
            checked.writestr(name, package.read(name) if name.endswith((".xml", ".rels")) else b"")
    try:
        return WordPackage.open(copy)
    except KeyError as error:
        raise Unreadable("unreadable", f"is no whole Word document: {error.args[0]}") from None


def _notes(main: Any) -> list[Element]:
    from docx.oxml import parse_xml

    links = [link for link in main.rels.values() if link.reltype.endswith(("/footnotes", "/endnotes"))]
    return [parse_xml(link.target_part.blob) for link in links if not link.is_external]


def _add_story(story: Element, builder: Builder) -> list[Element]:
    """Add the text of the body, of the notes or of a text box, and return the text boxes within it."""
    from lxml import etree

    boxes = []
    walk = etree.iterwalk(story, ("start", "end"))
    for event, element in walk:
        name = name_of(element)
        if event == "end":
            if name == "p" and element.find(f"{_WORD}pPr/{_WORD}rPr/{_WORD}del") is None:
                builder.separate(PARAGRAPH)
        elif name == "txbxContent" and element is not story:
            boxes.append(element)
            walk.skip_subtree()
        elif _is_left_out(element, name):
            walk.skip_subtree()
        elif name in ("br", "cr"):
            builder.separate(LINE)
        elif text := element.text if name == "t" else _CHARACTERS.get(name):
            builder.add(text)
    return boxes


def _is_left_out(element: Element, name: str) -> bool:
    if name == "r":
        hidden = element.find(f"{_WORD}rPr/{_WORD}vanish")
        return hidden is not None and hidden.get(f"{_WORD}val") not in ("0", "false", "off")
    if name == "p":
        style = element.find(f"{_WORD}pPr/{_WORD}pStyle")
        return style is not None and bool(_CONTENTS_STYLE.fullmatch(style.get(f"{_WORD}val", "")))
    return name in _NOT_TEXT
