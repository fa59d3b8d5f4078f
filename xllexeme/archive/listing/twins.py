"""Files whose names suggest one work in several formats. Only their texts can show it: see `copies.py`."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from xllexeme.archive.formats.registry import FORMATS
from xllexeme.archive.kinds import without_extensions

# Files of these formats are collections, which may overlap in part.
_COLLECTIONS = ("jsonl", "json", "table", "parquet")
CONTAINERS = ("zip", "tar")
# Lemmas come first, then markup, then plain text. Formats that are made for the eye come last.
_PREFERRED = ("conllu", "vertical", "xml", "text", "docx", "epub", "html")
_FORMAT_WORDS = {
    *("xml", "tei", "ana", "alto", "page", "pagexml", "mets", "ocr", "hocr", "djvu", "abbyy", "fulltext"),
    *("txt", "text", "texts", "plain", "plaintext", "conll", "conllu", "vert", "vrt"),
    *("h", "htm", "html", "xhtml", "epub", "pdf", "pdfs", "docx", "images", "noimages"),
    *("warc", "wet", "tgz", "tbz", "tbz2", "txz", "tzst"),
}
_WORD = re.compile(r"[^\W_]+")
# Project Gutenberg's pg12.txt, 12-0.txt and 12-8.txt are all book 12.
_NUMBERED_BOOK = re.compile(r"^pg(?=\d)|(?<=\d)-[08]$")
_MOST_ORIGINALS = 6


def find_twins(formats: Mapping[str, str], pages: Collection[str]) -> dict[str, list[str]]:
    """Return, for each file that may be a copy, the files to prefer to it, the best first.

    `formats` is by path. The `pages` are read as part of a METS issue, so they are preferred to all others.
    """
    present = set(formats.values())
    single = set(filter(may_have_twins, present))
    # XML and web archives come in several kinds under one key.
    compared = single if len(single) > 1 else single & {"xml", "warc"}
    compared |= present.intersection(CONTAINERS)
    if not compared:
        return {}
    by_work = defaultdict(list)
    for path, format in formats.items():
        if format in compared:
            by_work[work_of(path), format in CONTAINERS, format == "warc"].append(path)

    def rank(path: str) -> tuple[bool, bool, int, bool, str]:
        is_container = formats[path] in CONTAINERS
        format = _format_named_in(path) if is_container else formats[path]
        is_annotated = (is_container or format == "xml") and ".ana." in path.lower()
        is_extract = format == "warc" and ".wet" in path.lower()
        preference = _PREFERRED.index(format) if format in _PREFERRED else len(_PREFERRED)
        return (path not in pages, not is_annotated, preference, is_extract, path)

    twins = {}
    for paths in by_work.values():
        if len(paths) > 1:
            paths.sort(key=rank)
            for number, path in enumerate(paths[1:], 1):
                twins[path] = paths[: min(number, _MOST_ORIGINALS)]
    return twins


def _format_named_in(path: str) -> str:
    """Return the best format that a container's name promises, as `alto.zip` does XML."""
    words = set(_WORD.findall(path.lower()))
    return next((key for key in _PREFERRED if words.intersection(FORMATS[key].extensions)), "")


def may_have_twins(format: str) -> bool:
    """Say whether a file of this format is one page, work or crawl, which may also come in another format."""
    return format in FORMATS and format not in (*_COLLECTIONS, *CONTAINERS)


def work_of(path: str) -> str:
    """Return a path without all that names a format: `1850 12` for `1850/alto/12.alto.xml`."""
    folder, _, name = path.rpartition("/")
    stem = without_extensions(name)
    # A book's web page has a folder for its pictures: 12-h/12-h.htm.
    if stem.endswith("-h"):
        folder = folder.removesuffix(stem)
    words = without_format_words(_NUMBERED_BOOK.sub("", stem))
    return f"{without_format_words(folder)} {words}".strip()


@lru_cache(maxsize=256)
def without_format_words(name: str) -> str:
    """Return the words of a name in lower case, except those such as `alto` and `txt`."""
    return " ".join(word for word in _WORD.findall(name.lower()) if word not in _FORMAT_WORDS)
