"""The format of a file whose name has no extension, going by its first bytes."""

import re
from typing import IO

_HEAD_BYTES = 512
_SIGNATURES = {
    "tar": re.compile(rb".{257}ustar", re.S),
    "parquet": re.compile(rb"PAR1"),
    "jsonl": re.compile(rb'(?:\xef\xbb\xbf)?\s*\{[ \t]*"'),
    "json": re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"'),
    "xml": re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|TEI|teiCorpus|alto)\b"),
}


def sniff(stream: IO[bytes]) -> str | None:
    """Return the key of the format that a stream begins like. Plain text could be anything, and has none."""
    head = stream.read(_HEAD_BYTES)
    return next((format for format, signature in _SIGNATURES.items() if signature.match(head)), None)
