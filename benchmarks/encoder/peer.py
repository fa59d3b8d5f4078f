"""The script that `throughput` runs in the environment of `wordtransformer`: MODEL USAGES.json OUT.npy."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from WordTransformer import InputExample, WordTransformer

model = WordTransformer(sys.argv[1], device="cpu")
usages = json.loads(Path(sys.argv[2]).read_text())
examples = [InputExample(texts=text, positions=[start, end]) for text, start, end in usages]
model.encode(examples[:2])
began = time.perf_counter()
vectors = model.encode(examples, show_progress_bar=False)
seconds = time.perf_counter() - began
np.save(sys.argv[3], vectors)
ids = [model.tokenize([example])["input_ids"][0].tolist() for example in examples]
print(json.dumps({"seconds": seconds, "ids": ids}))
