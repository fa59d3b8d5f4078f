"""The GPU's forward pass: its numbers on the CPU, and its shapes on the `meta` device."""

import copy

import numpy as np
import pytest
import torch
import transformers
from torch.nn.functional import scaled_dot_product_attention
from torch.overrides import TorchFunctionMode

from xllexeme.encoder.attention import Slots
from xllexeme.encoder.forward import ModelForward, PackedForward
from xllexeme.encoder.kernels import Backend
from xllexeme.encoder.network import Network, is_bert

CPU = torch.device("cpu")
META = torch.device("meta")
LENGTHS = [42, 41, 33, 17, 17, 16, 9, 8, 3, 1]


class PaddingBackend(Backend):
    pads = True


class AttentionCalls(TorchFunctionMode):
    """Notes the shape of each call of attention, and whether cuDNN was allowed to take it."""

    def __init__(self):
        super().__init__()
        self.shapes = []
        self.allowed_cudnn = False

    def __torch_function__(self, function, types, arguments=(), options=None):
        if function is scaled_dot_product_attention:
            self.shapes.append(tuple(arguments[0].shape))
            self.allowed_cudnn |= torch.backends.cuda.cudnn_sdp_enabled()
        return function(*arguments, **(options or {}))


def tiny_model(architecture, positions):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=50,
        hidden_size=32,
        embedding_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        max_position_embeddings=positions,
        initializer_range=0.2,
    )
    return transformers.AutoModel.from_config(config).eval()


def build_forward(model, backend):
    config = model.config.to_dict()
    if not is_bert(config):
        return ModelForward(model, backend)
    network = Network.of_bert({name: value.numpy() for name, value in model.state_dict().items()}.get, config)
    return PackedForward(network, network.products(), backend)


def realistic_batches(chunks):
    """Yield the lengths of a GPU's batches, for chunks of the sizes that a run makes."""
    chance = np.random.default_rng(0)
    for windows in chance.integers(4000, 16384, chunks):
        lengths = np.sort(np.clip(chance.lognormal(3.8, 0.55, windows), 5, 128).astype(int))[::-1]
        yield from np.split(lengths, np.flatnonzero(np.diff(np.cumsum(lengths) // 32768)) + 1)


@pytest.mark.parametrize("padded", [False, True])
@pytest.mark.parametrize("reach", [None, 4, 64])
def test_attention_equals_the_formula_on_each_window_alone(padded, reach):
    torch.manual_seed(0)
    tokens = torch.arange(sum(LENGTHS))
    qkv = torch.randn(len(tokens), 3 * 16)
    bias = torch.randn(2, 2 * reach + 1) if reach else None
    expected = []
    for window in qkv.split(LENGTHS):
        query, key, value = window.view(-1, 3, 2, 8).permute(1, 2, 0, 3)
        scores = query @ key.mT / 8**0.5
        if reach:
            for asking, asked in np.ndindex(len(window), len(window)):
                scores[:, asking, asked] += bias[:, min(max(asked - asking, -reach), reach) + reach]
        expected.append((scores.softmax(2) @ value).transpose(0, 1).flatten(1))
    slots = Slots(LENGTHS, CPU, padded)
    attended = slots.attend(qkv[slots.spread(tokens)], 2, bias)
    assert attended.isfinite().all()
    torch.testing.assert_close(attended[slots.of_tokens(tokens)], torch.cat(expected))


# ConvBERT reads its padding, and no model here has positions for a whole last row.
@pytest.mark.parametrize("architecture", ["xlm-roberta", "bert", "distilbert", "mpnet", "convbert"])
@torch.inference_mode()
def test_a_padded_batch_gives_the_vectors_of_each_window_alone(architecture):
    model = tiny_model(architecture, positions=44)
    ids = torch.randint(4, 50, [sum(LENGTHS)])
    alone = torch.cat([model(window[None]).last_hidden_state[0] for window in ids.split(LENGTHS)])
    wanted = torch.arange(0, len(ids), 2)
    forward = build_forward(copy.deepcopy(model), PaddingBackend(CPU, torch.float32, False))
    with AttentionCalls() as calls:
        vectors = forward(ids, LENGTHS, wanted)
    torch.testing.assert_close(vectors, alone[wanted], atol=1e-4, rtol=0)
    assert not calls.allowed_cudnn


def test_a_million_windows_make_few_shapes_few_blocks_and_little_padding():
    batches = list(realistic_batches(100))
    blocks = [block for lengths in batches for block in Slots(lengths, META, padded=True).blocks]
    assert sum(map(len, batches)) > 950_000
    assert len(set(blocks)) < 500
    assert len(blocks) < 2 * len(batches)
    assert sum(rows * width for rows, width in blocks) < 1.13 * sum(lengths.sum() for lengths in batches)


@torch.inference_mode()
def test_the_pass_never_waits_for_the_device_and_attends_once_for_each_block():
    # A tensor on `meta` has no values, so anything that would wait for one fails.
    forward = build_forward(tiny_model("xlm-roberta", positions=130), Backend(META, torch.float16, False))
    lengths = next(realistic_batches(1))
    ids = torch.zeros(lengths.sum(), dtype=torch.int64, device=META)
    with AttentionCalls() as calls:
        vectors = forward(ids, lengths, torch.arange(7, device=META))
    assert vectors.shape == (7, 32)
    assert calls.shapes == 2 * [(rows, 4, width, 8) for rows, width in Slots(lengths, META, True).blocks]
    assert not calls.allowed_cudnn
