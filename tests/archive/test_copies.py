"""A page or a work that is delivered in several formats counts once."""

import pytest

import xllexeme
from tests.archive.made_files import epub, pdf, record, response
from tests.archive.samples import tarred, write, zipped
from tests.archive.test_html import scanned
from tests.archive.test_listing import changed, stamps

FERRY = "The ferry left the harbour before dawn and nobody on the quay saw it go"
MILL = "A miller sold his horse at the fair and walked home through the rain"


def alto(text):
    words = "".join(f'<String CONTENT="{word}"/>' for word in text.split())
    block = f"<TextBlock><TextLine>{words}</TextLine></TextBlock>"
    return f"<alto><Layout><Page><PrintSpace>{block}</PrintSpace></Page></Layout></alto>"


def page(text):
    line = f"<TextLine><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>"
    return f'<PcGts><Page><TextRegion id="r">{line}</TextRegion></Page></PcGts>'


def tei(text, annotated=False):
    if annotated:
        text = " ".join(f'<w lemma="{word}">{word}</w>' for word in text.split())
    return f"<TEI><teiHeader/><text><body><p>{text}</p></body></text></TEI>"


def conllu(text):
    words = enumerate(text.split(), 1)
    return "".join(f"{number}\t{word}\t{word}\tX\t_\t_\t0\t_\t_\t_\n" for number, word in words) + "\n"


LAYOUTS = {
    "folders": {"1850/alto/1.xml": alto(FERRY), "1850/page/1.xml": page(FERRY), "1850/txt/1.txt": FERRY},
    "suffixes": {"1850_1.alto.xml": alto(FERRY), "1850_1_page.xml": page(FERRY)},
    "misread": {"1850/seq-1/ocr.xml": alto(FERRY), "1850/seq-1/ocr.txt": FERRY.replace("harb", "liarb")},
    "parliament": {
        "XX.TEI.ana/2016/XX_2016-03-01.ana.xml": tei(FERRY, annotated=True),
        "XX.TEI/2016/XX_2016-03-01.xml": tei(FERRY),
        "XX.conllu/2016/XX_2016-03-01.conllu": conllu(FERRY),
        "XX.txt/2016/XX_2016-03-01.txt": FERRY.upper(),
    },
}


@pytest.mark.parametrize(
    "pack", [dict, lambda files: {"x.zip": zipped(files)}, lambda files: {"x.tar": tarred(files)}]
)
@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_the_richest_format_is_read_and_the_others_are_counted(reading, files, pack):
    result = reading(pack(files), piece_bytes=100)
    (id,) = result.ids
    assert id.endswith(next(iter(files)))
    assert (result.skipped, result.rejections) == ({"copy": len(files) - 1}, [])


@pytest.mark.parametrize("other", [MILL, "The ferry left the harbour after dusk and came back empty"])
def test_two_works_that_share_a_stem_are_both_read(reading, other):
    result = reading({"1850/report.xml": tei(FERRY), "1850/report.txt": other})
    assert (sorted(result.texts), result.skipped) == (sorted([FERRY, other]), {})


def test_a_whole_work_is_no_copy_of_its_abstract(reading):
    assert len(reading({"1850/a.xml": tei(FERRY), "1850/a.txt": f"{FERRY}. {MILL}. {MILL}."}).documents) == 2


def test_a_reprint_in_another_year_is_no_copy(reading):
    assert reading({"1850/a.xml": tei(FERRY), "1900/a.txt": FERRY}).dates == ["1850", "1900"]


def test_a_copy_is_read_if_the_preferred_file_is_damaged_or_undated(reading):
    result = reading({"1850/a.xml": "<alto><Layout>", "1850/a.txt": FERRY})
    assert (result.texts, result.kinds) == ([FERRY], {"bad_xml": 1})
    dated = {"txt/a.txt": FERRY, "txt/metadata.csv": "file,year\na,1850\n"}
    assert reading(dated | {"alto/a.xml": alto(FERRY)}).ids == ["txt/a.txt"]


def test_a_damaged_copy_is_named(reading):
    assert reading({"1850/a.xml": alto(FERRY), "1850/a.txt": b"\xff\xfe\xfd"}).kinds == {"bad_encoding": 1}


def test_the_pages_of_an_issue_have_copies_too(reading):
    mets = """<mets xmlns:x="http://www.w3.org/1999/xlink"><dmdSec ID="d"><mods><originInfo>
        <dateIssued>1850</dateIssued></originInfo></mods></dmdSec><fileSec><fileGrp>
        <file ID="f"><FLocat x:href="page/1.xml"/></file></fileGrp></fileSec></mets>"""
    result = reading({"a/mets.xml": mets, "a/page/1.xml": page(FERRY), "a/alto/1.xml": alto(FERRY)})
    assert (result.dates, result.skipped, result.rejections) == (["1850"], {"copy": 1}, [])


def test_a_copy_is_read_again_when_its_original_changes_or_goes(tmp_path):
    write(tmp_path, {"1850/a.xml": alto(FERRY), "1850/a.txt": FERRY, "1850/b.txt": MILL})
    assert changed(tmp_path, {"1850/a.xml": alto(MILL)}) == ["1850/a.txt", "1850/a.xml"]
    before = stamps(tmp_path)
    assert stamps(tmp_path, ["1850/a.txt"]) == {"1850/a.txt": before["1850/a.txt"]}
    (tmp_path / "1850/a.xml").unlink()
    assert [path for path, stamp in stamps(tmp_path).items() if stamp != before[path]] == ["1850/a.txt"]


def printed(text):
    return pdf(f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET")


def test_a_book_with_a_text_file_keeps_that_document(reading):
    book = f"{FERRY}. {MILL}."
    text = {"1871/12/12-0.txt": book}
    others = {
        "1871/12/12-h/12-h.htm": f"<html><body><h1>The Ferry</h1><p>{book}</p></body></html>",
        "1871/12/pg12-images.epub": epub([f"<p>{FERRY}.</p>", f"<p>{MILL}.</p>"]),
        "1871/12/12.pdf": printed(FERRY),
    }
    result = reading(text | others)
    assert (result.documents, result.rejections) == (reading(text).documents, [])
    assert result.skipped == {"copy": 3}


def test_hocr_and_a_scan_without_text_are_copies_of_the_alto_page(reading):
    files = {"1850/1.xml": alto(FERRY), "1850/hocr/1.hocr": scanned((FERRY, 90)), "1850/1.pdf": pdf("")}
    result = reading(files | {"1850/2.xml": alto(FERRY), "1850/2.pdf": printed(MILL)})
    assert (result.ids, result.rejections) == (["1850/1.xml", "1850/2.pdf", "1850/2.xml"], [])


@pytest.mark.parametrize("piece_bytes", [100, 1 << 24])
@pytest.mark.parametrize(("extension", "pack"), [("zip", zipped), ("tgz", lambda files: tarred(files, "gz"))])
def test_two_containers_of_the_same_works_count_once(reading, extension, pack, piece_bytes):
    plain = {"X.TEI/1850_b.xml": tei(MILL), "X.TEI/1850_a.xml": tei(FERRY), "X.txt/1850_a.txt": FERRY}
    annotated = {"X.TEI.ana/1850_a.ana.xml": tei(FERRY, annotated=True)}
    files = {f"X.{extension}": pack(plain), f"X.ana.{extension}": pack(annotated)}
    result = reading(files, piece_bytes=piece_bytes)
    assert result.ids == [f"X.ana.{extension}/X.TEI.ana/1850_a.ana.xml", f"X.{extension}/X.TEI/1850_b.xml"]
    assert (result.skipped, result.rejections) == ({"copy": 2}, [])


def test_inspect_counts_two_containers_as_a_run_does(tmp_path):
    write(tmp_path, {"txt.zip": zipped({"1850.txt": FERRY}), "xml.zip": zipped({"1850.xml": tei(FERRY)})})
    assert xllexeme.inspect(tmp_path)["formats"] == {"xml": 1}


def test_a_damaged_container_leaves_its_twin_to_be_read(reading):
    result = reading({"X.ana.zip": "cut off", "X.zip": zipped({"1850.txt": FERRY})})
    assert (result.texts, result.kinds) == ([FERRY], {"unreadable": 1})


@pytest.mark.parametrize(("address", "documents"), [("http://a.example/", 1), ("http://b.example/", 2)])
def test_a_wet_file_is_a_copy_of_the_warc_with_its_pages(reading, address, documents):
    files = {
        "warc/crawl.warc": response(f"<p>{FERRY}.</p>", address="http://a.example/"),
        "wet/crawl.warc.wet": record("conversion", f"{MILL}.\n{FERRY}.", address, "text/plain"),
    }
    result = reading(files)
    assert (len(result.texts), result.texts[0]) == (documents, f"{FERRY}.")
