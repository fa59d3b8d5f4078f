"""CoNLL-U and vertical files."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.archive.samples import marked_words, read_all, sentences, write
from xllexeme.archive.formats import tagged
from xllexeme.archive.formats.records import hash_record

CASES = Path(__file__).parents[1] / "cases"

WORDS = [
    ("The", "the", "DET"),
    ("children", "child", "NOUN"),
    ("rode", "ride", "VERB"),
    ("horses", "horse", "NOUN"),
]


def row(id, form, lemma="_", pos="_", misc="_"):
    return f"{id}\t{form}\t{lemma}\t{pos}\t_\t_\t_\t_\t_\t{misc}\n"


def conllu(words=WORDS, comments=""):
    return comments + "".join(row(number, *word) for number, word in enumerate(words, 1)) + "\n"


def vertical(words=WORDS, order=(0, 2, 1)):
    return "<s>\n" + "".join("\t".join(word[column] for column in order) + "\n" for word in words) + "</s>\n"


def test_conllu_documents_with_their_own_dates_and_lemmas(reading):
    first = (
        "# newdoc id = a\n# meta::dateCollected = 2018\n# meta::dateCreated = 1975\n# meta::genre = news\n"
    )
    content = conllu(comments=first) + conllu() + conllu(comments="# newdoc id = Gospel 1648 901-1800\n")
    result = reading({"a.conllu": content + conllu(comments="# newdoc id = 1984Orwell\n")})
    assert (result.dates, result.kinds) == (["1975", "1648"], {"no_date": 1})
    document = result.documents[0]
    assert (document.id, document.metadata["genre"]) == ("a", "news")
    assert sentences(document) == ["The children rode horses"] * 2 and marked_words(document) == WORDS * 2


@pytest.mark.parametrize("text", ["# text = don't zum.\n", "# text = something else\n", ""])
def test_contractions_and_empty_nodes(reading, text):
    rows = (
        row("1-2", "don't")
        + row(1, "do", "do", "AUX")
        + row(2, "n't", "not", "PART")
        + row("2.1", "go", "go")
    )
    rows += row("3-4", "zum", misc="SpaceAfter=No") + row(3, "zu", "zu", "ADP") + row(4, "dem", "der", "DET")
    (document,) = reading({"1850.conllu": text + rows + row(5, ".", ".", "PUNCT")}).documents
    assert document.text == "don't zum."
    assert marked_words(document) == [("do", "do", "AUX"), ("n't", "not", "PART"), ("zum", "zu", "ADP")]


def test_sentences_dated_one_by_one(reading):
    content = "".join(conllu(comments=f"# year = {year}\n") for year in (1850, 1850, 1950))
    result = reading({"a.conllu": content})
    assert result.dates == ["1850", "1950"] and len(set(result.ids)) == 2


def test_a_broken_row_costs_only_its_document(reading):
    content = "# newdoc id = a\n1 The the DET\n\n" + conllu(comments="# newdoc id = b\n")
    result = reading({"1850.conllu": content, "1851.conllu": ""})
    assert (result.ids, result.kinds) == (["b"], {"bad_row": 1, "empty": 1})
    assert "line 2" in result.rejections[0].reason


def test_without_lemmas_the_words_are_left_to_the_lemmatiser(reading):
    result = reading({"1850.conllu": conllu([("horses",)]), "1851.vrt": "horses\tNNS\n"})
    assert [(document.text, document.tokens) for document in result.documents] == [("horses", None)] * 2


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        (vertical(), {}),
        (vertical(order=(0, 1, 2)), {}),
        (vertical([(form, f"{lemma}-n", pos) for form, lemma, pos in WORDS]), {}),
        (vertical([(form, f"|{lemma}|other|", pos) for form, lemma, pos in WORDS]), {}),
        ("<!-- #vrt positional-attributes: pos word lemma -->\n" + vertical(order=(2, 0, 1)), {}),
        (vertical(order=(1, 2, 0)), {"vertical_columns": ("lemma", "pos", "word")}),
    ],
    ids=range(6),
)
def test_vertical_columns_in_any_order(reading, content, settings):
    (document,) = reading({"1850.vrt": content}, **settings).documents
    assert marked_words(document) == WORDS


def test_vertical_structure(reading):
    first = '<doc id="a" Year="1850">\n<text genre=\'news\'>\n'
    first += "<s>\nR&amp;D\tN\tR&amp;D\n<g/>\n's\tP\t's\n<\tS\t<\n</s>\n"
    second = '</text>\n</doc>\n<text id="b" datefrom="19500101" dateto="19591231">\n'
    result = reading({"a.vert": first + second + vertical() * 2 + '</text>\n<text id="c">\n</text>\n'})
    assert (result.ids, result.dates, result.kinds) == (["a", "b"], ["1850", "1950/1959"], {"empty": 1})
    assert list(map(sentences, result.documents)) == [["R&D's <"], ["The children rode horses"] * 2]
    assert result.documents[0].metadata["genre"] == "news"


@pytest.mark.parametrize(("name", "sentence"), [("1850.conllu", conllu()), ("1850.vrt", vertical())])
def test_a_long_document_comes_in_parts_of_one_unit(reading, monkeypatch, name, sentence):
    monkeypatch.setattr(tagged, "PART_WORDS", 8)
    result = reading({name: sentence * 5})
    assert [word for document in result.documents for word in marked_words(document)] == WORDS * 5
    assert len(set(result.ids)) == 3 and not result.rejections
    assert {document.unit for document in result.documents} == {f"{name}#1"}


@given(
    st.lists(
        st.lists(st.text("aé𝔞\u0301.'-", min_size=1, max_size=5), min_size=1, max_size=5),
        min_size=1,
        max_size=4,
    )
)
def test_offsets_point_at_the_words(tmp_path_factory, forms):
    tagged_sentences = [[(form, f"of{form}", "X") for form in sentence] for sentence in forms]
    markup = "".join(
        "<s>" + "\n ".join(f'<w lemma="{lemma}" pos="X">{form}</w>' for form, lemma, _ in words) + "</s>"
        for words in tagged_sentences
    )
    files = {
        "1850.conllu": "".join(map(conllu, tagged_sentences)),
        "1851.vrt": "".join(map(vertical, tagged_sentences)),
        "1852.xml": f"<TEI><text>{markup}</text></TEI>",
    }
    result = read_all(
        write(tmp_path_factory.mktemp("tagged"), files), vertical_columns=("word", "pos", "lemma")
    )
    assert len(result.documents) == 3
    for document in result.documents:
        assert marked_words(document) == [word for words in tagged_sentences for word in words]
        assert [text.replace(" ", "") for text in sentences(document)] == list(map("".join, forms))


def test_speeches_are_documents_with_their_own_dates():
    result = read_all(CASES / "vertical-speech-dates")
    assert (result.ids, result.dates) == (["XX.u1", "XX.u2"], ["1996-02-01", "2018-11-20"])
    assert [document.metadata["speaker_party"] for document in result.documents] == ["Blue", "Green"]
    assert list(map(sentences, result.documents)) == [["The bridges were painted"], ["Two bridges fell"]]
    undivided = hash_record({"text": "The bridges were painted\n\nTwo bridges fell"})
    assert {document.whole for document in result.documents} == {undivided}


def test_a_normalised_word_is_not_its_lemma():
    _, second = read_all(CASES / "vertical-norm-column-as-lemma").documents
    assert marked_words(second) == [
        ("Two", "two", "NUM"),
        ("bridges", "bridge", "NOUN"),
        ("fell", "fall", "VERB"),
    ]


def within(tag, content=None):
    return f"<{tag}>\n{content or vertical()}</{tag.split()[0]}>\n"


@pytest.mark.parametrize(
    ("content", "dates"),
    [
        (
            within('session date="1996"', within('speech id="u1"') * 2) + within('session date="2018"'),
            "1996 1996 2018",
        ),
        (within('session date="1996"', within('text id="a"') + within('text year="1990"')), "1996 1990"),
        (within('text date="2000"', within('letter year="1850"') + vertical()), "1850 2000"),
        (within('speech from="1996-02-01" to="1996-02-01"'), "1996-02-01"),
        (within('p date="1850"') * 2 + within('p date="1950"'), "1850 1950"),
        (within('text date="2000"', within('u who="a"') + within('speech who="b"')), "2000"),
        (within('text date="2000"', vertical() + within('name date="1850"')), "2000"),
    ],
    ids=range(7),
)
def test_any_dated_section_of_a_vertical_file_is_a_document(reading, content, dates):
    result = reading({"2021.vert": content})
    assert (result.dates, len(set(result.ids)), result.rejections) == (dates.split(), len(result.dates), [])
    assert [
        word for document in result.documents for word in marked_words(document)
    ] == WORDS * content.count("<s>")


def test_speeches_longer_than_a_part_keep_their_dates_and_words(reading, monkeypatch):
    monkeypatch.setattr(tagged, "PART_WORDS", 8)
    speeches = [within(f'speech id="sitting.u{year}" date="{year}"', vertical() * 3) for year in (1996, 2018)]
    result = reading({"2021.vert": "".join(speeches)})
    dated = [(document.date.label, word) for document in result.documents for word in marked_words(document)]
    assert dated == [(year, word) for year in ("1996", "2018") for word in WORDS * 3]
    assert len(set(result.ids)) == len(result.ids)
