"""The kinds of processor that one machine can stand for.

`python -m benchmarks.encoder.processors COMMAND...` runs any command with AVX2 alone.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

_DESCRIPTION = Path("/proc/cpuinfo")
_FLAGS = _DESCRIPTION.read_text() if _DESCRIPTION.exists() else ""
_HAS_MORE_THAN_AVX2 = "avx512f" in _FLAGS or "avx_vnni" in _FLAGS
KINDS = ("all instructions", "AVX2 alone") if _HAS_MORE_THAN_AVX2 else ("all instructions",)


@contextmanager
def processor(kind):
    """Let the Python processes that are started meanwhile see this kind of processor."""
    changes = {}
    if kind == "AVX2 alone" and _HAS_MORE_THAN_AVX2:
        folders = [str(Path(__file__).with_name("avx2")), os.environ.get("PYTHONPATH")]
        changes = {"PYTHONPATH": os.pathsep.join(filter(None, folders)), "ONEDNN_MAX_CPU_ISA": "AVX2"}
    with patch.dict(os.environ, changes):
        yield


if __name__ == "__main__":
    with processor("AVX2 alone"):
        sys.exit(subprocess.call(sys.argv[1:]))
