"""The layers of `small` and of XLM-R large, with random weights, on a GPU beside sentence-transformers.

Each run is timed once, from text to vectors, on input that it has not seen and with its first batches.
It needs torch, transformers and sentence-transformers, and no network, Spark, FAISS or weights.
Without a GPU, try `--device cpu --layers 1 --usages 64`, or `--device meta`, which only counts shapes.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from itertools import product
from multiprocessing import get_context

import torch
import transformers
from gpu_inputs import SHAPES, as_read, make_tokenizer, make_usages, save_model, token_count
from torch.overrides import TorchFunctionMode

from xllexeme import Encoder, UserError
from xllexeme.encoder.attention import unplanned_attention

USAGES_CHECKED = 64
LEAST_COSINE = 0.999
PEER_BATCH_SIZES = (128, 256, 512, 1024, 2048)
# The peer is tried both ways, so that the time of cuDNN's plans is not held against it.
PEER_ATTENTION = {"torch's choice of attention": nullcontext, "no cuDNN attention": unplanned_attention}


class AttentionShapes(TorchFunctionMode):
    """This mode notes the shape of each call of attention."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def __torch_function__(self, function, types, arguments=(), options=None):
        if function is torch.nn.functional.scaled_dot_product_attention:
            self.seen.append(arguments[0].shape)
        return function(*arguments, **(options or {}))


def count_shapes(encoder, usages):
    """Run one chunk of usages on the `meta` device, which has shapes and no values."""
    with AttentionShapes() as shapes:
        try:
            encoder.encode(usages)
        except NotImplementedError as error:
            if "Cannot copy out of meta" not in str(error):
                raise
    print(f"  {len(shapes.seen):,} calls of attention in {len(set(shapes.seen))} shapes; nothing was timed")


@torch.inference_mode()
def least_cosine(shape, folder, usages, vectors, device):
    """Compare some of the timed vectors with those of a plain pass in fp32 over each text alone."""
    model = transformers.AutoModel.from_pretrained(folder, attn_implementation="eager").to(device)
    tokenizer = make_tokenizer(shape.marked)
    cosines = []
    for number in range(0, len(usages), max(len(usages) // USAGES_CHECKED, 1)):
        text, start, _ = usages[number]
        ids = torch.tensor([tokenizer(as_read(shape, usages[number])).input_ids], device=device)
        hidden = model(ids).last_hidden_state[0].cpu()
        plain = hidden.mean(0) if shape.marked else hidden[1 + len(text[:start].split())]
        cosines.append(torch.cosine_similarity(plain, torch.from_numpy(vectors[number]), dim=0))
    return torch.stack(cosines).min().item()


def peer_speeds(shape, folder, options):
    """Yield the tokens a second of sentence-transformers in each setting, and that setting."""
    from sentence_transformers import SentenceTransformer

    peer = SentenceTransformer(folder, device=options.device)
    settings = [(size, "torch's choice of attention") for size in (8, 16, 32)]
    if options.device == "cuda":
        peer.half()
        settings = product(PEER_BATCH_SIZES, PEER_ATTENTION)
    for seed, (size, attention) in enumerate(settings, 1):
        usages = make_usages(shape, options.usages, seed)
        texts = [as_read(shape, usage) for usage in usages]
        began = time.perf_counter()
        try:
            with PEER_ATTENTION[attention]():
                peer.encode(texts, batch_size=size)
        except torch.OutOfMemoryError:
            continue
        seconds = time.perf_counter() - began
        yield token_count(shape, usages) / seconds, f"{peer.dtype}, batch {size}, {attention}"


def measure(name, options):
    """Print one model's figures, and return whether its vectors are right."""
    transformers.logging.disable_progress_bar()
    shape = SHAPES[name]._replace(layers=options.layers or SHAPES[name].layers)
    usages = make_usages(shape, options.usages, seed=0)
    with tempfile.TemporaryDirectory() as folder:
        save_model(shape, folder)
        precision = "fp32" if options.device == "cpu" else "fp16"
        encoder = Encoder.load(folder, options.device, precision, options.compiled)
        hardware = torch.cuda.get_device_name() if options.device == "cuda" else options.device
        print(f"{name}, {shape.layers} layers, on {hardware} in {precision}: random weights, made-up words")
        if options.device == "meta":
            count_shapes(encoder, usages)
            return True
        began = time.perf_counter()
        vectors = encoder.encode(usages)
        seconds = time.perf_counter() - began
        speed = token_count(shape, usages) / seconds
        cosine = least_cosine(shape, folder, usages, vectors, options.device)
        print(f"  {len(usages) / seconds:,.0f} usages/s, {speed:,.0f} tokens/s; least cosine {cosine:.6f}")
        if not options.no_peer:
            best, setting = max(peer_speeds(shape, folder, options))
            print(f"  {speed / best:.2f} times sentence-transformers' {best:,.0f} tokens/s ({setting})")
    return cosine >= LEAST_COSINE


def main():
    """Print the encoder's speed, and fail if its vectors are wrong."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", choices=["cuda", "cpu", "meta"])
    parser.add_argument("--models", nargs="+", default=list(SHAPES), choices=list(SHAPES))
    parser.add_argument("--layers", type=int, help="fewer layers than the model has")
    parser.add_argument("--usages", type=int, default=65_536)
    parser.add_argument("--compiled", action="store_true")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    # Each model has a new process, so that neither finds the card warmed up by the other.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        try:
            are_right = [processes.submit(measure, name, options).result() for name in options.models]
        except UserError as error:
            sys.exit(str(error))
    if not all(are_right):
        sys.exit("the vectors differ from a plain forward pass")


if __name__ == "__main__":
    main()
