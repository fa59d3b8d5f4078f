"""Which date of a TEI file counts, and files of several dated documents."""

import pytest

from tests.archive.test_tei import tei
from tests.archive.xml_cases import read_case
from xllexeme.common.hashing import hash_bytes, hash_text

EDITION = "<bibl><author>Auctor</author><editor>Smith</editor><date>1908</date></bibl>"


def with_source(bibliography, body="x", profile=""):
    return tei(body, f"<sourceDesc>{bibliography}</sourceDesc>", profile)


def letter(date, text="Dear Sir, the harvest is in.", attributes='type="letter"'):
    opener = f'<opener><dateline><date when="{date}"/></dateline></opener>' if date else ""
    return f"<div {attributes}>{opener}<p>{text}</p></div>"


def test_a_play_is_dated_by_its_writing():
    (play,) = read_case("dracor-standoff-date").documents
    assert (play.date.label, play.date_source) == ("1778/1779", "TEI creation date")
    assert (play.text, play.metadata["language"]) == ("Das Wasser steigt.", "de")


@pytest.mark.parametrize(
    ("events", "dates"),
    [
        ('<event type="premiere" when="1790-05-01"/><event type="print" when="1781"/>', ["1781"]),
        ('<event type="written"><desc/></event><event type="premiere" when="1790"/>', ["1790"]),
        ('<event type="written" notAfter="1779"/><event type="print" when="1781"/>', ["1781"]),
        ('<event type="written"><desc>In <date>1770</date></desc></event>', ["1770"]),
        ('<event type="written" notAfter="1400"/><event type="print" when="1781"/>', []),
        ('<event type="battle" when="1066"/>', ["1971"]),
    ],
)
def test_events_of_the_work_outrank_its_source(reading, events, dates):
    play = with_source("<bibl><date>1971</date></bibl>")
    play = play.replace("<text>", f"<standOff><listEvent>{events}</listEvent></standOff><text>")
    assert reading({"a.xml": play}).dates == dates


def test_a_bracketed_year_is_a_range():
    result = read_case("tcp-bracketed-date")
    assert dict(zip(result.ids, result.dates, strict=True)) == {
        "K001893.000.xml": "1730/1731",
        "N00002.xml": "1711/1712",
        "N00003.xml": "1699/1700",
        "reprinted-1890/N00004.xml": "1711/1712",
    }


@pytest.mark.parametrize(
    "date", ["<date>the year of the comet</date>", '<date notBefore="1700"/>', '<date when="--03-07"/>']
)
def test_an_unreadable_date_never_falls_back_to_the_path(reading, date):
    result = reading({"1890/a.xml": with_source(f"<bibl>{date}</bibl>")})
    assert (result.dates, result.kinds) == ([], {"bad_date": 1})


@pytest.mark.parametrize("date", ["", "<date/>", "<date>[s.d.]</date>", "<date>n.d.</date>"])
def test_the_path_dates_a_file_that_states_no_date(reading, date):
    assert reading({"1890/a.xml": with_source(f"<bibl>{date}</bibl>")}).dates == ["1890"]


def test_an_editions_imprint_is_rejected_with_that_cause():
    result = read_case("tei-modern-edition-date")
    assert not result.documents
    assert "1908, is that of a later edition" in result.rejections[0].reason


@pytest.mark.parametrize(
    "bibliography",
    [
        EDITION,
        "<bibl><title>Beowulf</title>, edited by A. Smith, <date>1922</date></bibl>",
        "<bibl><author>Chaucer, Geoffrey, d. 1400</author><date>1894</date></bibl>",
        "<bibl><author>Poet, 1564-1616</author><editor>Smith</editor><date>1733</date></bibl>",
        EDITION + "<bibl>Reprinted <date>1970</date></bibl>",
    ],
)
def test_only_a_table_dates_a_later_edition(reading, bibliography):
    files = {"2019/a.xml": with_source(bibliography)}
    assert "later edition" in reading(files).rejections[0].reason
    assert reading(files | {"metadata.csv": "file,date\na.xml,1390\n"}).dates == ["1390"]


@pytest.mark.parametrize(
    "citation",
    [
        "<author>Eliot</author><edition>2nd ed.</edition>",
        '<author>Homer</author><editor role="translator">Butler</editor>',
        '<author>Eliot</author><editor role="illustrator">Leighton</editor>',
        '<title level="j">Household Words</title><editor>Dickens</editor>',
        "<author>Eliot, 1819-1880</author><editor>Lewes</editor>",
        "<author>Eliot</author><editor>Eliot</editor>",
        '<editor>Lewes</editor><edition n="1"/>',
        "<author>Eliot</author><series><editor>Lewes</editor></series>",
        "<analytic><author>Eliot</author></analytic><monogr><editor>Lewes</editor></monogr>",
    ],
)
def test_a_book_of_its_own_time_keeps_its_date_and_its_notes(reading, citation):
    result = reading({"a.xml": with_source(f"<bibl>{citation}<date>1859</date></bibl>", "A<note>B</note>")})
    assert (result.dates, result.texts) == (["1859"], ["A\n\nB"])


@pytest.mark.parametrize(
    ("bibliography", "profile", "date"),
    [
        (EDITION, '<creation><date notBefore-iso="1300" notAfter-iso="1320"/></creation>', "1300/1320"),
        (EDITION, '<creation><date from-iso="1300" to-iso="1320"/></creation>', "1300/1320"),
        (EDITION, "<creation>1390</creation>", "1390"),
        (EDITION + '<msDesc><history><origin when="1420"/></history></msDesc>', "", "1420"),
        (EDITION + '<bibl type="first_edition"><date>1611</date></bibl>', "", "1611"),
        ('<bibl type="digitalSource"><bibl><date type="print" when="1781"/></bibl></bibl>', "", "1781"),
        ('<bibl type="digital"><date type="created">2005</date></bibl><date>1781</date>', "", "1781"),
        ('<bibl><date when="1850-59">1850s</date></bibl>', "", "1850/1859"),
    ],
)
def test_the_works_own_date_is_found_beside_an_edition(reading, bibliography, profile, date):
    assert reading({"a.xml": with_source(bibliography, profile=profile)}).dates == [date]


@pytest.mark.parametrize(("year", "dates"), [(1611, ["1611"]), (1908, [])])
def test_a_title_page_counts_unless_it_is_the_editions(reading, year, dates):
    book = with_source(EDITION).replace("<body>", f"<front><docDate>{year}</docDate></front><body>")
    assert reading({"a.xml": book}).dates == dates


def test_a_corpus_lends_its_date_and_language_to_texts_without_them(reading):
    header = "<teiHeader><profileDesc><creation><date>1701</date></creation></profileDesc></teiHeader>"
    corpus = f'<teiCorpus xml:lang="de">{header}<TEI><text>x</text></TEI>{tei("y")}</teiCorpus>'
    result = reading({"2019/a.xml": corpus})
    assert result.dates == ["1701", "1850"]
    assert [document.metadata["language"] for document in result.documents] == ["de", "en"]


def test_dated_letters_are_documents_that_remember_their_file(reading):
    file = with_source("<bibl><date>1850</date></bibl>", "<p>Preface</p>" + letter(1790) + letter(1820))
    result = reading({"a.xml": file})
    assert result.ids == ["a.xml#part1", "a.xml#part2", "a.xml#rest"]
    assert result.dates == ["1790", "1820", "1850"]
    assert result.texts == ["Dear Sir, the harvest is in."] * 2 + ["Preface"]
    assert {document.whole for document in result.documents} == {hash_text(hash_bytes(file.encode()), "")}
    assert len({document.record for document in result.documents}) == 3


def test_an_undated_letter_does_not_take_its_collections_date(reading):
    result = reading({"a.xml": tei(f"<div>{letter(1790)}{letter('')}{letter(1820)}</div>")})
    assert (result.dates, result.kinds) == (["1790", "1820"], {"no_date": 1})


@pytest.mark.parametrize(
    "part",
    [
        '<div type="speech"><head>Of <date when="{0}"/></head><p>Words</p></div>',
        '<div1 type="article"><bibl><date>{0}</date></bibl><p>Words</p></div1>',
        "<div><docDate>{0}</docDate><p>Words</p></div>",
        '<div><p>Words</p><closer><date when="{0}"/></closer></div>',
        '<div decls="#y{0}"><p>Words</p></div>',
        "<group><text><front><docDate>{0}</docDate></front><body>Words</body></text></group>",
    ],
)
def test_a_part_may_be_dated_in_many_ways(reading, part):
    sent = '<correspDesc xml:id="y{0}"><correspAction type="sent"><date when="{0}"/></correspAction>'
    sent += "</correspDesc>"
    file = with_source(EDITION, part.format(1790) + part.format(1820), sent.format(1790) + sent.format(1820))
    assert reading({"a.xml": file}).dates == ["1790", "1820"]


def test_a_single_letter_is_dated_by_its_dateline(reading):
    result = reading({"a.xml": with_source(EDITION, letter(1790))})
    assert (result.ids, result.dates) == (["a.xml"], ["1790"])


@pytest.mark.parametrize(
    ("body", "profile"),
    [
        (f'<div type="chapter">{letter(1790)}{letter(1820)}</div>', ""),
        (f"<p>{'A long story. ' * 20}</p>{letter(1790)}{letter(1820)}", ""),
        (letter(1790) + letter(1820), "<textClass><keywords><term>Novel</term></keywords></textClass>"),
        (letter(1790) + letter(1820), "<creation><date>1850</date></creation>"),
        ("<div><head><date>1066</date></head>War</div><div><head><date>1215</date></head>Law</div>", ""),
    ],
)
def test_dates_within_a_story_or_a_history_divide_nothing(reading, body, profile):
    result = reading({"a.xml": tei(body, profile=profile)})
    assert (result.ids, result.dates) == (["a.xml"], ["1850"])
