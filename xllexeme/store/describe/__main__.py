"""`python -m xllexeme.store.describe [FOLDER]` writes the descriptions, by default into schemas/."""

import sys
from pathlib import Path

from xllexeme.store.describe.files import write_descriptions

write_descriptions(Path(sys.argv[1] if len(sys.argv) > 1 else "schemas"))
