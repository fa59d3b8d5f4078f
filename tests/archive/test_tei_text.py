"""A TEI document is what its author wrote, in whole words."""

import random

import pytest

from tests.archive.samples import marked_words, sentences
from tests.archive.test_tei import tei
from tests.archive.test_tei_dates import EDITION, with_source
from tests.archive.xml_cases import CASES, read_case, words_by_sentence

GAP = '<gap reason="illegible" extent="1 letter">\n <desc>•</desc>\n</gap>'


@pytest.mark.parametrize(
    ("body", "text"),
    {
        "<sp><speaker>ANNA.</speaker><l>Go.</l><stage>Exit</stage></sp>": "Go.\n\nExit",
        "<sp><label>Anna</label><p>Go.</p></sp><label>May 1.</label>": "Go.\n\nMay 1.",
        '<note type="speaker">Chair</note><u><seg>No.</seg><seg>Go.</seg></u><note>Noise</note>': "No. Go.",
        'A<note resp="#author">Own</note><note resp="#ed">B</note><note type="crit">C</note>': "A\n\nOwn",
        '<p>A</p><div type="apparatus"><p>a cett.</p></div><listApp><app><lem>a</lem></app></listApp>': "A",
        '<div type="edition">A</div><div type="translation">B</div><div type="commentary">C</div>': "A",
        '<div type="introduction">A</div><div type="commentary">B</div>': "A\n\nB",
    }.items(),
)
def test_labels_and_apparatus_are_not_text(reading, body, text):
    assert reading({"a.xml": tei(body)}).texts == [text]


def test_the_notes_of_an_edition_are_its_editors(reading):
    edition = (CASES / "tei-modern-edition-date" / "auctor.xml").read_text()
    files = {"a.xml": edition, "metadata.csv": "file,date\na.xml,50 BC\n"}
    assert reading(files).texts == ["pons longus erat."]


def test_an_edition_keeps_the_authors_notes_and_loses_its_introduction(reading):
    book = with_source(EDITION, 'A<note type="authorial">Own.</note>', "<creation>1390</creation>")
    book = book.replace("<body>", '<front><div type="introduction">Smith writes.</div></front><body>')
    assert reading({"a.xml": book}).texts == ["A\n\nOwn."]


@pytest.mark.parametrize(
    ("body", "text"),
    {
        f"the har{GAP}our lay": "the lay",
        f"the {GAP}arbour, and the ba{GAP}, lay": "the , and the , lay",
        f"the <hi>h</hi>a{GAP}b{GAP}<hi>u</hi>r'd lay": "the lay",
        f"<p>har{GAP}</p><p>Then</p><p>{GAP}en now</p>": "Then\n\nnow",
        f"the har{GAP}<lb/>lay": "the\nlay",
        "the har<gap/>our lay": "the lay",
        f"the {GAP} lay": "the lay",
        'the<gap reason="illegible" extent="2 words"/>lay': "the lay",
        'it ended<gap reason="sampling"/>.': "it ended.",
        "it <gap/>ended": "it ended",
        f"我们每天{GAP}图书馆": "我们每天 图书馆",
        "the har<unclear>b</unclear><supplied>ou</supplied>r": "the harbour",
    }.items(),
)
def test_the_scraps_around_an_illegible_gap_are_not_words(reading, body, text):
    assert reading({"a.xml": tei(body)}).texts == [text]


def test_a_word_over_a_page_is_whole_and_in_one_sentence():
    (document,) = read_case("tei-word-over-page").documents
    first, second, _ = words_by_sentence(document, "de")
    assert first[-3:] == ["Wassermühle", "am", "Bach"]
    assert "Sommer" in second


@pytest.mark.parametrize(
    "body",
    [
        'the har<g ref="char:EOLhyphen"/>\nbour lay',
        "the har∣bour lay",
        'the har-<lb type="inWord"/>bour lay',
        'the <hi>har</hi>-\n<pb break="no"/>bour lay',
        "<p>the har-</p><figure><head>A ship.</head></figure><pb/><p>bour lay.</p>",
        '<p part="I">the</p><pb/><p part="F">Harbour lay</p>',
    ],
)
def test_other_marks_of_a_broken_word_or_sentence(reading, body):
    (document,) = reading({"a.xml": tei(body)}).documents
    assert words_by_sentence(document, "en", match="form")[0] == ["the", "harbour", "lay"]


def test_a_contraction_has_the_lemma_and_tag_of_its_main_word():
    for document in read_case("tei-contraction-lemma-pos").documents:
        assert marked_words(document) == [
            ("Vogliamo", "volere", "AUX"),
            ("ripararlo", "riparare", "VERB"),
            ("nella", "in", "ADP"),
            ("stalla", "stalla", "NOUN"),
        ]
        assert words_by_sentence(document, "it", pos=("NOUN",)) == [["stalla"]]


@pytest.mark.parametrize(
    ("word", "marked"),
    {
        '<w><w lemma="do" pos="V">do</w><w lemma="not">n\'t</w></w>': [("do", "do", "V"), ("n't", "not", "")],
        '<w>dalo<w norm="da" lemma="dar"/><w norm="lo" lemma="él"/></w>': [
            ("da", "dar", ""),
            ("lo", "él", ""),
        ],
        '<w lemma="mill" pos="Nc" msd="Case=Nom|UPosTag=NOUN">mi-<lb/>lls</w>': [("mills", "mill", "NOUN")],
        '<w lemma="mill" part="I">mi-</w>\n<pb/><w part="F">lls</w>': [("mills", "mill", "")],
        f'<w lemma="mill">mi{GAP}ls</w> <w lemma="turn">turn</w>{GAP}': [("turn", "turn", "")],
    }.items(),
)
def test_tagged_words_in_parts(reading, word, marked):
    (document,) = reading({"a.xml": tei(f"<s>{word}</s>")}).documents
    assert marked_words(document) == marked
    assert sentences(document) == [document.text]


def test_readings_in_ruby_are_not_text():
    result = read_case("japanese-ruby")
    texts = dict(zip(result.ids, result.texts, strict=True))
    assert texts["ruby.xml"] == texts["control.xml"] == "汽車が静かな町に着いた。"


@pytest.mark.parametrize(
    "body",
    [
        "<ruby>\n <rb>汽</rb>\n <rp>(</rp><rt>き</rt><rp>)</rp>\n</ruby>\n車が",
        '<span type="ruby"><span type="rb">汽車</span><span type="rt">きしゃ</span></span>が',
        "汽\n   車が",
    ],
)
def test_indentation_parts_no_japanese_word(reading, body):
    assert reading({"a.xml": tei(body)}).texts == ["汽車が"]


@pytest.mark.parametrize(
    ("body", "languages", "language"),
    [
        ("x", "", "en"),
        ('<div type="edition" xml:lang="la">x</div>', '<language ident="en"/>', "la"),
        ('<p xml:lang="fr">x</p><p>y</p>', '<language ident="de"/>', "de"),
        ("x", '<language ident="la" usage="5"/><language ident="de" usage="95"/>', "de"),
        ("x", '<language ident="la"/><language ident="en"/>', "en"),
    ],
)
def test_the_language_is_the_one_stated_for_the_text(reading, body, languages, language):
    (document,) = reading({"a.xml": tei(body, profile=f"<langUsage>{languages}</langUsage>")}).documents
    assert document.metadata["language"] == language


def test_spans_stay_within_the_text_in_any_mixture_of_markup(reading):
    pieces = [
        GAP,
        "<gap/>",
        "<lb/>",
        '<lb break="no"/>',
        "<pc>-</pc>",
        "ab",
        "c-",
        " ",
        "\n",
        "書",
        "</s><s>",
    ]
    pieces += [
        '</s><s part="F">',
        '<w part="F">d</w>',
        '<w part="F"/>',
        "<note>e-</note>",
        '<w join="both">-</w>',
    ]
    pieces += ['<w lemma="l">longer</w>', '<w lemma="l">broken-</w>'] * 3
    chance = random.Random(0)
    files = {f"{n}.xml": tei(f"<s>{''.join(chance.choices(pieces, k=12))}</s>") for n in range(500)}
    result = reading(files)
    assert set(result.kinds) <= {"empty"}
    for document in result.documents:
        for spans in (document.sentences or [], [token[:2] for token in document.tokens or []]):
            edges = [edge for span in spans for edge in span]
            assert edges == sorted(edges) and max(edges, default=0) <= len(document.text)
            assert all(start < end and not document.text[start].isspace() for start, end in spans)
