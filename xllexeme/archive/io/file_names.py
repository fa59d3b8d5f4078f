"""What a file's name says whatever its format: its compression, and whether it is hidden or documentation."""

import re
from typing import NamedTuple

from xllexeme.archive.io.streams import DECOMPRESSORS

_DOCUMENTATION = re.compile(
    r"read_?me(?:[-_. ].*)?|(?:licen[cs]e|copying)(?:[-_.](?:mit|apache|bsd|l?gpl|cc|data|code)\b.*|\.\w+)?"
    r"|(?:changelog|citation|contributing)(?:\.\w+)?|(?:tag)?manifest(?:\.json|-\w+\d\.txt)|source\.md"
    r"|thumbs\.db|makefile|_success|_(?:common_)?metadata|~\$.*|.*~"
)
# These names of documentation are also ordinary words.
_TITLE = re.compile(r"(?:[Ll]icen[cs]e|[Cc]opying|[Cc]itation|[Cc]ontributing)\.(?!md$|cff$|bib$)\w+")
# Dumps end in a date or the number of a shard, as do RC_2008-01 and c4.00001-of-01024.
_EXTENSION = re.compile(r"[a-z][a-z0-9]{0,9}|\d[a-z]+", re.I)


class Extensions(NamedTuple):
    """The extensions of `a.jsonl.gz` are `jsonl` for its content and `gz` for its compression."""

    content: str
    compression: str = ""


_ABBREVIATIONS = {
    "tgz": Extensions("tar", "gz"),
    "tbz": Extensions("tar", "bz2"),
    "tbz2": Extensions("tar", "bz2"),
    "txz": Extensions("tar", "xz"),
    "tzst": Extensions("tar", "zst"),
}


def extensions_of(path: str) -> Extensions | None:
    """Return the lower-cased extensions, or None for a README, a licence, a backup and their like."""
    name = path.rpartition("/")[2].lower()
    if _DOCUMENTATION.fullmatch(name):
        return None
    stem, _, last = name.rpartition(".")
    if not stem:
        return Extensions("")
    if last in DECOMPRESSORS:
        return Extensions(stem.rpartition(".")[2], last)
    return _ABBREVIATIONS.get(last) or Extensions(last)


def has_extension(path: str) -> bool:
    """Return whether a name ends in an extension of any kind, apart from its compression."""
    stem, _, last = without_compression(path).rpartition("/")[2].rpartition(".")
    return bool(stem and _EXTENSION.fullmatch(last))


def may_be_a_title(path: str) -> bool:
    """Return whether the name of a piece of documentation could as well be the title of a text."""
    return _TITLE.fullmatch(path.rpartition("/")[2]) is not None


def without_compression(path: str) -> str:
    """Return `a/b.txt` for `a/b.txt.gz`."""
    stem, _, last = path.rpartition(".")
    if stem and last.lower() in DECOMPRESSORS:
        return without_compression(stem)
    return path


def is_hidden(name: str) -> bool:
    """Return whether a file or folder of this name belongs to a program, and not to the archive."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "_delta_log", "_temporary")
