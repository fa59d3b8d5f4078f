"""The targets in a user's file, whichever format it has."""

import re
from collections import Counter

from xllexeme.common.errors import UserError
from xllexeme.senses.inputs.all_words import read_all_words
from xllexeme.senses.inputs.files import File
from xllexeme.senses.inputs.marked import EXAMPLE, read_marked
from xllexeme.senses.targets import Input

_XML = re.compile(r"\s*<(\?xml|!|corpus\b)", re.IGNORECASE)


def read_targets(path: str, encoding: str = "utf-8") -> Input:
    """Read marked sentences or all-words XML, and refuse a file without targets or with a repeated id."""
    file = File(path, encoding)
    found = read_all_words(file) if _XML.match(file.head) else read_marked(file)
    if not found.targets:
        raise UserError(f"{path}: holds no word to tag: mark one in each sentence, {EXAMPLE}")
    [(commonest, times)] = Counter(target.id for target in found.targets).most_common(1)
    if times > 1:
        raise UserError(f"{path}: {times} words have the id {commonest!r}")
    return found
