"""Runs in the environment of `pywsd`: senses_peer.py SETS.json. Prints its synsets and CPU seconds."""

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
        "synsets": [own and f"{own.offset():08}-{own.pos()}" for own in found],
    }
print(json.dumps(results))
