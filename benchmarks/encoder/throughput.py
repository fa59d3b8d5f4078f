"""The marked encoder beside `wordtransformer`, and the Spark stage beside the bare encoder.

The model is XLM-R large with two new marker embeddings, saved in XL-LEXEME's layout. It costs what
XL-LEXEME costs, and was never trained for word meaning.
"""

import argparse
import json
import sys
import time
from pathlib import Path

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
from benchmarks.encoder.processors import KINDS, processor
from tests.models import save_in_released_layout
from xllexeme import Encoder, Store
from xllexeme.encoder.checkpoint import DEFAULT_MAX_TOKENS, Checkpoint
from xllexeme.encoder.pieces import Pieces
from xllexeme.encoder.tokenizer import load_tokenizer

BASE = "FacebookAI/xlm-roberta-large"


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
    """Return the tokens a second of a loaded encoder, after a first call that warms it up."""
    encoder.encode(usages[:2])
    tokens = encoder.tokens_encoded
    began = time.perf_counter()
    encoder.encode(usages)
    return (encoder.tokens_encoded - tokens) / (time.perf_counter() - began)


def beside_the_peer(model, count, kind):
    """Compare the speed, the token ids and the vectors with those of `wordtransformer` in fp32."""
    usages = real_usages(count)
    file = WORK / "usages.json"
    out = WORK / "vectors.npy"
    file.write_text(json.dumps(usages))
    peer = timed(PEER_PYTHON, Path(__file__).with_name("peer.py"), model, file, out).result
    theirs = torch.from_numpy(np.load(out))
    pieces = Pieces(load_tokenizer(Checkpoint.find(model)), DEFAULT_MAX_TOKENS)
    equal = sum(own == ids for own, ids in zip(pieces.windows(usages).id_lists(), peer["ids"], strict=True))
    cropped = sum(len(ids) > pieces.room for ids in pieces.marked_ids(usages, 10**6))
    rows = []
    for precision in ("fp32", "int8"):
        ours = timed(
            sys.executable, Path(__file__).with_name("timed_encoder.py"), model, precision, file, out
        )
        seconds = ours.result["seconds"]
        cosines = torch.cosine_similarity(torch.from_numpy(np.load(out)).double(), theirs.double())
        rows.append(
            {
                "precision": precision,
                "mean cosine": f"{cosines.mean():.7f}",
                "least cosine": f"{cosines.min():.7f}",
                "tokens/s": round(ours.result["tokens"] / seconds),
                "usages/s": count / seconds,
                "peer usages/s": count / peer["seconds"],
                "ratio": peer["seconds"] / seconds,
            }
        )
    report(f"beside wordtransformer, {kind}: {equal} of {count} have equal ids, {cropped} are cropped", rows)


def through_spark(model, sample):
    """Compare the tokens a second of the whole stage with those of a loaded encoder."""
    store = fresh("stage")
    words = WORDS.split()
    settings = ["--periods", SOTU_PERIODS, "--words", ",".join(words), "--sample", sample]
    xllexeme("extract", SOTU, "--store", store, *settings)
    stage = xllexeme("encode", "--store", store, "--model", model, "--device", "cpu")
    rows = [row for word in words for row in Store.open(store).usages(word).to_pylist()][::10]
    usages = [(row["text"], row["start"], row["end"]) for row in rows]
    bare = rate(Encoder.load(model, "cpu"), usages)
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
    for kind in KINDS:
        with processor(kind):
            beside_the_peer(stand_in(), arguments.usages, kind)
    if arguments.sample:
        through_spark(stand_in(), arguments.sample)
