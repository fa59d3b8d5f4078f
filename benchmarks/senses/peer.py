"""Runs in the environment of `pywsd`: peer.py SETS.json. Prints its synsets and CPU seconds."""

import json
import sys
import time
from pathlib import Path

from pywsd.lesk import adapted_lesk

results = {"start": time.process_time()}
for name, (words, is_lemmatized) in json.loads(Path(sys.argv[1]).read_text()).items():
    began = time.process_time()
    found = [
        adapted_lesk(text, lemma, pos, context_is_lemmatized=is_lemmatized) for text, lemma, pos in words
    ]
    results[name] = {
        "seconds": time.process_time() - began,
        "synsets": [synset and f"{synset.offset():08}-{synset.pos()}" for synset in found],
    }
print(json.dumps(results))
