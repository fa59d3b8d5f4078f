"""ALTO, METS and PAGE."""

import pytest

XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'


def word(content, part=0, whole="", more=""):
    halves = f'SUBS_TYPE="HypPart{part}" ' * bool(part) + f'SUBS_CONTENT="{whole}"' * bool(whole)
    return f'<String CONTENT="{content}" {halves} {more}/>'


def block(*lines, id="b"):
    return f'<TextBlock ID="{id}">{"".join(f"<TextLine>{line}</TextLine>" for line in lines)}</TextBlock>'


def alto(*blocks):
    return f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout>{"".join(blocks)}</Layout></alto>'


def area(page, begin):
    return f'<fptr><area FILEID="f{page}" BEGIN="{begin}"/></fptr>'


def mets(logical, physical="", links=""):
    files = "".join(f'<file ID="f{n}"><FLocat xlink:href="file://./alto/{n}.xml"/></file>' for n in (1, 2))
    pages = "".join(f'<div TYPE="page"><fptr FILEID="f{n}"/>{physical * (n == 1)}</div>' for n in (1, 2))
    return f"""<mets xmlns="http://www.loc.gov/METS/" {XLINK}><metsHdr CREATEDATE="2019-08-09"/>
    <dmdSec ID="m"><mods><titleInfo><title>The Times</title></titleInfo>
    <originInfo eventType="digitization"><dateIssued>2019</dateIssued></originInfo>
    <originInfo><dateIssued>17.02.1824</dateIssued></originInfo></mods></dmdSec><fileSec>{files}</fileSec>
    <structMap TYPE="LOGICAL"><div TYPE="ISSUE" DMDID="m">{logical}</div></structMap>
    <structMap TYPE="PHYSICAL">{pages}</structMap><structLink>{links}</structLink></mets>"""


def page(*regions, order=""):
    header = "<Metadata><Created>2021-12-14</Created></Metadata>"
    return f"<PcGts>{header}<Page>{order}{''.join(regions)}</Page></PcGts>"


def region(id, *lines):
    text = "<TextEquiv><Unicode>{}</Unicode></TextEquiv>".format
    inner = "".join(f"<TextLine><Word>{text(line)}</Word>{text(line)}</TextLine>" for line in lines)
    return f'<TextRegion id="{id}">{inner}{text(" ".join(lines))}</TextRegion>'


ARTICLES = f'<div ID="one" TYPE="ARTICLE" LABEL="Coal">{area(1, "a")}</div>'
ARTICLES += f'<div ID="two" TYPE="article"><div TYPE="BODY">{area(1, "b")}{area(2, "c")}</div></div>'
ISSUE = {
    "issue/mets.xml": mets(ARTICLES),
    "issue/alto/1.xml": alto(block(word("Coal"), id="a"), block(word("By") + word("tele", 1, "telegraph"))),
    "issue/alto/2.xml": alto(block(word("graph", 2, "telegraph") + word("today"), id="c")),
}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (word("tele", 1, "telegraph") + "<HYP/>", word("graph,", 2, "telegraph")),
        (word("tele-", 1, "telegraph,"), word("graph,", 2, "telegraph,")),
        (word("tele", 1, "telegraph"), word("graph,")),
        (word("tele", 1), word("graph,", 2, "telegraph")),
        (word("tele-", 1) + "<HYP/>", word("graph,", 2)),
        (word("tele") + '<HYP CONTENT="-"/>', word("graph,")),
        (word("tele", 0, "telegraph") + "<HYP/>", word("graph,", 0, "telegraph")),
        (word("tele", 0, "telegraph"), word("graph,", 0, "telegraph")),
        (word("tele¬"), word("graph,")),
    ],
    ids=range(9),
)
def test_a_hyphenated_word_is_joined_once(reading, first, second):
    lines = word("the") + first, second + word("then")
    result = reading({"1850_1.xml": alto(block(*lines)), "1850_2.xml": alto(*map(block, lines))})
    assert [text.split() for text in result.texts] == [["the", "telegraph,", "then"]] * 2


def test_a_word_broken_over_two_loose_pages_counts_once(reading):
    result = reading({f"1850/{name[-5:]}": content for name, content in ISSUE.items() if "alto" in name})
    assert " ".join(result.texts).split() == ["Coal", "By", "telegraph", "today"]
    assert result.documents[0].unit == result.documents[1].unit is not None


@pytest.mark.parametrize(
    "sound", [alto(block(word("x"))), page(region("r", "x")), "<TEI><text>x</text></TEI>"]
)
@pytest.mark.parametrize("empty", ["", " \n", "<alto/>"])
def test_of_a_sound_a_cut_and_an_empty_page_one_is_read(reading, sound, empty):
    result = reading({"1850_1.xml": sound, "1850_2.xml": sound[:-9], "1850_3.xml": empty})
    assert result.texts == ["x"]
    assert [(r.file, r.kind) for r in result.rejections] == [
        ("1850_2.xml", "bad_xml"),
        ("1850_3.xml", "empty"),
    ]


def test_lines_of_low_confidence_are_left_out(reading):
    good, bad = word("good", more='WC="0.9"') + word("w0rd", more='WC="0.3"'), word("d3br1s", more='WC="0.3"')
    files = {"1850_1.xml": alto(block(good, bad, good)), "1850_2.xml": alto(block(bad))}
    assert reading(files).texts == ["good w0rd\nd3br1s\ngood w0rd", "d3br1s"]
    result = reading(files, min_ocr_confidence=0.5)
    assert [text.split("\n\n") for text in result.texts] == [["good w0rd ", "good w0rd"]]
    assert result.kinds == {"low_confidence": 1} and result.documents[0].metadata["ocr_confidence"] == "0.54"


@pytest.mark.parametrize("name", ["issue/mets.xml", "issue/1999010101.xml"])
def test_an_article_is_a_document_and_its_issue_the_unit(reading, name):
    result = reading({name if "mets" in path else path: content for path, content in ISSUE.items()})
    assert (result.texts, result.dates) == (["Coal", "By telegraph today"], ["1824-02-17"] * 2)
    assert [document.unit for document in result.documents] == [name] * 2 and not result.rejections
    assert result.documents[0].metadata.items() >= {
        ("title", "Coal"),
        ("publication", "The Times"),
        ("page", "1"),
    }


def test_linked_articles_and_the_pages_that_none_claims(reading):
    links = '<smLink xlink:from="one" xlink:to="zone"/>'
    issue = mets(
        '<div ID="one" TYPE="ARTICLE"/>', f'<div ID="zone">{area(1, "a")}{area(1, "b")}</div>', links
    )
    result = reading(ISSUE | {"issue/mets.xml": issue})
    assert result.ids == ["issue/mets.xml#one", "issue/mets.xml#page2"]
    assert result.texts == ["Coal\n\nBy telegraph", "today"]


@pytest.mark.parametrize(
    ("second", "kind"), [(None, "missing_page"), ("<alto><Lay", "bad_xml"), ("", "empty")]
)
def test_a_bad_page_of_an_issue_is_named_and_the_rest_is_read(reading, second, kind):
    result = reading({k: v for k, v in (ISSUE | {"issue/alto/2.xml": second}).items() if v is not None})
    assert (result.texts, result.kinds) == (["Coal", "By telegraph"], {kind: 1})
    assert "2.xml" in result.rejections[0].file + result.rejections[0].reason


def test_pages_outlive_their_broken_mets_file(reading):
    files = {f"1850/{path}": content for path, content in ISSUE.items()}
    result = reading(files | {"1850/issue/mets.xml": ISSUE["issue/mets.xml"][:-30]})
    assert (len(result.texts), result.kinds) == (2, {"bad_xml": 1})


def test_page_xml_follows_its_reading_order_and_gives_each_word_once(reading):
    order = '<ReadingOrder><OrderedGroup><RegionRefIndexed index="1" regionRef="a"/>'
    order += '<RegionRefIndexed index="0" regionRef="b"/></OrderedGroup></ReadingOrder>'
    regions = region("a", "Kriegs⸗", "und Staats⸗", "Anzeiger"), region("b", "Unter⸗", "ſuchung.")
    result = reading({"1820_84_0220.xml": page(*regions, order=order)})
    assert (result.texts, result.dates) == (["Unterſuchung.\n\nKriegs- und Staats-Anzeiger"], ["1820"])
