"""Pages, books and web archives that are huge, damaged, or lack their libraries end as rejections."""

import gzip
import subprocess
import sys
import zlib

import brotli
import pytest

from tests.archive.made_files import (
    FERRY,
    docx,
    epub,
    lines,
    page,
    paragraph,
    pdf,
    published,
    record,
    response,
)
from tests.archive.samples import write
from tests.corpus import ROOT

MEGABYTE = 1 << 20
PACKED_MEGABYTE = gzip.compress(b"a" * MEGABYTE)
PAGE = page(f'<nav><a href="/">Home</a></nav><article><p>{FERRY}</p></article>', published("1950"))
SOUND = {
    "1950.html": PAGE.encode(),
    "1950.hocr": page(
        '<p class="ocr_page"><b class="ocr_line"><i class="ocrx_word">Ferry</i></b></p>'
    ).encode(),
    "1950.epub": epub(),
    "1950.docx": docx(footnotes=paragraph("A note.")),
    "1950.pdf": pdf(lines(FERRY, FERRY)),
    "1950.warc": record("request", "GET /") + response(PAGE) + response(PAGE, number=1),
    "1950.wet": record("conversion", FERRY, media="text/plain"),
}
UNDER_A_CAP = """
import resource, sys
from tests.archive.samples import read_all
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
result = read_all(sys.argv[1], max_document_mb=1, max_unpack_ratio=10)
print(sorted({(why.file, why.kind) for why in result.rejections}), result.ids)
"""


def deflated_spaces(megabytes):
    packer = zlib.compressobj()
    first, other = (packer.compress(b" " * MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + other * megabytes


def test_what_unpacks_too_far_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    html = "Content-Type: text/html\r\nContent-Encoding: "
    bombs = {
        "1950-a.html.gz": PACKED_MEGABYTE * 2000,
        "1950-b.html": "<p>" * 100_000,
        "1950-c.html": "<p " + " ".join(f"a{number}=<" for number in range(5000)),
        "1950-d.epub": epub(["word " * 100_000] * 20),
        "1950-e.docx": docx("<w:p/>" * 100_000),
        "1950-f.docx": docx(paragraph("word " * MEGABYTE)),
        "1950-g.pdf": pdf(deflated_spaces(900)),
        "1950-h.pdf": pdf("/X0 Do", forms=[f"/X{number} Do " * 10 for number in range(1, 13)] + [lines("x")]),
        "1950-i.warc.gz": gzip.compress(b"WARC/1.0\r\nName: ") + PACKED_MEGABYTE * 2000,
        "1950-j.warc": response(PACKED_MEGABYTE * 900, html + "gzip"),
        "1950-k.warc": response(brotli.compress(bytes(20 * MEGABYTE), quality=1), html + "br"),
        "1950-l.warc.gz": gzip.compress(record("resource", bytes(MEGABYTE), media="image/png")) * 2000,
    }
    write(tmp_path, bombs | {"1950.html": page()})
    command = [sys.executable, "-c", UNDER_A_CAP, tmp_path]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert printed.strip() == f"{[(name, 'too_large') for name in bombs]} ['1950.html']"


def test_tags_nested_past_the_limit_lose_no_text_in_silence(reading):
    assert reading({"1950.html": "<div>word " * 3000}).kinds == {"too_deep": 1}


@pytest.mark.parametrize("name", SOUND)
def test_without_the_extra_a_file_is_named_and_the_rest_is_read(reading, monkeypatch, name):
    files = {name: SOUND[name], "1900.txt": FERRY}
    assert reading(files).rejections == []
    for library in ("trafilatura", "webencodings", "warcio", "brotli", "pypdfium2", "docx"):
        monkeypatch.setitem(sys.modules, library, None)
    result = reading(files)
    assert result.ids == ["1900.txt"]
    # A store reads a file again after a fault of this kind, though the file has not changed.
    assert [(why.file, why.kind) for why in result.rejections] == [(name, "io_error")]
    assert "pip install 'xllexeme[documents]'" in result.rejections[0].reason
