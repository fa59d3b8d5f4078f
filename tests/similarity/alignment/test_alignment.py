import gzip
import json

import numpy as np
import pytest

from tests.similarity.conftest import ENGLISH, FOREIGN, SIZE
from xllexeme.datasets.word_vectors import VectorFile, normalised
from xllexeme.similarity import align
from xllexeme.similarity.alignment.mapping import crowding, nearest


def aligning(cli, spaces, *options):
    files = spaces / "kn.vec", spaces / "en.vec", "--dictionary", spaces / "dictionary.txt"
    status, output, _ = cli("similarity", "align", *files, *options, "--format", "json")
    assert status == 0
    return json.loads(output)


@pytest.mark.parametrize("method", ["supervised", "self-learning", "adversarial"])
def test_each_method_recovers_a_hidden_rotation(cli, spaces, method):
    found = aligning(cli, spaces, "--method", method, "--steps", 600)
    assert (found["entries"], found["tested"]) == (320 if method == "supervised" else 0, 80)
    assert 0.9 < found["p_at_1"] <= found["p_at_5"] <= found["p_at_10"]


def test_too_small_a_dictionary_fails_on_held_out_entries(cli, spaces):
    assert aligning(cli, spaces, "--entries", 3)["p_at_1"] < 0.3


def test_tested_entries_are_never_learned_from(spaces):
    dictionary = {word: [translation] for word, translation in zip(FOREIGN, ENGLISH, strict=True)}
    test = {word: dictionary[word] for word in FOREIGN[:50]}
    found = align(spaces / "kn.vec", spaces / "en.vec", dictionary=dictionary, test=test)
    assert (found["entries"], found["tested"]) == (SIZE - 50, 50)


def test_written_vectors_share_a_space(aligned):
    source, target = (VectorFile(str(aligned / name)) for name in ("source.vec", "target.vec"))
    assert (source.words, target.words) == (FOREIGN, ENGLISH)
    assert np.vecdot(source.matrix(FOREIGN), target.matrix(ENGLISH)).min() > 0.95


def test_retrieval_is_csls():
    queries, targets = normalised(np.random.default_rng(0).normal(0.5, size=(2, 60, 5)).astype(np.float32))
    similar = queries @ targets.T
    csls = 2 * similar - np.sort(similar, 1)[:, -10:].mean(1)[:, None] - np.sort(similar, 0)[-10:].mean(0)
    found = nearest(queries, targets, crowding(targets, queries), 3)
    assert found.tolist() == np.argsort(-csls)[:, :3].tolist() != np.argsort(-similar)[:, :3].tolist()


@pytest.mark.parametrize(
    "name, content",
    [
        ("fasttext.vec", b"2 2\na 1 2 \n#b 3 -4e0 \n"),
        ("windows.vec", b"\xef\xbb\xbf2 2\r\n\r\na 1 2\r\n#b 3 -4\r\n"),
        ("glove.txt", b"a\t1\t2\n#b  3  -4\n"),
        ("packed.vec.gz", gzip.compress(b"2 2\na 1 2\n#b 3 -4\n", mtime=0)),
    ],
)
def test_vector_files_as_they_come(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    file = VectorFile(str(tmp_path / name))
    assert (file.words, file.matrix(file.words).tolist()) == (["a", "#b"], [[1, 2], [3, -4]])


@pytest.mark.parametrize(
    "content, message",
    [
        ("2 3\na 1 2 3\nb 1 2\n", "line 3 has a vector of width 2, and the file's width is 3"),
        ("1 3\na 1 2 3\n", "same width"),
        ("3 2\na 1 2\n", "cut short"),
        ("", "holds no word vectors"),
        ("a 1 x 3 4 5 6 7 8 9 10 11 12\n", "numbers"),
        ("a 1 nan 3 4 5 6 7 8 9 10 11 12\n", "not finite"),
    ],
)
def test_bad_vectors_get_one_line_and_leave_nothing(cli, spaces, tmp_path, content, message):
    (bad := tmp_path / "bad.vec").write_text(content)
    options = "--method", "self-learning", "--out", tmp_path / "out"
    status, _, errors = cli("similarity", "align", bad, spaces / "en.vec", *options)
    assert (status, errors.count("\n"), list(tmp_path.iterdir())) == (2, 1, [bad])
    assert message in errors


def test_a_reversed_dictionary_and_a_used_folder_are_refused(cli, spaces):
    files = spaces / "en.vec", spaces / "kn.vec", "--dictionary", spaces / "dictionary.txt"
    assert "source language comes first" in cli("similarity", "align", *files)[2]
    assert "nothing is overwritten" in cli("similarity", "align", *files, "--out", spaces)[2]
