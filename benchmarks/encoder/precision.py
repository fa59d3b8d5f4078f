"""Faster arithmetic on a CPU: its speed, and how far word rankings on DWUG agree with those of fp32."""

import argparse
import os
import sys
import time
from pathlib import Path

import torch
from scipy.stats import spearmanr

from benchmarks.common import real_usages, report
from xllexeme import Encoder
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.loading import load_model
from xllexeme.evaluation.systems import find_model
from xllexeme.evaluation.tasks import Protocol
from xllexeme.evaluation.wug_tasks import find_wug_tasks


class Int8:
    """A trial of 8-bit products. It runs in bf16 and watches its inputs until it is frozen."""

    def __init__(self, dense, linears, gelu):
        self.dense, self.largest, self.packed = dense, torch.tensor(1e-3), None
        self.weight, self.bias = (
            torch.cat([getattr(x, name).detach() for x in linears]) for name in ("weight", "bias")
        )
        self.activation = ("gelu", [], "none") if gelu else ("none", [], "")

    def __call__(self, rows):
        if self.packed is None:
            self.largest = torch.maximum(self.largest, rows.float().abs().amax(0))
            return self.dense(rows)
        codes = (rows * self.inverse).add_(128.5).clamp_(0, 255).to(torch.uint8)
        output = (1.0, 0, torch.bfloat16, *self.activation)
        return torch.ops.onednn.qlinear_pointwise(codes, 1.0, 128, *self.packed, self.bias, *output)

    def freeze(self):
        # Half of each input's range moves into the weights, so that a few large inputs do not crush the rest.
        step = self.largest.sqrt() * self.largest.max().sqrt() / 127
        weight, self.inverse = self.weight * step, 1 / step
        scales = weight.abs().amax(1) / 127
        codes = torch.ops.onednn.qlinear_prepack((weight / scales[:, None]).round().to(torch.int8), None)
        self.packed = codes, scales, torch.zeros(len(scales), dtype=torch.long)


def with_int8(model):
    """The products that follow a layer norm. Those after attention and after GELU stay in bf16."""
    encoder, trials = Encoder.load(model, "cpu", "bf16"), []
    for layer, source in zip(
        encoder._forward._layers, load_model(Checkpoint.find(model)).encoder.layer, strict=True
    ):
        attention = source.attention.self
        layer._qkv = Int8(layer._qkv, [attention.query, attention.key, attention.value], gelu=False)
        layer._widen = Int8(layer._widen, [source.intermediate.dense], gelu=True)
        trials += [layer._qkv, layer._widen]
    encoder.encode(real_usages(100))
    for trial in trials:
        trial.freeze()
    return encoder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--sample", type=int, default=15)
    options = parser.parse_args()
    if not os.environ.get("XLLEXEME_DATA"):
        print("skipped: XLLEXEME_DATA must name a folder with change/dwug_en and change/dwug_de")
        sys.exit()
    folder = Path(os.environ["XLLEXEME_DATA"], "change")
    tasks = [task for name in ("dwug_en", "dwug_de") for task in find_wug_tasks(folder / name, None)]
    encoders = {name: lambda name=name: Encoder.load(options.model, "cpu", name) for name in ("fp32", "bf16")}
    encoders["bf16, compiled"] = lambda: Encoder.load(options.model, "cpu", "bf16", compiled=True)
    encoders["int8"] = lambda: with_int8(options.model)
    system, rows, exact = find_model(options.model, "cpu", "fp32"), [], None
    for name, load in encoders.items():
        system.encoder = encoder = load()
        encoder.encode(real_usages(60))
        tokens, began = encoder.tokens_encoded, time.perf_counter()
        scores = [system.score(task, Protocol(options.sample))[0] for task in tasks]
        row = {
            "arithmetic": name,
            "tokens/s": round((encoder.tokens_encoded - tokens) / (time.perf_counter() - began)),
        }
        exact = exact or scores
        for task, own, plain in zip(tasks, scores, exact, strict=True):
            for measure in ("apd", "shift"):
                paired = zip(
                    *((value, own[measure][word]) for word, value in plain[measure].items()), strict=True
                )
                row[f"{task.name} {measure}"] = float(spearmanr(*paired).statistic)
        rows.append(row)
    report(f"Spearman correlation with fp32, model {options.model}", rows)


if __name__ == "__main__":
    main()
