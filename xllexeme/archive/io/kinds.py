"""What a file is, going by its name."""

import re
from functools import lru_cache
from typing import NamedTuple

from xllexeme.archive.io.streams import DECOMPRESSORS

_EXTENSIONS = {
    "text": "txt text md",
    "jsonl": "jsonl ndjson",
    "json": "json",
    "table": "csv tsv tab xlsx xlsm xls ods",
    "parquet": "parquet pq",
    "xml": "xml tei alto mets",
    "conllu": "conllu conllup",
    "vertical": "vrt vert",
    "zip": "zip",
    "tar": "tar",
    # Scans, checksums, schemas and code lie beside documents, and nobody expects them to be read.
    "ignored": "jpg jpeg jp2 png tif tiff gif svg md5 sha1 sha256 crc xsd rng dtd xsl css js py pyc sh "
    "toml yaml yml ini cfg log cff bib tmp part",
}
_FORMATS = {extension: name for name, extensions in _EXTENSIONS.items() for extension in extensions.split()}
_SHORT = {"tgz": "tar.gz", "tbz": "tar.bz2", "tbz2": "tar.bz2", "txz": "tar.xz", "tzst": "tar.zst"}
_ABOUT = re.compile(
    r"read_?me(?:[-_. ].*)?|(?:licen[cs]e|copying)(?:[-_.](?:mit|apache|bsd|l?gpl|cc|data|code)\b.*|\.\w+)?"
    r"|(?:changelog|citation|contributing)(?:\.\w+)?|(?:tag)?manifest(?:\.json|-\w+\d\.txt)|source\.md"
    r"|thumbs\.db|makefile|_success|_(?:common_)?metadata|~\$.*|.*~"
)
# texts_with_metadata.csv holds the texts themselves.
_METADATA = re.compile(r"(?:.*(?<!with)(?<![-_ ]and)[-_. ])?meta_?data(?:[-_. ].*)?\.\w+")

READABLE = "text, JSON Lines, CSV, TSV, xlsx, Parquet, TEI, ALTO, METS, PAGE, CoNLL-U, vertical, zip or tar"
CONTAINERS = ("zip", "tar")


class Kind(NamedTuple):
    """A reader's name, or metadata, ignored or unknown; and the compression around it, if any."""

    format: str
    compression: str = ""


def kind_of(path: str) -> Kind:
    name = path[path.rfind("/") + 1 :].lower()
    if _ABOUT.fullmatch(name):
        return Kind("ignored")
    stem, _, last = name.rpartition(".")
    kind = _by_extensions(stem.rpartition(".")[2] if last in DECOMPRESSORS else "", last if stem else "")
    if kind.format == "table" and _METADATA.fullmatch(name):
        return Kind("metadata", kind.compression)
    return kind


@lru_cache(maxsize=256)
def _by_extensions(inner: str, last: str) -> Kind:
    if last in _SHORT:
        inner, last = _SHORT[last].split(".")
    if last in DECOMPRESSORS:
        return Kind(_FORMATS.get(inner, "unknown"), last)
    return Kind(_FORMATS.get(last, "unknown"))


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "_delta_log", "_temporary")


def without_extensions(path: str) -> str:
    """`a/b` for `a/b.txt.gz`. Only known extensions go, since names such as `no.12` have dots too."""
    stem, _, last = path.rpartition(".")
    if stem and last.lower() in DECOMPRESSORS:
        return without_extensions(stem)
    return stem if stem and last.lower() in _FORMATS else path
