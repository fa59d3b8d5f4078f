"""The script that `extraction` runs in the environment of `languagechange`, on a folder and some words."""

import json
import sys
import time

from languagechange.corpora import LinebyLineCorpus

began = time.perf_counter()
found = LinebyLineCorpus(sys.argv[1], feature="token").search(sys.argv[2:])
print(json.dumps({"seconds": time.perf_counter() - began, "usages": sum(map(len, found.values()))}))
