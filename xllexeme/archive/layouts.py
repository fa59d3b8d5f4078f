"""Layouts in which files are not one document each: METS issues and the SemEval corpora."""

import html
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from urllib.parse import unquote

from xllexeme.archive.documents import Document, Rejection
from xllexeme.archive.io.file_names import without_compression

_SEMEVAL = re.compile(
    r"(?:^|/)corpus([12])/(?:(?:lemma|token)/[^/]+|corpus\1\.txt[^/]*|[a-z]+[12]?[ab]?\.txt\.gz)$", re.I
)
_SEMEVAL_EXTRAS = re.compile(r"(?:^|/)(?:targets\.txt$|(?:targets|truth|test_data_truth)/)")
_METS_NAME = re.compile(r"(?<![a-z])mets(?![a-z])[^/]*$", re.I)
_METS_ROOT = re.compile(rb"<(?:\w+:)?mets[\s>]")
_LINK = re.compile(rb"""(?:href|LOCREF)\s*=\s*["']([^"']+)""")
_PAGE_NUMBER = re.compile(r"(?<!\d)\d+(?:[rv]|[-_./]?(?:alto|ocr|page))*$", re.I)
_NAMED_PAGE = re.compile(r"(?<![a-z])(?:p|pg|page|seite|seq)[-_ ]?\d+(?:/ocr)?\.txt", re.I)
_DIGIT = re.compile(r"\d")
_MOST_ODD_NAMES = 4


def semeval_corpus(path: str) -> int | None:
    """Return 1 or 2 for a file of one of the two SemEval corpora, and otherwise None."""
    match = _SEMEVAL.search(path)
    return int(match[1]) if match else None


def semeval_extras(paths: Collection[str]) -> set[str]:
    """Return the files beside SemEval corpora: word lists, answers, and lemmatised copies."""
    corpora = [path for path in paths if "orpus" in path and semeval_corpus(path)]
    if not corpora:
        return set()
    with_tokens = {path.rpartition("/token/")[0] for path in corpora if "/token/" in path}
    copies = {path for path in corpora if path.rpartition("/lemma/")[0] in with_tokens}
    return copies | set(filter(_SEMEVAL_EXTRAS.search, paths))


def as_page(found: Document | Rejection, path: str) -> Document | Rejection:
    """Give a page its unit: the files of the same date whose paths differ only in the last number."""
    if isinstance(found, Document):
        stem = without_compression(path).rpartition(".")[0]
        found.unit = f"{_PAGE_NUMBER.sub('', stem)}*{found.date.label}"
    return found


def is_page(path: str) -> bool:
    """Return whether a text file's name says that it is one page of a work."""
    return _NAMED_PAGE.search(path) is not None


def mets_pages(xml_paths: Collection[str], read: Callable[[str], bytes]) -> dict[str, list[str]]:
    """Return, for each METS file among `xml_paths`, those of the others that it links to."""
    known = {path.lower(): path for path in xml_paths}
    issues = {}
    for path in _mets_candidates(xml_paths):
        try:
            data = read(path)
        except Exception:  # Its reader will name the fault, and its pages are read on their own.
            continue
        if _METS_ROOT.search(data, 0, 4096):
            issues[path] = _linked_files(path, data, known)
    return {path: [page for page in pages if page not in issues] for path, pages in issues.items()}


def _linked_files(mets: str, data: bytes, known: dict[str, str]) -> list[str]:
    files = []
    for link in _LINK.findall(data):
        if link.startswith(b"#"):
            continue
        if file := resolve_link(mets, html.unescape(link.decode(errors="replace")), known):
            files.append(file)
    return list(dict.fromkeys(files))


def resolve_link(mets: str, link: str, known: dict[str, str]) -> str | None:
    """Return the file that a link means, among `known` ones by lower-cased path. Nothing is fetched."""
    folder = posixpath.dirname(mets)
    link = unquote(link).replace("\\", "/").removeprefix("file:").lstrip("/")
    name = posixpath.basename(link)
    for relative in (link, name, f"alto/{name}"):
        path = posixpath.normpath(posixpath.join(folder, relative)).lower()
        if found := known.get(path) or known.get(f"{path}.gz"):
            return found
    return None


def _mets_candidates(paths: Iterable[str]) -> list[str]:
    """Return the files named as METS or, in a folder with none, the few not numbered like the rest."""
    folders = defaultdict(list)
    for path in paths:
        folders[path.rpartition("/")[0]].append(path)
    candidates = []
    for files in folders.values():
        named = list(filter(_METS_NAME.search, files))
        if not named:
            shapes = [_DIGIT.sub("0", path) for path in files]
            counts = Counter(shapes)
            odd = [path for path, shape in zip(files, shapes, strict=True) if counts[shape] == 1]
            named = odd if len(odd) <= _MOST_ODD_NAMES else []
        candidates += named
    return candidates
