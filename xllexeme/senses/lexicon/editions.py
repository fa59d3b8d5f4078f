"""Other editions of WordNet 3.0, such as Debian's, made equal to the one that NLTK gives out."""

import re

from xllexeme.senses.lexicon.identifiers import POS_OF_DIGIT, POS_OF_PART

# The texts of WordNet's files, by name.
Texts = dict[str, str]

# The lexicographer files in their order, as the manual page lexnames(5WN) lists them.
_FIELDS = (
    ("adj", "all pert"),
    ("adv", "all"),
    ("noun", "Tops act animal artifact attribute body cognition communication event feeling food group"),
    ("noun", "location motive object person phenomenon plant possession process quantity relation shape"),
    ("noun", "state substance time"),
    ("verb", "body change cognition communication competition consumption contact creation emotion motion"),
    ("verb", "perception possession social stative weather"),
    ("adj", "ppl"),
)
# Debian adds a space to a gloss and moves a link. That shifts the offsets of a fifth of all synsets, and
# the OMW knows a synset by its offset alone. Each pattern of an edit leads to the original text.
_DEBIAN_EDITS = {
    "adj": {r'(set down according to a plan:) (")': r"\1\2"},
    "verb": {
        r"(suppress 0 repress 0) 005 (.*) ~ \d{8} v 0000 (03 \+)": r"\1 004 \2 \3",
        r"(keep_back 0 hold_back 0) 006 @ (\d{8} v 0000)(.*)( ~ \d{8} v 0000 02 \+)": r"\1 007 @ \2\3 ~ \2\4",
    },
}


def lexnames() -> str:
    """Return the file that names the lexicographer files, which is the same in every edition."""
    categories = {part: number for number, part in enumerate(POS_OF_PART, 1)}
    lines: list[str] = []
    for part, names in _FIELDS:
        for name in names.split():
            lines.append(f"{len(lines):02}\t{part}.{name}\t{categories[part]}\n")
    return "".join(lines)


def with_princeton_offsets(texts: Texts) -> Texts:
    """Return the files without Debian's edits. Those of another edition come back as they are."""
    for part, edits in _DEBIAN_EDITS.items():
        name = f"data.{part}"
        text = texts[name]
        for edited, original in edits.items():
            text = re.sub(edited, original, text)
        if text != texts[name]:
            texts = _renumbered(texts | {name: text}, part)
    return texts


def _renumbered(texts: Texts, part: str) -> Texts:
    """Return the files with each offset of one part of speech set to where its synset's line now begins."""
    new_offsets = {}
    position = 0
    for line in texts[f"data.{part}"].splitlines(keepends=True):
        new_offsets[line[:8]] = f"{position:08}"
        position += len(line.encode())

    def renumber(found: re.Match[str]) -> str:
        before, offset = found.groups()
        return before + new_offsets[offset]

    renumbered = dict(texts)
    for name, pattern in _offset_patterns(part).items():
        if name in texts:
            renumbered[name] = re.sub(pattern, renumber, texts[name])
    return renumbered


def _offset_patterns(part: str) -> dict[str, str]:
    """Return for each file a pattern whose groups are what precedes an offset of `part`, and the offset."""
    pos = POS_OF_PART[part]
    letters = "as" if pos == "a" else pos
    digits = "".join(digit for digit, letter in POS_OF_DIGIT.items() if letter == pos)
    # In a data file, an offset begins its synset's line or is where a link leads.
    in_data = rf"()\b(\d{{8}})(?= \d\d [{letters}] | [{letters}] \w{{4}} )"
    patterns = {f"data.{other}": in_data for other in POS_OF_PART}
    patterns[f"index.{part}"] = r"( )(\d{8})\b"
    patterns["index.sense"] = rf"(%[{digits}]\S* )(\d{{8}})"
    return patterns
