"""Parts of speech: files' own tags, and the heads that read them off vectors."""

import lzma
import random
import shutil

import numpy as np
import pytest

from tests import tagged
from xllexeme.common.errors import UserError
from xllexeme.contexts.parts_of_speech import universal_tag
from xllexeme.datasets.treebanks import read_treebanks
from xllexeme.encoder.checkpoint import PACKAGED, Checkpoint
from xllexeme.encoder.encoder import Encoder
from xllexeme.encoder.tag_head import HEADS_VARIABLE, OWN_HEAD, find_head
from xllexeme.store.codes import coded, decoded
from xllexeme.training.tagging.__main__ import main


@pytest.fixture(scope="module")
def model(one_pass_model, tmp_path_factory):
    return tagged.model_with_head(one_pass_model, tmp_path_factory.mktemp("head"))


def tags_in(path):
    return [[(word.form, word.tag) for word in sentence] for sentence in read_treebanks(str(path))]


@pytest.mark.parametrize(
    ("tags", "universal"),
    [
        ("noun NNS NN1 NN", "NOUN"),
        ("VERB VBZ VVD VVFIN", "VERB"),
        ("NNP NP0 NE", "PROPN"),
        ("MD VAFIN VM0", "AUX"),
        ("JJR AJ0 ADJA", "ADJ"),
        ("SUBST Ncfsrn _", None),
    ],
)
def test_known_sets_of_tags_become_universal(tags, universal):
    assert {universal_tag(tag) for tag in tags.split()} == {universal}


def test_treebanks_are_read_in_four_formats(tmp_path):
    rows = [("1-2", "don't", "_"), ("1", "do", "AUX"), ("2", "n't", "PART"), ("2.1", "go", "VERB")]
    rows += [("3-4", "zum", "_"), ("3", "zu", "ADP"), ("4", "dem", "DET"), ("5", "Bad", "NOUN")]
    conllu = "".join(f"{number}\t{form}\t_\t{tag}" + "\t_" * 6 + "\n" for number, form, tag in rows)
    (tmp_path / "a.conllu.xz").write_bytes(lzma.compress(f"# text = x\n{conllu}".encode()))
    assert tags_in(tmp_path / "a.conllu.xz") == [
        [("do", "AUX"), ("n't", "PART"), ("zu", "ADP"), ("Bad", "NOUN")]
    ]

    (tmp_path / "b.txt").write_text("It_PRP has_VBZ come_VBN to_TO stay_VB ._.\n")
    assert [tag for _, tag in tags_in(tmp_path / "b.txt")[0]] == ["PRON", "AUX", "VERB", "PART", "VERB"]

    words = '<wf pos="NNS">Races</wf><wf pos="VB">took_place</wf><punc>.</punc>'
    (tmp_path / "c.xml").write_text(f"<contextfile><s>{words}</s></contextfile>")
    assert tags_in(tmp_path / "c.xml") == [[("Races", "NOUN")]]

    gloss = 'cut smooth; "planing a door"; "plane it or shave it"; "the explanation"'
    (tmp_path / "data.verb").write_text(f"01249508 35 v 02 plane 0 shave 2 000 | {gloss}\n")
    assert tags_in(tmp_path / "data.verb") == [[("Planing", "VERB")]]


def test_a_head_tags_new_sentences_from_stored_vectors(model):
    head = find_head(model, Checkpoint.find(model).fingerprint())
    chance = random.Random(1)
    tags = ["NOUN", "VERB"] * 20
    texts = [tagged.sentence(tag, chance) for tag in tags]
    vectors = Encoder.load(model).encode(
        (text, text.index("plane"), text.index("plane") + 5) for text in texts
    )
    assert head.tags_of(decoded(coded(vectors, 8), 8)).tolist() == tags
    assert head.tags_of(vectors / 100).tolist() == tags
    assert len(head.tags_of(np.empty((0, vectors.shape[1])))) == 0


def test_a_head_is_found_by_fingerprint_and_alters_none(model, one_pass_model, tmp_path, monkeypatch):
    fingerprint = Checkpoint.find(one_pass_model).fingerprint()
    assert Checkpoint.find(model).fingerprint() == fingerprint
    assert find_head(model, "another") is None
    assert find_head(one_pass_model, fingerprint) is None

    monkeypatch.setenv(HEADS_VARIABLE, str(tmp_path))
    shutil.copy(f"{model}/{OWN_HEAD}", tmp_path / "mine.safetensors")
    assert find_head("a/hub-name", fingerprint).digest() == find_head(model, fingerprint).digest()
    (tmp_path / "broken.safetensors").write_text("no weights")
    with pytest.raises(UserError, match=r"broken\.safetensors is damaged"):
        find_head("a/hub-name", fingerprint)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("a.txt", "Plain text.", "holds no parts of speech"), ("a.conllu", "\n1\tshort\n", "line 2")],
)
def test_bad_data_is_refused_in_one_line(one_pass_model, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(SystemExit, match=message):
        main([one_pass_model, str(tmp_path / name), "--out", str(tmp_path / "head.safetensors")])
    assert not (tmp_path / "head.safetensors").exists()


@pytest.mark.parametrize("name", PACKAGED)
def test_each_packaged_model_has_its_head(name, public_data):
    """It needs the base model, which the runs that have the public data have too."""
    head = find_head(name, Checkpoint.find(name).fingerprint())
    assert head, f"`make tags MODEL={name}` must follow new weights"
    usages = [("They address the problem.", 5, 12), ("Write to this address.", 14, 21)]
    assert head.tags_of(Encoder.load(name, precision="int8").encode(usages)).tolist() == ["VERB", "NOUN"]
