"""What one-pass encoding and --top save, with the model `small`."""

import argparse

from benchmarks.change.full_runs import TOP, compared, full_run
from benchmarks.common import SOTU, SOTU_PERIODS, UN_PERIODS, fresh, linked, report, un_speeches, xllexeme
from xllexeme import Store
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.pieces import Pieces
from xllexeme.encoder.tokenizer import auto_tokenizer
from xllexeme.store.citations import cite
from xllexeme.store.parts import Parts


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
    """Compare the list, the work and the time of --top with those of a full run."""
    full = full_run(name, archive, periods)
    row = compared(full, archive, periods, "--model", "small", "--top", TOP)
    report(f"{name}: --top {TOP}", [row])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["tokens", "sotu", "un"])
    names = parser.parse_args().parts
    if "tokens" in names:
        for periods in (SOTU_PERIODS, "50y"):
            count_tokens("State of the Union", SOTU, periods)
    if "sotu" in names:
        measure("sotu", SOTU, SOTU_PERIODS)
    if "un" in names:
        measure("un-0-of-20", linked("un-part", un_speeches()[::20]), UN_PERIODS)
