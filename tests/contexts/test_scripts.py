import random
import unicodedata

import pytest

from tests.contexts.words import case_records, case_texts, document, forms, readings, rows_of, words
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.listed_words import parse_listed_words


@pytest.mark.parametrize(
    ("name", "language", "count"),
    [
        ("fraktur-small-e", "de", 13),
        ("persian-yeh-kaf", "fa", 7),
        ("russian-old-spelling", "ru", 9),
        ("greek-capitals-polytonic", "el", 9),
        ("hindi-bar-as-danda", "hi", 9),
        ("chinese-traditional", "zh", 14),
    ],
)
def test_the_documents_of_a_case_have_the_same_words(name, language, count):
    first, *others = (words(text, language) for text in case_texts(name))
    assert len(first) == count
    assert others and all(other == first for other in others)


def test_fraktur_gives_todays_words_and_keeps_its_reading():
    old, _ = case_texts("fraktur-small-e")
    assert {"Brücke", "Baum", "schön", "Herr", "Eisenbahn", "fahren"} <= set(words(old, "de"))
    assert " ".join(readings(old, "de")) == old.replace("ſ", "s")


def test_hebrew_acronyms_are_one_word_each():
    texts = case_texts("hebrew-acronyms")
    gershayim, quote, geresh, apostrophe = (words(text, "he") for text in texts)
    assert [len(found) for found in (gershayim, quote, geresh)] == [5, 4, 3]
    assert (gershayim[0], gershayim[3]) == (quote[0], quote[2])
    assert geresh == apostrophe
    assert forms('קרא את ה"ספר" הזה', "he") == ["קרא", "את", "ה", "ספר", "הזה"]


def test_a_typed_full_stop_ends_a_sentence():
    assert [len(readings(text, "hi")) for text in case_texts("hindi-bar-as-danda")] == [3, 3]
    assert len(readings("আমি বাড়ি যাই | সে আসে |", "bn")) == 2
    assert len(readings("Նա եկավ տուն: Մենք գնացինք:", "hy")) == 2
    assert len(readings("እሱ መጣ:: እኛ ሄድን::", "am")) == 2


def test_traditional_chinese_is_parted_as_simplified_is():
    _, traditional = case_texts("chinese-traditional")
    assert {"圖書館", "裡", "關於", "鐵路"} <= set(forms(traditional, "zh"))


SAME_WORD = [
    ("ar", "كتاب", "كِتَابٌ", "كتـــاب", "کتاب"),
    ("ar", "إمبراطورية", "امبراطورية"),
    ("he", "שלום", "שָׁלוֹם"),
    ("he", "בית-ספר", "בית־ספר"),
    ("fa", "کتاب\u200cها", "كتابها"),
    ("fa", "می\u200cرود", "ميرود"),
    ("ur", "کتابی", "كتابي"),
    ("tr", "ışık", "IŞIK", "Işık"),
    ("tr", "iyi", "İYİ"),
    ("az", "qırmızı", "QIRMIZI"),
    ("en", "istanbul", "İstanbul"),
    ("en", "caesar", "Cæsar"),
    ("en", "peace", "pеaсe"),
    ("ca", "col·lecció", "coŀlecció", "col•lecció", "COL·LECCIÓ"),
    ("uk", "м'ясо", "м’ясо", "мʼясо", "м`ясо"),
    ("uk", "місто", "мiсто", "мі\u0301сто"),
    ("ru", "молоко", "молоко\u0301", "мoлoкo"),
    ("ru", "ёлка", "елка"),
    ("ru", "нового", "новаго"),
    ("ru", "рассказ", "разсказъ"),
    ("ru", "русские", "русскіе", "русскія"),
    ("bg", "хляб", "хлѣбъ"),
    ("de", "dass", "daß"),
    ("de", "Missklang", "Mißklang"),
    ("de", "Tür", "Thür", "Thuͤr"),
    ("de", "groß", "gross"),
    ("ro", "țară", "ţară"),
    ("ro", "când", "cînd"),
    ("sv", "kvinna", "qvinna"),
    ("da", "på", "paa"),
    ("pt", "farmácia", "pharmácia"),
    ("fr", "œuvre", "oeuvre"),
    ("la", "caelum", "cælum", "caelŭm"),
    ("el", "άνθρωπος", "ἄνθρωπος", "ΑΝΘΡΩΠΟΣ", "άνθρωπός"),
    ("grc", "λόγος", "ΛΟΓΟΣ"),
    ("hi", "बाज़ार", "बाजार"),
    ("hy", "ինչու", "ինչո՞ւ"),
    ("ml", "അവൻ", "അവന്\u200d"),
    ("kn", "ಕಾರ್ನಲ್ಲಿ", "ಕಾರ್\u200cನಲ್ಲಿ"),
    ("zh", "铁路", "鐵路"),
]


# Sorted, so that each dictionary is loaded once.
@pytest.mark.parametrize("spellings", sorted(SAME_WORD), ids=" ".join)
def test_one_word_in_several_spellings(spellings):
    language, usual, *others = spellings
    (word,) = words(usual, language)
    analysis = Analysis(language)
    for other in others:
        assert words(other, language) == [word]
        assert forms(other, language) == [other]
        assert analysis.lexicon(language).word(other) == word
        assert len({listed.steps[0].word for listed in parse_listed_words([usual, other], analysis)}) == 1
    chance = random.Random(usual)
    for normal_form in ("NFC", "NFD") * 3:
        written = [unicodedata.normalize(normal_form, form) for form in chance.choices([usual, *others], k=5)]
        text = "".join(form + chance.choice([" ", ", ", " 😀 ", "  ", "\xa0"]) for form in written)
        assert forms(text, language) == written
        assert words(text, language) == [word] * 5


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("ru", "мой", "мои"),
        ("ru", "съесть", "сесть"),
        ("mk", "сѐ", "се"),
        ("el", "ή", "η"),
        ("el", "πότε", "ποτέ"),
        ("de", "Maße", "Masse"),
        ("de", "Buße", "Busse"),
        ("tr", "sık", "sik"),
        ("es", "año", "ano"),
        ("vi", "má", "mà"),
    ],
)
def test_marks_that_tell_words_apart_stay(language, one, other):
    assert words(one, language, match="form") != words(other, language, match="form")


def test_withdrawn_language_codes_are_understood():
    analysis = Analysis(language_field="lang")
    records = case_records("tweet-language-codes")
    languages = [analysis.language_of(document(one["text"], metadata=one)) for one in records]
    assert languages == ["en", "en", "he", "id", "he", "und", "zxx"]
    assert analysis.language_of(document("#ok", metadata={"lang": "qht"})) == "qht"


@pytest.mark.parametrize(
    ("stated", "text", "expected"),
    [
        ("de", "Die Brücke war alt, und der Fluss stand hoch.", "de"),
        ("fr-CA", "Le pont était vieux, et la rivière montait.", "fr"),
        ("kn", "ಕನ್ನಡ ಭಾಷೆಯು ಸುಂದರ.", "kn"),
        ("de", "The bridge was old, said Herr Brückner in translation.", "en"),
        ("Python", "Die Brücke war alt.", "en"),
        ("und", "Die Brücke war alt.", "en"),
    ],
)
def test_a_stated_language_counts_if_the_text_bears_it_out(stated, text, expected):
    assert Analysis().language_of(document(text, metadata={"language": stated})) == expected


ALPHABETS = {
    "en": "abesUS İßﬁæ",
    "de": "aeuſßꝛ\u0364⸗ÄS",
    "tr": "İIıişâ",
    "ca": "lLŀ·•ae",
    "uk": "мяіi`ʼ\u0301",
    "ru": "ъѣёеoаго\u0300\u0301",
    "el": "ΣσςάὰᾳΑ\u0313",
    "he": "שלום״׳־\u05b8\u05bc",
    "ar": "كتاأـ\u064e\u0651ﻻﷺ",
    "fa": "یيكه\u200c\u0654",
    "hi": "कजा\u093c\u094d।|\u200d",
    "hy": "նչու՞։:",
    "ko": "한\u1112\u1161\u11ab",
    "th": "กาน\u0e49ำ",
    "zh": "鐵路圖書館里𠀀。，",
    "ja": "猫が走ったｶﾞ。",
}
EVERYWHERE = [*"    \n\n.,'’\"-\xad@/:😀1\t\u200f", "\r\n", "-\n", "www.", "[1]", "**"]


@pytest.mark.parametrize("language", ALPHABETS)
def test_spans_hold_the_word_as_written_in_every_script(language):
    chance = random.Random(language)
    characters = [*ALPHABETS[language] * 4, *EVERYWHERE]
    found = 0
    for _ in range(60):
        text = "".join(chance.choices(characters, k=chance.randrange(120)))
        rows = rows_of(text, language)
        assert "".join(row["leading"] + row["text"] + row["trailing"] for row in rows) == text
        for row in rows:
            assert text[row["offset"] :].startswith(row["text"])
            assert all(row["words"])
            assert_spans(row["text"], row["forms"], row["starts"])
            as_read = row["reading_forms"] or row["forms"], row["reading_starts"] or row["starts"]
            assert_spans(row["reading"] or row["text"], *as_read)
            found += len(row["words"])
    assert found > 100


def assert_spans(text, written, starts):
    end = 0
    for form, start in zip(written, starts, strict=True):
        assert start >= end
        end = start + len(form)
        assert text[start:end] == form == form.strip() != ""
