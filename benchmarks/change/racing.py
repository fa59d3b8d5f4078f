"""What one-pass encoding and --top save, with the model `small`."""

import argparse
import time

import transformers

from benchmarks.common import SOTU, SOTU_PERIODS, UN_PERIODS, fresh, linked, report, un_speeches, xllexeme
from xllexeme import Store, run
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.pieces import Pieces
from xllexeme.encoder.tokenizer import auto_tokenizer
from xllexeme.pipeline.spark.session import spark_context
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts

TOP = 50


def count_tokens(name, archive, periods):
    """Count the tokens that each way of encoding needs. Marked usages are counted from one in twenty."""
    store = fresh("counted")
    xllexeme("extract", archive, "--store", store, "--periods", periods)
    snapshot = Store.open(store).snapshot
    usages = snapshot.table("usages").read()
    rows = cite(Parts(snapshot), usages).select(["text", "start", "end"]).to_pydict().values()
    spans = list(zip(*rows, strict=True))
    tokens = {}
    for way, markers, step in (("one-pass", [], 1), ("marked", ["<t>", "</t>"], 20)):
        tokenizer = auto_tokenizer(Checkpoint.find("small")).backend_tokenizer
        tokenizer.add_tokens(markers)
        tokens[way] = step * len(Pieces(tokenizer, 128).windows(spans[::step]).ids)
    ratio = tokens["marked"] / tokens["one-pass"]
    report(f"{name}: tokens for --periods {periods}", [{"usages": len(usages)} | tokens | {"ratio": ratio}])


def measure(name, archive, periods):
    """Time the stages of a full run, and compare its list and its work with those of --top."""
    full = fresh("full")
    seconds = {}
    done = {}
    with spark_context(None, {}, verbose=False):
        for stage in ("extract", "encode", "index", "score"):
            began = time.perf_counter()
            done[stage] = run(archive, full, stages=[stage], periods=periods, model="small")
            seconds[stage] = time.perf_counter() - began
    whole = done["encode"]
    row = {"usages": whole["encoded"], "tokens": whole["tokens"]}
    share = (seconds["index"] + seconds["score"]) / seconds["encode"]
    report(f"{name}: whole vocabulary, seconds by stage", [row | seconds | {"(index+score)/encode": share}])

    chosen = fresh("chosen")
    raced = xllexeme(
        "run", archive, "--store", chosen, "--periods", periods, "--model", "small", "--top", TOP
    )
    wanted = set(Store.open(full).top(TOP)["word"].to_pylist())
    found = set(Store.open(chosen).top(TOP)["word"].to_pylist())
    row = {
        "found": len(wanted & found),
        "seconds": raced.seconds,
        "fewer usages": whole["encoded"] / raced.result["encoded"],
        "fewer tokens": whole["tokens"] / raced.result["tokens"],
    }
    report(f"{name}: --top {TOP}", [row])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="*", default=["tokens", "sotu", "un"])
    names = parser.parse_args().archives
    transformers.logging.set_verbosity_error()
    if "tokens" in names:
        for periods in (SOTU_PERIODS, "50y"):
            count_tokens("State of the Union", SOTU, periods)
    if "sotu" in names:
        measure("State of the Union", SOTU, SOTU_PERIODS)
    if "un" in names:
        measure("UN, every 20th speech", linked("un-part", un_speeches()[::20]), UN_PERIODS)
