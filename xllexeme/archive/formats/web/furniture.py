"""What a page holds besides its author's words, going by what its own markup calls it."""

import re

from xllexeme.archive.formats.markup import Element
from xllexeme.archive.formats.web.trees import drop, names_of, outermost

_NEVER_TEXT = frozenset(
    (
        *("title", "script", "style", "noscript", "template", "iframe", "object", "svg", "math", "canvas"),
        *("audio", "video", "select", "textarea", "button", "dialog", "nav", "rt", "rp", "rtc", "del"),
    )
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_OF_THE_EDITION = re.compile(
    r"(?:doc-)?(?:page-?(?:num(?:ber)?|no|break)|(?:x-ebookmaker-)pageno|line-?num|noteref|fnanchor|backlink"
    r"|toc|page-?list|landmarks|colophon|imprint|(?:un)?copyright-page|uncopyright|running-?head(?:er)?)"
    r"|transnote|tnote|mw-editsection|headerlink|sr-only|visually-?hidden|screen-reader-text"
    r"|bibliographical_information|notation_notes|wm-ipp(?:-base|-print)?"
)
_PART = "site|main|top|bottom|left|right|page|global|primary|post|article|entry|user|reader|js|eu"
_BOX = (
    "area|bar|banner|block|box|buttons?|consent|container|dialog|form|info|law|links?|list|menu|message|modal"
    "|notice|overlay|popup|posts|articles|stories|sdk|section|share|signup|thread|widget|wrap(?:per)?"
)
_OF_THE_SITE = re.compile(
    rf"(?:(?:{_PART})[-_]*)?"
    r"(?:nav|navigation|navbox|menu|breadcrumbs?|sidebar|footer|masthead|pagination|comments?|disqus|share"
    r"|sharing|social|related|newsletter|ads|advert(?:isement)?|cookies?(?=.)|consent(?=.)|gdpr|onetrust)"
    rf"(?:[-_]*(?:{_BOX}))*"
    r"|banner|contentinfo|complementary|(?:alert)?dialog|cc-window|cybotcookiebotdialog"
)
_NOTICE = re.compile(
    r"\b(?:we|(?:web)?site) uses? cookies|\b(?:accept|allow) (?:all )?cookies|\ball rights reserved"
    r"|\b(?:verwende[nt]|nutz(?:en|t)) cookies|\butilis\w+ des cookies|\butiliza\w* cookies"
    r"|\balle rechte vorbehalten|\btous droits réservés|^(?:copyright )?(?:©|\(c\)) ?\d{4}",
    re.I,
)
_LONGEST_NOTICE = 300


def drop_apparatus(root: Element) -> None:
    """Take out what is no text in any HTML: scripts, readings, page numbers, note marks and contents."""
    drop(outermost(root, _is_apparatus))


def drop_site(root: Element) -> None:
    """Take out what a site puts around each page: menus, banners, sidebars and readers' comments."""
    holders = set()
    for mark in root.xpath("//main | //*[@role='main' or @itemprop='articleBody'] | //article//h1 | //body"):
        while mark is not None and mark not in holders:
            holders.add(mark)
            mark = mark.getparent()
    drop(outermost(root, lambda element: element not in holders and _is_of_the_site(element)))


def without_notices(text: str) -> str:
    """Return a page's text without the short paragraphs about its cookies and its copyright."""
    blocks = text.split("\n\n")
    return "\n\n".join(block for block in blocks if len(block) > _LONGEST_NOTICE or not _NOTICE.search(block))


def _is_apparatus(element: Element) -> bool:
    if element.tag in _NEVER_TEXT:
        return True
    if element.tag == "sup":
        return element.find("a[@href]") is not None
    if not element.attrib:
        return False
    if element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
        # Some sites hide the whole page until a script has run.
        return element.tag != "body" and element.find(".//main") is None
    if element.tag == "a" and "#" in element.get("href", "") and element.find("sup") is not None:
        return not (element.text or "").strip()
    return any(map(_OF_THE_EDITION.fullmatch, names_of(element)))


def _is_of_the_site(element: Element) -> bool:
    if element.tag in ("header", "footer", "aside"):
        is_in_the_work = next(element.iterancestors("article", "main", "section", "blockquote"), None)
        if is_in_the_work is None or element.tag == "aside":
            return not any("note" in name for name in names_of(element))
    is_inline = element.tag in ("span", "a", "em", "i", "b", "code")
    return not is_inline and any(map(_OF_THE_SITE.fullmatch, names_of(element)))
