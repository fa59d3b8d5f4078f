import pytest

from tests.contexts.words import case_texts, forms, readings, words


def test_a_compound_keeps_its_hyphen_at_a_line_end():
    (text,) = case_texts("line-end-compound")
    assert words(text).count("salt-stained") == 2


def test_a_word_that_is_broken_without_a_hyphen_is_whole_again():
    (text,) = case_texts("ocr-break-without-hyphen")
    assert readings(text) == ["A conference met yesterday at the harbor office."]
    assert forms(text)[1] == "con\nference"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Die Versamm \r\nlung kam.", "Die Versammlung kam."),
        ("ru", "Наше прави\nтельство ушло.", "Наше правительство ушло."),
        ("en", "Xantropix came, and Xantr\nopix left.", "Xantropix came, and Xantropix left."),
        ("en", "He is not\nable to go in\nto a\nway.", "He is not able to go in to a way."),
        ("en", "We say that Iraq\nis free per\nse.", "We say that Iraq is free per se."),
        ("de", "Er kam zu\nsammeln und ging da\nmit.", "Er kam zu sammeln und ging da mit."),
    ],
)
def test_only_scraps_are_joined(language, text, expected):
    assert readings(text, language) == [expected]


TURNS = ["Who comes there?", "A friend of the house.", "Stand and be known.", "I will not."]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("MARTA. ", "FIRST GUARD. "),
        ("MARTA: ", "MR. HALE: "),
        ("MARTA.\n", "HALE.\n"),
        ("MARTA (aside): ", "HALE [rising]: "),
        ("Marta: ", "Old Hale: "),
        ("Q: ", "A: "),
        ("МАРТА. ", "ИВАН. "),
    ],
)
def test_speakers_are_not_read(one, other, gap):
    text = gap.join(name + turn for name, turn in zip([one, other] * 2, TURNS, strict=True))
    assert readings(text) == TURNS


@pytest.mark.parametrize("names", [["MARTA\n", "HALE\n"], ["  Mar. ", "  Hal. "]])
def test_nor_are_less_clear_labels_after_three_turns_each(names):
    turns = [*TURNS, "Then go away.", "I go now."]
    text = "\n\n".join(name + turn for name, turn in zip(names * 3, turns, strict=True))
    assert readings(text) == turns


@pytest.mark.parametrize(
    "text",
    [
        "WAR. It came.\nPEACE. It followed.\nTRADE. It grew.",
        "Note: it rained.\nNote: it froze.\nNote: it thawed.",
        "First: we came.\nSecond: we saw.\nThird: we left.",
        "Yes.\nNo.\nYes.\nNo.\nYes.\nNo.\n",
        "We met in\nParis. They met in\nRome. We left\nParis. They left\nRome. To\nParis. To\nRome. So.",
        "LONDON: Prices rose.\nLONDON: Prices fell.\nLONDON: Prices held.",
    ],
)
def test_what_only_resembles_a_speaker_is_read(text):
    assert " ".join(readings(text)).split() == text.split()
