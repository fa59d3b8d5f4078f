import pytest

from xllexeme.common.errors import UserError
from xllexeme.similarity.datasets import read_datasets
from xllexeme.similarity.files import read_dictionary, read_pairs, read_passages

PAIRS = [("ಮಳೆ, ಗಾಳಿ", '"Rain," he said'), ("a", "b")]


def saved(folder, content, name="pairs.tsv"):
    (folder / name).write_bytes(content.encode())
    return str(folder / name)


@pytest.mark.parametrize(
    "name, content",
    [
        ("plain.tsv", 'ಮಳೆ, ಗಾಳಿ\t"Rain," he said\na\tb'),
        ("windows.txt", '\ufeffಮಳೆ, ಗಾಳಿ\t"""Rain,"" he said"\t\r\n\t\t\r\n a \tb\t\r\n\r\n'),
        ("titled.tsv", 'My pairs\n\nKannada\tEnglish\nಮಳೆ, ಗಾಳಿ\t"Rain," he said\na\tb\n'),
        ("rated.tsv", 'ಮಳೆ, ಗಾಳಿ\t"Rain," he said\t4,5\na\tb\t0\n'),
        ("commas.csv", '"ಮಳೆ, ಗಾಳಿ","""Rain,"" he said"\na,b\n'),
        ("noted.txt", '# Exported: today\nಮಳೆ, ಗಾಳಿ;"""Rain,"" he said"\na;b\n'),
        ("semicolons.txt", 'ID;Sentence 1;Sentence 2\n1;ಮಳೆ, ಗಾಳಿ;"""Rain,"" he said"\n2;a;b\n'),
    ],
)
def test_pairs_as_people_save_them(tmp_path, name, content):
    assert [(pair.first, pair.second) for pair in read_pairs(saved(tmp_path, content, name))] == PAIRS


def test_an_open_quotation_mark_swallows_no_line(tmp_path):
    pairs = read_pairs(saved(tmp_path, '"We left.\tWe went.\nIt rained."\tIt was wet.\n'))
    assert [pair.first for pair in pairs] == ['"We left.', 'It rained."']


@pytest.mark.parametrize(
    "content, message",
    [
        ("a\tb\n\tc\n", "line 2: the first sentence is empty"),
        ("a\t \n", "line 1: the second sentence is empty"),
        ("a\tb\nc\n", "line 2: it has no tab"),
        ("Well, no tab here\nNor, here\n", "line 1: it has no tab"),
        ("a\tb\nc\td\te\n", "line 2: it has 3 cells"),
        ("a\t\tb\nc\td\n", "line 1: it has 3 cells"),
        ("a\tb\t1\nc\td\t2\ne\tf\tg\n", "line 3: it lacks the number"),
        ("\n", "holds no sentence pairs"),
    ],
)
def test_bad_pairs_are_named_before_any_model_loads(cli, tmp_path, content, message):
    status, output, errors = cli("similarity", "score", saved(tmp_path, content), "--model", "/absent")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors


@pytest.mark.parametrize(
    "content",
    ["ಮನೆ\thouse\thome\nನೀರು\twater\n", "ಮನೆ house\nನೀರು water\nಮನೆ home\n", "kn,en\nಮನೆ,house,home\nನೀರು,water,\n"],
)
def test_dictionaries(tmp_path, content):
    assert read_dictionary(saved(tmp_path, content)) == {"ಮನೆ": ["house", "home"], "ನೀರು": ["water"]}


def test_labels_are_not_taken_for_ratings_or_for_translations(tmp_path):
    with pytest.raises(UserError, match="line 2 has no number for its rating"):
        read_datasets(saved(tmp_path, "text1\ttext2\tlabel\na\tb\tneutral\n"))


def test_passages_keep_their_line_numbers(tmp_path):
    assert read_passages(saved(tmp_path, "Passage\r\nOne, two.\r\n\r\nThree.\r\n")) == {
        2: "One, two.",
        4: "Three.",
    }
    with pytest.raises(UserError, match="holds no passages"):
        read_passages(saved(tmp_path, "\n"))


def test_ntrex_is_split_by_document(public_data):
    folder = public_data / "similarity" / "ntrex-kan-eng"
    documents = (folder / "DOCUMENT_IDS.tsv").read_text().split()
    splits = [read_datasets(str(folder), split)[0].pairs for split in ("train", "development", "test")]
    assert sum(map(len, splits)) == 1997
    assert sum(len({documents[pair.line - 1] for pair in pairs}) for pairs in splits) == 123


def test_public_ratings_are_read_whole(public_data):
    paths = ("sts2017", "indicmt-eval-kannada", "sts2017/stsbenchmark/sts-dev.csv")
    datasets = [
        dataset for path in paths for dataset in read_datasets(str(public_data / "similarity" / path))
    ]
    assert [len(dataset.pairs) for dataset in datasets if dataset.is_rated] == [250] * 7 + [1500]
