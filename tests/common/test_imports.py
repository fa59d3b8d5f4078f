"""`--help` needs the settings, and must not wait for a heavy library."""

import subprocess
import sys


def test_the_settings_load_neither_numpy_nor_pyarrow():
    program = "import sys, xllexeme.settings; print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    loaded = set(printed.stdout.split())
    assert "xllexeme.settings" in loaded
    assert not loaded & {"numpy", "pyarrow"}
