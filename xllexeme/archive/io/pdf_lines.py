"""The lines of a PDF's text layer.

PDFium has no bound on what a small file unpacks to or draws, so it runs in a process of its own, which
is this module run as a program.
"""

import json
import os
import re
import resource
import subprocess
import sys
from contextlib import suppress
from typing import Any, NamedTuple

from xllexeme.archive.options import MEGABYTE
from xllexeme.archive.problems import Unreadable, too_large

_LINE = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")
# PDFium puts one of these for a hyphen and the line end after it.
_BROKEN = str.maketrans("\x02\ufffe", "--")


class Line(NamedTuple):
    """A line has its text and, in points, its distance from the foot of the page and its height."""

    text: str
    bottom: float
    height: float


class Contents(NamedTuple):
    """The contents of a PDF are the lines of each page, and its document information."""

    pages: list[list[Line]]
    information: dict[str, str]


def read_pdf(data: bytes, limit: int) -> Contents:
    """Return a PDF's contents, within memory and time that grow with the document `limit`."""
    command = [sys.executable, "-P", "-m", __name__, str(limit)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(command, input=data, capture_output=True, env=environment, check=False)
    if done.returncode:
        raise Unreadable(
            "too_large", "is damaged, or takes more memory or time than a document may: see --max-document-mb"
        )
    answer = json.loads(done.stdout)
    if "fault" in answer:
        raise Unreadable(*answer["fault"])
    return Contents([[Line(*line) for line in page] for page in answer["pages"]], answer["information"])


def _answer(data: bytes, limit: int) -> dict[str, Any]:
    import pypdfium2 as pdfium

    try:
        return _contents(pdfium.PdfDocument(data), limit)._asdict()
    except Unreadable as problem:
        return {"fault": [problem.kind, problem.reason]}
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            return {"fault": ["encrypted", "is an encrypted PDF: save a copy without its password"]}
        return {"fault": ["unreadable", f"is damaged, or no PDF: {error}"]}


def _contents(document: Any, limit: int) -> Contents:
    pages = []
    characters = 0
    for page in document:
        layer = page.get_textpage()
        characters += layer.count_chars()
        if characters > limit:
            raise too_large(limit)
        pages.append(_lines(layer))
        page.close()
    information = {}
    for key in ("Title", "Author", "CreationDate"):
        with suppress(UnicodeError):
            information[key] = document.get_metadata_value(key)
    return Contents(pages, information)


def _lines(layer: Any) -> list[Line]:
    import pypdfium2 as pdfium

    lines = []
    for found in _LINE.finditer(layer.get_text_range()):
        if found[0].isspace():
            continue
        # A line may start with a large initial or a raised number, so its middle stands for it.
        middle = (found.start() + found.end() - 1) // 2
        while middle > found.start() and found.string[middle].isspace():
            middle -= 1
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, middle)
        _, bottom, _, top = layer.get_charbox(max(index, 0), loose=True)
        lines.append(Line(found[0].translate(_BROKEN).strip(), bottom, top - bottom))
    return lines


def _main() -> None:
    limit = int(sys.argv[1])
    data = sys.stdin.buffer.read()
    bounds = {
        resource.RLIMIT_AS: 512 * MEGABYTE + 8 * limit,
        resource.RLIMIT_CPU: 3 + (limit // 2 + 10 * len(data)) // MEGABYTE,
        resource.RLIMIT_CORE: 0,
    }
    for kind, bound in bounds.items():
        # The system may have a lower bound already or, like macOS for memory, none to set.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (bound, bound))
    json.dump(_answer(data, limit), sys.stdout)


if __name__ == "__main__":
    _main()
