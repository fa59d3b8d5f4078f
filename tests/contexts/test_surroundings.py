"""The capitals and neighbours of a usage, from which look-alikes are told."""

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from xllexeme.archive.documents import Date, Document
from xllexeme.contexts.analysis import Analysis, analyse
from xllexeme.contexts.occurrences import find_occurrences
from xllexeme.contexts.surroundings import Surroundings
from xllexeme.store.parts import document_rows


def surroundings(*texts):
    documents = [Document(str(number), Date("1900", 1900, 1900), text) for number, text in enumerate(texts)]
    described, sentences = analyse(documents, "en", Analysis())
    found, around = find_occurrences(sentences, None), Surroundings(sentences, document_rows(described))
    columns = around.spans(found) | around.neighbours(found) | {"capital": around.capitals(found)}
    return pa.table(columns | {"text": sentences["text"].take(found.rows)}).to_pylist()


def test_a_capital_counts_only_inside_a_sentence_of_a_document_that_spares_them():
    rows = surroundings(
        "Many went to see the old Apple store in town. Apple pie is good.", "Of the Apple and the Pear."
    )
    assert [row["capital"] for row in rows if row["form"] == "apple"] == [True, False, False]


@given(
    st.lists(st.sampled_from(["old", "Wood", "naïve", "🐎", "12", "sky,", "end."]), min_size=1, max_size=25)
)
def test_neighbours_are_the_words_that_touch_a_usage(words):
    for row in surroundings("So " + " ".join(words)):
        left, right = (
            row["text"][: row["start"]].lower().split(),
            row["text"][row["end"] :].lower().split(" "),
        )
        before, after = "".join(left[-1:]), "".join(right[1:2]).rstrip(",.") * (not right[0])
        assert (row["before"], row["after"]) == (before * before.isalpha(), after * after.isalpha())
