import subprocess
import sys


def test_what_the_help_needs_imports_no_heavy_library():
    code = (
        "import sys, xllexeme.archive.options, xllexeme.encoder.checkpoint;"
        "print({'numpy', 'pyarrow', 'torch', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
