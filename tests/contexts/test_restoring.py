import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xllexeme.archive.documents import Date, Document, Token
from xllexeme.common.columns import with_column
from xllexeme.common.schemas import SENTENCES
from xllexeme.contexts.analysis import Analysis, analyse
from xllexeme.contexts.restoring import restore
from xllexeme.store.folder import Folder
from xllexeme.store.tables import Table

DATE = Date("1850", 1850, 1850)
PIECES = [
    "The",
    "saws",
    "publick",
    "ran.",
    "Why?",
    "204.",
    "(a)",
    "😀",
    "é",
    "-",
    "“",
    "x" * 700,
    "**",
    "[1]",
    "…",
    "ﬁ",
    "\u0301",
    ">",
    "—",
    "--",
]
GAPS = [" ", " ", "  ", "\n", "\n\n", "\r\n", "\t", "\f", "\xa0", "\0", "\x1c", "\u2028"]
TEXTS = st.lists(st.sampled_from(PIECES + GAPS) | st.text(max_size=3), max_size=30).map("".join)
SETTINGS = [
    Analysis(),
    Analysis(match="form"),
    Analysis(match="lemma-pos"),
    Analysis(pos=("NOUN",)),
    Analysis(spellings=(("publick", "public"),)),
]
OLD_COLUMNS = ("document", "offset", "sentence", "wording", "text", "words", "forms", "starts")


@st.composite
def documents(draw, tagged):
    text = draw(TEXTS.filter(str.strip))
    places = st.lists(st.integers(0, len(text)), max_size=12).map(sorted)
    spans = places.map(lambda found: list(zip(found[::2], found[1::2], strict=False)))
    labels = st.tuples(st.sampled_from(["", "see", "Saw"]), st.sampled_from(["", "NOUN", "verb"]))
    tokens = [Token(*span, *draw(labels)) for span in draw(spans.flatmap(st.permutations))]
    unit = draw(st.none() | st.just("book"))
    sentences = draw(st.none() | spans)
    return Document("d", DATE, text, {"paper": "Times"}, unit, sentences, tokens if tagged else None)


@settings(deadline=None)
@given(st.booleans().flatmap(lambda tagged: st.lists(documents(tagged), min_size=1, max_size=3)), st.data())
def test_stored_rows_give_back_their_documents_under_any_settings(originals, data):
    assert restore(*analyse(originals, "en", data.draw(st.sampled_from(SETTINGS)))) == originals


def test_the_rows_survive_a_file(tmp_path):
    tokens = [Token(2, 6, "saw", "NOUN")]
    originals = [Document("d", DATE, "  Saws cut.\n\n x ", sentences=[(0, 11)], tokens=tokens)]
    described, rows = analyse(originals, "en", Analysis())
    table = Table(Folder(str(tmp_path)), "sentences")
    assert restore(described, table.read_file(table.write(rows).name)) == originals


@pytest.mark.parametrize("analysis", [Analysis(match="lemma-pos"), Analysis(pos=("SUBST",))])
def test_an_untagged_document_has_no_words_where_tags_are_needed(analysis):
    rows = analyse([Document("d", DATE, "One ran. Two sat.")], "en", analysis)[1]
    assert rows["text"].to_pylist() == ["One ran.", "Two sat."]
    assert rows["words"].to_pylist() == [[], []]


def from_old_rows(document, file, analysis):
    described, rows = analyse([document], "en", analysis)
    for field in SENTENCES.schema:
        if field.name not in OLD_COLUMNS:
            rows = with_column(rows, field.name, pa.nulls(len(rows), field.type))
    return restore(with_column(described, "file", pa.array([file])), rows, analysis)[0]


@settings(deadline=None)
@given(TEXTS.filter(str.strip))
def test_old_rows_keep_every_character_in_its_place(text):
    document = Document("d", DATE, text)
    restored = from_old_rows(document, "a.txt", Analysis())
    assert restored.tokens is None
    for row in analyse([document], "en", Analysis())[1].to_pylist():
        assert restored.text[row["offset"] :].startswith(row["text"])


@pytest.mark.parametrize("file", ["a.conllu", "a.vrt.gz", "a.xml", "a.zip"])
@pytest.mark.parametrize("analysis", [*SETTINGS, Analysis(pos=("NOUN", "VERB"))])
def test_old_rows_of_a_tagged_file_keep_its_lemmas(file, analysis):
    tokens = [Token(0, 4, "they", "PRON"), Token(5, 8, "saw", "VERB"), Token(9, 13, "timber", "NOUN")]
    document = Document("d", DATE, "They saw wood", sentences=[(0, 13)], tokens=tokens)
    restored = from_old_rows(document, file, analysis)
    assert analyse([restored], "en", analysis)[1]["words"] == analyse([document], "en", analysis)[1]["words"]


def test_old_rows_of_plain_xml_can_take_other_lemmas():
    assert from_old_rows(Document("d", DATE, "The nation's horses ran."), "a.xml", Analysis()).tokens is None
