"""Reading weights: mapped, in any layout, and those of a student."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from torch.nn.functional import gelu, layer_norm, linear

from tests.encoder.test_encoder import TEXTS, USAGES
from tests.models import save_tiny_model, save_tiny_student
from xllexeme import Encoder, UserError
from xllexeme.encoder import digests
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.cpu import embedding
from xllexeme.encoder.loading import load_model
from xllexeme.encoder.network_files import load_network


def mapped_file(array):
    """The file in whose mapping an array lies, by the kernel's account."""
    for line in Path("/proc/self/maps").read_text().splitlines():
        first, stop = (int(edge, 16) for edge in line.split()[0].split("-"))
        if first <= array.ctypes.data < stop:
            return line.split()[-1]


@pytest.mark.skipif(not os.path.exists("/proc/self/maps"), reason="needs Linux")
def test_the_embeddings_stay_in_their_file(one_pass_model, marked_model, tmp_path):
    files = {
        one_pass_model: f"{one_pass_model}/model.safetensors",
        marked_model: f"{marked_model}/pytorch_model.bin",
        save_tiny_student(tmp_path, one_pass_model): f"{one_pass_model}/model.safetensors",
    }
    for model, file in files.items():
        assert mapped_file(load_network(Checkpoint.find(model)).words) == file


@pytest.mark.parametrize("layout", ["shards", "task head", "old names", "float16", "bfloat16"])
def test_every_layout_of_the_files_gives_the_same_vectors(layout, tmp_path):
    plain = save_tiny_model(tmp_path / "plain", architecture="bert")
    folder = Path(shutil.copytree(plain, tmp_path / "other"))
    file = folder / "model.safetensors"
    tensors = {name: value.clone() for name, value in load_file(file).items()}
    file.unlink()
    if layout == "shards":
        transformers.AutoModel.from_pretrained(plain).save_pretrained(folder, max_shard_size="40KB")
    elif layout == "task head":
        save_file({f"bert.{name}": value for name, value in tensors.items()}, file)
    elif layout == "old names":
        names = (
            name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta") for name in tensors
        )
        save_file(dict(zip(names, tensors.values(), strict=True)), file)
    else:
        save_file({name: value.to(getattr(torch, layout)) for name, value in tensors.items()}, file)
    vectors = [Encoder.load(model).encode(USAGES) for model in (plain, folder)]
    np.testing.assert_allclose(*vectors, atol=0.1 if "16" in layout else 0)


def plain_student_pass(folder, words):
    weights = {name: value.float() for name, value in load_file(Path(folder, "student.safetensors")).items()}

    def dense(name, rows):
        return linear(rows, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def norm(name, rows):
        return layer_norm(
            rows, [16], weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"], 1e-12
        )

    hidden = norm("embeddings", dense("input", layer_norm(words, [32], eps=1e-12)))
    places = torch.arange(len(words))
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        parts = (dense(f"{layer}.attention.self.{name}", hidden) for name in ("query", "key", "value"))
        query, key, value = (part.view(-1, 2, 8).transpose(0, 1) for part in parts)
        bias = weights[f"{layer}.attention.relative_bias"][:, (places - places[:, None]).clamp(-3, 3) + 3]
        attended = ((query @ key.mT / 8**0.5 + bias).softmax(2) @ value).transpose(0, 1).flatten(1)
        hidden = norm(
            f"{layer}.attention.output", hidden + dense(f"{layer}.attention.output.dense", attended)
        )
        widened = gelu(dense(f"{layer}.intermediate.dense", hidden))
        hidden = norm(f"{layer}.output", hidden + dense(f"{layer}.output.dense", widened))
    return dense("head", hidden)


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("bf16", 0.1), ("int8", 0.15)])
def test_a_student_gives_what_its_formula_gives(one_pass_model, tmp_path, precision, tolerance):
    folder = save_tiny_student(tmp_path, one_pass_model)
    tokenizer = transformers.AutoTokenizer.from_pretrained(one_pass_model)
    words = load_file(Path(one_pass_model, "model.safetensors"))["embeddings.word_embeddings.weight"]
    vectors = Encoder.load(folder, precision=precision).encode(USAGES)
    for (text, start, _), vector in zip(USAGES, vectors, strict=True):
        encoding = tokenizer(text)
        first, stop = encoding.word_to_tokens(encoding.char_to_word(start))
        expected = plain_student_pass(folder, words[encoding.input_ids])[first:stop].mean(0)
        np.testing.assert_allclose(vector, expected, atol=tolerance)


def test_a_students_table_of_pieces_may_fill_up(one_pass_model, tmp_path, monkeypatch):
    folder = save_tiny_student(tmp_path, one_pass_model)
    usages = [(text, 0, 1) for text in 3 * TEXTS]
    expected = Encoder.load(folder).encode(usages)
    monkeypatch.setattr(embedding, "_MOST_PROJECTED", 20)
    encoder = Encoder.load(folder)
    np.testing.assert_allclose(np.concatenate([encoder.encode([one]) for one in usages]), expected, atol=1e-5)


def test_a_student_knows_its_base_and_cannot_be_tuned(tmp_path):
    base = save_tiny_model(tmp_path / "base")
    student = Checkpoint.find(save_tiny_student(tmp_path / "student", base))
    (student.folder / "training.json").write_text(json.dumps({"base_weights": student.base.weights_digest()}))
    before = student.fingerprint()
    with pytest.raises(UserError, match="is a student, which cannot be tuned"):
        load_model(student)
    save_tiny_model(tmp_path / "base", seed=1)
    assert Checkpoint.find(student.folder).fingerprint() != before
    with pytest.raises(UserError, match="has changed since it was trained"):
        Encoder.load(student.folder)


def test_a_remembered_digest_notices_a_change_that_keeps_the_size_and_the_time(tmp_path, monkeypatch):
    monkeypatch.setenv("XLLEXEME_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(digests, "_BYTES_WORTH_REMEMBERING", 0)
    monkeypatch.setattr(digests, "_SETTLED_SECONDS", -1)
    file = tmp_path / "weights"
    file.write_bytes(b"old")
    old = digests.digest_of([file])
    state = file.stat()
    assert digests.digest_of([file]) == old
    assert len(list((tmp_path / "cache" / "digests").iterdir())) == 1
    while file.stat().st_ctime_ns == state.st_ctime_ns:
        file.write_bytes(b"new")
    os.utime(file, ns=(state.st_atime_ns, state.st_mtime_ns))
    assert digests.digest_of([file]) != old
