"""int8, on tiny models with random weights."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from tests.encoder.test_encoder import USAGES
from tests.models import save_tiny_model
from xllexeme import Encoder, UserError
from xllexeme.encoder import runners
from xllexeme.encoder.cpu.products import product_step
from xllexeme.encoder.network import Affine
from xllexeme.encoder.rounding import rounded


@pytest.fixture(autouse=True, scope="module")
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XLLEXEME_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield Path(os.environ["XLLEXEME_CACHE"])


def cosines(one, other):
    return (one * other).sum(1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1)


@pytest.mark.parametrize(
    ("architecture", "marked"),
    [("xlm-roberta", False), ("xlm-roberta", True), ("bert", False), ("mpnet", False)],
)
def test_int8_stays_near_fp32_and_is_not_fp32(architecture, marked, tmp_path):
    folder = save_tiny_model(tmp_path, marked, architecture=architecture)
    agreement = cosines(*(Encoder.load(folder, precision=name).encode(USAGES) for name in ("int8", "fp32")))
    assert 0.995 < agreement.min() < 1 - 1e-6


def test_a_vector_depends_neither_on_its_batch_nor_on_the_threads(one_pass_model):
    usages = [(f"{'the old ' * number}plane", 8 * number, 8 * number + 5) for number in range(50)] + USAGES
    alone = Encoder.load(one_pass_model, precision="int8", threads=1)
    together = Encoder.load(one_pass_model, precision="int8", threads=3).encode(usages)
    assert (np.concatenate([alone.encode([usage]) for usage in usages]) == together).all()


@pytest.mark.parametrize("architecture", ["bert", "mpnet"])
def test_another_device_runs_the_same_rounded_weights(architecture, tmp_path, monkeypatch):
    folder = save_tiny_model(tmp_path, architecture=architecture)
    exact, integers = (Encoder.load(folder, precision=name).encode(USAGES) for name in ("fp32", "int8"))
    monkeypatch.setattr(runners.Setup, "is_plain_cpu", False)
    floats = Encoder.load(folder, precision="int8").encode(USAGES)
    assert np.square(floats - integers).mean() < 0.7 * np.square(exact - integers).mean()


@given(st.integers(0, 2**32), st.integers(2, 70), st.booleans())
def test_no_sum_overflows_on_avx2_and_no_input_is_clipped(seed, width, follows_gelu):
    chance = np.random.default_rng(seed)
    layer = Affine(chance.normal(0.5, 1, (9, width)).astype(np.float32), np.ones(9, np.float32))
    inputs = chance.normal(size=(40, width)).astype(np.float32)
    unseen = inputs[:5] * np.float32(chance.choice([0, 1, 100]))
    if follows_gelu:
        inputs, unseen = inputs.clip(-0.16), unseen.clip(-0.16)
    product = rounded(layer, inputs, follows_gelu)
    codes = product.codes.astype(int)
    assert 255 * np.abs(codes[:-1:2] + codes[1::2]).max() < 2**15
    [found] = product_step(product)(unseen)
    np.testing.assert_allclose(found, unseen @ layer.weight.T + 1, atol=0.3 * max(np.abs(unseen).max(), 1))


def test_a_model_that_int8_would_spoil_is_refused(tmp_path):
    folder = Path(save_tiny_model(tmp_path))
    tensors = load_file(folder / "model.safetensors")
    # Two huge weights that cancel leave no codes for the others of their rows.
    for kind in ("weight", "bias"):
        widening = tensors[f"encoder.layer.1.intermediate.dense.{kind}"]
        widening[2] = widening[0]
    tensors["encoder.layer.1.output.dense.weight"][:, [0, 2]] = [1000, -1000]
    save_file(tensors, folder / "model.safetensors")
    Encoder.load(folder, precision="fp32")
    with pytest.raises(UserError, match=r"mean cosine of 0\.\d+ with those in fp32.*--precision fp32"):
        Encoder.load(folder, precision="int8")


def test_a_damaged_or_unwritable_cache_changes_no_vector(one_pass_model, cache, tmp_path, monkeypatch):
    expected = Encoder.load(one_pass_model, precision="int8").encode(USAGES)
    files = [file for file in cache.rglob("*") if file.is_file()]
    assert {file.parent.name for file in files} == {"graphs", "models"}
    for file in files:
        file.write_bytes(file.read_bytes()[:-9] + bytes(range(9)))
    assert (Encoder.load(one_pass_model, precision="int8").encode(USAGES) == expected).all()
    (tmp_path / "file").touch()
    monkeypatch.setenv("XLLEXEME_CACHE", str(tmp_path / "file"))
    assert (Encoder.load(one_pass_model, precision="int8").encode(USAGES) == expected).all()


def test_the_runtime_is_told_not_to_report_before_it_is_imported():
    code = (
        "import os, sys, xllexeme.encoder.cpu;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "1 False\n"
