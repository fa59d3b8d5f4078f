import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import save_file

from tests.models import save_tiny_model
from tests.similarity.conftest import write_pairs
from xllexeme.common.errors import UserError
from xllexeme.datasets.word_vectors import normalised
from xllexeme.similarity import load
from xllexeme.similarity.encoder_scorer import EncoderScorer
from xllexeme.similarity.sentence_encoder import SentenceEncoder

TEXTS = ["the plane landed", "she saw a green field and the old river bank", "money", "the horse went"]


@pytest.fixture
def dense_model(one_pass_model, tmp_path):
    """In LaBSE's layout: the first token, then a dense layer with tanh."""
    folder = shutil.copytree(one_pass_model, tmp_path / "dense")
    kinds = {"": "Transformer", "1_Pooling": "Pooling", "2_Dense": "Dense", "3_Normalize": "Normalize"}
    files = {
        "modules.json": [{"path": path, "type": f"models.{kind}"} for path, kind in kinds.items()],
        "1_Pooling/config.json": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False},
        "2_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    layer = torch.nn.Linear(32, 16)
    save_file(
        {"linear.weight": layer.weight, "linear.bias": layer.bias}, folder / "2_Dense/model.safetensors"
    )
    return folder, layer


@torch.no_grad()
def test_vectors_are_those_of_transformers(one_pass_model, dense_model):
    folder, layer = dense_model
    model, tokenizer = (
        kind.from_pretrained(folder) for kind in (transformers.AutoModel, transformers.AutoTokenizer)
    )
    hidden = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0] for text in TEXTS]
    means, firsts = (
        np.stack([tokens.mean(0) for tokens in hidden]),
        np.stack([layer(tokens[0]).tanh() for tokens in hidden]),
    )
    np.testing.assert_allclose(SentenceEncoder(one_pass_model).encode(TEXTS), normalised(means), atol=1e-5)
    np.testing.assert_allclose(SentenceEncoder(folder).encode(TEXTS), normalised(firsts), atol=1e-5)
    assert SentenceEncoder(folder).fingerprint() != SentenceEncoder(one_pass_model).fingerprint()


@pytest.mark.parametrize(
    "name, content", [("1_Pooling/config.json", '{"pooling_mode": "max"}'), ("2_Dense/model.safetensors", "")]
)
def test_a_head_that_cannot_be_run_is_refused(dense_model, name, content):
    (dense_model[0] / name).write_text(content)
    with pytest.raises(UserError, match="as a sentence encoder"):
        SentenceEncoder(dense_model[0])


def test_several_models_give_the_mean_of_their_scores(one_pass_model, dense_model):
    models, pairs = [one_pass_model, dense_model[0]], list(zip(TEXTS, TEXTS[::-1], strict=True))
    both = load(model=models)
    expected = np.mean([load(model=model).score(pairs) for model in models], 0)
    np.testing.assert_allclose(both.score(pairs), expected, atol=1e-6)
    np.testing.assert_allclose(both.matrix(TEXTS, TEXTS[::-1]).diagonal(), expected, atol=1e-6)


def test_the_end_of_a_long_text_counts(one_pass_model):
    opening = "the plane landed " * 100
    same, other = load(model=one_pass_model).score([(opening, opening), (opening, opening + "money " * 300)])
    assert same == pytest.approx(1) and other < 0.99


def test_score_gives_a_row_per_line_in_order(cli, one_pass_model, tmp_path):
    pairs = [(TEXTS[0], TEXTS[1]), (TEXTS[2], TEXTS[2]), (TEXTS[3], "\u200b"), (TEXTS[0], TEXTS[1])]
    file = write_pairs(tmp_path / "pairs.tsv", pairs)
    rows = json.loads(cli("similarity", "score", file, "--model", one_pass_model, "--format", "json")[1])
    assert [(row["first"], row["second"]) for row in rows] == pairs
    alone = [load(model=one_pass_model).score([pair])[0] for pair in pairs]
    assert [row["score"] for row in rows] == pytest.approx(alone, abs=1e-5)


def test_python_callers_get_the_same_guards(one_pass_model):
    scorer = load(model=one_pass_model)
    assert len(scorer.score([])) == 0
    with pytest.raises(UserError, match="pair 2 has an empty sentence"):
        scorer.score([("a", "b"), ("a", " ")])
    with pytest.raises(UserError, match="pair 1 is not two sentences"):
        scorer.score(("my", "we"))


@pytest.mark.soak
def test_the_default_reaches_its_figures(cli, public_data):
    data = (public_data / "similarity" / name for name in ("ntrex-kan-eng", "sts2017"))
    rows = {
        row["data"]: row for row in json.loads(cli("similarity", "evaluate", *data, "--format", "json")[1])
    }
    assert rows["NTREX kan-eng (test)"]["mrr"] >= 0.95
    assert (rows["STS ar-en"]["spearman"] + rows["STS tr-en"]["spearman"]) / 2 >= 0.8


def test_a_pair_in_a_script_that_an_encoder_does_not_know_is_left_to_the_others(one_pass_model, tmp_path):
    wide, narrow = SentenceEncoder(one_pass_model), SentenceEncoder(save_tiny_model(tmp_path, seed=1))
    firsts, seconds = ["ಇಂದು ಮಳೆ ಬರುತ್ತಿದೆ", "the old horse went to ಮಳೆ"], ["a green field", "the river bank"]
    alone, mixed = (
        EncoderScorer(mix, [1] * len(mix)).matrix(firsts, seconds) for mix in ([wide], [wide, narrow])
    )
    scorer = EncoderScorer([wide, narrow], [1, 1], [narrow.name])
    assert np.abs(alone - mixed).min() > 1e-4
    np.testing.assert_allclose(scorer.matrix(firsts, seconds), [alone[0], mixed[1]], atol=1e-5)
    pairs = list(zip(firsts, seconds, strict=True))
    np.testing.assert_allclose(scorer.score(pairs), [alone[0, 0], mixed[1, 1]], atol=1e-5)
