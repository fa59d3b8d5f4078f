"""The script that times an encoder in a process of its own: MODEL PRECISION USAGES.json OUT.npy.

It uses the public interface alone, so it also runs on an earlier release.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

from xllexeme import Encoder

model, precision, usages_file, out = sys.argv[1:]
usages = list(map(tuple, json.loads(Path(usages_file).read_text())))
encoder = Encoder.load(model, "cpu", precision)
encoder.encode([("It is warmed up on another sentence.", 6, 12)])
tokens = encoder.tokens_encoded
began = time.perf_counter()
vectors = encoder.encode(usages)
seconds = time.perf_counter() - began
np.save(out, vectors)
print(
    json.dumps(
        {"seconds": seconds, "tokens": encoder.tokens_encoded - tokens, "precision": encoder.precision}
    )
)
