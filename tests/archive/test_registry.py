"""A format is one module and one line of the registry: everything else follows."""

import gzip

import pytest

from tests.archive.samples import write, zipped
from xllexeme.archive.formats.cutting import by_parts
from xllexeme.archive.formats.registry import FORMATS, Format
from xllexeme.archive.listing.sources import list_sources
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.reading import split
from xllexeme.common.errors import UserError

SCROLL = "1850|One.\n1860|Two.\n1870|Three.\n"


def read_scroll(entry):
    for number, line in list(enumerate(entry.lines(), 1))[entry.start : entry.stop]:
        year, text = line.split("|")
        yield entry.document(text, {"year": year} if year else {}, place=f"line {number}")


def cut_scroll(file):
    with file.open() as stream:
        return by_parts([len(line) for line in stream], file.piece_bytes)


@pytest.fixture
def scrolls(monkeypatch):
    monkeypatch.setitem(FORMATS, "scroll", Format("scrolls", ("scroll",), read_scroll, cut=cut_scroll))


def test_an_unregistered_format_is_refused_with_the_names_of_the_others(reading):
    (rejected,) = reading({"a.scroll": SCROLL, "1850.txt": "Text."}).rejections
    assert rejected.reason == (
        "is not named as text, JSON Lines, CSV, TSV, xlsx, Parquet, TEI, ALTO, METS, PAGE, CoNLL-U, "
        "vertical, subtitles, HTML, hOCR, EPUB, DOCX, PDF, WARC, WET, zip or tar"
    )


@pytest.mark.parametrize(
    "files",
    [
        {"a.SCROLL": SCROLL},
        {"a.scroll.gz": gzip.compress(SCROLL.encode())},
        {"a.zip": zipped({"a.scroll": SCROLL})},
    ],
    ids=["plain", "compressed", "zipped"],
)
def test_a_new_format_is_listed_and_read(scrolls, reading, files):
    result = reading(files)
    assert result.texts == ["One.", "Two.", "Three."]
    assert result.dates == ["1850", "1860", "1870"]
    assert result.rejections == []


def test_a_new_format_is_cut(scrolls, reading, tmp_path):
    archive = str(write(tmp_path, {"a.scroll": SCROLL}))
    (source,), _ = list_sources(archive, ReadOptions())
    pieces = split(archive, source, ReadOptions(), piece_bytes=15)
    assert [(piece.start, piece.stop) for piece in pieces] == [(0, 2), (2, None)]
    assert reading({"a.scroll": SCROLL}, piece_bytes=15).ids == ["a.scroll#1", "a.scroll#2", "a.scroll#3"]


def test_a_table_names_a_new_format_without_its_extension(scrolls, reading):
    assert reading({"a.scroll": "|Undated.\n", "metadata.csv": "file,year\na,1799\n"}).dates == ["1799"]


def test_messages_name_a_new_format(scrolls, reading):
    with pytest.raises(UserError, match=r"expected text, .*, zip, tar or scrolls$"):
        reading({"a.mobi": "x"})


def test_no_two_formats_claim_an_extension():
    extensions = [extension for format in FORMATS.values() for extension in format.extensions]
    assert len(extensions) == len(set(extensions))
