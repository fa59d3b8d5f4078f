import pytest

from tests.archive.samples import workbook, write
from tests.corpus import ROOT
from xllexeme.archive.word_lists import read_pairs, read_words
from xllexeme.common.errors import UserError

CASES = ROOT / "tests/cases"
WORDS = ["R&D", "and/or", "Straße", "civil service", "null"]
PAIRS = [("shew", "show"), ("to-day", "today")]


def saved(tmp_path, content):
    name = "list.xlsx" if isinstance(content, bytes) else "list.txt"
    return str(write(tmp_path, {name: content}) / name)


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(WORDS),
        "\ufeffWord\r\n\r\n" + " \r\n".join(WORDS * 2),
        "# my words, for Monday\n" + ", ".join(WORDS),
        "".join(f'"{word}";;\n' for word in WORDS),
        "".join(f"{word}\t0.5\n" for word in WORDS),
        "Words to track;\n;\nPOS;Lemma\n" + "".join(f"noun;{word}\n" for word in WORDS),
        "Terms\n" + "\n".join(WORDS),
        workbook([["Words for the study"], [], [None, "word"], *([None, word] for word in WORDS)]),
    ],
    ids=range(8),
)
def test_word_lists_read_back_unchanged(tmp_path, content):
    assert read_words(saved(tmp_path, content), "utf-8") == WORDS


@pytest.mark.parametrize(
    "words", [["term", "plane"], ["plane", "word", "1984"], ["word"], ["plane", "", "word", "bank"]]
)
def test_a_word_that_could_be_a_heading_is_kept(tmp_path, words):
    assert read_words(saved(tmp_path, "\n".join(words)), "utf-8") == list(filter(None, words))


@pytest.mark.parametrize(
    "content",
    [
        "shew,show\nto-day,today",
        "Spellings\n\nOld;New\nshew;show\n;\nto-day;today\n",
        "modern\tnote\thistorical\nshow\t\tshew\ntoday\tcommon\tto-day\n",
        "shew -> show\nto-day today\n",
        workbook([["From", "To"], *PAIRS]),
    ],
    ids=range(5),
)
def test_spelling_tables(tmp_path, content):
    assert read_pairs(saved(tmp_path, content), "utf-8") == PAIRS


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (read_words, "\n \n", "no words"),
        (read_words, "plane,noun\nbank,noun\n", "line 1 has several cells"),
        (read_pairs, "shew,show\nto-day\n", "line 2 needs"),
        (read_pairs, "shew,show\nshew,shoe\n", "second new spelling"),
    ],
)
def test_an_ambiguous_list_names_its_cause(tmp_path, read, content, cause):
    with pytest.raises(UserError, match=cause):
        read(saved(tmp_path, content), "utf-8")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("late-header.txt", ["head of state", "words", "plane", "horse"]),
        ("counted.txt", ["plane", "horse"]),
        ("numbered.txt", ["plane", "horse"]),
    ],
)
def test_a_list_gives_its_entries_and_nothing_else(name, words):
    assert read_words(str(CASES / "word-lists" / name)) == words


@pytest.mark.parametrize(
    "content",
    [
        "- plane\n- civil service\n",
        "My choice\n1) plane\n2) civil service",
        "   1200 plane\n     30 civil service\n",
        "word count\nplane 1,200\ncivil service 30\n",
        "1. plane (120)\n2. civil service (30)\n",
        "1 plane 120 0.5\n2 civil service 30 0.1\n",
        "plane: 120\ncivil service: 30\n",
        "Words for the study\nword\nplane\ncivil service\n",
    ],
)
def test_bullets_ranks_and_counts_are_not_entries(tmp_path, content):
    assert read_words(saved(tmp_path, content)) == ["plane", "civil service"]


@pytest.mark.parametrize(
    "words",
    [["Catch 22", "plane"], ["Catch 22"], ["19. Jahrhundert", "20. Jahrhundert"], ["-ism", "3D", "B12"]],
)
def test_an_entry_may_have_a_number(tmp_path, words):
    assert read_words(saved(tmp_path, "\n".join(words))) == words
