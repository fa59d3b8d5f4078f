"""Only a text's language dates it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import corpus
from tests.dating import language
from xllexeme import dating
from xllexeme.dating.body import body
from xllexeme.dating.words import Coder, words_in
from xllexeme.dating.years.bags import PAGE_WORDS, bags_of

OLD, NEW = (
    [
        *(
            "1812",
            "1810s",
            "19th",
            "１８１２",
            "MDCCCXII",
            "mdcccxij",
            "M.DCCC.XII",
            "eighteen hundred and twelve",
        ),
        *("one thousand eight hundred twelve", "nineteenth", "o mie opt sute doisprezece"),
        *("mil huit cent douze", "achtzehnhundertzwölf", "mil ochocientos doce"),
    ],
    [
        *("1987", "1980's", "MCMLXXXVII", "nineteen eighty-seven", "twentieth", "eighties", "forty-second"),
        *("o mie nouă sute optzeci şi şapte", "mil neuf cent quatre-vingt-sept"),
        *("neunzehnhundertsiebenundachtzig", "mil novecientos ochenta y siete"),
    ],
)
HEADERS = [
    "Title: {word} {word}\nDate: March {year}\nSource: the {word} archive of early printed books\n\n",
    "THE {word} PAPERS\n\nby Jane {word}\n\nLondon, {year}\n\nCHAPTER I.\n\n",
    "Annual Message to the Congress on the State of the {word}, December 3, {year}.\n",
    "Remarks made before some assembled {word} members in {year}\n\n",
    "This book about {word} is free for anyone.\n*** START OF THE PROJECT GUTENBERG EBOOK {year} ***\n",
]


def give_away(row):
    """With all that states its year, in the forms that an unguarded model would learn at once."""
    is_old = int(row["date"]) < 1900
    header = HEADERS[len(row["id"]) % len(HEADERS)].format(
        word="olden" if is_old else "modern", year=row["date"]
    )
    return row | {"text": f"{header}{row['text']} {' '.join(OLD if is_old else NEW)}"}


@pytest.fixture(scope="module", params=["default", "paper"])
def tempted(request, tmp_path_factory):
    rows = [give_away(row) for row in language.documents(range(30))]
    # In the body too, so that the model knows the headers' words.
    rows = [
        row | {"text": row["text"] + (" olden" if row["date"] < "1900" else " modern") * 30} for row in rows
    ]
    return dating.train(corpus.write(tmp_path_factory.mktemp("tempting"), rows), method=request.param)


def test_written_years_are_neither_learnt_nor_used(tempted):
    text = language.text(1900)
    known = set(tempted.model.vocabulary) - set(language.WORDS)
    assert {"olden", "modern"} <= known <= {"olden", "modern", "and", "o", "și", "y", "cent"}
    for year in OLD + NEW:
        assert tempted.date(f"{text} {year}, {year}.") == tempted.date(text), year


@pytest.mark.parametrize("header", HEADERS)
def test_a_header_does_not_move_a_prediction(tempted, header):
    text = language.text(1900, words=60)
    assert tempted.date(text + " olden" * 4) != tempted.date(text + " modern" * 4)
    for word, year in [("olden", 1812), ("modern", 1987)]:
        assert tempted.date(header.format(word=word, year=year) + text) == tempted.date(text)


def test_names_fields_and_tei_headers_do_not_move_a_prediction(dater, tmp_path):
    text, old = language.text(1950), language.text(1800)
    for name in ("letter.txt", "letter_1812.txt", "orwell_1984_1949.txt"):
        (tmp_path / name).write_text(text)
    corpus.write(tmp_path, [{"date": date, "title": old, "text": text} for date in ("1812", "no idea", "")])
    (tmp_path / "book.xml").write_text(
        f"<TEI><teiHeader><profileDesc><creation><date>1812</date>{old}</creation></profileDesc></teiHeader>"
        f"<text><p>{text}</p></text></TEI>"
    )
    rows = dater.predict(tmp_path)
    assert len({row.pop("document") for row in rows}) == 7
    assert rows == [dater.date(text)] * 7


def test_the_names_and_order_of_files_do_not_change_a_model(model, tmp_path):
    rows = [row | {"id": row["date"] + row["id"]} for row in reversed(language.documents())]
    dating.train(corpus.write(tmp_path / "archive", rows, files=3), tmp_path / "model")
    assert (tmp_path / "model").read_bytes() == model.read_bytes()


def test_words_that_look_like_numbers_are_kept():
    words = [
        "i",
        "mix",
        "often",
        "tension",
        "civil",
        "mild",
        "found",
        "to-day",
        "don't",
        "într-o",
        "millions",
    ]
    assert [word for token in words for word in words_in(token.upper())] == words
    assert words_in("“Twenty-odd”—1850—ſhips") == ["odd", "ships"]
    assert words_in("東京は1850") == ["東", "京", "は"]


def test_verse_keeps_its_lines_and_a_licence_is_no_text():
    notes = "\n\n".join(["these notes have no full stop"] * 50)
    assert body(notes) == notes
    assert body("Date: 1850\n\nSo far\nSo near") == "So far\nSo near"
    assert (
        body("So far\n*** END OF THE PROJECT GUTENBERG EBOOK ***\nDonations are accepted online.") == "So far"
    )


@given(st.text())
def test_the_body_is_an_end_of_the_text_and_never_nothing(text):
    assert text.strip().endswith(body(text))
    assert bool(body(text)) == bool(text.strip())


@given(st.lists(st.integers(0, 900), min_size=1, max_size=5))
def test_a_word_counts_once_on_each_page(lengths):
    coder = Coder()
    texts = [coder.code(language.text(1900, seed, length)) for seed, length in enumerate(lengths)]
    found = bags_of(texts, len(coder.numbers) + 1).pages.toarray()
    for text, row in zip(texts, found, strict=True):
        pages = max(round(len(text) / PAGE_WORDS), 1)
        seen = {(word, place * pages // len(text)) for place, word in enumerate(text)}
        assert sorted(word for word, _ in seen) == [word for word, n in enumerate(row) for _ in range(int(n))]
