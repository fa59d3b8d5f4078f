"""Faster arithmetic on a CPU: its speed, and how far word rankings on DWUG agree with those of fp32."""

import argparse
import time

import torch
from scipy.stats import spearmanr

from benchmarks.common import public_data, real_usages, report
from xllexeme import Encoder
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.loading import load_model
from xllexeme.evaluation.systems import find_model
from xllexeme.evaluation.tasks import Sampling
from xllexeme.evaluation.wug_tasks import find_wug_tasks


class Int8:
    """This trial of 8-bit products runs in bf16, and watches its inputs, until it is frozen."""

    def __init__(self, dense, linears, gelu):
        self.dense = dense
        self.largest = torch.tensor(1e-3)
        self.packed = None
        self.weight = torch.cat([linear.weight.detach() for linear in linears])
        self.bias = torch.cat([linear.bias.detach() for linear in linears])
        self.activation = ("gelu", [], "none") if gelu else ("none", [], "")

    def __call__(self, rows):
        """Return the product for these rows."""
        if self.packed is None:
            self.largest = torch.maximum(self.largest, rows.float().abs().amax(0))
            return self.dense(rows)
        codes = (rows * self.inverse).add_(128.5).clamp_(0, 255).to(torch.uint8)
        output = (1.0, 0, torch.bfloat16, *self.activation)
        return torch.ops.onednn.qlinear_pointwise(codes, 1.0, 128, *self.packed, self.bias, *output)

    def freeze(self):
        """Quantise the weights for the range of inputs that has been seen."""
        # Half of each input's range moves into the weights, so that a few large inputs do not crush the rest.
        step = self.largest.sqrt() * self.largest.max().sqrt() / 127
        weight = self.weight * step
        self.inverse = 1 / step
        scales = weight.abs().amax(1) / 127
        codes = torch.ops.onednn.qlinear_prepack((weight / scales[:, None]).round().to(torch.int8), None)
        self.packed = codes, scales, torch.zeros(len(scales), dtype=torch.long)


def with_int8(model):
    """Load an encoder with 8-bit products after its layer norms. Those after attention and GELU stay bf16."""
    encoder = Encoder.load(model, "cpu", "bf16")
    sources = load_model(Checkpoint.find(model)).encoder.layer
    trials = []
    for layer, source in zip(encoder._forward._layers, sources, strict=True):
        attention = source.attention.self
        layer._qkv = Int8(layer._qkv, [attention.query, attention.key, attention.value], gelu=False)
        layer._widen = Int8(layer._widen, [source.intermediate.dense], gelu=True)
        trials += [layer._qkv, layer._widen]
    encoder.encode(real_usages(100))
    for trial in trials:
        trial.freeze()
    return encoder


def agreement(scores, exact):
    """Return the Spearman correlation of two dictionaries of scores by word."""
    return float(spearmanr(list(exact.values()), [scores[word] for word in exact]).statistic)


def main():
    """Print a row for each kind of arithmetic."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--sample", type=int, default=15)
    options = parser.parse_args()
    folder = public_data("change")
    tasks = [task for name in ("dwug_en", "dwug_de") for task in find_wug_tasks(folder / name, None)]
    encoders = {name: lambda name=name: Encoder.load(options.model, "cpu", name) for name in ("fp32", "bf16")}
    encoders["bf16, compiled"] = lambda: Encoder.load(options.model, "cpu", "bf16", compiled=True)
    encoders["int8"] = lambda: with_int8(options.model)
    system = find_model(options.model, "cpu", "fp32")
    rows = []
    exact = None
    for name, load in encoders.items():
        encoder = load()
        system.encoder = encoder
        encoder.encode(real_usages(60))
        tokens = encoder.tokens_encoded
        began = time.perf_counter()
        scores = [system.score(task, Sampling(options.sample))[0] for task in tasks]
        seconds = time.perf_counter() - began
        row = {"arithmetic": name, "tokens/s": round((encoder.tokens_encoded - tokens) / seconds)}
        exact = exact or scores
        for task, found, in_fp32 in zip(tasks, scores, exact, strict=True):
            for measure in ("apd", "shift"):
                row[f"{task.name} {measure}"] = agreement(found[measure], in_fp32[measure])
        rows.append(row)
    report(f"Spearman correlation with fp32, model {options.model}", rows)


if __name__ == "__main__":
    main()
