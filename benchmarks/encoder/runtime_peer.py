"""The script that `runtimes` runs in the peers' environment: FOLDER, then `export`, or RUNTIME PRECISION.

Each runtime gets the model as its makers advise: exported from transformers, optimised and quantised by
their own tools, and fed batches of like length.
"""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np

# Both report to their makers unless they are kept from it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino.tools.ovc"] = None
sys.modules["openvino_telemetry"] = None

FOLDER = Path(sys.argv[1])
NAMES = ["input_ids", "attention_mask"]
BATCH_SIZES = (8, 32)
WINDOWS = json.loads((FOLDER / "windows.json").read_text())


def batches(size):
    """Yield the windows from the longest to the shortest, with their numbers and the model's inputs."""
    order = sorted(range(len(WINDOWS)), key=lambda number: -len(WINDOWS[number]))
    for first in range(0, len(order), size):
        numbers = order[first : first + size]
        ids = np.zeros((len(numbers), len(WINDOWS[numbers[0]])), np.int64)
        for row, number in zip(ids, numbers, strict=True):
            row[: len(WINDOWS[number])] = WINDOWS[number]
        yield numbers, dict(zip(NAMES, [ids, (ids > 0).astype(np.int64)], strict=True))


def export():
    """Write the model for each runtime and precision."""
    import nncf
    import openvino
    import torch
    import transformers
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    model = transformers.AutoModel.from_pretrained(
        FOLDER, add_pooling_layer=False, attn_implementation="eager"
    )
    plain = FOLDER / "plain.onnx"
    example = tuple(map(torch.from_numpy, next(batches(2))[1].values()))
    axes = {name: {0: "windows", 1: "length"} for name in [*NAMES, "hidden"]}
    torch.onnx.export(
        model, example, plain, input_names=NAMES, output_names=["hidden"], dynamic_axes=axes, dynamo=False
    )
    optimize_model(str(plain), opt_level=0).save_model_to_file(str(FOLDER / "fp32.onnx"))
    quantize_dynamic(
        FOLDER / "fp32.onnx",
        FOLDER / "int8.onnx",
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": 1},
    )
    read = openvino.Core().read_model(plain)
    openvino.save_model(read, FOLDER / "fp32.xml", compress_to_fp16=False)
    sample = [inputs for _, inputs in batches(1)][::20]
    rounded = nncf.quantize(
        read, nncf.Dataset(sample), subset_size=len(sample), model_type=nncf.ModelType.TRANSFORMER
    )
    openvino.save_model(rounded, FOLDER / "int8.xml", compress_to_fp16=False)


def load(runtime, precision):
    """Return a function from a batch's inputs to its last layer, on one thread."""
    if runtime == "ONNX Runtime":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(FOLDER / f"{precision}.onnx", options)
        return lambda inputs: session.run(None, inputs)[0]
    import openvino

    settings = {"INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    if precision == "fp32":
        settings["INFERENCE_PRECISION_HINT"] = "f32"
    compiled = openvino.Core().compile_model(FOLDER / f"{precision}.xml", "CPU", settings)
    return lambda inputs: compiled(inputs)[0]


def measure(runtime, precision):
    """Save every token's vector, and return the seconds at the best batch size."""
    run = load(runtime, precision)
    run(next(batches(2))[1])
    seconds = []
    for size in BATCH_SIZES:
        began = time.perf_counter()
        outputs = [(numbers, run(inputs)) for numbers, inputs in batches(size)]
        seconds.append(time.perf_counter() - began)
    by_number = {
        number: rows for numbers, output in outputs for number, rows in zip(numbers, output, strict=True)
    }
    np.save(FOLDER / "out.npy", np.concatenate([by_number[n][: len(ids)] for n, ids in enumerate(WINDOWS)]))
    return {"seconds": min(seconds)}


if sys.argv[2] == "export":
    # The tools print their progress, and the caller expects JSON.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    export()
else:
    print(json.dumps(measure(*sys.argv[2:])))
