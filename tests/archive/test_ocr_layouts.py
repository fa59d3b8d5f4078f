"""Reading order, scripts, languages and catalogue dates in ALTO, PAGE and METS."""

import pytest

from tests.archive.test_ocr import ARTICLES, ISSUE, alto, block, mets, page, region, word
from tests.archive.xml_cases import read_case, words_by_sentence

ISSUED = "<dateIssued>17.02.1824</dateIssued>"


def issue_with(description):
    return ISSUE | {"issue/mets.xml": ISSUE["issue/mets.xml"].replace(ISSUED, description)}


def test_chinese_words_do_not_depend_on_the_boxes():
    documents = {document.id: document for document in read_case("alto-chinese-characters").documents}
    (words,) = words_by_sentence(documents["1950/page.xml"], "zh")
    assert [words] == words_by_sentence(documents["1990/control.txt"], "zh")
    assert len(words) == 12


def test_only_scripts_without_spaces_are_closed_up(reading):
    files = {
        "1950_1.xml": page(region("r", "图 书", "馆 New York")),
        "1950_2.xml": page(region("r", "새 철도")),
    }
    assert reading(files).texts == ["图书馆 New York", "새 철도"]


def test_a_line_end_that_may_part_a_word_is_kept(reading):
    lines = word("A") + word("con"), word("ference") + word("met."), word("Then")
    assert reading({"1898.xml": alto(block(*lines))}).texts == ["A con\nference met. Then"]


@pytest.mark.parametrize(
    "references",
    [
        '<ElementRef REF="c"/><UnorderedGroup><ElementRef REF="a"/></UnorderedGroup>',
        '<ElementRef REF="c a"/>',
        '<ElementRef REF="outer"/><ElementRef REF="a"/>',
        '<ElementRef REF="word"/><ElementRef REF="a"/><ElementRef REF="absent"/>',
    ],
)
def test_alto_follows_its_reading_order_and_loses_nothing(reading, references):
    last = block(word("C.", more='ID="word"'), id="c")
    blocks = block(word("A."), id="a"), block(word("B.")), f'<ComposedBlock ID="outer">{last}</ComposedBlock>'
    order = f"<ReadingOrder><OrderedGroup>{references}</OrderedGroup></ReadingOrder>"
    (text,) = reading({"1850.xml": alto(*blocks).replace("<Layout>", f"{order}<Layout>")}).texts
    assert text.split() == ["C.", "A.", "B."]


@pytest.mark.parametrize(("after_c", "order"), [("", "A. C. B."), ("a", "B. A. C.")])
def test_alto_follows_idnext_and_loses_nothing_in_a_circle(reading, after_c, order):
    file = alto(*(block(word(f"{name.upper()}."), id=name) for name in "abc"))
    file = file.replace('ID="a"', 'ID="a" IDNEXT="c"').replace('ID="c"', f'ID="c" IDNEXT="{after_c}"')
    assert reading({"1850.xml": file}).texts[0].split() == order.split()


def test_page_xml_follows_transkribus_numbers_and_has_no_catchword(reading):
    file = page(region("a", "B.", "A."), region("b", "Next")).replace('id="b"', 'id="b" type="catch-word"')
    for index in (1, 0):
        file = file.replace("<TextLine>", f'<TextLine custom="readingOrder {{index:{index};}}">', 1)
    assert reading({"1850.xml": file}).texts == ["A. B."]


def test_a_word_broken_between_the_pages_of_a_volume_is_whole(reading):
    pages = {
        "issue/alto/1.xml": alto(block(word("By") + word("tele") + "<HYP/>")),
        "issue/alto/2.xml": alto(block(word("graph") + word("today"))),
    }
    assert reading(pages | {"issue/mets.xml": mets("")}).texts == ["By telegraph", "today"]


@pytest.mark.parametrize(
    ("dates", "label"),
    [
        ('<dateIssued>[MDCCCL]</dateIssued><dateIssued encoding="marc">1850</dateIssued>', "1850"),
        ('<dateIssued keyDate="yes">Lent term</dateIssued><dateIssued>1850</dateIssued>', "1850"),
        ('<dateIssued point="start">1850</dateIssued><dateIssued point="end">1852</dateIssued>', "1850/1852"),
        ("<dateIssued>1908</dateIssued><dateCreated>1790</dateCreated>", "1790"),
        ("<dateIssued>1850</dateIssued><dateCreated>2019</dateCreated>", "1850"),
        ("<copyrightDate>1850</copyrightDate>", "1850"),
    ],
)
def test_mods_gives_the_works_date_in_a_form_that_can_be_read(reading, dates, label):
    result = reading(issue_with(dates))
    assert (result.dates, result.documents[0].date_source) == ([label] * 2, "METS description")


def test_an_unreadable_mods_date_never_falls_back_to_the_path(reading):
    files = issue_with("<dateIssued>Lent term</dateIssued>")
    assert reading({f"2019/{path}": content for path, content in files.items()}).kinds == {"bad_date": 2}


GERMAN = block(word("Haus"), word("Hof")).replace("<TextBlock", '<TextBlock LANG="de"')
TERM = "<{0}><languageTerm>{1}</languageTerm></{0}>".format


@pytest.mark.parametrize(
    ("files", "language"),
    [
        ({"1850.xml": alto(block(word("Oui", more='LANG="fr"')), GERMAN)}, "de"),
        ({"1850.xml": page(region("r", "x")).replace("<Page>", '<Page primaryLanguage="German">')}, "German"),
        ({"1850.xml": alto(block(word("Oui", more='LANG="fr"')), block(word("Yes"), word("No")))}, None),
        (issue_with(ISSUED + TERM("languageOfCataloging", "eng") + TERM("language", "ger")), "ger"),
        (ISSUE | {"issue/alto/1.xml": alto(GERMAN)}, "de"),
    ],
)
def test_the_stated_language_is_a_field(reading, files, language):
    assert reading(files).documents[0].metadata.get("language") == language


def test_mets_2_is_read(reading):
    files = "".join(f'<file ID="f{n}"><FLocat LOCTYPE="URL" LOCREF="alto/{n}.xml"/></file>' for n in (1, 2))
    issue = f"""<mets xmlns="http://www.loc.gov/METS/v2"><mdSec>
    <mdGrp USE="ADMINISTRATIVE"><md ID="scan"><date>2019</date></md></mdGrp>
    <mdGrp USE="DESCRIPTIVE"><md ID="m"><mods><originInfo>{ISSUED}</originInfo></mods></md></mdGrp></mdSec>
    <fileSec>{files}</fileSec><structSec><structMap TYPE="LOGICAL">
    <div TYPE="ISSUE" MDID="scan m">{ARTICLES}</div></structMap></structSec></mets>"""
    result = reading(ISSUE | {"issue/mets.xml": issue})
    assert (result.texts, result.dates) == (["Coal", "By telegraph today"], ["1824-02-17"] * 2)
    assert not result.rejections
