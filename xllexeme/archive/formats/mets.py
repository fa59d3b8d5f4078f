"""A METS issue or volume: each article is a document, and all share the issue as their unit."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import alto, mods, ocr, page_xml, tei
from xllexeme.archive.formats.markup import Element, each, name_of, parse
from xllexeme.archive.layouts import resolve_link
from xllexeme.archive.problems import rejection

PAGE_READERS = {"alto": alto.read_page, "PcGts": page_xml.read_page}
_XLINK = "{http://www.w3.org/1999/xlink}"
_ARTICLES = ("article", "advert", "advertisement", "obituary", "death_notice", "letter", "chapter")
_RUNNING_HEAD_WORDS = 10


class _NumberedPage(NamedTuple):
    number: str
    content: ocr.Page


# An issue's pages, by the ids of their files.
_Pages = dict[str, _NumberedPage]


def read(entry: Entry, root: Element) -> Iterator[Found]:
    """Yield an issue's articles, and then what is left of its pages."""
    pages = yield from _read_pages(entry, root)
    if not pages:
        return
    descriptions = mods.descriptions_in(root)
    issue = mods.describe_issue(root, descriptions)
    languages = [page.content.language for page in pages.values() if page.content.language]
    if languages:
        issue.setdefault("language", mode(languages))
    details = {"unit": entry.path, "date_source": "METS description"}
    areas = _Areas(root, pages)
    for count, article in enumerate(_articles(root), 1):
        header = mods.describe_article(article, descriptions, issue)
        words, first_page = areas.take(article)
        if first_page:
            header["page"] = first_page
        place = article.get("ID") or f"article {count}"
        yield ocr.document(entry, words, place, header=header, **details)
    # What no article claims is kept too, a document for each page, unless it is just a running head.
    rests = []
    for file, (number, content) in pages.items():
        rest = [word for index, word in enumerate(content.words) if index not in areas.taken[file]]
        if len(rest) > _RUNNING_HEAD_WORDS or not areas.taken[file]:
            rests.append((number, rest))
    for (number, rest), (next_number, next_rest) in pairwise(rests):
        if not number.isdecimal() or next_number == str(int(number) + 1):
            ocr.carry_over(rest, next_rest)
    for number, rest in rests:
        yield ocr.document(entry, rest, f"page {number}", header=issue | {"page": number}, **details)


def _read_pages(entry: Entry, root: Element) -> Generator[Found, None, _Pages]:
    """Return the pages. On the way, yield a rejection for each that fails, and any linked TEI text."""
    known = {path.lower(): path for path in entry.pages}
    sheets = [div for div in each(root, "div") if div.get("TYPE", "").lower().endswith("page")]
    numbers = {
        pointer.get("FILEID"): str(number)
        for number, sheet in enumerate(sheets, 1)
        for pointer in each(sheet, "fptr", "area")
    }
    pages: _Pages = {}
    done: set[str] = set()
    for file in each(root, "file"):
        link = next(map(_location, each(file, "FLocat")), "")
        path = resolve_link(entry.path, link, known)
        number = numbers.get(file.get("ID"), file.get("ID", ""))
        # One page may be given in several formats or stages of OCR.
        if number in done or path in done or not (path or link.lower().endswith(".xml")):
            continue
        done.add(path or link)
        if not path:
            yield entry.reject("missing_page", f"its page {link} is not in the archive")
            continue
        try:
            content = parse(entry, path)
            if reader := PAGE_READERS.get(name_of(content)):
                page = reader(content, entry.options.min_ocr_confidence)
                pages[file.get("ID")] = _NumberedPage(number, page)
                if page.words:
                    done.add(number)
            elif name_of(content) in tei.ROOTS:
                yield from tei.read(replace(entry, path=path), content)
        except Exception as error:
            yield rejection(path, error)
    if not done:
        yield Rejection(entry.path, "empty", "links to no ALTO or PAGE file")
    return pages


def _location(place: Element) -> str:
    """Return where a file lies, as METS 1 or METS 2 says it."""
    return place.get(f"{_XLINK}href") or place.get("LOCREF", "")


def _articles(element: Element) -> Iterator[Element]:
    """Yield the outermost divisions that are articles."""
    for child in element.iterchildren("{*}structSec", "{*}structMap", "{*}div"):
        if child.get("TYPE", "").lower() in _ARTICLES:
            yield child
        else:
            yield from _articles(child)


class _Areas:
    """The areas hand each word of the pages to the first article that points at it."""

    def __init__(self, root: Element, pages: _Pages) -> None:
        self.pages = pages
        self.taken: dict[str, set[int]] = defaultdict(set)
        self.divisions = {div.get("ID"): div for div in each(root, "div")}
        self.links: dict[str, list[str]] = defaultdict(list)
        for link in each(root, "smLink"):
            self.links[_linked_id(link, "from")].append(_linked_id(link, "to"))
        for group in each(root, "smLinkGrp"):
            names = [_linked_id(link, "href") for link in each(group, "smLocatorLink")]
            self.links[names[0] if names else ""] += names[1:]

    def take(self, article: Element) -> tuple[list[ocr.Word], str]:
        """Return an article's words, and the number of the page on which it starts."""
        linked = (name for div in article.iter("{*}div") for name in self.links.get(div.get("ID"), ()))
        words: list[ocr.Word] = []
        first_page = ""
        for division in (article, *(self.divisions[name] for name in linked if name in self.divisions)):
            for area in each(division, "area", "fptr"):
                file = area.get("FILEID")
                if file in self.pages and len(area) == 0:
                    number, content = self.pages[file]
                    indexes = [index for index in _span(area, content) if index not in self.taken[file]]
                    self.taken[file].update(indexes)
                    words += [content.words[index] for index in indexes]
                    first_page = first_page or number
        return words, first_page


def _span(area: Element, content: ocr.Page) -> range:
    begin = area.get("BEGIN")
    if begin is None:
        # A rectangle on the page says nothing of which words it holds.
        return range(0 if area.get("COORDS") else len(content.words))
    end = area.get("END", begin)
    if begin not in content.spans or end not in content.spans:
        return range(0)
    start, _ = content.spans[begin]
    _, stop = content.spans[end]
    return range(start, stop)


def _linked_id(link: Element, attribute: str) -> str:
    return link.get(f"{_XLINK}{attribute}", "").lstrip("#")
