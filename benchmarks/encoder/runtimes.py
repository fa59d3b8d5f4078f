"""`small` and `fast` on one core, beside `small`'s layers in ONNX Runtime and in OpenVINO.

The peers are given token ids, and are not timed for tokenising or pooling. Our times include both.
"""

import argparse
import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import torch

from benchmarks.common import PEER_PYTHON, fresh, real_usages, report, timed
from benchmarks.encoder.processors import KINDS, processor
from xllexeme import Encoder
from xllexeme.encoder.batches import pool_means
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.loading import load_model
from xllexeme.encoder.windows import beginnings, ranges

OURS = Path(__file__).with_name("timed_encoder.py")
PEER = Path(__file__).with_name("runtime_peer.py")
# As in the demo, where about one token in six is a usage.
EVERY_NTH_WORD = 5
# `fast` needs more text to be timed as closely.
FAST_MULTIPLE = 10
# A shared processor's speed drifts, so the encoders take turns.
ROUNDS = 3


def usages_in(sentences):
    """Return every few words of so many sentences."""
    texts = dict.fromkeys(text for text, _, _ in real_usages(sentences))
    return [(text, *word.span()) for text in texts for word in [*re.finditer(r"\w+", text)][::EVERY_NTH_WORD]]


def export(folder, windows):
    """Give the peers `small` with only the embeddings that the windows need, and the windows."""
    pieces, ids = np.unique(np.append(0, windows.ids), return_inverse=True)
    model = load_model(Checkpoint.find("small"))
    words = model.embeddings.word_embeddings
    words.weight = torch.nn.Parameter(words.weight[pieces])
    model.config.vocab_size = len(pieces)
    model.save_pretrained(folder)
    lists = np.split(ids[1:], np.cumsum(windows.lengths)[:-1])
    (folder / "windows.json").write_text(json.dumps([window.tolist() for window in lists]))
    timed(PEER_PYTHON, PEER, folder, "export")


def time_ours(folder, model, precision, release=None):
    """Return the row of one of our encoders, which may be that of another checkout, and its vectors."""
    path = os.pathsep.join(filter(None, [release, os.environ.get("PYTHONPATH")]))
    arguments = [model, precision, folder / f"{model}.json", folder / "out.npy"]
    done = timed("env", f"PYTHONPATH={path}", sys.executable, OURS, *arguments).result
    name = f"{model}, other checkout" if release else model
    row = {
        "encoder": name,
        "precision": done["precision"],
        "tokens/s": round(done["tokens"] / done["seconds"]),
    }
    return row, np.load(folder / "out.npy")


def time_peer(folder, runtime, precision, windows):
    """Return the row of a runtime, and its vectors."""
    seconds = timed(PEER_PYTHON, PEER, folder, runtime, precision).result["seconds"]
    sizes = windows.stops - windows.firsts
    rows = ranges(beginnings(windows.lengths)[windows.owners] + windows.firsts, sizes)
    vectors = pool_means(np.load(folder / "out.npy")[rows], beginnings(sizes))
    return {
        "encoder": runtime,
        "precision": precision,
        "tokens/s": round(len(windows.ids) / seconds),
    }, vectors


def with_cosines(results):
    """Return the rows, each with its vectors' mean cosine with those of the first."""
    exact = torch.from_numpy(results[0][1])
    return [
        row | {"1 - cosine": 1 - torch.cosine_similarity(exact, torch.from_numpy(vectors)).mean().item()}
        for row, vectors in results
    ]


def time_all(folder, windows, kind, other):
    """Return a row for each encoder and precision."""
    precisions = ["fp32", "int8"] if kind == "AVX2 alone" else ["fp32", "auto", "int8"]
    small = [time_ours(folder, "small", precision) for precision in precisions]
    if other:
        small.append(time_ours(folder, "small", "auto", other))
    for runtime in ("ONNX Runtime", "OpenVINO"):
        small += [time_peer(folder, runtime, precision, windows) for precision in ("fp32", "int8")]
    fast = [time_ours(folder, "fast", precision) for precision in ("fp32", "int8")]
    return with_cosines(small) + with_cosines(fast)


def best(rows):
    """Return an encoder's quickest round, with the speed of its slowest."""
    slowest, *_, quickest = sorted(rows, key=lambda row: row["tokens/s"])
    return quickest | {"slowest round": slowest["tokens/s"]}


def main():
    """Print a table for each kind of processor."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=400)
    parser.add_argument("--other", help="a checkout of another release, to time its `small` too")
    options = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    folder = fresh("runtimes")
    usages = usages_in(options.sentences)
    windows = Encoder.load("small", "cpu", "int8").pieces.windows(usages)
    export(folder, windows)
    (folder / "small.json").write_text(json.dumps(usages))
    (folder / "fast.json").write_text(json.dumps(usages_in(FAST_MULTIPLE * options.sentences)))
    for kind in KINDS:
        with processor(kind):
            rounds = [time_all(folder, windows, kind, options.other) for _ in range(ROUNDS)]
        report(f"one core, {kind}", [best(rows) for rows in zip(*rounds, strict=True)])
    fresh("runtimes")


if __name__ == "__main__":
    main()
