"""What plain text files hold besides their authors' words, and the ordinary files that only look so."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.archive.samples import jsonl, marked_words, read_all, write
from xllexeme.common.hashing import hash_bytes, hash_text

CASES = Path(__file__).parents[1] / "cases"
STORY = "The ferry crossed at dawn.\n\nThe miller went to his work."


def file_record(content):
    return hash_text(hash_bytes(content), "")


def test_a_gutenberg_book_is_what_stands_between_start_and_end():
    folder = CASES / "gutenberg-licence-counted"
    result = read_all(folder)
    assert result.texts == [
        "The ferry crossed at dawn, and the miller went to his work.",
        "She hung the lantern by the door and laid her work aside.",
    ]
    assert (result.ids, result.dates) == (["ferry.txt", "lantern.txt"], ["1840", "1910"])
    assert result.documents[0].record == file_record((folder / "ferry.txt").read_bytes())


TOP = "The Project Gutenberg EBook of The Ferry\n\nTitle: The Ferry\nRelease Date: 2006 [EBook #1873]\n\n"
START = "*** START OF THIS PROJECT GUTENBERG EBOOK THE FERRY ***\n\n"
END = "\n\n*** END OF THIS PROJECT GUTENBERG EBOOK THE FERRY ***\n\nKeep these terms with the work.\n"
SMALL_PRINT = (
    "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\nWe owe you nothing.\n"
    "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"
)
BOX = "+------------------+\n| Transcriber's Note: |\n| Typos are kept. |\n+------------------+\n\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (TOP + START + "Produced by A. Typist and the Online\nDistributed Proofreading Team\n\n\n", END),
        (TOP + START, "\n\nEnd of Project Gutenberg's The Ferry, by A. Miller" + END),
        (TOP + "***START OF THE PROJECT GUTENBERG EBOOK THE FERRY AND\nOTHER TALES***\n\n", END),
        (
            TOP + SMALL_PRINT + "This etext was prepared by A. Typist.\n\n",
            "\n\nEnd of The Project Gutenberg Etext",
        ),
        (TOP + SMALL_PRINT + "More terms.\n\n" + START, END),
        (TOP + START, END + SMALL_PRINT),
        (TOP, ""),
        (TOP + START + "[Transcriber's note: spelling [sic] is\nkept.]\n\n[Illustration]\n\n", END),
        (TOP + START + "Transcriber's Notes:\n\nTypos are kept.\n\nItalics are marked.\n\n\n\n", END),
        (TOP + START + BOX, END),
        (TOP + START, "\n\nTRANSCRIBER'S NOTES\n\nPage 3: a comma added.\n\nPage 4: the same." + END),
        ("", END),
        (TOP + START + TOP + START, END),
    ],
    ids=range(13),
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_gutenberg_in_every_era(reading, before, after, line_end):
    result = reading({"1840/ferry.txt": (before + STORY + after).replace("\n", line_end)})
    # Without a line that ends it, no header can be told from the book.
    expected = before + STORY if before == TOP else STORY
    assert (result.texts, result.dates) == ([expected], ["1840"])


def test_a_book_is_not_dated_by_its_release_or_its_number(reading):
    printed = TOP + "Original publication: London: Reed, 1841\n\n" + START + STORY + END
    result = reading({"1873.txt": TOP + START + STORY + END, "a/1873.txt": printed})
    assert (result.dates, result.kinds) == (["1841"], {"no_date": 1})


def test_a_credit_does_not_take_the_book_with_it(reading):
    result = reading({"1840.txt": TOP + START + "Produced by A. Typist\nThe ferry crossed." + END})
    assert result.texts == ["The ferry crossed."]


def test_books_in_one_file_and_their_captions(reading):
    second = "A lantern hung there.\n\n[Illustration: The door]\n\n[Footnote 1: Of tin.]"
    result = reading({"1840.txt": TOP + START + STORY + END + TOP + START + second + END})
    assert result.texts == [STORY, "A lantern hung there.\n\nThe door\n\nOf tin."]


def test_a_nexis_export_is_its_articles():
    (file,) = (CASES / "nexis-export-one-document").iterdir()
    result = read_all(file.parent)
    assert result.dates == ["1991-03-03", "2016-07-09"]
    assert result.texts == [
        "Storm nears\n\nA dark cloud hung over the harbour all morning.",
        "Town moves its files\n\nThe council now keeps its records in the cloud.",
    ]
    assert result.documents[0].metadata["publication"] == "The Valley Courier"
    assert {document.whole for document in result.documents} == {file_record(file.read_bytes())}
    assert len({document.record for document in result.documents}) == len(set(result.ids)) == 2


BODY = "A cloud hung over the harbour.\n\nSUBJECT: rain, said the memo.\n\nIN the end it passed."
EXPORTS = {
    "nexis": "   {n} of 2 DOCUMENTS\n\n   The Courier\n\n   March 3, {year} Sunday\n"
    "   Final Edition\n\nStorm nears\n\n"
    "SECTION: NEWS; Pg. 1\n\nLENGTH: 20 words\n\n{body}\n\nGRAPHIC: A cloud\n\nLOAD-DATE: May 1, 2019\n\n"
    "   Copyright 2019 The Courier\n   All Rights Reserved\n\n",
    "german nexis": "   Dokument {n} von 2\n\n   Der Bote\n\n   Sonntag 3. März {year}\n\nStorm nears\n\n"
    "LÄNGE: 20 Wörter\n\n{body}\n\nUPDATE: 1. Mai 2019\n\nSPRACHE: GERMAN\n\n   Copyright 2019 Der Bote\n\n",
    "nexis uni": "Storm nears\nThe Courier\nMarch 3, {year} Sunday\n\nCopyright 2019 The Courier\n"
    "Section: NEWS\n"
    "Length: 20 words\nByline: Staff\nBody\n\n{body}\n\nClassification\n\nLanguage: ENGLISH\n\n"
    "Subject: WEATHER (90%)\n\nLoad-Date: May 1, 2019\n\nEnd of Document\n",
    "factiva": "News\nStorm nears\nBy Ann Reed\n20 words\n3 March {year}\n10:30\nThe Courier\nCOUR\nEnglish\n"
    "(c) 2019 The Courier\n\n{body}\n\nDocument COUR000020190501dn330000{n}\n\n",
    "coded factiva": "HD Storm nears\nBY Ann Reed\nWC 20 words\nPD 3 March {year}\nSN The Courier\n"
    "LA English\n"
    "CY (c) 2019\nLP\n{body}\n\nNS\ngwea : Weather\n\nPUB\nCourier Ltd\n\nAN\n"
    "Document COUR000020190501dn330000{n}\n",
    "proquest": "_"
    * 60
    + "\n\nStorm nears\n\nAuthor: Reed, Ann\n\nhttps://example.org/{n}\n\nAbstract: None.\n\n"
    "Full text: {body}\n\nSubject: Weather\n\nTitle: Storm nears\n\nPublication title: The Courier\n\n"
    "Publication year: {year}\n\nPublication date: Mar 3, {year}\n\nProQuest document ID: 4000{n}\n\n"
    "Last updated: 2019-05-01\n\n",
}


@pytest.mark.parametrize("layout", EXPORTS)
def test_exports_of_other_databases(reading, layout):
    articles = [EXPORTS[layout].format(n=n, year=year, body=BODY) for n, year in ((1, 1991), (2, 2016))]
    result = reading({"export-2019/2019-06-12.txt": "".join(articles).replace("\n", "\r\n")})
    assert (result.dates, result.rejections) == (["1991-03-03", "2016-03-03"], [])
    assert result.texts == [f"Storm nears\n\n{BODY}"] * 2


def test_an_undated_article_is_not_dated_by_the_download(reading):
    result = reading({"2019.txt": EXPORTS["nexis"].format(n=1, year="", body=BODY)})
    assert (result.texts, result.kinds) == ([], {"no_date": 1})


def test_coca_texts():
    result = read_all(CASES / "coca-text-markup")
    assert (result.ids, result.dates) == (["9000001", "9000002"], ["1994", "1994"])
    assert result.texts == [
        "The ferry didn't sail at noon.\n\nIts captain's hat\n\nover the rail.",
        "A baker opened a second shop.",
    ]


def test_coha_now_and_their_columns(reading):
    columns = "7\t1\t@@7\t\t\n7\t2\tHorses\thorse\tnn2\n7\t3\t@\t@\tii\n7\t4\tran\trun\tvvd\n"
    files = {
        "a_1810_8641.txt": "@@8641\n\nThe ferry sailed .",
        "b_2012.txt": "##4000001 <h> Storm <p> @!REED : It rains . # It pours .\n##4000002 We 're wet .\n",
        "c_1990.txt": columns + columns.replace("7", "8"),
    }
    result = reading(files)
    assert result.ids == ["a_1810_8641.txt", "4000001", "4000002", "7", "8"]
    assert result.texts[:3] == ["The ferry sailed.", "Storm\n\nIt rains.\n\nIt pours.", "We're wet."]
    assert marked_words(result.documents[3]) == [("Horses", "horse", "nn2"), ("ran", "run", "vvd")]


def test_a_file_of_many_texts_may_be_larger_than_a_document(reading):
    lines = "".join(f"@@{number} {'word ' * 100_000}\n" for number in range(3))
    result = reading({"1994.txt": lines, "1995.txt": "word " * 300_000}, max_document_mb=1)
    assert (result.ids, result.kinds) == (["0", "1", "2"], {"too_large": 1})


def test_ids_and_dates_before_a_tab(reading):
    files = {
        "a_2019.txt": "a_2019.u1\tThe bridge fell. [[Applause]]\na_2019.u2\tPaint it.\n",
        "b_1611.txt": "GEN.1.1\tA first verse.\nGEN.1.2\tA second.\n",
        "c_2020.txt": "1991-03-03\tA storm.\n2016-07-09\tA calm.\n",
    }
    result = reading(files)
    assert result.texts == [
        "The bridge fell.",
        "Paint it.",
        "A first verse.\nA second.",
        "A storm.",
        "A calm.",
    ]
    assert result.dates == ["2019", "2019", "1611", "1991-03-03", "2016-07-09"]


@pytest.mark.parametrize(
    "content",
    [
        '<doc id="a1" date="1850">\nOne ferry.\n</doc>\n<doc id="a2" date="1950">\nTwo ferries.\n</doc>\n',
        "<DOC>\n<DOCNO>a1</DOCNO>\n<DATE>1850</DATE>\n<TEXT>\nOne ferry.\n</TEXT>\n</DOC>\n"
        "<DOC>\n<DOCNO>a2</DOCNO>\n<DATE>1950</DATE>\n<TEXT>\nTwo ferries.\n</TEXT>\n</DOC>\n",
        "Title: A\nDate: 1850\n\nOne ferry.\n\n=====\nTitle: B\nDate: 1950\n\nTwo ferries.\n",
        "From a@b Mon Jan  7 10:00:00 2019\nDate: 1850\nSubject: A\n\nOne ferry.\n\n"
        "From a@b Mon Jan  7 10:00:00 2019\nDate: 1950\nSubject: B\n\nTwo ferries.\n",
        jsonl({"date": 1850, "text": "One ferry."}, {"date": 1950, "text": "Two ferries."}),
        "date\ttext\n1850\tOne ferry.\n1950\tTwo ferries.\n",
    ],
    ids=["tags", "trec", "rules", "mailbox", "jsonl", "table"],
)
def test_other_files_of_several_documents(reading, content):
    result = reading({"2019.txt": content})
    assert (result.texts, result.dates) == (["One ferry.", "Two ferries."], ["1850", "1950"])
    assert {document.whole for document in result.documents} == {file_record(content.encode())}


@pytest.mark.parametrize(
    "header",
    [
        '---\ntitle: "The Ferry"\ndate: 1850-03-07\ntags:\n  - boats\n---\n',
        '+++\ntitle = "The Ferry"\ndate = 1850-03-07\n+++\n\n',
        "Title: The Ferry\nAuthor: A. Miller\nShelf mark: 12\nDate: 7 March 1850\n\n",
        "TITLE: The Ferry\n\nDATE: March 7, 1850\n\n----------\n",
        "From: a@b.org\nSubject: The ferry\n and the mill\nDate: Thu, 7 Mar 1850 10:00:00 -0500\nX-Id: 1\n\n",
        "# date = 1850-03-07\n",
        "<title=The Ferry>\n<date=1850-03-07>\n",
        "Date: 1850-03-07\nText: ",
    ],
    ids=range(8),
)
def test_a_header_dates_its_file_and_is_not_text(reading, header):
    (document,) = reading({"2019/ferry.txt": header + STORY}).documents
    assert (document.date.label, document.text, document.id) == ("1850-03-07", STORY, "2019/ferry.txt")


def test_a_header_date_that_cannot_be_read_does_not_fall_back_to_the_path(reading):
    assert reading({"2019.txt": "Title: The Ferry\nDate: Tuesday\n\n" + STORY}).kinds == {"bad_date": 1}


def test_a_header_date_under_an_unknown_name_is_used_or_named(reading):
    result = reading({"2019.txt": "Delivered: 4 March 1861\n\n" + STORY})
    assert result.dates == ["1861-03-04"] or "delivered" in result.rejections[0].reason


def test_a_letter_is_dated_by_its_dateline(reading):
    letter = "New York, March 7, 1850.\n\nDear Ann,\n\n" + STORY
    result = reading({"2019/letter.txt": letter})
    assert (result.dates, result.texts) == (["1850-03-07"], [letter])


@pytest.mark.parametrize(
    "content",
    [
        "The_DT ferry_NN did_VBD n't_RB sail_VB ._.",
        "The/at ferry/nn didn't/dod* sail/vb ./.",
        "The|DET|the ferry|NOUN|ferry didn't|AUX|do sail|VERB|sail .|PUNCT|.",
        "The\tDT\tthe\nferry\tNN\tferry\ndidn't\tVBD\tdo\nsail\tVB\tsail\n.\tSENT\t.\n",
        "".join(
            f"{n}\t{word}\t_\tX" + "\t_" * 6 + "\n"
            for n, word in enumerate(["The", "ferry", "didn't", "sail."])
        ),
        "<p>The ferry didn&#39;t sail.</p>",
    ],
    ids=range(6),
)
def test_tags_are_not_words(reading, content):
    (document,) = reading({"1850.txt": content}).documents
    assert (document.text, document.id) == ("The ferry didn't sail.", "1850.txt")
    assert document.record == file_record(content.encode())


def test_ruby_in_plain_text(reading):
    assert read_all(CASES / "japanese-ruby" / "1920.txt").texts == ["汽車が静かな町に着いた。"]
    rule = "-" * 55
    book = (
        f"見本\n\n{rule}\n【テキスト中に現れる記号について】\n\n《》：ルビ\n{rule}\n"
        "あの｜夜汽車《よぎしゃ》は※［＃「てへん＋劣」、第3水準1-84-77］った。\n\n"
        "底本：「見本集」\n　1990（平成2）年1月発行\n初出：「新聞」\n　1910（明治43）年5月\n入力：某\n"
    )
    (document,) = reading({"2019/a.txt": book}).documents
    assert (document.text.split(), document.date.label) == (["見本", "あの夜汽車は挘った。"], "1910")


SPEECHES = ["Who rows the ferry?", "I do, at dawn.", "And at night?", "Nobody does."]


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("{}. ", ("MILLER", "FIRST BOATMAN")),
        ("\n{}.\n", ("MILLER", "ANN")),
        ("\n{}\n", ("MILLER", "ANN")),
        ("\n{}.\n", ("Müller", "Anna")),
        ("{}: ", ("Interviewer", "Ann Reed")),
        ("{}: ", ("Q", "A")),
        ("[00:01:02] {}: ", ("Speaker 1", "Speaker 2")),
        ("{} (Ohio). ", ("Mr. REED", "The CHAIRMAN")),
        ("_{}._ ", ("Mill", "Ann")),
        ("  {}. ", ("Mill", "Ann")),
    ],
    ids=range(10),
)
def test_speakers_are_not_words(reading, label, names):
    play = "".join(f"{label.format(names[turn % 2])}{speech}\n" for turn, speech in enumerate(SPEECHES))
    assert reading({"1850.txt": play}).texts == ["\n\n".join(SPEECHES)]


PAGE = "The ferry crossed at dawn and came back at night.\n" * 40


@pytest.mark.parametrize(
    "text",
    [
        "Project Gutenberg began with one text.\n\nProduced by hand, it was short.\n\nEnd of the story.",
        "1.\tThe first paragraph.\n2.\tThe second.\n2.1.3\tThe third.",
        "2.1.3\tThe first paragraph.\n2.1.4\tThe second.",
        "##1990\n\nA year of storms.",
        "---\nShe said: come home.\n---\nHe did not.",
        "Note: the ferry is late.\n\nIt will come at noon.",
        "Subject: the ferry, which was late again.",
        "Date: a sweet fruit of the palm.\nFig: another one.\n\nBoth keep well.",
        "3 May 1850\n\nWe sailed.\n\n4 May 1851\n\nWe landed.",
        "Chapter 7, 1850\n\nWe sailed.",
        "Ingredients: flour.\nMethod: bake.\nIngredients: eggs.\nMethod: boil.",
        "Mr. Reed came.\nDr. Ames left.\nMr. Reed sat.\nDr. Ames came back.",
        "France: a republic.\nSpain: a kingdom.\nItaly: a republic.\nNorway: a kingdom.",
        "I. The ferry.\nII. The mill.\nI. The horse.\nII. The cart.",
        f"THE FERRY\n{PAGE}\nTHE MILL\n{PAGE}\nTHE FERRY\n{PAGE}\nTHE MILL\n{PAGE}".strip(),
        f"Options: none.\n{PAGE}Related: mill.\n{PAGE}Options: two.\n{PAGE}Related: none.",
        "and/or he/she yes/no his/her",
        "user_name first_name last_name zip_code",
        "Reed\tmiller\tLeeds\nAmes\tbaker\tYork\nCole\tsmith\tBath",
        "我读了《红楼梦》。",
        "彼は小説《雪国》と《こころ》を読んだ。",
        "1 of 2 DOCUMENTS\n\nwas lost in the fire.",
        "Head\n\nBody\n\nLegs\n\nEnd of Document",
        "We met at 10:30 --> 11:00 was too late.",
        "If a <b and c> d, then AT&T wins.",
    ],
    ids=range(25),
)
def test_ordinary_texts_stay_as_they_are(reading, text):
    (document,) = reading({"1960/a.txt": text}).documents
    assert (document.text, document.date.label, document.metadata) == (text, "1960", {})
    assert (document.record, document.whole) == (file_record(text.encode()), None)


def test_rolling_captions_count_once():
    result = read_all(CASES / "subtitles-as-text")
    assert result.texts == ["A miller sold his horse at the fair.", "the ferry left before dawn"]


@pytest.mark.parametrize("extension", ["srt", "vtt", "txt"])
@pytest.mark.parametrize(
    "content",
    [
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>No.</i>\r\n\r\n2\r\n"
        "00:00:02,000 --> 00:00:03,000\r\n"
        "- No.\r\n- ANN: [sighs] Go &amp; see.\r\n\r\n3\r\n00:00:04,000 --> 00:00:05,000\r\n"
        "Subtitles by Reed\r\n",
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nfirst\n00:01.000 --> 00:02.000\n<v Ann>No.\n\n"
        "NOTE check this\n\n"
        "second\n00:02.000 --> 00:03.000 line:0\n>> No. Go & see.\n",
        "0:00:01.000,0:00:02.000\nNo. No.\n\n0:00:02.000,0:00:03.000\nGo & see.\n",
        "[Script Info]\nTitle: A\n\n[Events]\n"
        "Dialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,No.\\NNo. {\\i1}Go & see.\n",
    ],
    ids=["subrip", "webvtt", "sbv", "substation"],
)
def test_subtitles_are_what_is_said(reading, content, extension):
    assert reading({f"2015.{extension}": content}).texts == ["No. No. Go & see."]


PIECES = [
    *(TOP, START, END, SMALL_PRINT, BOX, STORY, "Transcriber's note", "[", "]", "\n", "\n\n", "\t", "---\n"),
    *(
        line + "\n"
        for layout in EXPORTS.values()
        for line in layout.format(n=1, year=1991, body="").split("\n")
    ),
    *(
        "@@1 ",
        "WEBVTT\n",
        "00:01.000 --> 00:02.000\n",
        "<doc>",
        "ANN: ",
        "※［＃U+D800］",
        "※［＃2-0-0］",
        "a_NN ",
    ),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_mixture_of_layouts_is_read_or_rejected_for_a_known_cause(tmp_path_factory, pieces):
    result = read_all(write(tmp_path_factory.mktemp("mixture"), {"1850.txt": "".join(pieces)}))
    assert result.documents or result.rejections
    assert set(result.kinds) <= {"empty", "no_date", "bad_date"}


def test_the_labels_of_a_manual_are_no_speakers(reading):
    text = "OK: The pump runs.\nERROR: The pump has stopped.\n" * 4
    assert reading({"1990.txt": text}).texts == [text.strip()]


def test_layouts_survive_a_word_processor_and_a_spreadsheet(reading):
    assert reading({"1994.txt": "@@9000001 It did n’t sail\xa0."}).texts == ["It didn’t sail."]
    assert reading({"1994.txt": "XX.u1 \tIt sailed.\t\nXX.u2\tIt sank.\t\n"}).texts == [
        "It sailed.\nIt sank."
    ]
