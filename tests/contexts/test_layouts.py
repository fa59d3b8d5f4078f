import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.contexts.layouts import LAYOUTS, PARAGRAPHS, plain
from xllexeme.archive.documents import Date, Document, Token
from xllexeme.common.hashing import hash_text
from xllexeme.contexts.analysis import Analysis, analyse
from xllexeme.contexts.characters import substrings
from xllexeme.contexts.listed_words import parse_listed_words
from xllexeme.contexts.occurrences import find_occurrences
from xllexeme.contexts.segmenting import WORD, segmenter
from xllexeme.contexts.surroundings import Surroundings

SPELLINGS = (("publick", "public"), ("shew", "show"), ("show", "display"), ("to-day", "this day"))


def rows_of(text, language="en", marks=None, **settings):
    document = Document("d", Date("1850", 1850, 1850), text, **(marks or {}))
    return analyse([document], language, Analysis(language, **settings))[1]


def readings(text, language="en", **settings):
    return [row["reading"] or row["text"] for row in rows_of(text, language, **settings).to_pylist()]


def as_the_model_sees_it(text, **settings):
    rows = rows_of(text, **settings)
    found = find_occurrences(rows, None)
    around = Surroundings(rows, np.zeros(len(rows), int))
    columns = around.reading_spans(found) | around.neighbours(found) | {"form": around.spans(found)["form"]}
    columns |= {name: rows[name] for name in ("sentence", "wording", "words")}
    return {
        name: np.asarray(column).tolist() if name != "words" else column.to_pylist()
        for name, column in columns.items()
    }


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_is_read_alike_and_quoted_as_printed(name):
    text = LAYOUTS[name](PARAGRAPHS)
    assert text != plain(PARAGRAPHS)
    assert readings(text) == readings(plain(PARAGRAPHS))
    assert as_the_model_sees_it(text) == as_the_model_sees_it(plain(PARAGRAPHS))
    for row in rows_of(text).to_pylist():
        assert text[row["offset"] :].startswith(row["text"])
        for form, start in zip(row["forms"], row["starts"], strict=True):
            assert row["text"][start : start + len(form)] == form


def test_a_sentence_without_layout_keeps_the_key_of_its_text():
    rows = rows_of(plain(PARAGRAPHS))
    assert rows["reading"].null_count == len(rows) > len(PARAGRAPHS)
    keys = [hash_text(text) for text in rows["text"].to_pylist()]
    assert rows["sentence"].to_pylist() == rows["wording"].to_pylist() == keys


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "1945 was the year. 300 Americans came.\n2.5 million stayed.\n$40 was the fee."),
        ("en", "1990 was dry.\n1991 was wet.\n1992 was dry again.\n1993 was cold."),
        ("en", "10 men died.\n11 men were hurt.\n12 men fled."),
        ("en", "300 Americans came.\n50 States signed.\n12 Senators left."),
        ("en", "1 May 1990 was warm.\n2 June 1991 was wet.\n3 July 1992 was cold."),
        ("en", "A. Lincoln spoke.\nB. Franklin wrote.\nC. Darwin sailed.\nJ. S. Mill thought."),
        ("en", "I was there. A man came. I. M. Pei built it."),
        (
            "en",
            "The war ended in\n1945. It cost\n300,000\nor\n12 millions, on\n20 September.",
        ),
        ("en", "It was signed by Mr.\nA. Smith under resolution 242\n(1967) and No.\n5. We agree."),
        ("en", "The figure fell to\n-5 degrees, and all of it\n- every part - was\n> 3 metres."),
        ("en", "See the report (A/47/1, para. 169) and the year: 1945. We did."),
        ("en", "It holds 5 km² and 10³ tons of CO2, or 2*3 in plane_nn, at p.12 and vol.3 too."),
        ("en", "Article 1 says so.\nArticle 2 says no, as does\nArticle 3. We agree."),
        ("en", "§ 12 applies to all pre-\nand post-war loans."),
        ("en", "— Where are you going?\n— Home."),
        ("fr", "— Bonjour, dit-il.\n— Bonsoir.\n1789 fut une année."),
        ("ro", "- Unde mergi?\n- Acasă!"),
        ("ru", "— Привет, — сказал он.\n— Здравствуй."),
        (
            "de",
            "3. Oktober ist ein Feiertag.\n20. Jahrhundert heißt es.\n§ 12 BGB regelt die Ein-\nund Ausfuhr.",
        ),
        ("fi", "3. lokakuuta satoi.\n4 miestä tuli."),
        ("zh", "他说：“1945年到了。”我们走吧。"),
    ],
)
def test_text_that_looks_like_layout_is_read_whole(language, text):
    assert "".join(" ".join(readings(text, language)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "204.\tOne ran. Two sat.\n205.\tAll left.", ["One ran.", "Two sat.", "All left."]),
        ("en", "17 The ship sailed.", ["The ship sailed."]),
        ("en", "THE NAVY\n\nShips were built.", ["THE NAVY", "Ships were built."]),
        (
            "en",
            "## The Navy\nShips were built in every yard of the coast.",
            ["The Navy", "Ships were built in every yard of the coast."],
        ),
        ("en", "We need:\n(a) ships;\n(b) men.", ["We need: ships; men."]),
        (
            "en",
            "We thank the United\n \n \n19 10-55128 \n \nNations for it.",
            ["We thank the United Nations for it."],
        ),
        (
            "en",
            'He said: "Go on. It rained. She said "Stop. Now." We left.',
            ['He said: "Go on.', "It rained.", 'She said "Stop. Now."', "We left."],
        ),
        ("en", "See [the report](https://example.org/a) — all of it…", ["See the report - all of it..."]),
        ("en", "Come to me.\n\nCongress waits.", ["Come to me.", "Congress waits."]),
        ("en", '"We do not know—"\n\n"Mother!"', ['"We do not know--"', '"Mother!"']),
        ("ro", "El zise:\n\n— Bună ziua.", ["El zise:", "— Bună ziua."]),
        ("en", "It was— --so.", ["It was----so."]),
        ("en", "THE NAVY\n\n(a) Ships were built.", ["THE NAVY", "Ships were built."]),
        ("en", "the ship sail\n\nthe man go", ["the ship sail", "the man go"]),
        (
            "de",
            "1. Schiffe kamen an.\n2. Männer gingen „fort“.",
            ["Schiffe kamen an.", 'Männer gingen "fort".'],
        ),
        ("fr", "1° Il dit «\xa0oui\xa0».\n2° Elle part.", ['Il dit "oui".', "Elle part."]),
        ("ru", "а) Корабль при-\nшёл.\nб) Люди ушли.", ["Корабль пришёл.", "Люди ушли."]),
        ("ar", "١. وصلت السفينة.\n٢. غادر الناس.", ["وصلت السفينة.", "غادر الناس."]),
        ("zh", "一、我们喜欢飞\n机。\n（二）飞机来了。\n①好。", ["我们喜欢飞机。", "飞机来了。", "好。"]),
    ],
)
def test_what_the_model_reads(language, text, expected):
    assert readings(text, language) == expected


def test_mapped_spellings_are_read_in_the_case_of_the_original_and_only_once():
    old = "The Publick will SHEW its pub-\nlick-house to-day, and the publick's wine."
    new = "The Public will SHOW its public-house this day, and the public's wine."
    assert readings(old, spellings=SPELLINGS) == [new]
    assert as_the_model_sees_it(old, spellings=SPELLINGS) == as_the_model_sees_it(new)
    assert rows_of(old, spellings=SPELLINGS)["forms"][0].as_py()[1:4] == ["Publick", "will", "SHEW"]


def test_a_phrase_is_found_across_layout_and_spelling():
    text = "A **publick**[1]\n\n12\n\f\nhouse stood."
    rows = rows_of(text, spellings=SPELLINGS)
    found = find_occurrences(rows, parse_listed_words(["public house"], Analysis(spellings=SPELLINGS)))
    spans = Surroundings(rows, np.zeros(1, int)).spans(found)
    assert text[spans["start"][0] : spans["end"][0]] == "publick**[1]\n\n12\n\f\nhouse"


def test_a_files_own_sentences_and_words_are_read_without_layout_too():
    marks = {"sentences": [(0, 27)], "tokens": [Token(1, 2, "a"), Token(9, 16, "publick")]}
    (row,) = rows_of("(a) The  publick came. Yes.", marks=marks, spellings=SPELLINGS).to_pylist()
    assert row["reading"] == "The public came. Yes."
    assert (row["words"], row["forms"], row["reading_starts"]) == (["public"], ["publick"], [4])


@given(st.text(st.sampled_from("ab é\u0301😀中.'’-&\xad\u200c1")))
def test_the_fast_segmenter_finds_the_words_of_the_pattern(text):
    forms, starts, _ = segmenter("en")(text)
    expected = [(found[0], found.start()) for found in WORD.finditer(text)]
    assert list(zip(forms.to_pylist(), starts.tolist(), strict=True)) == expected


@given(st.text(max_size=9), st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)).map(sorted)))
def test_substrings_count_code_points(text, spans):
    starts, ends = np.minimum(np.array(spans, int).reshape(-1, 2), len(text)).T
    assert substrings(text, starts, ends).to_pylist() == [text[start:end] for start, end in spans]
