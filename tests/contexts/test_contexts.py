import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xllexeme import UserError
from xllexeme.archive.documents import Date, Document, Token
from xllexeme.contexts import sampling
from xllexeme.contexts.analysis import Analysis, analyse
from xllexeme.contexts.languages import language_code
from xllexeme.contexts.listed_words import parse_listed_words
from xllexeme.contexts.occurrences import find_occurrences
from xllexeme.contexts.periods import OUTSIDE, SPANNING, parse_periods, periods_for, place
from xllexeme.contexts.sentences import MAX_SENTENCE, sentence_spans


def sentences(text, language="en", tokens=None, **settings):
    document = Document("d", Date("1850", 1850, 1850), text, tokens=tokens)
    return analyse([document], language, Analysis(language, **settings))[1]


def words(text, language="en", **settings):
    return [word for row in sentences(text, language, **settings)["words"].to_pylist() for word in row]


def spans(text, listed, language="en"):
    rows = sentences(text, language)
    found = find_occurrences(rows, parse_listed_words(listed, Analysis(language)))
    starts, forms = ([x for row in rows[name].to_pylist() for x in row] for name in ("starts", "forms"))
    tokens = zip(found.codes, found.firsts, found.lasts, strict=True)
    return [(found.names[code].as_py(), starts[a], starts[b] + len(forms[b])) for code, a, b in tokens]


def test_a_lemma_finds_its_forms():
    assert spans("The children were riding horses", ["horse"]) == [("horse", 25, 31)]
    assert spans("😀 A horse's HORSES", ["Horses"]) == [("Horses", 4, 9), ("Horses", 12, 18)]
    assert spans("Two saws. I see", ["saw"]) == [("saw", 4, 8)]


def test_listed_words_and_phrases_keep_their_spelling():
    text = "R&D and/or ice creams, not ice, cream and or else"
    assert spans(text, ["R&D", "and/or", "ice cream"]) == [
        ("R&D", 0, 3),
        ("and/or", 4, 10),
        ("ice cream", 11, 21),
    ]
    assert spans("Die Straßen der Stadt", ["Straße"], "de") == [("Straße", 4, 11)]


@pytest.mark.parametrize(
    ("written", "word"),
    [
        ("tele-\ngraph", "telegraph"),
        ("tele¬ \r\n  graphs", "telegraph"),
        ("tele\xadgraph", "telegraph"),
        ("self-\ngovernment", "self-government"),
        ("Congreſs", "congress"),
        ("ofﬁces", "office"),
        ("cafe\u0301", "café"),
        ("STATES", "state"),
        ("States", "state"),
    ],
)
def test_print_does_not_split_a_words_counts(written, word):
    rows = sentences(f"The {written} ended").to_pylist()
    assert [(row["words"][1], row["forms"][1]) for row in rows] == [(word, written)]


def test_german_nouns_stay_apart_from_verbs():
    assert words("Die Fragen, die wir fragen: HÄUSER", "de") == [
        "der",
        "Frage",
        "der",
        "wir",
        "fragen",
        "Haus",
    ]


def test_old_spellings_are_mapped_before_lemmas():
    assert words("He Shews it", spellings=(("shews", "shows"),))[1] == "show"


def test_forms_can_be_matched_and_numbers_are_no_words():
    assert words("12 Horses ran 3.5", match="form") == ["horses", "ran"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("kn", "ಕನ್ನಡ ಭಾಷೆಯು ಸುಂದರ.", ["ಕನ್ನಡ", "ಭಾಷೆಯು", "ಸುಂದರ"]),
        ("zh", "我们喜欢飞机。飞机来了。", ["我们", "喜欢", "飞机", "飞机", "来", "了"]),
        ("ja", "猫が走った。犬も走る。", ["猫", "が", "走る", "た", "犬", "も", "走る"]),
    ],
)
def test_other_scripts(language, text, expected):
    assert words(text, language) == expected


def test_a_files_own_lemmas_and_tags_are_used():
    tokens = [Token(0, 4, "they", "PRON"), Token(5, 8, "saw", "VERB"), Token(9, 13, "saw", "NOUN")]
    assert words("They saw saws", tokens=tokens) == ["they", "saw", "saw"]
    assert words("They saw saws", tokens=tokens, match="lemma-pos", pos=("NOUN",)) == ["saw_NOUN"]


@given(
    st.text(st.sampled_from("ab é\u0301ſﬁ😀中.!\"'’-\xad\n\r\t\0…1"), max_size=300),
    st.sampled_from(["en", "zh", "ja"]),
)
def test_offsets_point_at_the_words_in_the_original_text(text, language):
    for row in sentences(text, language).to_pylist():
        assert text[row["offset"] :].startswith(row["text"])
        for form, start in zip(row["forms"], row["starts"], strict=True):
            assert row["text"][start : start + len(form)] == form


@pytest.mark.parametrize(
    "text",
    ["word and tele-\ngraph " * 3000, '"Open. ' + "It went on. " * 900 + '"', "字" * 50_000, "." * 200_000],
    ids=["no punctuation", "one quotation", "no spaces", "only dots"],
)
def test_endless_sentences_are_cut_without_loss(text):
    pieces = [text[start:end] for start, end in sentence_spans(text, "en")]
    assert max(map(len, pieces)) <= MAX_SENTENCE
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert not any(piece.endswith("-") for piece in pieces)


def test_a_long_text_splits_as_its_sentences_do():
    written = [f"Mr. Smith saw horse number {number}, and left." for number in range(3000)]
    text = " ".join(written)
    assert [text[start:end] for start, end in sentence_spans(text, "en")] == written


@given(st.integers(0, 10**6), st.integers(1, 40))
def test_the_usages_under_a_limit_give_the_sample_of_a_full_sort(seed, size):
    priority = sampling.priorities(np.random.default_rng(seed).integers(0, 1 << 62, 900), seed)
    rows = pa.table({"word": ["a"] * 900, "period": [0] * 900, "priority": priority, "start": np.arange(900)})
    [limit] = sampling.limits(np.array([900]), size, widening=2)
    candidates = rows.filter(priority <= limit)
    assert len(candidates) < 300
    twice = pa.concat_tables([candidates, candidates])
    assert sampling.draw(twice, size)["priority"].to_pylist() == sorted(priority)[:size]
    # The postings pass over a block by its level, and must miss none of these.
    assert (sampling.levels(priority[priority <= limit]) >= sampling.levels(np.array([limit]))).all()


def test_periods_are_inclusive_and_ranges_must_fit():
    periods = periods_for(["1950–2029", "1790-1899"], [])
    firsts, lasts = np.array(
        [[1790, 1790], [1899, 1899], [1900, 1949], [1890, 1960], [2029, 2029], [2030, 2030]]
    ).T
    assert place(firsts, lasts, periods).tolist() == [0, 0, OUTSIDE, SPANNING, 1, OUTSIDE]
    assert [period.label for period in periods_for(["10Y"], [1859, 1871, 800])] == [
        "800-809",
        "1850-1859",
        "1870-1879",
    ]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        (["1800-1900", "1900-1950"], "overlap"),
        (["1800-1900"], "two periods"),
        (["1900-1800", "1950"], "ends before"),
        (["0y"], "cannot read"),
    ],
)
def test_bad_periods_are_refused(setting, cause):
    with pytest.raises(UserError, match=cause):
        parse_periods(setting)


def test_languages_by_any_code_or_name():
    assert [language_code(x) for x in ["EN", "en-GB", "eng", "German", "ger", "no", "kn"]] == ["en"] * 3 + [
        "de",
        "de",
        "nb",
        "kn",
    ]
    with pytest.raises(UserError, match="did you mean english"):
        language_code("englsh")
