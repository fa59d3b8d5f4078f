"""EPUB, DOCX and PDF: the author's words, and never the date of the file."""

import pytest

from tests.archive.made_files import FERRY, MILLER, docx, epub, lines, page, paragraph, pdf, run


def test_a_book_is_its_chapters_in_order(reading):
    chapters = [
        "<p>Harbour Classics</p>",
        "<p>This edition © 2003. All rights reserved.</p>",
        '<nav epub:type="toc"><a href="a">Contents</a></nav>',
        '<h1>One</h1><p>The har<span epub:type="pagebreak">7</span>bour'
        '<a epub:type="noteref">1</a> froze.</p>',
        f"<p>{MILLER}</p>",
        '<section epub:type="colophon"><p>Set by volunteers.</p></section>',
    ]
    book = epub(chapters, guide='<reference type="cover" href="text/part%200.xhtml"/>')
    (document,) = reading({"a.epub": book}).documents
    assert document.text == f"One\n\nThe harbour froze.\n\n{MILLER}"
    assert document.metadata == {
        "title": "The Ferry",
        "author": "A. Miller",
        "language": "en",
        "date": "1871",
    }


def dated(value, event=""):
    return f'<dc:date opf:event="{event}">{value}</dc:date>'


@pytest.mark.parametrize(
    ("metadata", "imprint", "date"),
    [
        (dated("2008-06-01", "ops-publication") + dated("1871", "original-publication"), "", "1871"),
        (
            dated("2015-03-01") + '<meta property="dcterms:modified">2020-01-01T09:12:13Z</meta>',
            "",
            "2015-03-01",
        ),
        (dated("2003") + '<meta property="dcterms:created">1861</meta>', "", "1861"),
        (dated("2003"), "First published 1861. This edition first published 2003. ISBN 978-0", "1861"),
        (dated("0101-01-01T00:00:00+00:00"), "", "2023"),
    ],
)
def test_a_book_has_the_date_of_the_work(reading, metadata, imprint, date):
    result = reading({"2023/a.epub": epub([imprint, FERRY], metadata)})
    assert (result.texts, result.dates) == ([FERRY], [date])


@pytest.mark.parametrize(
    ("path", "metadata"),
    [
        ("a.epub", dated("2014-05-25") + "<dc:rights>Public domain in the USA.</dc:rights>"),
        ("a.epub", dated("2021-08-09T14:22:51Z")),
        ("a.epub", dated("2021-08-09", "conversion")),
        ("1850/a.epub", dated("2012")),
    ],
)
def test_the_date_of_an_e_book_is_not_the_works(reading, path, metadata):
    (rejected,) = reading({path: epub(metadata=metadata)}).rejections
    assert rejected.kind == "no_date"
    assert "e-book" in rejected.reason or "its file" in rejected.reason


@pytest.mark.parametrize(
    ("part", "kinds"), [("OPS/text/part%200.xhtml", {"encrypted": 1}), ("OPS/font.otf", {})]
)
def test_a_book_is_locked_only_if_its_text_is(reading, part, kinds):
    locks = {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{part}"/></encryption>'}
    assert reading({"a.epub": epub(others=locks)}).kinds == kinds


def test_a_word_document_reads_as_with_its_changes_accepted(reading):
    box = f"<w:txbxContent>{paragraph('Boxed.')}</w:txbxContent>"
    body = [
        paragraph('<w:pPr><w:pStyle w:val="TOC1"/></w:pPr>', "Contents 1"),
        paragraph(
            "The fer",
            "<w:r><w:lastRenderedPageBreak/><w:softHyphen/><w:t>ry</w:t></w:r>",
            "<w:del><w:r><w:delText> sank</w:delText></w:r></w:del>",
            f"<w:moveFrom>{run(' late')}</w:moveFrom><w:ins>{run(' left')}</w:ins>",
            f"<w:r><w:pict>{box}</w:pict><w:Fallback>{box}</w:Fallback></w:r>",
            "<w:r><w:instrText>HYPERLINK http://news.example</w:instrText></w:r>",
            "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>",
            f"<w:hyperlink>{run(' early.')}</w:hyperlink>",
        ),
        paragraph(
            f"<w:r><w:ruby><w:rt>{run('きしゃ')}</w:rt><w:rubyBase>{run('汽車')}</w:rubyBase></w:ruby></w:r>"
        ),
        f"<w:tbl><w:tr><w:tc>{paragraph('salt')}</w:tc><w:tc>{paragraph('wool')}</w:tc></w:tr></w:tbl>",
    ]
    parts = {"header": paragraph("Draft"), "comments": paragraph("Why?"), "footnotes": paragraph("A note.")}
    result = reading({"1950.docx": docx("".join(body), **parts)})
    assert result.texts == ["The ferry left early.\n\n汽車\n\nsalt\n\nwool\n\nA note.\n\nBoxed."]
    assert result.dates == ["1950"]


@pytest.mark.parametrize("files", [{"a.docx": docx()}, {"a.pdf": pdf(lines(FERRY))}], ids=["docx", "pdf"])
def test_the_day_on_which_a_file_was_made_is_used_only_on_request(reading, files):
    (rejected,) = reading(files).rejections
    assert rejected.kind == "no_date"
    assert "made on 2019-04-02 (--date-field file_made" in rejected.reason
    assert reading(files, date_field="file_made").dates == ["2019-04-02"]


def test_a_word_document_without_properties_is_given_none(reading):
    assert reading({"1950.docx": docx(created="")}).documents[0].metadata == {}


def test_a_pdf_runs_on_over_its_heads_and_footnotes(reading):
    bodies = [
        lines("The ferry left the har-", "bour before dawn, and the con-")
        + lines("1 A note.", top=90, size=8),
        lines("ference began without", "the captain.") + lines("He came later, with the", "mate.", top=650),
        lines("They spoke of the tides", "until the lamps were lit."),
    ]
    pages = [
        lines(f"Harbour Review {number}", top=750) + body + lines(f"- {number} -", top=50)
        for number, body in enumerate(bodies, 11)
    ]
    assert reading({"1950.pdf": pdf(*pages)}).texts == [
        "The ferry left the har-\nbour before dawn, and the con-\n\fference began without\nthe captain.\n\n"
        "He came later, with the\nmate.\n\fThey spoke of the tides\nuntil the lamps were lit.\n\n1 A note."
    ]


def test_the_chapter_headings_of_a_pdf_are_no_running_heads(reading):
    pages = [lines(title, top=750) + lines(FERRY, MILLER, MILLER) for title in ("The Quay", "The Fair")]
    (text,) = reading({"1950.pdf": pdf(*pages)}).texts
    assert text.count(FERRY) == 2
    assert "The Quay" in text and "The Fair" in text


def test_a_publishers_date_in_a_pdf_beats_the_path(reading):
    content = pdf(lines(FERRY), xmp="<prism:coverDate>1987-06-01</prism:coverDate>")
    assert reading({"2023/a.pdf": content}).dates == ["1987-06-01"]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("1950.pdf", pdf("0 0 612 792 re f"), "no_text_layer"),
        ("1950.pdf", pdf(lines("Digitised by the library."), *["0 0 612 792 re f"] * 9), "no_text_layer"),
        ("1950.pdf", pdf(lines(FERRY), trailer=LOCK), "encrypted"),
        ("1950.pdf", "<html>Access denied</html>", "unreadable"),
        ("1950.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted"),
        ("1950.docx", epub(), "unreadable"),
        ("1950.epub", docx(), "unreadable"),
    ],
    ids=range(7),
)
def test_a_file_without_readable_text_is_rejected_with_the_cause(reading, name, content, kind):
    assert reading({name: content}).kinds == {kind: 1}


def gutenberg(printed):
    return [
        '<header class="pg-boilerplate"><h2>The Project Gutenberg eBook of The Ferry</h2>'
        f"<p>Release date: May 25, 2014 [eBook #1873]</p><p>{printed}</p>"
        "<div><span>*** START OF THE PROJECT GUTENBERG EBOOK THE FERRY ***</span></div></header>",
        f"<p>Produced by some volunteers.</p><p>{FERRY}</p>",
        '<footer class="pg-boilerplate"><div>*** END OF THE PROJECT GUTENBERG EBOOK THE FERRY ***</div>'
        "<p>Donations are welcome.</p></footer>",
    ]


def as_epub(parts):
    return epub(parts, dated("2014-05-25") + "<dc:identifier>http://www.gutenberg.org/1873</dc:identifier>")


def as_html(parts):
    return page("".join(parts), '<meta name="dcterms.created" content="2014-05-25">')


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("pg1873.epub", as_epub),
        ("pg1873-images-3.epub", as_epub),
        ("1873.epub", as_epub),
        ("1873-h/1873-h.htm", as_html),
        ("1873/a.htm", as_html),
    ],
)
def test_a_gutenberg_book_has_neither_its_licence_nor_its_release_date(reading, name, make):
    result = reading({name: make(gutenberg("<b>Original publication</b>: London: Smith, 1901"))})
    assert (result.texts, result.dates) == ([FERRY], ["1901"])
    assert reading({name: make(gutenberg(""))}).kinds == {"no_date": 1}
    assert reading({f"The Ferry (1899).{name.split('.')[-1]}": make(gutenberg(""))}).dates == ["1899"]


def test_short_chapters_that_each_claim_a_copyright_are_kept(reading):
    (text,) = reading({"a.epub": epub([f"<p>{FERRY}</p><p>Copyright 1871</p>"] * 3)}).texts
    assert text.count(FERRY) == 3
