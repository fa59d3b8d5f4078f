"""Other editions of WordNet 3.0, such as Debian's, made equal to the one that NLTK gives out."""

import re
from collections.abc import Iterator
from itertools import accumulate

Files = dict[str, str]

PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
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
# the OMW knows a synset by its offset alone.
_DEBIAN_EDITS = (
    ("adj", r'(set down according to a plan:) (")', r"\1\2"),
    ("verb", r"(suppress 0 repress 0) 005 (.*) ~ \d{8} v 0000 (03 \+)", r"\1 004 \2 \3"),
    (
        "verb",
        r"(keep_back 0 hold_back 0) 006 @ (\d{8} v 0000)(.*)( ~ \d{8} v 0000 02 \+)",
        r"\1 007 @ \2\3 ~ \2\4",
    ),
)
_POS_IN_KEYS = dict(zip("12345", "nvara", strict=True))
_SYNTACTIC_MARKER = re.compile(r"\((a|p|ip)\)")


def lexnames() -> str:
    """The file that names the lexicographer files, which is the same in every edition."""
    names = [(part, name) for part, names in _FIELDS for name in names.split()]
    categories = {part: number for number, part in enumerate(PARTS, 1)}
    return "".join(f"{n:02}\t{part}.{name}\t{categories[part]}\n" for n, (part, name) in enumerate(names))


def pos_of_key(key: str) -> str:
    """WordNet's letter for the part of speech of a sense key. Satellites count as adjectives."""
    return _POS_IN_KEYS[key.partition("%")[2][0]]


def with_princeton_offsets(files: Files) -> Files:
    """The files without Debian's edits. Those of another edition come back as they are."""
    for part in ("adj", "verb"):
        text = files[f"data.{part}"]
        for edited_part, edited, original in _DEBIAN_EDITS:
            if edited_part == part:
                text = re.sub(edited, original, text)
        if text != files[f"data.{part}"]:
            files = _renumbered(files | {f"data.{part}": text}, part)
    return files


def sense_index(files: Files) -> str:
    """The file index.sense, made from the synsets, the order of each word's senses and the tag counts."""
    counts = {}
    for key, _, count in map(str.split, files["cntlist.rev"].splitlines()):
        counts[_SYNTACTIC_MARKER.sub("", key)] = count
    lines = []
    for part in PARTS:
        numbers: dict[tuple[str, str], int] = {}
        for lemma, _, size, *rest in _rows(files[f"index.{part}"]):
            numbers |= {(lemma, offset): n for n, offset in enumerate(rest[-int(size) :], 1)}
        for lemma, key, offset in _keys(files[f"data.{part}"]):
            lines.append(f"{key} {offset} {numbers[lemma, offset]} {counts.get(key, 0)}\n")
    return "".join(lines)


def _keys(data: str) -> Iterator[tuple[str, str, str]]:
    """The lemma, key and offset of each sense in a data file, as senseidx(5WN) defines them."""
    synsets = {row[0]: row for row in _rows(data)}
    for offset, row in synsets.items():
        head = ":"
        if row[2] == "s":
            head = ":".join(next(iter(_words(synsets[row[row.index("&") + 1]]).items())))
        kind = "nvars".index(row[2]) + 1
        for lemma, lex_id in _words(row).items():
            yield lemma, f"{lemma}%{kind}:{row[1]}:{lex_id}:{head}", offset


def _words(synset: list[str]) -> dict[str, str]:
    """Each lemma's id in its lexicographer file. Of "Earth" and "earth" in one synset, the first counts."""
    listed = synset[4 : 4 + 2 * int(synset[3], 16)]
    words: dict[str, str] = {}
    for word, lex_id in zip(listed[::2], listed[1::2], strict=True):
        words.setdefault(_SYNTACTIC_MARKER.sub("", word).lower(), f"{int(lex_id, 16):02}")
    return words


def _rows(text: str) -> Iterator[list[str]]:
    # The licence at the top is indented.
    return (line.partition("|")[0].split() for line in text.splitlines() if not line.startswith(" "))


def _renumbered(files: Files, part: str) -> Files:
    """The files with each offset of one part of speech set to where its synset's line now begins."""
    pos = PARTS[part]
    lines = files[f"data.{part}"].splitlines(keepends=True)
    starts = accumulate((len(line.encode()) for line in lines), initial=0)
    moved = {line[:8]: f"{start:08}" for line, start in zip(lines, starts, strict=False)}
    letters = "as" if pos == "a" else pos
    digits = "".join(digit for digit, letter in _POS_IN_KEYS.items() if letter == pos)
    # In a data file, an offset begins its synset's line or is the target of a link.
    in_data = rf"()\b(\d{{8}})(?= \d\d [{letters}] | [{letters}] \w{{4}} )"
    patterns = {f"data.{other}": in_data for other in PARTS}
    patterns[f"index.{part}"] = r"( )(\d{8})\b"
    patterns["index.sense"] = rf"(%[{digits}]\S* )(\d{{8}})"
    return files | {
        name: re.sub(pattern, lambda found: found[1] + moved[found[2]], files[name])
        for name, pattern in patterns.items()
        if name in files
    }
