"""Web pages, web archives, EPUB, DOCX and PDF files, made in code."""

import zlib

from tests.archive.samples import as_bytes, zipped

FERRY = "The ferry left the harbour before dawn."
MILLER = "A miller sold his horse at the fair."
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"


def page(body=f"<p>{FERRY}</p>", head=""):
    return (
        f"<!DOCTYPE html>\n<html><head><title>Harbour News</title>{head}</head>\n<body>{body}</body></html>\n"
    )


def published(date):
    return f'<meta property="article:published_time" content="{date}">'


def record(kind, content, address="http://news.example/ferry", media="application/http", number=0):
    content = as_bytes(content)
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {address}\r\nWARC-Date: 2016-05-01T09:30:00Z\r\n"
        f"WARC-Record-ID: <urn:uuid:{number}>\r\nContent-Type: {media}\r\n"
        f"Content-Length: {len(content)}\r\n\r\n"
    )
    return head.encode() + content + b"\r\n\r\n"


def response(body, headers="Content-Type: text/html", status="200 OK", **details):
    return record("response", f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + as_bytes(body), **details)


def epub(chapters=(f"<p>{FERRY}</p>",), metadata="<dc:date>1871</dc:date>", guide="", others=None):
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="text/part%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="OPS/a.opf"/></container>',
        "OPS/a.opf": '<package xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf">'
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>The Ferry</dc:title>'
        f"<dc:creator>A. Miller</dc:creator><dc:language>en</dc:language>{metadata}</metadata>"
        f"<manifest>{items}</manifest><spine>{spine}</spine><guide>{guide}</guide></package>",
    }
    for number in reversed(numbers):
        files[f"OPS/text/part {number}.xhtml"] = (
            '<?xml version="1.0" encoding="utf-8"?><html xmlns="http://www.w3.org/1999/xhtml">'
            f"<head><title/></head><body>{chapters[number]}</body></html>"
        )
    return zipped(files | (others or {}))


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts):
    return f"<w:p>{''.join(part if part.startswith('<') else run(part) for part in parts)}</w:p>"


def docx(body=None, created="2019-04-02T10:00:00Z", **parts):
    def links(targets):
        rows = (
            f'<Relationship Id="r{n}" Type="{t}" Target="{to}"/>' for n, (t, to) in enumerate(targets.items())
        )
        return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(rows)}</Relationships>'

    core = {f"{PACKAGE}/relationships/metadata/core-properties": "core.xml"} if created else {}
    files = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/><Override PartName="/word/document.xml" '
        'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>'
        '<Override PartName="/core.xml" '
        'ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>'
        "</Types>",
        "_rels/.rels": links({f"{OFFICE}/officeDocument": "word/document.xml"} | core),
        "core.xml": f'<coreProperties xmlns="{PACKAGE}/metadata/core-properties">'
        f'<created xmlns="http://purl.org/dc/terms/">{created}</created></coreProperties>',
        "word/document.xml": f'<w:document xmlns:w="{WORD}">'
        f"<w:body>{body or paragraph(FERRY)}</w:body></w:document>",
        "word/_rels/document.xml.rels": links({f"{OFFICE}/{name}": f"{name}.xml" for name in parts}),
    }
    for name, content in parts.items():
        files[f"word/{name}.xml"] = f'<w:{name} xmlns:w="{WORD}">{content}</w:{name}>'
    return zipped(files)


def lines(*texts, top=700, size=12):
    """PDF's commands for lines of text, one below the other."""
    shown = (f"BT /F {size} Tf 72 {top - n * size * 1.2} Td ({text}) Tj ET\n" for n, text in enumerate(texts))
    return "".join(shown)


def pdf(*pages, trailer="", xmp="", forms=()):
    """A PDF whose pages have these commands. Form n is drawn by `/Xn Do`."""

    def stream(content, keys=""):
        packed = zlib.compress(content.encode()) if isinstance(content, str) else content
        return (
            f"<<{keys}/Filter/FlateDecode/Length {len(packed)}>>stream\n".encode() + packed + b"\nendstream"
        )

    first_page = 6 + len(forms)
    kids = " ".join(f"{first_page + 2 * n} 0 R" for n in range(len(pages)))
    named_forms = "".join(f"/X{n} {6 + n} 0 R" for n in range(len(forms)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Metadata 5 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 612 792]/Resources 3 0 R>>",
        f"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<<{named_forms}>>>>",
        "<</Title(The Ferry)/CreationDate(D:20190402100000Z)>>",
        f"<</Type/Metadata/Subtype/XML/Length {len(xmp)}>>stream\n{xmp}\nendstream",
        *(stream(form, "/Subtype/Form/BBox[0 0 612 792]/Resources 3 0 R") for form in forms),
    ]
    for content in pages:
        objects += [f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>", stream(content)]
    data = b"%PDF-1.4\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%b\nendobj\n" % (number, as_bytes(content))
    end = (
        f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF\n"
    )
    return data + (table + end).encode()
