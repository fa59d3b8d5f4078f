"""The marked encoder beside `wordtransformer`, and the Spark stage beside the bare encoder.

The model is XLM-R large with two new marker embeddings, saved in XL-LEXEME's layout. It costs what
XL-LEXEME costs, and was never trained for word meaning.
"""

import argparse
import json
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers

from benchmarks.common import (
    PEER_PYTHON,
    SOTU,
    SOTU_PERIODS,
    WORDS,
    WORK,
    fresh,
    real_usages,
    report,
    timed,
    xllexeme,
)
from tests.models import save_in_released_layout
from xllexeme import Encoder, Store
from xllexeme.encoder.checkpoint import Checkpoint

BASE = "FacebookAI/xlm-roberta-large"


class Encoded(NamedTuple):
    """Encoded usages come with the time that they took."""

    vectors: np.ndarray
    seconds: float
    tokens_per_second: float


def stand_in():
    """Return the folder of the stand-in for XL-LEXEME, and make it if it is not there."""
    folder = WORK / "marked-large"
    base = Checkpoint.find(BASE).folder
    if not (folder / "modules.json").exists():
        tokenizer = transformers.AutoTokenizer.from_pretrained(base)
        model = transformers.AutoModel.from_pretrained(base)
        tokenizer.add_tokens(["<t>", "</t>"])
        torch.manual_seed(0)
        model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        save_in_released_layout(model, tokenizer, folder)
        # As transformers 4 wrote it, which is all that the peer can read.
        settings = {"tokenizer_class": "XLMRobertaTokenizer", "model_max_length": 512}
        (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return folder


def rate(encoder, usages):
    """Time a loaded encoder, after a first call that warms it up."""
    encoder.encode(usages[:2])
    tokens = encoder.tokens_encoded
    began = time.perf_counter()
    vectors = encoder.encode(usages)
    seconds = time.perf_counter() - began
    return Encoded(vectors, seconds, (encoder.tokens_encoded - tokens) / seconds)


def beside_the_peer(model, count):
    """Compare the speed, the token ids and the vectors with those of `wordtransformer`."""
    usages = real_usages(count)
    (WORK / "usages.json").write_text(json.dumps(usages))
    script = Path(__file__).with_name("peer.py")
    peer = timed(PEER_PYTHON, script, model, WORK / "usages.json", WORK / "peer.npy").result
    encoder = Encoder.load(model, "cpu")
    theirs = np.load(WORK / "peer.npy")
    ours, seconds, _ = rate(encoder, usages)
    cosines = (ours * theirs).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    row = {
        "usages": count,
        "cropped": sum(len(ids) > 126 for ids in encoder.pieces.marked_ids(usages, 10**6)),
        "equal ids": sum(
            own == ids
            for own, ids in zip(encoder.pieces.windows(usages).id_lists(), peer["ids"], strict=True)
        ),
        "1 - least cosine": float(1 - cosines.min()),
        "largest difference": float(np.abs(ours - theirs).max()),
        "peer usages/s": count / peer["seconds"],
        "usages/s": count / seconds,
        "ratio": peer["seconds"] / seconds,
    }
    report("Encoder.encode and wordtransformer, fp32 on the CPU", [row])


def through_spark(model, sample):
    """Compare the tokens a second of the whole stage with those of a loaded encoder."""
    store = fresh("stage")
    words = WORDS.split()
    settings = ["--periods", SOTU_PERIODS, "--words", ",".join(words), "--sample", sample]
    xllexeme("extract", SOTU, "--store", store, *settings)
    stage = xllexeme("encode", "--store", store, "--model", model, "--device", "cpu")
    rows = [row for word in words for row in Store.open(store).usages(word).to_pylist()][::10]
    usages = [(row["text"], row["start"], row["end"]) for row in rows]
    bare = rate(Encoder.load(model, "cpu"), usages).tokens_per_second
    spark = stage.result["tokens"] / stage.seconds
    row = {"usages": stage.result["encoded"], "seconds": stage.seconds, "stage tokens/s": spark}
    report(
        "`xllexeme encode`, start-up included, and a loaded encoder",
        [row | {"bare": bare, "share": spark / bare}],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--usages", type=int, default=192)
    parser.add_argument("--sample", type=int, default=50)
    arguments = parser.parse_args()
    transformers.logging.set_verbosity_error()
    WORK.mkdir(parents=True, exist_ok=True)
    beside_the_peer(stand_in(), arguments.usages)
    if arguments.sample:
        through_spark(stand_in(), arguments.sample)
