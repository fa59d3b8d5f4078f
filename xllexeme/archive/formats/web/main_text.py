"""The text of a page whose markup does not say where its menus end."""

import re
import warnings
from typing import Any

from xllexeme.archive.formats.markup import Element
from xllexeme.archive.formats.web.trees import drop, paragraphs

_LINKS_AWAY = "//a[@href and not(starts-with(@href, '#'))]"
# With fewer links to other pages than this, a page has no menu to tell from its text.
_MENU_LINKS = 3
# A larger page is a book, and trafilatura's time grows faster than its size.
_MOST_ELEMENTS = 5000
_MOST_CHARACTERS = 500_000
_LONGEST_LINK = 120
# A paragraph is found again in trafilatura's text by this many of its first characters.
_OPENING = 30
_ENDS_SENTENCE = re.compile(r"""(?<!\.)[.!?。！？؟।]["'”’»)」]*$""")


def main_text(root: Element) -> str:
    """Return the paragraphs from the first to the last that trafilatura takes for the page's own.

    Its own text would lack many of the tables, lists and headings in between.
    """
    links = root.xpath(_LINKS_AWAY)
    if len(links) < _MENU_LINKS:
        return paragraphs(root)
    is_small = root.xpath("count(//*)") <= _MOST_ELEMENTS and len(root.text_content()) <= _MOST_CHARACTERS
    extracted = _extracted(root) if is_small else ""
    drop(filter(_holds_only_links, dict.fromkeys(link.getparent() for link in links)))
    blocks = paragraphs(root).split("\n\n")
    chosen = _chosen(blocks, extracted)
    if not chosen:
        return "\n\n".join(blocks)
    start = chosen[0]
    stop = chosen[-1] + 1
    # Sentences that adjoin the text with no heading or label between are more of it.
    while start and _ENDS_SENTENCE.search(blocks[start - 1][-4:]):
        start -= 1
    while stop < len(blocks) and _ENDS_SENTENCE.search(blocks[stop][-4:]):
        stop += 1
    headings = {paragraphs(heading).strip() for heading in root.iter("h1", "h2")}
    if start and blocks[start - 1] in headings:
        start -= 1
    return "\n\n".join(blocks[start:stop])


def _extracted(root: Element) -> str:
    from lxml import etree

    with warnings.catch_warnings():
        # Its downloader, which is never used, asks for a proxy library.
        warnings.simplefilter("ignore")
        import trafilatura

    # trafilatura would fill in every cell that a span covers.
    etree.strip_attributes(root, "colspan", "rowspan")
    found: Any = trafilatura.bare_extraction(root, favor_recall=True, include_comments=False)
    return "" if found is None else paragraphs(found.body)


def _chosen(blocks: list[str], extracted: str) -> list[int]:
    """Return the numbers of the blocks that the extracted text has, white space aside."""
    whole = "".join(extracted.split())
    exact = {"".join(block.split()) for block in extracted.split("\n\n")}
    squeezed = ["".join(block.split()) for block in blocks]
    return [
        number
        for number, block in enumerate(squeezed)
        if block in exact or (len(block) >= _OPENING and block[:_OPENING] in whole)
    ]


def _holds_only_links(element: Element) -> bool:
    if element.tag not in ("p", "div", "li", "td", "dd", "center"):
        return False
    if any(child.tag not in ("a", "br", "img") or len(child) > 1 for child in element):
        return False
    between = "".join(filter(None, [element.text, *(child.tail for child in element)]))
    is_short = all(len(child.text_content()) <= _LONGEST_LINK for child in element)
    return is_short and not any(map(str.isalpha, between))
