import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

from tests.corpus import ROOT
from tests.models import WORDS, save_tiny_model
from xllexeme import Encoder, UserError
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.pieces import Pieces

TEXTS = ["the plane landed", "she saw a horse in the green field", "a Zeppelin flew", "the river bank"]
USAGES = [
    (text, text.index(word), text.index(word) + len(word)) for text in TEXTS for word in text.split()[1:]
]


@pytest.fixture(scope="module")
def marked(marked_model):
    return Encoder.load(marked_model)


@pytest.fixture(scope="module")
def one_pass(one_pass_model):
    return Encoder.load(one_pass_model)


def plain_pass(folder, ids):
    with torch.no_grad():
        return (
            transformers.AutoModel.from_pretrained(folder)(torch.tensor([ids])).last_hidden_state[0].numpy()
        )


def test_marked_vector_is_the_mean_over_a_plain_pass(marked, marked_model):
    tokenizer = transformers.AutoTokenizer.from_pretrained(marked_model)
    for (text, start, end), vector in zip(USAGES, marked.encode(USAGES), strict=True):
        ids = tokenizer(f"{text[:start]}<t>{text[start:end]}</t>{text[end:]}").input_ids
        np.testing.assert_allclose(vector, plain_pass(marked_model, ids).mean(0), atol=1e-4)


@pytest.mark.parametrize("architecture", ["xlm-roberta", "bert", "distilbert"])
def test_one_pass_vector_is_the_mean_of_the_words_own_pieces(architecture, tmp_path):
    folder = save_tiny_model(tmp_path, architecture=architecture)
    tokenizer, encoder = transformers.AutoTokenizer.from_pretrained(folder), Encoder.load(folder)
    for (text, start, _), vector in zip(USAGES, encoder.encode(USAGES), strict=True):
        encoding = tokenizer(text)
        first, stop = encoding.word_to_tokens(encoding.char_to_word(start))
        np.testing.assert_allclose(
            vector, plain_pass(folder, encoding.input_ids)[first:stop].mean(0), atol=1e-4
        )
    assert encoder.tokens_encoded == sum(len(tokenizer(text).input_ids) for text in TEXTS)


def test_real_vocabulary_gives_the_released_ids_and_keeps_control_tokens_out():
    tokenizer = transformers.AutoTokenizer.from_pretrained("FacebookAI/xlm-roberta-base")
    tokenizer.add_tokens(["<t>", "</t>"])
    pieces = Pieces(tokenizer.backend_tokenizer, 128)
    fox, spelled = pieces.windows(
        [
            ("the quick fox jumps over the lazy dog", 10, 13),
            ("fox <t> a</s> <s>b </t> <pad> ＜/s＞ <mask>", 0, 3),
        ]
    ).id_lists()
    assert fox == [0, 70, 63773, 250002, 6, 147797, 250003, 88203, 7, 645, 70, 21, 3285, 10269, 2]
    assert tokenizer.decode(spelled[5:-1]) == "<t> a</s> <s>b </t> <pad> </s> <mask>"
    assert not {0, 1, 2, 3, 250001, 250002, 250003} & set(spelled[5:-1])


@pytest.mark.parametrize(
    ("left", "right", "kept"),
    [(60, 63, (60, 63)), (200, 200, (61, 61)), (5, 200, (5, 61)), (200, 0, (61, 0))],
)
def test_cropping_gives_neither_side_the_others_room(marked, left, right, kept):
    (window,) = marked.pieces.windows(
        [("the " * left + "plane" + " the" * right, 4 * left, 4 * left + 5)]
    ).id_lists()
    opening, closing = (window.index(marker) for marker in marked.pieces.markers)
    assert (opening - 1, len(window) - closing - 2) == kept


def test_a_very_long_target_stays_within_the_limit(marked, one_pass):
    for encoder in (marked, one_pass):
        usage = ("a " + "z" * 900 + " a", 2, 902)
        assert len(encoder.pieces.windows([usage]).ids) == 128
        assert np.isfinite(encoder.encode([usage])).all()


@given(
    st.lists(st.sampled_from([*WORDS.split(), "Zeppelin", "ﬁne", "…"]), min_size=1, max_size=400), st.data()
)
def test_one_pass_loses_no_word_and_ignores_which_others_are_asked(one_pass, words, data):
    text, starts = " ".join(words), np.cumsum([0, *(len(word) + 1 for word in words)]).tolist()
    usages = [(text, start, start + len(word)) for word, start in zip(words, starts, strict=False)]
    windows = one_pass.pieces.windows(usages)
    ids = windows.id_lists()
    pools = zip(windows.owners, windows.firsts, windows.stops, strict=True)
    taken = [ids[owner][first:stop] for owner, first, stop in pools]
    alone = {word: one_pass.pieces.windows([(word, 0, len(word))]).ids[1:-1].tolist() for word in set(words)}
    assert taken == [alone[word] for word in words]
    assert windows.lengths.max() <= 128
    chosen = data.draw(st.integers(0, len(words) - 1))
    np.testing.assert_allclose(
        one_pass.encode([usages[chosen]])[0], one_pass.encode(usages)[chosen], atol=1e-4
    )


@pytest.mark.parametrize("span", [(-1, 2), (2, 2), (3, 1), (4, 99), (3, 4)])
def test_a_bad_span_is_refused(marked, span):
    with pytest.raises(UserError, match="the span"):
        marked.encode([("the plane", *span)])


def test_no_usages_give_no_rows(one_pass):
    assert one_pass.encode([]).shape == (0, 32)


def test_running_out_of_memory_shrinks_the_batch(one_pass_model):
    encoder = Encoder.load(one_pass_model, precision="bf16")
    expected = encoder.encode(USAGES)
    forward = encoder.runner.forward

    def small_memory(ids, *layout):
        if len(ids) > 16:
            raise torch.OutOfMemoryError
        return forward(ids, *layout)

    encoder.runner.forward = small_memory
    np.testing.assert_allclose(encoder.encode(USAGES), expected, atol=0.05)
    assert encoder.runner.batch_tokens <= 16


def test_fingerprint_follows_content_and_not_path(one_pass_model, tmp_path):
    copy = shutil.copytree(one_pass_model, tmp_path / "copy")
    original = Checkpoint.find(one_pass_model).fingerprint()
    assert Checkpoint.find(copy).fingerprint() == original
    save_tiny_model(copy, seed=1)
    assert Checkpoint.find(copy).fingerprint() != original


@pytest.mark.parametrize("damage", ["absent", "cut off", "no tokenizer", "lacks a weight"])
def test_a_model_that_cannot_load_names_the_alternatives(one_pass_model, tmp_path, damage):
    folder = Path(shutil.copytree(one_pass_model, tmp_path / "model"))
    weights = folder / "model.safetensors"
    if damage == "absent":
        shutil.rmtree(folder)
    elif damage == "cut off":
        weights.write_bytes(weights.read_bytes()[:500])
    elif damage == "no tokenizer":
        for file in folder.glob("tokenizer*"):
            file.unlink()
    else:
        save_file({k: v.clone() for k, v in load_file(weights).items() if "layer.1" not in k}, weights)
    with pytest.raises(UserError, match=r"cannot load the model .* Give --model"):
        Encoder.load(folder)


def test_the_encoder_imports_without_spark_faiss_or_deltalake():
    code = "import sys, xllexeme; xllexeme.Encoder; print({'pyspark', 'faiss', 'deltalake'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_bf16_stays_near_fp32(one_pass, one_pass_model):
    halved = Encoder.load(one_pass_model, precision="bf16")
    cosines = torch.cosine_similarity(*(torch.from_numpy(own.encode(USAGES)) for own in (one_pass, halved)))
    assert (one_pass.precision, bool(0.999 < cosines.min() < 1)) == ("fp32", True)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--device cpu --models xlm-r-large", "least cosine 1.0000"),
        pytest.param("--device cpu --models small", "least cosine 1.0000", marks=pytest.mark.soak),
        pytest.param("--device cpu --models small --compiled", "least cosine 1.0000", marks=pytest.mark.soak),
        pytest.param("--device meta --models small", "calls of attention", marks=pytest.mark.soak),
    ],
)
def test_the_gpu_benchmark_checks_itself_without_a_gpu(flags, said):
    script = ROOT / "benchmarks" / "encoder" / "gpu.py"
    arguments = ["--layers", "1", "--usages", "32", "--no-peer", *flags.split()]
    assert said in subprocess.check_output([sys.executable, script, *arguments], text=True)
