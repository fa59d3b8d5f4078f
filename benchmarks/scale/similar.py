"""Print as JSON the seconds that `similar` takes on a store for some usages, with the model loaded."""

import json
import sys
import time

from benchmarks.common import real_usages
from xllexeme import Store

_USAGES = 50

if __name__ == "__main__":
    store = Store.open(sys.argv[1])
    store.similar("The first call loads the <t>model</t> and opens the index.")
    seconds = []
    for text, start, end in real_usages(_USAGES):
        began = time.perf_counter()
        store.similar(f"{text[:start]}<t>{text[start:end]}</t>{text[end:]}")
        seconds.append(time.perf_counter() - began)
    print(json.dumps(seconds))
