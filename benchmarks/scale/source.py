"""The real text from which archives are made: novels, the addresses and the UN speeches."""

import html
import re
import tarfile
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import feather

from benchmarks.common import addresses, public_data, un_speeches

SHORTEST_SENTENCE = 5
LONGEST_SENTENCE = 100


class Source:
    """The source is one long row of `tokens`, which are numbers in `spellings`, cut into sentences.

    A token is what stands between spaces. A slot is a token that another word may replace.
    """

    def __init__(self, tokens):
        self.spellings = tokens.dictionary
        self.tokens = tokens.indices.to_numpy()
        self.is_slot = self._matches("^[a-z]{5,}$")
        self.slots = np.flatnonzero(self.is_slot)
        is_last = self._matches("[a-z][.!?][”’']?$") & ~self._matches(r"^\PL?[A-Z][a-z]{0,2}\.$")
        bounds = np.flatnonzero(is_last[:-1] & self._matches(r"^\PL?[A-Z]")[1:]) + 1
        slot_bounds = np.searchsorted(self.slots, bounds)
        lengths = np.diff(bounds)
        slot_counts = np.diff(slot_bounds)
        usable = (lengths >= SHORTEST_SENTENCE) & (lengths <= LONGEST_SENTENCE) & (slot_counts > 0)
        self.starts = bounds[:-1][usable]
        self.lengths = lengths[usable]
        self.first_slots = slot_bounds[:-1][usable]
        self.slot_counts = slot_counts[usable]

    def _matches(self, pattern):
        return pc.match_substring_regex(self.spellings, pattern).to_numpy(zero_copy_only=False)[self.tokens]


@cache
def load_source(folder):
    """Return the source, whose tokens are kept in the work folder."""
    file = folder / "source.arrow"
    if not file.exists():
        partial = file.with_suffix(".partial")
        feather.write_feather(pa.table({"token": _tokens()}), partial)
        partial.rename(file)
    return Source(feather.read_table(file)["token"].combine_chunks())


def _tokens():
    speeches = (file.read_text("utf-8-sig", "replace") for file in un_speeches())
    texts = pa.array([*_novels(), *(row["text"] for row in addresses()), *speeches])
    # Without these characters a text is valid in JSON as it stands.
    texts = pc.replace_substring_regex(pc.replace_substring(texts, '"', "'"), r"[\\\x00-\x1f]", " ")
    tokens = pc.utf8_split_whitespace(texts).flatten()
    is_noise = pc.match_substring_regex(tokens, r"^(\d+\.)?$")
    return tokens.filter(pc.invert(is_noise)).dictionary_encode()


def _novels():
    with tarfile.open(public_data("archives", "eltec-eng", "ELTeC-eng.tar.xz"), "r|xz") as archive:
        for member in archive:
            if re.search(r"level1/.*\.xml$", member.name):
                body = archive.extractfile(member).read().decode().partition("<body")[2]
                yield html.unescape(re.sub("<[^>]*>", "", body))
