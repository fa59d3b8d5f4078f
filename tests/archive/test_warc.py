"""Web archives give a document for each page, and count the rest."""

import gzip
import zlib

import brotli
import pytest

from tests.archive.made_files import FERRY, MILLER, page, published, record, response

CRAWL = [
    record("warcinfo", "software: a crawler", media="application/warc-fields"),
    record("request", "GET /ferry HTTP/1.1\r\n\r\n"),
    response(page(f"<nav>Home</nav><p>{FERRY}</p>", published("2009-03-07")), number=1),
    response(page("Not found"), status="404 Not Found"),
    response(b"\x89PNG", "Content-Type: image/png"),
    response("User-agent: *", "Content-Type: text/plain", address="http://news.example/robots.txt"),
    record("revisit", ""),
    response(page(MILLER), address="http://news.example/2011/04/fair", number=2),
    response(page(MILLER), address="http://news.example/item/1999", number=3),
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("crawl-2020.warc", b"".join(CRAWL)),
        ("crawl-2020.warc.gz", b"".join(map(gzip.compress, CRAWL))),
        ("crawl-2020.warc.gz", gzip.compress(b"".join(CRAWL))),
        ("crawl-2020.warc", b"".join(map(gzip.compress, CRAWL))),
    ],
    ids=["plain", "by record", "whole", "misnamed"],
)
def test_each_record_is_a_page_or_is_counted(reading, name, content):
    result = reading({name: content})
    assert result.texts == [FERRY, MILLER, MILLER]
    assert result.ids == ["urn:uuid:1", "urn:uuid:2", "urn:uuid:3"]
    assert result.dates == ["2009-03-07", "2011-04", "2016-05-01"]
    sources = [document.date_source for document in result.documents]
    assert sources == ["page's <meta>", "page's address", "day of capture"]
    assert [document.metadata["dated_by"] for document in result.documents] == ["page", "page", "capture"]
    assert result.skipped == {"warc_bookkeeping": 2, "warc_no_page": 1, "warc_not_text": 2, "warc_revisit": 1}
    assert result.rejections == []


def test_all_pages_can_be_dated_by_their_capture(reading):
    assert reading({"a.warc": b"".join(CRAWL)}, date_field="captured").dates == ["2016-05-01"] * 3


def chunked(data):
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (data[:9], data[9:], b""))


@pytest.mark.parametrize(
    ("headers", "pack"),
    [
        ("Content-Encoding: gzip", gzip.compress),
        ("Content-Encoding: gzip", bytes),
        ("Content-Encoding: deflate", zlib.compress),
        ("Content-Encoding: br", brotli.compress),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", lambda data: chunked(gzip.compress(data))),
    ],
)
def test_a_page_is_unpacked_and_decoded_as_its_server_said(reading, headers, pack):
    body = pack(page("Паром ушёл.").encode("koi8-r"))
    content = response(body, f"Content-Type: text/html; charset=KOI8-R\r\n{headers}")
    assert reading({"a.warc": content}).texts == ["Паром ушёл."]


def test_a_wet_text_loses_its_menus(reading):
    text = f"Harbour News\nHome | Sport\nThis site uses cookies.\n{FERRY}\nLog in\n{MILLER}\n"
    result = reading({"a.warc.wet.gz": gzip.compress(record("conversion", text, media="text/plain"))})
    assert (result.texts, result.dates) == ([f"{FERRY}\n\n{MILLER}"], ["2016-05-01"])


def test_a_bad_page_does_not_end_the_file(reading):
    pages = [response(b"<p>caf\xe9"), response("x " * 600_000), response(page())]
    result = reading({"a.warc": b"".join(pages)}, max_document_mb=1)
    assert (result.texts, result.kinds) == ([FERRY], {"bad_encoding": 1, "too_large": 1})


def test_a_file_that_is_cut_short_keeps_its_whole_pages(reading):
    result = reading({"a.warc": response(page()) + response(page(MILLER))[:-30]})
    assert (result.texts, result.kinds) == ([FERRY], {"unreadable": 1})


def test_a_record_of_the_wrong_length_gives_no_cut_text(reading):
    result = reading(
        {"a.wet": record("conversion", FERRY, media="text/plain").replace(b"ferry ", b"old ferry ")}
    )
    assert (result.texts, result.kinds) == ([], {"unreadable": 1})


def test_skipped_records_are_not_counted_as_documents_before_damage(reading):
    crawl = record("request", "GET /") * 3 + response(page()) + response(page(), number=1) + b"cut off"
    (why,) = reading({"a.warc": crawl}).rejections
    assert why.reason.startswith("the rest, after 2 documents")
