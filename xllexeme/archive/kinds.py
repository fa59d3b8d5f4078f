"""What a file is, going by its name and the registry of formats."""

import re
from typing import NamedTuple

from xllexeme.archive.formats.registry import FORMATS
from xllexeme.archive.io.file_names import extensions_of, has_extension, without_compression

# The kinds of file that no reader takes.
METADATA = "metadata"
DOCUMENTATION = "documentation"
UNKNOWN = "unknown"
# The name has no extension, so only the content can tell.
UNNAMED = "unnamed"

# These lie beside documents, and nobody expects them to be read.
_SKIPPED_EXTENSIONS = {
    **dict.fromkeys(("jpg", "jpeg", "jp2", "png", "tif", "tiff", "gif", "svg"), "image"),
    **dict.fromkeys(("md5", "sha1", "sha256", "crc"), "checksum"),
    **dict.fromkeys(("xsd", "rng", "dtd", "xsl"), "code"),
    **dict.fromkeys(("css", "js", "py", "pyc", "sh", "toml", "yaml", "yml", "ini", "cfg", "log"), "code"),
    **dict.fromkeys(("cff", "bib"), DOCUMENTATION),
    **dict.fromkeys(("tmp", "part"), "unfinished"),
}
SKIPPED_KINDS = frozenset(_SKIPPED_EXTENSIONS.values())
# texts_with_metadata.csv holds the texts themselves.
_METADATA_NAME = re.compile(r"(?:.*(?<!with)(?<![-_ ]and)[-_. ])?meta_?data(?:[-_. ].*)?\.\w+")


class Kind(NamedTuple):
    """A file's kind is a key of FORMATS, or one of the kinds above, and the compression around it."""

    format: str
    compression: str = ""


def kind_of(path: str) -> Kind:
    """Return the kind that a file's name gives it, in any letter case. The file is not opened."""
    extensions = extensions_of(path)
    if extensions is None:
        return Kind(DOCUMENTATION)
    format = _format_of(extensions.content)
    if format == "table" and _METADATA_NAME.fullmatch(path.rpartition("/")[2].lower()):
        format = METADATA
    elif format == UNKNOWN and not has_extension(path):
        format = UNNAMED
    return Kind(format, extensions.compression)


def is_incidental(path: str) -> bool:
    """Return whether a file of this name often lies beside a corpus without being part of it."""
    format = kind_of(path).format
    return FORMATS[format].is_incidental if format in FORMATS else format in (UNNAMED, UNKNOWN)


def without_extensions(path: str) -> str:
    """Return `a/b` for `a/b.txt.gz`. Only known extensions go, since names such as `no.12` have dots too."""
    path = without_compression(path)
    stem, _, last = path.rpartition(".")
    return stem if stem and _format_of(last.lower()) != UNKNOWN else path


def _format_of(extension: str) -> str:
    for key, format in FORMATS.items():
        if extension in format.extensions:
            return key
    return _SKIPPED_EXTENSIONS.get(extension, UNKNOWN)
