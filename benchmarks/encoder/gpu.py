"""XLM-R large with random weights on a GPU, beside sentence-transformers.

It needs torch, transformers and sentence-transformers, and no network, Spark or weights.
`--device cpu --layers 2` runs the same code without a GPU.
"""

import argparse
import copy
import sys
import tempfile
import time

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from xllexeme.encoder.encoder import Encoder
from xllexeme.encoder.kernels import PRECISIONS

VOCABULARY = 8000
WIDTH = 1024
USAGES_CHECKED = 64


def make_tokenizer():
    """Make a tokenizer of made-up words, with XL-LEXEME's markers."""
    names = ["<s>", "<pad>", "</s>", "<unk>", *(f"w{number}" for number in range(VOCABULARY))]
    backend = Tokenizer(models.WordLevel({name: number for number, name in enumerate(names)}, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    backend.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token="<pad>", unk_token="<unk>"
    )
    tokenizer.add_tokens(["<t>", "</t>"])
    return tokenizer


def make_usages(count):
    """Make usages as long as real marked ones: about 55 tokens, with a long tail that ends at the limit."""
    chance = np.random.default_rng(0)
    usages = []
    for length in np.clip(chance.lognormal(3.8, 0.55, count), 3, 124).astype(int):
        words = [f"w{word}" for word in chance.integers(0, VOCABULARY, length)]
        target = chance.integers(length)
        start = sum(len(word) + 1 for word in words[:target])
        usages.append((" ".join(words), start, start + len(words[target])))
    return usages


def seconds(work, device):
    """Return the time of the better of two runs, the first of which also warms up."""
    times = []
    for _ in range(2):
        began = time.perf_counter()
        work()
        if device == "cuda":
            torch.cuda.synchronize()
        times.append(time.perf_counter() - began)
    return min(times)


def matrix_peak(device, dtype):
    """Return the operations a second that a large matrix product reaches."""
    side = 8192 if device == "cuda" else 512
    a, b = torch.randn(2, side, side, device=device, dtype=dtype)
    return 20 * 2 * side**3 / seconds(lambda: [(a @ b).shape for _ in range(20)], device)


def peer_seconds(model, texts, device, dtype):
    """Return the time of sentence-transformers at its best batch size, and that size."""
    from sentence_transformers import SentenceTransformer

    with tempfile.TemporaryDirectory() as folder:
        model.save_pretrained(folder)
        make_tokenizer().save_pretrained(folder)
        peer = SentenceTransformer(folder, device=device).to(dtype)
    sizes = (128, 256, 512, 1024) if device == "cuda" else (32,)
    return min(
        (seconds(lambda size=size: peer.encode(texts, batch_size=size), device), size) for size in sizes
    )


def make_model(layers):
    """Make XLM-R large with so many layers, and random weights."""
    torch.manual_seed(0)
    config = transformers.XLMRobertaConfig(
        vocab_size=VOCABULARY + 6,
        num_hidden_layers=layers,
        max_position_embeddings=514,
        hidden_size=WIDTH,
        intermediate_size=4 * WIDTH,
        num_attention_heads=16,
    )
    return transformers.XLMRobertaModel(config).eval()


def least_cosine(model, encoder, usages, device):
    """Compare the encoder's vectors with those of a plain forward pass."""
    with torch.no_grad():
        inputs = (torch.tensor([ids], device=device) for ids in encoder.pieces.windows(usages).id_lists())
        plain = torch.cat([model.to(device)(ids).last_hidden_state.mean(1) for ids in inputs]).cpu()
    return torch.cosine_similarity(plain, torch.from_numpy(encoder.encode(usages))).min()


def main():
    """Print the encoder's speed, and fail if its vectors are wrong."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", choices=["cuda", "cpu"])
    parser.add_argument("--layers", type=int, default=24)
    parser.add_argument("--usages", type=int, default=100_000)
    parser.add_argument("--compiled", action="store_true")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    model = make_model(options.layers)
    usages = make_usages(options.usages)
    encoder = Encoder(
        copy.deepcopy(model),
        make_tokenizer().backend_tokenizer,
        device=options.device,
        compiled=options.compiled,
    )
    dtype = PRECISIONS[encoder.precision]
    tokens = len(encoder.pieces.windows(usages).ids)
    ours = seconds(lambda: encoder.encode(usages), options.device)
    cosine = least_cosine(model, encoder, usages[:USAGES_CHECKED], options.device)
    work = tokens * options.layers * 24 * WIDTH**2 / ours
    peak = matrix_peak(options.device, dtype)
    hardware = torch.cuda.get_device_name() if options.device == "cuda" else "CPU"
    print(hardware, encoder.precision, "random weights")
    print(f"{len(usages) / ours:,.0f} usages/s, {tokens / ours:,.0f} tokens/s; least cosine {cosine:.6f}")
    print(f"{work / 1e12:.2f} TFLOP/s, {work / peak:.0%} of torch.matmul's {peak / 1e12:.2f}")
    if not options.no_peer:
        marked = [f"{text[:start]}<t>{text[start:end]}</t>{text[end:]}" for text, start, end in usages]
        theirs, size = peer_seconds(model, marked, options.device, dtype)
        print(f"sentence-transformers at batch {size}: {theirs / ours:.2f} times as long")
    if cosine < 0.999:
        sys.exit("the vectors differ from a plain forward pass")


if __name__ == "__main__":
    main()
