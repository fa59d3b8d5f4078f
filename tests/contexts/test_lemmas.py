import pytest

from benchmarks.contexts.lemmas import outcomes, read_treebank
from tests.contexts.words import case_texts, document, forms, words
from xllexeme.archive.documents import Token
from xllexeme.contexts.analysis import Analysis, analyse


def test_the_case_of_lemmas():
    (text,) = case_texts("lemmas")
    expected = "the US send we aid it grow and its root be grow too IT staff fix it WHO know who come"
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("prefixes fixing developed thinking gone", "prefix fix develop think go"),
        ("masses cancelled maladies singing skies", "mass cancel malady sing sky"),
        ("the 1990s and 4th km", "the 1990s and 4th km"),
        ("land-based co-workers re-elected long-term", "land-based co-worker re-elect long-term"),
        ("We thought. The thought came.", "we think the thought come"),
        ("They are building it. The building fell.", "they be build it the building fall"),
        ("She lives. Their lives ended.", "she live their life end"),
        ("The United Nations united them.", "the united nation unite they"),
        ("he lov'd podcasts", "he love podcast"),
        ("defence defense defences", "defense defense defense"),
        ("AIDS aids the U.S. and the US's NGOs", "AIDS aid the US and the US NGO"),
        ("GIVE US BREAD, WHO KNOWS", "give we bread who know"),
        ("NATO, Nato and nato", "NATO NATO and NATO"),
        ("THE US ARMY", "the US army"),
        ("This IS NOT the WAR we want", "this be not the war we want"),
    ],
)
def test_english(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Gute Freunde kamen.", "gut Freund kommen"),
        ("Fragen Sie. Fragen kamen.", "fragen sie Frage kommen"),
        ("Er hat sich gefreut und brach auf.", "er haben sich freuen und brechen auf"),
        ("ein Abgeordneter, die Abgeordneten", "ein Abgeordnete der Abgeordnete"),
        ("mit Gründerzeithäusern", "mit Gründerzeithaus"),
        ("Maße und Masse, Fuß und Fluß", "Maß und Masse Fuß und Fluss"),
    ],
)
def test_german(text, expected):
    assert [word.lower() for word in words(text, "de")] == expected.lower().split()


def test_an_acronym_is_its_own_form_and_its_files_lemma():
    assert words("The US told us", match="form") == ["the", "US", "told", "us"]
    tagged = document("US us", tokens=[Token(0, 2, "US"), Token(3, 5, "we")])
    assert analyse([tagged], "en", Analysis())[1]["words"].to_pylist() == [["US", "we"]]


@pytest.mark.parametrize(
    "address",
    [
        "https://www.example.org/bread-and-jam?page=two#top",
        "www.example.de/brot",
        "example.com",
        "news.example.co.uk/story",
        "t.co/aBcD",
        "jane.doe+list@mail.example.fr",
        "mailto:jane@example.org",
        "@jane_doe",
        "@jane@social.example",
        "r/history",
        "/u/jane",
        "doi:10.1000/jane.doe",
        "3f2a9c1e-77b0-4d1a-9e55-0c1d2e3f4a5b",
        "d41d8cd98f00b204e9800998ecf8427e",
    ],
)
def test_addresses_are_no_words(address):
    assert forms(f"Please see {address}, and ({address}) now.") == ["Please", "see", "and", "now"]


def test_what_only_resembles_an_address_keeps_its_words():
    text = "He left.It rained.Come @ noon and/or his/her COVID-19 H1N1 #peace--www.example.org--now"
    assert " ".join(forms(text)) == "He left It rained Come noon and or his her COVID-19 H1N1 peace now"
    assert forms("请看https://example.org/a图书馆", "zh")[-1] == "图书馆"


def test_a_files_own_tokens_are_no_addresses_either():
    tagged = document("see www.example.org", tokens=[Token(0, 3, "see"), Token(4, 19, "www.example.org")])
    assert analyse([tagged], "en", Analysis())[1]["words"].to_pylist() == [["see"]]


@pytest.mark.parametrize(
    ("language", "form", "former", "new"),
    [
        ("en", "growing", "growe", "grow"),
        ("en", "US", "we", "US"),
        ("de", "daß", "daß", "dass"),
        ("ru", "хлѣбъ", "хлѣбъ", "хлеб"),
        ("zh", "鐵路", "鐵路", "铁路"),
    ],
)
def test_a_typed_word_is_named_by_the_rules_of_its_store(language, form, former, new):
    assert Analysis(language, former_rules=True).lexicon(language).word(form) == former
    assert Analysis(language).lexicon(language).word(form) == new


@pytest.mark.parametrize(("language", "least"), [("en", 0.97), ("de", 0.96)])
def test_the_share_of_right_lemmas_in_a_treebank(language, least, public_data):
    (treebank,) = public_data.glob(f"words/*/{language}_*.conllu.xz")
    found = [outcome for outcome in outcomes(list(read_treebank(treebank)), language) if outcome.word]
    assert sum(outcome.is_right for outcome in found) / len(found) >= least
