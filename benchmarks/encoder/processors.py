"""The kinds of processor that one machine can stand for.

`python -m benchmarks.encoder.processors COMMAND...` runs any command with AVX2 alone.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

KINDS = ("all instructions", "AVX2 alone")


@contextmanager
def processor(kind):
    """Let the Python processes that are started meanwhile see this kind of processor."""
    changes = {}
    description = Path("/proc/cpuinfo")
    flags = description.read_text() if description.exists() else ""
    if kind == "AVX2 alone" and ("avx512f" in flags or "avx_vnni" in flags):
        folders = [str(Path(__file__).with_name("avx2")), os.environ.get("PYTHONPATH")]
        changes = {"PYTHONPATH": os.pathsep.join(filter(None, folders)), "ONEDNN_MAX_CPU_ISA": "AVX2"}
    with patch.dict(os.environ, changes):
        yield


if __name__ == "__main__":
    with processor("AVX2 alone"):
        sys.exit(subprocess.call(sys.argv[1:]))
