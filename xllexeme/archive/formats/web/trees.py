"""HTML's bytes to a tree, as a browser would read them, and a tree to paragraphs of text."""

import re
from collections.abc import Callable, Iterable

from xllexeme.archive.formats.builder import LINE, PARAGRAPH, SPACE, Builder
from xllexeme.archive.formats.markup import UNSPACED, Element
from xllexeme.archive.options import ReadOptions, is_utf8
from xllexeme.archive.problems import Unreadable, too_large, undecodable

# A tag counts for at least this much of the document limit, since it takes far more memory than its name.
_TAG_BYTES = 64
_DECLARED = re.compile(
    rb"""<(?:meta\b[^<>]{0,200}charset|\?xml[^<>]{0,50}encoding)\s*=\s*["']?([\w:.-]+)""", re.I
)
_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
# libxml2 drops what follows these, while browsers show it.
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.I)
_ATTRIBUTE = r"""[\s/]*+[^\s>/][^\s>/=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
# libxml2 takes quadratic time over one tag's attributes. The group holds the first that is too many.
_TAG = re.compile(rf"<[a-zA-Z][^\s/>]*+(?:{_ATTRIBUTE}){{0,1000}}+({_ATTRIBUTE})?")
_SCRIPT = re.compile(r"<script\b(?![^<>]*(?:ld\+json|/>)).*?(?:</script\s*>|\Z)", re.I | re.S)
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SPACES = re.compile(r"[ \t\r\n]+")
# A browser shows no space for a line end within Chinese or Japanese.
_WRAPPED = re.compile(rf"(?<={UNSPACED})\r?\n[ \t]*+(?={UNSPACED})")
_BLOCKS = (
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "td", "th", "tr", "table", "caption"),
    *("ul", "ol", "dl", "blockquote", "pre", "hr", "center", "address", "figure", "figcaption", "summary"),
    *("section", "article", "main", "aside", "header", "footer", "details", "form", "legend", "body"),
    # trafilatura's names for the same.
    *("head", "item", "list", "cell", "row", "ab"),
)
_GAPS = dict.fromkeys(_BLOCKS, PARAGRAPH) | {"br": LINE, "lb": LINE}


def decode_page(data: bytes, options: ReadOptions, charset: str = "") -> str:
    """Decode by the byte-order mark, as UTF-8, by the server's `charset`, the page's own, or --encoding."""
    import webencodings

    if data.startswith(_BYTE_ORDER_MARKS):
        return webencodings.decode(data, "utf-8", errors="strict")[0]
    if b"\0" in data[:2]:
        raise undecodable()
    declared = _DECLARED.search(data, 0, 1 << 14)
    labels = [charset, declared[1].decode() if declared else ""]
    # Programs save a page as UTF-8 and leave its declaration, and no other encoding passes for UTF-8.
    if not data.isascii():
        labels.insert(0, "utf-8")
    for encoding in filter(None, map(webencodings.lookup, labels)):
        if not encoding.name.startswith("utf-16"):
            try:
                return encoding.codec_info.decode(data)[0]
            except UnicodeError:
                continue
    return data.decode("utf-8" if is_utf8(options.encoding) else options.encoding)


def parse_page(data: bytes, options: ReadOptions, charset: str = "") -> Element:
    """Return the root of an HTML or XHTML page. Nothing is fetched, and no entity is defined."""
    from lxml import etree, html

    if data.count(b"<") * _TAG_BYTES > options.max_document_bytes:
        raise too_large(options.max_document_bytes)
    text = _SCRIPT.sub("", decode_page(data, options, charset))
    if "\0" in text[:1024]:
        raise Unreadable("unreadable", "is not HTML, but binary")
    if any(_TAG.findall(text)):
        raise Unreadable("too_large", "has a tag with over 1,000 attributes")
    text = _CONTROLS.sub(" ", _EARLY_END.sub("", text))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    if parser.error_log.filter_types([etree.ErrorTypes.ERR_RESOURCE_LIMIT]):
        raise Unreadable("too_deep", "has tags within 2,048 others")
    return html.Element("html") if root is None else root


def names_of(element: Element) -> list[str]:
    """Return the words by which an element says what it is: its classes, id, role and EPUB type."""
    values = map(element.get, ("class", "id", "role", "epub:type"))
    return " ".join(filter(None, values)).lower().split()


def outermost(root: Element, is_wanted: Callable[[Element], bool]) -> list[Element]:
    """Return the wanted descendants in order, without those that lie within another."""
    found = []
    waiting = list(reversed(root))
    while waiting:
        element = waiting.pop()
        if is_wanted(element):
            found.append(element)
        else:
            waiting.extend(reversed(element))
    return found


def drop(elements: Iterable[Element]) -> None:
    """Empty these elements. The text after each stays, and a block still parts the words around it."""
    for element in list(elements):
        element.clear(keep_tail=True)
        element.tag = "div" if element.tag in _BLOCKS else "span"


def paragraphs(root: Element) -> str:
    """Return a tree's text, with a blank line between blocks and a line end for each <br>."""
    from lxml import etree

    builder = Builder()
    preformatted = 0
    for event, element in etree.iterwalk(root, ("start", "end")):
        gap = _GAPS.get(element.tag, "")
        is_second_break = event == "start" and gap == LINE and builder.gap == LINE
        builder.separate(PARAGRAPH if is_second_break else gap)
        if element.tag == "pre":
            preformatted += 1 if event == "start" else -1
        text = element.text if event == "start" else element.tail
        if text and preformatted:
            builder.add(text)
        elif text:
            _add_flowing(builder, _SPACES.sub(" ", text if text.isascii() else _WRAPPED.sub("", text)))
    return builder.finish()


def _add_flowing(builder: Builder, text: str) -> None:
    if text[0].isspace():
        builder.separate(SPACE)
    if words := text.strip():
        builder.add(words)
    if text[-1].isspace():
        builder.separate(SPACE)
