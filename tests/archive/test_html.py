"""Web pages and hOCR: the author's words, and the date of publication."""

import json

import pytest

from tests.archive.made_files import FERRY, MILLER, page, published

STORY = [
    f"{FERRY} It carried wool, salt and {count} passengers, who had waited long on the quay for the tide."
    for count in ("nine", "twelve", "forty", "sixty")
]
PROSE = "".join(f"<p>{sentence}</p>" for sentence in STORY)
LINKS = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "Sport", "Weather", "Contact"))


def linked(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    "furniture",
    [
        f"<nav><ul>{LINKS}</ul></nav>",
        "<header>Harbour News</header><footer>Printed by Smith</footer><aside>Most read</aside>",
        '<div id="cookie-banner"><p>Choose what we may store.</p></div>',
        "<div><p>We use cookies to improve your visit.</p><button>Accept</button></div>",
        "<script>var note = '<p>Hello</p>';</script><style>p {color: red}</style><!-- draft -->",
        f'<section id="comments"><article>{MILLER * 50}</article></section>',
        '<p hidden>Sign in</p><div style="display: none">Thank you</div><noscript>Turn on scripts</noscript>',
        "<p>© 2019 Harbour News. All rights reserved.</p>",
    ],
)
def test_what_a_site_adds_is_not_text(reading, furniture):
    assert reading({"1999.html": page(f"{furniture}<p>{FERRY}</p>")}).texts == [FERRY]


def test_a_short_page_within_a_form_keeps_all_its_sentences(reading):
    body = f"<ul>{LINKS}</ul><form><div><p>{FERRY}</p><p>{MILLER}</p></div></form><div>Privacy policy</div>"
    assert reading({"1999.htm": page(body)}).texts == [f"{FERRY}\n\n{MILLER}"]


def test_menus_that_the_markup_does_not_name_are_not_text(reading):
    body = f"<table><tr><td><ul>{LINKS}</ul></td><td>{PROSE}</td></tr></table>"
    assert reading({"1999.htm": page(body)}).texts == ["\n\n".join(STORY)]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p><b>T</b>he <i>ferry</i>\n left</p><p>at dawn</p>", "The ferry left\n\nat dawn"),
        ("salt<br>and<br> <br>wool<table><tr><td>a<td>b</table>", "salt\nand\n\nwool\n\na\n\nb"),
        ("<p><ruby>汽<rp>(</rp><rt>き</rt><rp>)</rp>車<rt>しゃ</ruby>が着く</p>", "汽車が着く"),
        ('<p>har<span class="pagenum">[Pg 12]</span>bour<sup><a href="#n">1</a></sup></p>', "harbour"),
        ("<p>the <del>barge</del> <ins>ferry</ins> &amp; caf&eacute;</p>", "the ferry & café"),
        ("<p>汽\n  車</p>", "汽車"),
        ("<pre>one\ntwo</pre>", "one\ntwo"),
        ("<p>Early.</p></body></html><p>Late.</p>", "Early.\n\nLate."),
        ("<font>word " * 400, " ".join(["word"] * 400)),
        ('<div class="sidebar"><main>Kept.</main></div>', "Kept."),
        ('<div class="has-sidebar cookie"><p>Bake the cookies.</p></div>', "Bake the cookies."),
        ("<article><header><h1>Tides</h1></header><p>They turn.</p></article>", "Tides\n\nThey turn."),
    ],
    ids=range(12),
)
def test_the_words_are_those_that_a_browser_shows(reading, body, text):
    assert reading({"1999.html": page(body)}).texts == [text]


@pytest.mark.parametrize(
    ("head", "encoding", "settings"),
    [
        ("", "utf-8", {}),
        ("", "utf-16", {}),
        ('<meta charset="iso-8859-1">', "cp1252", {}),
        ('<meta charset="iso-8859-1">', "utf-8", {}),
        ('<meta http-equiv="Content-Type" content="text/html; charset=macintosh">', "mac-roman", {}),
        ("", "cp1252", {"encoding": "cp1252"}),
    ],
)
def test_a_page_is_decoded_as_it_declares(reading, head, encoding, settings):
    assert reading({"1999.html": page("“Café”", head).encode(encoding)}, **settings).texts == ["“Café”"]


def test_an_undeclared_encoding_is_not_guessed(reading):
    assert reading({"1999.html": page("Café").encode("cp1252")}).kinds == {"bad_encoding": 1}


@pytest.mark.parametrize(
    ("head", "body", "date"),
    [
        (published("2009-03-07T10:00:00+01:00") + '<meta name="date" content="2021">', "", "2009-03-07"),
        ('<meta name="DC.date.issued" content="1998-02">', "", "1998-02"),
        (linked({"@type": "NewsArticle", "dateModified": "2020", "datePublished": "2009"}), "", "2009"),
        (
            linked({"@graph": [{"@type": "WebSite", "datePublished": "2001"}, {"datePublished": "2009"}]}),
            "",
            "2009",
        ),
        ("", '<article><time datetime="2009-03-07">Saturday</time></article>', "2009-03-07"),
        ("", '<span class="post-date">7 March 2009</span>', "2009-03-07"),
        ("", '<time pubdate datetime="2009"></time><time pubdate datetime="2011"></time>', "2009/2011"),
        ('<meta property="article:modified_time" content="2020-01-05">', "", "2023"),
        ("", '<p>Updated <time datetime="2020-01-05">on Sunday</time></p>', "2023"),
        ("", '<p>The bridge fell in <time datetime="1879">that year</time>.</p>', "2023"),
        ("", '<div class="comments"><time datetime="2020-01-05">Sunday</time></div>', "2023"),
    ],
)
def test_the_date_of_publication_beats_the_path(reading, head, body, date):
    (document,) = reading({"2023/a.html": page(f"{body}<p>{FERRY}</p>", head)}).documents
    assert document.date.label == date
    assert (document.date_source == "path") == (date == "2023")


def test_a_date_that_cannot_be_read_does_not_fall_back_to_the_path(reading):
    assert reading({"2023/a.html": page(head=published("last spring"))}).kinds == {"bad_date": 1}


def test_a_table_beats_the_page(reading):
    files = {"a.html": page(head=published("2009")), "metadata.csv": "file,year\na,1850\n"}
    assert reading(files).dates == ["1850"]


def scanned(*lines):
    def words(line, confidence):
        return "".join(
            f"<span class='ocrx_word' title='x_wconf {confidence}'>{word}</span>" for word in line.split()
        )

    spans = "".join(f"<span class='ocr_line'>{words(*line)}</span>" for line in lines)
    body = f"<div class='ocr_page'><div class='ocr_pageno'>12</div><p class='ocr_par'>{spans}</p></div>"
    return page(body, '<meta name="date" content="2019-04-02">')


@pytest.mark.parametrize("extension", ["hocr", "html"])
def test_hocr_is_read_like_other_ocr(reading, extension):
    content = scanned(("The fer¬", 90), ("ry left.", 90), ("x1 qq", 30))
    files = {f"1900/page_{number}.{extension}": content for number in (1, 2)}
    first, second = reading(files, min_ocr_confidence=0.5).documents
    assert (first.text, first.date.label) == ("The ferry left.", "1900")
    assert first.metadata["ocr_confidence"] == "0.70"
    assert first.unit == second.unit is not None
